#version 460
// Pools the rays around each pixel, and puts what they met in place of that share of the environment. An invocation
// is a quad, whose four pixels share the fetches. They are the components of each vec4 here.
#extension GL_EXT_control_flow_attributes : require

#include "inputs/gbuffer.glsl"
#include "inputs/specular_lobe.glsl"
#include "lib/microfacet.glsl"
#include "parts/interleaved_rows.glsl"

layout(binding = 7) uniform utexture2D rays;
layout(binding = 8) uniform texture2D before;
layout(binding = 9) writeonly uniform image2D radiance;  // the same image

// Neighbours count if their lobe points much the same way. The weights cover the noise's 4 x 4 pattern evenly, and
// narrow to a pixel's own ray for a mirror.
mat4 pooled_rays(ivec2 quad, vec4 alphas) {
    mat4x3 own_normals;
    [[unroll]] for (int corner = 0; corner < 4; corner++) {
        own_normals[corner] = normal_at(min(quad_pixel(quad, corner), ivec2(view.size) - 1));
    }
    mat3x4 normals = transpose(own_normals);
    bool shares = shares_a_ray(alphas);
    vec2 places = shares ? vec2(-0.25, 0.25) : vec2(0.0, 1.0);  // in taps
    vec4 reach = 1.0 + 1.5 * smoothstep(0.004, 0.02, alphas);
    vec4 width = 2.0 * alphas + 0.02;
    int first = reach == vec4(1.0) ? 0 : -2;
    int last = shares ? 2 : 1 - first;

    mat4 sums = mat4(0.0);
    vec4 weights = vec4(TINY);
    vec4 sharpness = 1.0 / (width * width);
    for (int y = first; y <= last; y++) {
        vec4 down = clamp(reach - abs(float(y) - places.xxyy), 0.0, 1.0);
        for (int x = first; x <= last; x++) {
            ivec2 texel = clamp(2 * quad + (shares ? 2 : 1) * ivec2(x, y), ivec2(0), ivec2(view.size) - 1);
            uvec4 words = texelFetch(rays, texel, 0);
            LobeRay ray = unpack_ray(words);
            vec4 turn_x = normals[0] - ray.normal.x;
            vec4 turn_y = normals[1] - ray.normal.y;
            vec4 turn_z = normals[2] - ray.normal.z;
            vec4 unlike = fma(fma(turn_x, turn_x, fma(turn_y, turn_y, turn_z * turn_z)), sharpness, vec4(1.0));
            vec4 weight = down * clamp(reach - abs(float(x) - places.xyxy), 0.0, float(words.w != 0u))
                / (unlike * unlike);
            [[unroll]] for (int corner = 0; corner < 4; corner++) {
                sums[corner] = fma(vec4(weight[corner]), ray.light, sums[corner]);
            }
            weights += weight;
        }
    }
    return mat4(sums[0] / weights.x, sums[1] / weights.y, sums[2] / weights.z, sums[3] / weights.w);
}

void add_reflection(ivec2 pixel, vec4 met) {
    vec4 light = texelFetch(before, pixel, 0);
    vec4 lobe = texelFetch(lobe_albedo, pixel, 0);
    vec3 gained = lobe.rgb * met.rgb - met.a * texelFetch(lobe_environment, pixel, 0).rgb;
    light.rgb = clamp(light.rgb + saturate(ray_worth(lobe) / LEAST_RAY_WORTH) * gained, 0.0, view.largest_radiance);
    imageStore(radiance, pixel, light);
}

void main() {
    ivec2 quad = interleaved_invocation();
    vec4 alphas = quad_alphas(quad);
    if (alphas == vec4(0.0)) return;
    mat4 met = pooled_rays(quad, alphas);
    [[unroll]] for (int corner = 0; corner < 4; corner++) {
        if (alphas[corner] > 0.0 && met[corner].a > 0.0) add_reflection(quad_pixel(quad, corner), met[corner]);
    }
}
