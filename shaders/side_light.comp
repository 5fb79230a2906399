#version 460
// Adds the faint light that branches off the rays of mirrors.comp. One path a pixel found it, so it would show as
// grain. Each pixel takes the mean of its nearest neighbours on the same face.

#include "inputs/gbuffer.glsl"
#include "lib/traced_light.glsl"
#include "parts/interleaved_rows.glsl"

layout(binding = 20) uniform texture2D before;
layout(binding = 21) writeonly uniform image2D radiance;  // the same image
layout(binding = 22) uniform texture2D side_radiance;

layout(push_constant) uniform Blur {
    ivec2 first_pixel;
    float neighbor_weight;
};

void main() {
    ivec2 pixel = first_pixel + interleaved_invocation();
    if (any(greaterThanEqual(vec2(pixel), view.size)) || texelFetch(side_radiance, pixel, 0).a == 0.0) return;
    vec3 normal = normal_at(pixel);
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 9; tap++) {
        ivec2 offset = ivec2(tap % 3 - 1, tap / 3 - 1);
        ivec2 other = clamp(pixel + offset, ivec2(0), ivec2(view.size) - 1);
        vec4 side = texelFetch(side_radiance, other, 0);
        float weight = (offset.x == 0 ? 1.0 : neighbor_weight) * (offset.y == 0 ? 1.0 : neighbor_weight);
        // Where nothing was drawn, the normal is any bits at all.
        if (side.a > 0.0) sum += side * weight * nearness_of_normals(normal, normal_at(other), MATTE_TOLERANCE);
    }
    vec4 after = texelFetch(before, pixel, 0) + vec4(sum.rgb / sum.a, 0.0);
    imageStore(radiance, pixel, min(after, view.largest_radiance));
}
