#version 460
// Puts the traced light on one sample's surfaces: the lamps' shadows on what the lighting pass found, and the light of
// each rough part. The textures, highlights and edges are all this sample's own.
//
//   radiance = emission + lamps shadow + sum over the rough parts(open light  direct + albedo  indirect)

#include "inputs/gbuffer.glsl"
#include "parts/quick_path.glsl"
#include "inputs/cache.glsl"
#include "inputs/sites.glsl"
#include "inputs/traced.glsl"
#include "parts/gbuffer_vertex.glsl"
#include "parts/interleaved_rows.glsl"

layout(constant_id = 0) const bool GROUND = false;
layout(constant_id = 1) const bool SUBSURFACE = false;

layout(binding = 20) uniform texture2D lit;
layout(binding = 21) writeonly uniform image2D radiance;  // the same image
layout(binding = 22) uniform texture2D lit_irradiance;
layout(binding = 23) writeonly uniform image2D subsurface_irradiance;  // the same image

layout(push_constant) uniform Shown {
    ivec2 first_pixel;
    // What each of the two counts for: 1, or 0 for a channel that shows only the other.
    float direct_weight;
    float indirect_weight;
};

vec4 with_ground(ivec2 pixel, vec4 background) {
    vec2 center = vec2(pixel) + 0.5;
    Ray ray = camera_ray(center);
    float distance = distance_to_ground(ray.origin, ray.direction);
    vec3 position = scaled_sum(ray.direction, distance, ray.origin);
    if (BACKGROUND == BACKGROUND_BLACK) background = background_along(ray, center);
    vec3 kept = vec3(direct_weight);
    if (GROUND && distance < ENDLESS) {
        vec2 place = place_in_picture(position);
        TracedLight light = traced_light(layer_of(MATTE_PART), place, pixel, position, view.ground.xyz, true);
        if (light.fit > 0.1) kept = direct_weight * light.direct + indirect_weight * light.indirect;
    }
    // A backdrop can only be darkened.
    return shaded_background(background, BACKGROUND == BACKGROUND_BACKDROP ? min(kept, 1.0) : kept, center);
}

vec4 composed(ivec2 pixel, float pixel_depth, vec3 lamps) {
    PathVertex vertex = gbuffer_vertex(pixel, pixel_depth, 0.0);
    Bsdf whole = vertex.bsdf;
    vec2 place = place_in_picture(vertex.position);
    vec3 shadow = vec3(1.0);
    if (has_sources(LAMP_SOURCES)) {
        TracedLight light = traced_light(layers.of_shadows, place, pixel, vertex);
        if (light.fit > 0.0) shadow = light.direct;
    }
    vec3 sum = direct_weight * whole.material.opacity * (emitted_radiance(whole.material) + lamps * shadow);

    MaterialSites sites = material_sites[vertex.material_index];
    vec3 matte_light = vec3(0.0);
    for (uint parts = ALL_PARTS & ~sites.with_matte & ~(sites.sharp & sites.apart); parts != 0u; parts &= parts - 1u) {
        uint part = parts & -parts;
        vertex.bsdf = only_parts(whole, part == MATTE_PART ? part | sites.with_matte : part);
        vec3 albedo = bsdf_albedo(vertex.bsdf);
        if (largest(albedo) <= 0.0) continue;
        vec3 light = direct_weight * unshadowed_environment(vertex);
        if ((sites.apart & part) != 0u) {
            TracedLight traced = traced_light(layer_of(part), place, pixel, vertex);
            light = traced.direct * (trust_in_environment() * light + direct_weight * unknown_light(vertex, false))
                + indirect_weight * traced.indirect * albedo;
        }
        if (part == MATTE_PART) matte_light = light / max(albedo, 1e-4);
        sum += light;
    }

    if (SUBSURFACE && whole.material.subsurface > 0.0) {
        vec4 under = texelFetch(lit_irradiance, pixel, 0);
        under.rgb = direct_weight * under.rgb * shadow + whole.material.subsurface * matte_light;
        imageStore(subsurface_irradiance, pixel, min(under, view.largest_radiance));
    }
    return vec4(sum, 1.0);
}

void main() {
    ivec2 pixel = first_pixel + after_first_reads(interleaved_invocation());
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    vec4 before = texelFetch(lit, pixel, 0);
    vec4 after = pixel_depth > 0.0 ? composed(pixel, pixel_depth, before.rgb) : with_ground(pixel, before);
    imageStore(radiance, pixel, finite(after, view.largest_radiance));
}
