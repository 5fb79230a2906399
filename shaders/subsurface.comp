#version 460
// Spreads diffuse light under the surface by Burley's (2015) normalised profile, for each channel's own radius.
// Taps are spaced to suit the widest profile, and weighted by their distance in space (Golubev 2018).

#include "inputs/gbuffer.glsl"
#include "lib/brdf.glsl"
#include "lib/sampling.glsl"
#include "parts/interleaved_rows.glsl"

layout(binding = 5) uniform texture2D subsurface_irradiance;
layout(binding = 6) uniform texture2D before;
layout(binding = 7) writeonly uniform image2D radiance;  // the same image
layout(binding = 8, std430) readonly buffer Materials { MaterialRecord materials[]; };

const int TAPS = 32;

// The profile times the circumference at that distance, but for a constant factor.
vec3 ring_weight(float distance, vec3 radius) {
    vec3 fading = exp(-distance / (3.0 * radius));
    return (fading * fading * fading + fading) / radius;
}

vec3 spread_light(ivec2 pixel, vec3 position, vec4 own, vec3 radius) {
    float widest = largest(radius);
    float pixel_size = view_pixel_size(view, -position.z);
    vec2 turn = turn_by(2.0 * PI * sample_noise(view, vec2(pixel)));
    vec3 weights = 1e-4 / vec3(widest);
    vec3 sum = own.rgb * weights;
    for (int tap = 0; tap < TAPS; tap++) {
        // About rank^2 of the widest profile's light comes out within the tap's reach. The square moves taps inwards,
        // where the narrower channels need them.
        float rank = (float(tap) + 0.5) / float(TAPS);
        float stretch = 1.0 / (1.0 - 0.82 * rank * rank);
        float reach = 2.0 * widest * rank * rank * stretch;
        float spacing = rank * stretch * stretch;
        turn = turned(turn, GOLDEN_TURN);
        ivec2 other = view_pixel(view, vec2(pixel) + 0.5 + turn * (reach / pixel_size));
        vec4 light = texelFetch(subsurface_irradiance, other, 0);
        if (light.a != own.a) continue;
        float apart = length(vec2(reach, view_distance(view, texelFetch(depth, other, 0).r) + position.z));
        vec3 weight = ring_weight(apart, radius) * (spacing * reach / apart);
        sum = fma(weight, light.rgb, sum);
        weights += weight;
    }
    return sum / weights;
}

void main() {
    ivec2 pixel = interleaved_invocation();
    vec2 center = vec2(pixel) + 0.5;
    if (any(greaterThan(center, view.size))) return;
    vec4 own = texelFetch(subsurface_irradiance, pixel, 0);
    if (own.a == 0.0) return;
    Surface surface = stored_surface(pixel);
    // This falls towards a silhouette, where the gloss takes over, so it applies where the light comes out.
    vec3 albedo = albedo_towards(surface, towards_viewer(view, center)).diffuse;
    vec3 position = view_position(view, center, texelFetch(depth, pixel, 0).r);
    // The G-buffer's radius is rounded, by an amount that depends on the scene's units.
    vec3 exact_radius = materials[uint(own.a) - 1u].factors.subsurface_radius;
    vec3 radius = max(exact_radius, 0.01 * view_pixel_size(view, -position.z));
    vec3 gained = spread_light(pixel, position, own, radius) - own.rgb;
    vec4 light = texelFetch(before, pixel, 0);
    imageStore(radiance, pixel, vec4(clamp(light.rgb + albedo * gained, 0.0, view.largest_radiance), light.a));
}
