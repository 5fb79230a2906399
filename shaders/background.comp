#version 460
// Fills the pixels that no surface covers, and lays the ground's shadows over them.

#include "inputs/environment.glsl"
#include "inputs/gbuffer.glsl"
#include "inputs/tiles.glsl"
#include "inputs/visibility.glsl"
#include "lib/lights.glsl"
#include "parts/backdrop.glsl"
#include "parts/display.glsl"

layout(constant_id = 1) const bool GROUND = false;

layout(binding = 5, std430) readonly buffer Lights { Light lights[]; };
layout(binding = 20) writeonly uniform image2D target;

layout(push_constant) uniform Filled {
    Band band;
    uint light_count;
    uint shadow_count;
};

vec4 background(ivec2 pixel) {
    vec2 center = vec2(pixel) + 0.5;
    vec4 radiance = background_at(center, -towards_viewer(view, center));
    float distance = GROUND ? ground_distance(view, center) : 0.0;
    if (distance == 0.0) return radiance;

    // What a white ground would show, with nothing on it and with the models.
    Point point = point_at(pixel, distance);
    vec3 open = matte_radiance(view.ground.xyz) + TINY;
    float visibility = mix(1.0, point.visibility, 0.9);
    vec3 shaded = open * visibility;
    for (uint index = 0u; index < light_count; index++) {
        vec3 offset = light_offset(lights[index], point.position);
        vec3 direction;
        float falloff = light_falloff(lights[index], offset, direction);
        float cosine = dot(direction, view.ground.xyz);
        if (min(cosine, light_window(lights[index], offset)) <= 0.0) continue;
        vec3 light = lights[index].color * (falloff * cosine / PI);
        // `matte_radiance` has counted those that are part of the environment.
        if (SIZED_LIGHTS && lights[index].is_in_environment > 0.0) shaded -= light * visibility; else open += light;
        bool has_shadow = index < shadow_count && falloff > 0.0;
        shaded += SHADOWS && has_shadow ? light * shadow_at(index, point, view.ground.xyz, 1.0) : light;
    }
    if (BACKGROUND == BACKGROUND_BLACK) radiance.rgb = open * bare_ground_albedo(view, point.position);
    return shaded_background(radiance, max(shaded, 0.0) / open, center);
}

void main() {
    uint tile;
    if (!find_tile(band, BACKGROUND_TILES, tile)) return;
    ivec2 corner = ivec2(band_tile(band, tile) * TILE_SIZE);
    for (uint first = 0u; first < TILE_SIZE * TILE_SIZE; first += gl_WorkGroupSize.x) {
        ivec2 pixel = corner + place_in_tile(first + gl_LocalInvocationID.x);
        if (any(greaterThanEqual(vec2(pixel), view.size))) continue;
        if (texelFetch(depth, pixel, 0).r > 0.0) continue;
        vec4 radiance = min(background(pixel), view.largest_radiance);
        imageStore(target, pixel, TO_DISPLAY ? displayed(radiance, environment.backdrop, pixel) : radiance);
    }
}
