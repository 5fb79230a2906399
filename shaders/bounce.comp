#version 460
// Pools the rays around each pixel, and puts the light that they found in place of ambient occlusion's estimate.

#include "inputs/gbuffer.glsl"
#include "inputs/environment.glsl"
#include "lib/brdf.glsl"
#include "lib/occlusion.glsl"
#include "parts/interleaved_rows.glsl"

layout(binding = 5) uniform texture2D gains;
layout(binding = 6) uniform sampler2D occlusion;
layout(binding = 7) uniform texture2D before;
layout(binding = 8) writeonly uniform image2D radiance;  // the same image

// The weighted sum and the weights of the 4 x 4 texels that the noise repeats in, where they are of the same surface.
vec4 pooled_gains(ivec2 pixel, vec3 position, vec3 normal) {
    float tolerance = 3.0 * view_pixel_size(view, -position.z);
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 16; tap++) {
        ivec2 texel = clamp((pixel >> 1) + ivec2(tap & 3, tap >> 2) - 1, ivec2(0), (ivec2(view.size) - 1) >> 1);
        vec4 gain = texelFetch(gains, texel, 0);
        if (gain.a == 0.0) continue;
        float off_plane = abs(dot(view_point(view, vec2(2 * texel) + 0.5, gain.a) - position, normal));
        float alike = dot(normal_at(2 * texel), normal);
        sum += saturate(2.0 - off_plane / tolerance) * saturate(3.0 * alike - 1.8) * vec4(gain.rgb, 1.0);
    }
    return sum;
}

vec3 correction(ivec2 pixel, float pixel_depth) {
    vec2 center = vec2(pixel) + 0.5;
    vec3 position = view_position(view, center, pixel_depth);
    Surface surface = stored_surface(pixel);
    Reflection albedo = albedo_towards(surface, towards_viewer(view, center));
    vec4 pooled = pooled_gains(pixel, position, surface.normal);
    vec3 open = matte_radiance(surface.normal);
    vec3 traced = max(open + pooled.rgb / max(pooled.a, 1e-3), 0.0);
    vec3 estimated = open * with_bounces(upsampled_occlusion(occlusion, view.size, pixel, -position.z), total(albedo));
    vec3 reflected = surface.material.ambient_exposure * (albedo.diffuse + albedo.sheen);
    return saturate(pooled.a) * reflected * (traced - estimated);
}

void main() {
    ivec2 pixel = interleaved_invocation();
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    if (pixel_depth == 0.0) return;
    vec4 light = texelFetch(before, pixel, 0);
    light.rgb = clamp(light.rgb + correction(pixel, pixel_depth), 0.0, view.largest_radiance);
    imageStore(radiance, pixel, light);
}
