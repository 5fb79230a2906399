#version 460
// Spreads diffuse light under the surface by Burley's (2015) normalised profile, for each channel's own radius.
// Taps are drawn from the widest profile and weighted by their distance in space (Golubev 2018).

#include "lib/gbuffer_planes.glsl"
#include "lib/pixel_albedo.glsl"
#include "lib/sampling.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 5) uniform texture2D beneath;
layout(binding = 6) uniform texture2D radiance;
layout(binding = 7) writeonly uniform image2D scattered;

const int TAPS = 32;

// The profile times the circumference at that distance, but for a constant factor.
vec3 ring_weight(float distance, vec3 radius) {
    vec3 fading = exp(-distance / (3.0 * radius));
    return (fading * fading * fading + fading) / radius;
}

// The distance, in radii, within which this share of the light comes out: the root of a cubic.
float profile_distance(float share) {
    float left = 1.0 - share, root = pow(2.0 * left + sqrt(1.0 + 4.0 * left * left), 1.0 / 3.0);
    return -3.0 * log(root - 1.0 / root);
}

vec3 spread_light(ivec2 pixel, vec3 position, vec4 own, vec3 radius) {
    float widest = largest(radius), pixel_size = view_pixel_size(view, -position.z);
    float noise = fract(pixel_noise(vec2(pixel)) + view.noise_offset);
    vec2 turn = turn_by(2.0 * PI * noise);
    vec3 sum = own.rgb * 1e-4, weights = vec3(1e-4);
    for (int tap = 0; tap < TAPS; tap++) {
        // Squaring moves taps inwards, where the narrower channels need them.
        float rank = (float(tap) + 0.5) / float(TAPS), reach = widest * profile_distance(rank * rank);
        turn = turned(turn, GOLDEN_TURN);
        vec2 place = clamp(vec2(pixel) + 0.5 + turn * (reach / pixel_size), vec2(0.5), view.size - 0.5);
        float other_depth = texelFetch(depth, ivec2(place), 0).r;
        vec4 light = texelFetch(beneath, ivec2(place), 0);
        if (other_depth == 0.0 || light.a != own.a) continue;
        float apart = length(vec2(reach, view_distance(view, other_depth) + position.z));
        vec3 weight = rank * ring_weight(apart, radius) * reach / (apart * ring_weight(reach, vec3(widest)).x);
        sum += weight * light.rgb;
        weights += weight;
    }
    return sum / weights;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;
    vec4 light = texelFetch(radiance, pixel, 0), own = texelFetch(beneath, pixel, 0);
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    if (pixel_depth > 0.0 && own.a > 0.0) {
        Surface surface = surface_at(pixel);
        // This falls towards a silhouette, where the gloss takes over, so it applies where the light comes out.
        vec3 albedo = albedo_towards(surface, towards_viewer(view, vec2(pixel) + 0.5)).diffuse;
        vec3 position = view_position(view, vec2(pixel) + 0.5, pixel_depth);
        vec3 radius = max(surface.keys.subsurface_radius, 0.01 * view_pixel_size(view, -position.z));
        vec3 gained = spread_light(pixel, position, own, radius) - own.rgb;
        light.rgb = clamp(light.rgb + albedo * gained, 0.0, LARGEST_HALF);
    }
    imageStore(scattered, pixel, light);
}
