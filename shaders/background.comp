#version 460
// Fills the pixels that no surface covers, and lays the shadows of the studio's floor over them.

#include "inputs/environment.glsl"
#include "inputs/gbuffer.glsl"
#include "inputs/tiles.glsl"
#include "inputs/visibility.glsl"
#include "lib/ground.glsl"
#include "parts/display.glsl"

const uint BACKGROUND_BLACK = 0u;
// A colour or nothing, which is put behind the picture after tone mapping.
const uint BACKGROUND_BACKDROP = 1u;
const uint BACKGROUND_ENVIRONMENT = 2u;
const uint BACKGROUND_STUDIO = 3u;
layout(constant_id = 0) const uint BACKGROUND = BACKGROUND_BLACK;
layout(constant_id = 1) const bool GROUND = false;

layout(binding = 20) writeonly uniform image2D target;

layout(push_constant) uniform Filled { Band band; };

// The share of its light that the floor keeps. The key light is the first and only one.
vec3 ground_brightness(ivec2 pixel) {
    const float KEY_SHARE = 0.5;
    float distance = ground_distance(view, vec2(pixel) + 0.5);
    if (distance == 0.0) return vec3(1.0);
    Point point = point_at(pixel, distance);
    vec3 key = SHADOWS ? shadow_at(0u, point, view.ground.xyz, 1.0) : vec3(1.0);
    return mix(vec3(1.0), key, KEY_SHARE) * mix(1.0, point.visibility, 0.9);
}

// A picture on a plain backdrop is set on a page, where the cut edge of a shadow would show as a box.
float edge_fade(vec2 pixel) {
    const float WIDTH = 0.14;  // of the picture's shorter side
    vec2 from_edge = min(pixel, view.size - pixel) - 0.5;
    vec2 fade = smoothstep(0.0, WIDTH * min(view.size.x, view.size.y), from_edge);
    return fade.x * fade.y;
}

// Premultiplied by its coverage, which is short of 1 where the backdrop shows.
vec4 background(ivec2 pixel) {
    vec2 center = vec2(pixel) + 0.5;
    vec4 radiance = vec4(0.0, 0.0, 0.0, BACKGROUND == BACKGROUND_BACKDROP ? 0.0 : 1.0);
    if (BACKGROUND == BACKGROUND_ENVIRONMENT) {
        radiance.rgb = environment_radiance(-towards_viewer(view, center), environment.background_roughness);
    }
    if (BACKGROUND == BACKGROUND_STUDIO) {
        vec2 outwards = center / view.size - vec2(0.5, 0.45);
        radiance.rgb = environment.studio_backdrop * (1.0 - 0.75 * dot(outwards, outwards));
    }
    if (!GROUND) return radiance;
    vec3 kept = ground_brightness(pixel);
    if (BACKGROUND == BACKGROUND_BACKDROP) kept = mix(vec3(1.0), kept, edge_fade(center));
    return vec4(radiance.rgb * kept, 1.0 - (1.0 - radiance.a) * luminance(kept));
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
