#version 460
// Pools each pixel's ray with its neighbours', and puts what they met in place of that share of the surroundings.

#include "lib/gbuffer_planes.glsl"
#include "lib/microfacet.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 5) uniform texture2D rays;
layout(binding = 6) uniform texture2D mirror_lobe;
layout(binding = 7) uniform texture2D mirror_light;
layout(binding = 8) uniform texture2D radiance;
layout(binding = 9) writeonly uniform image2D reflected;

// Neighbours count if their lobe points much the same way. The weights cover the noise's 4 x 4 pattern evenly.
vec4 pooled_rays(ivec2 pixel, vec4 own, float alpha) {
    float pooling = smoothstep(0.004, 0.02, alpha);
    if (pooling == 0.0) return own;
    vec3 normal = unpack_normal(texelFetch(core, pixel, 0).x);
    vec4 sum = vec4(0.0);
    float weights = 0.0;
    for (int tap = 0; tap < 25; tap++) {
        ivec2 offset = ivec2(tap % 5, tap / 5) - 2, other = clamp(pixel + offset, ivec2(0), ivec2(view.size) - 1);
        vec4 ray = texelFetch(rays, other, 0);
        if (ray.a < 0.0) continue;
        vec3 turn = unpack_normal(texelFetch(core, other, 0).x) - normal;
        float weight = (abs(offset.x) == 2 ? 0.5 : 1.0) * (abs(offset.y) == 2 ? 0.5 : 1.0)
            / square(1.0 + dot(turn, turn) / square(2.0 * alpha + 0.02));
        sum += weight * ray;
        weights += weight;
    }
    return mix(own, sum / weights, pooling);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;
    vec4 light = texelFetch(radiance, pixel, 0), ray = texelFetch(rays, pixel, 0);
    if (ray.a >= 0.0) {
        vec4 lobe = texelFetch(mirror_lobe, pixel, 0);
        ray = saturate(mirror_strength(lobe) / LEAST_MIRROR) * pooled_rays(pixel, ray, lobe.a);
        vec3 replaced = ray.a * texelFetch(mirror_light, pixel, 0).rgb;
        light.rgb = clamp(light.rgb + lobe.rgb * ray.rgb - replaced, 0.0, LARGEST_HALF);
    }
    imageStore(reflected, pixel, light);
}
