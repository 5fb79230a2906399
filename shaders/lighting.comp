#version 460
// Lights each pixel of the G-buffer:
//
//   radiance = emission + reflected environment + sum over the tile's lights(f(l, v) irradiance shadow)
//
// A workgroup is one tile, so all its threads walk the same list of lights.
#extension GL_EXT_control_flow_attributes : require

#include "inputs/lights.glsl"
#include "inputs/tiles.glsl"
#include "lib/shadow_mask.glsl"
#include "parts/display.glsl"
#include "parts/shading.glsl"
#include "parts/bounced_light.glsl"
#include "parts/lighting_outputs.glsl"
#include "parts/tile_lobes.glsl"

// Whether there is ambient light, bounced light or an environment.
layout(constant_id = 8) const bool AMBIENT = false;
// Whether a still picture has left its bounced light for this frame.
layout(constant_id = 18) const bool BOUNCED = false;
// Whether some light casts no shadow.
layout(constant_id = 10) const bool UNSHADOWED = false;
// If it isn't 0, the exact count of lights, so that the loop over them can be unrolled.
layout(constant_id = 11) const uint UNROLLED_LIGHTS = 0u;
// A later batch of lights adds to `earlier`, and leaves emission and the environment to the first.
layout(constant_id = 15) const bool LATER_BATCH = false;
// Whether compose.comp is to add emission, once it has shadowed the lights.
layout(constant_id = 17) const bool TRACED = false;
// Whether shadow_mask.comp has filtered the shadows already.
layout(constant_id = 16) const bool MASKED = false;

layout(binding = 19, std430) readonly buffer Masks { uvec2 shadow_masks[]; };
layout(binding = 20) uniform texture2D earlier;
layout(binding = 21) writeonly uniform image2D target;

layout(push_constant) uniform Batch {
    Band band;
    uint tile_kind;
    uint light_count;
    uint shadow_count;
};

vec3 masked_share(Shading shading, uint index) {
    return unpack_share(shadow_masks[mask_place(band, index, shading.point.pixel)]);
}

void add_shadowed_light(inout Outgoing sum, Shading shading, uint index) {
    Light light = lights[index];
    if (is_lit_by(shading, light)) {
        Incident incident = incident_light(shading, light);
        vec3 shadow = MASKED ? masked_share(shading, index) : shadow_on(shading, index, incident);
        vec3 irradiance = incident.irradiance * shadow;
        if (largest(irradiance) > 0.0) add_reflection(sum, reflectance(shading, incident), irradiance);
    } else if (SUBSURFACE) {
        vec3 share = MASKED ? masked_share(shading, index) : transmitted_share(shading, index, light);
        sum.diffuse += transmitted_light(shading, light, share);
    }
}

void add_light(inout Outgoing sum, Shading shading, uint index) {
    Light light = lights[index];
    if (is_lit_by(shading, light)) {
        Incident incident = incident_light(shading, light);
        add_reflection(sum, reflectance(shading, incident), incident.irradiance);
    }
}

vec3 outgoing_radiance(Shading shading, LightList list) {
    Outgoing sum = Outgoing(vec3(0.0), vec3(0.0), 1.0, 1.0);
    if (TRANSLUCENT) store_transmittance(shading, sum);
    if (!LATER_BATCH) {
        if (!TRACED) sum.radiance = emitted(shading);
        EnvironmentLight ambient = EnvironmentLight(vec3(0.0), vec3(0.0), vec3(0.0));
        if (AMBIENT) {
            ambient = BOUNCED ? environment_and_bounced_light(shading) : environment_light(shading);
            add_reflection(sum, reflected_environment(shading, ambient), vec3(1.0));
        }
        if (REFLECTIONS) store_specular_lobe(shading, ambient);
    }

    uint place = list.first;
    if (SHADOWS) {
        uint end = shadowed_end(list, shadow_count);
        for (; place < end; place++) add_shadowed_light(sum, shading, listed_light(place));
    }
    if (UNSHADOWED) {
        [[unroll]] for (; place < list.end; place++) add_light(sum, shading, listed_light(place));
    }

    if (!SUBSURFACE) return sum.radiance;
    store_subsurface_irradiance(shading, sum.diffuse, LATER_BATCH);
    return sum.radiance + sum.diffuse;
}

void light_pixel(ivec2 pixel, float pixel_depth, LightList list) {
    uvec4 words = texelFetch(core, pixel, 0);
    Point point = drawn_point(pixel, pixel_depth, words);
    point.is_opaque = !TRANSLUCENT;

    vec3 radiance = outgoing_radiance(tile_shading(point, words), list);
    if (LATER_BATCH) radiance += texelFetch(earlier, pixel, 0).rgb;
    vec4 result = vec4(clamp(radiance, 0.0, view.largest_radiance), 1.0);
    imageStore(target, pixel, TO_DISPLAY ? displayed(result, vec4(0.0), pixel) : result);
}

void main() {
    uint tile;
    if (!find_tile(band, tile_kind, tile)) return;
    ivec2 corner = ivec2(band_tile(band, tile) * TILE_SIZE);
    LightList list = tile_lights(tile, UNROLLED_LIGHTS > 0u ? UNROLLED_LIGHTS : light_count);
    for (uint first = 0u; first < TILE_SIZE * TILE_SIZE; first += gl_WorkGroupSize.x) {
        ivec2 pixel = corner + place_in_tile(first + gl_LocalInvocationID.x);
        float pixel_depth = all(lessThan(vec2(pixel), view.size)) ? texelFetch(depth, pixel, 0).r : 0.0;
        if (pixel_depth > 0.0) light_pixel(pixel, pixel_depth, list);
        // With a thread for each pixel there is no loop, which saves a register.
        if (gl_WorkGroupSize.x == TILE_SIZE * TILE_SIZE) break;
    }
}
