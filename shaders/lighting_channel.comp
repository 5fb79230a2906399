#version 460
// Shows one part of what the lighting pass works out, in place of all of it.

#include "inputs/lights.glsl"
#include "lib/tiles.glsl"
#include "parts/shading.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

const uint SHOW_DIFFUSE = 0u;
const uint SHOW_SPECULAR = 1u;
const uint SHOW_COAT = 2u;
const uint SHOW_SHEEN = 3u;
const uint SHOW_ENVIRONMENT = 4u;
const uint SHOW_SHADOWS = 5u;
const uint SHOW_OCCLUSION = 6u;
const uint SHOW_LIGHT_COUNT = 7u;

layout(binding = 20) uniform texture2D earlier;
layout(binding = 21) writeonly uniform image2D target;  // the same image

layout(push_constant) uniform Batch {
    Band band;
    uint shown;
    uint light_count;
    uint shadow_count;
    uint is_first_batch;
    uint has_first_light;
};

vec3 shown_lobe(Reflection f) {
    if (shown == SHOW_ENVIRONMENT) return total(f);
    return shown == SHOW_DIFFUSE ? f.diffuse : shown == SHOW_SPECULAR ? f.gloss : shown == SHOW_COAT ? f.coat : f.sheen;
}

// What this batch of lights adds.
vec3 value_at(Shading shading, LightList list) {
    if (shown == SHOW_LIGHT_COUNT) return vec3(list.end - list.first);
    float once = float(is_first_batch);
    if (shown == SHOW_OCCLUSION) return vec3(once * shading.point.visibility);
    Reflection ambient = reflected_environment(shading, environment_light(shading));

    vec3 radiance = once * shown_lobe(ambient);
    vec3 unshadowed = vec3(TINY);
    vec3 shadowed = vec3(TINY);
    for (uint place = list.first; place < list.end; place++) {
        uint index = listed_light(place);
        if (!is_lit_by(shading, lights[index])) continue;
        Incident incident = incident_light(shading, lights[index]);
        if (shown == SHOW_ENVIRONMENT && !incident.is_in_environment) continue;
        vec3 irradiance = incident.irradiance;
        if (SHADOWS && index < shadow_count) irradiance *= shadow_on(shading, index, incident);
        unshadowed += incident.irradiance;
        shadowed += irradiance;
        radiance += shown_lobe(reflectance(shading, incident)) * irradiance;
    }
    return shown == SHOW_SHADOWS ? float(has_first_light) * shadowed / unshadowed : radiance;
}

void main() {
    ivec2 pixel = ivec2(band.first_tile * TILE_SIZE + gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    if (pixel_depth == 0.0) return;
    LightList list = tile_lights(gl_WorkGroupID.y * band.tiles_per_row + gl_WorkGroupID.x, light_count);
    vec3 value = texelFetch(earlier, pixel, 0).rgb + value_at(whole_shading(pixel, pixel_depth), list);
    imageStore(target, pixel, vec4(clamp(value, 0.0, view.largest_radiance), 1.0));
}
