#version 460
// Meters a grid of pixels, and finds the factor that brings their geometric mean to a middle grey (Reinhard et al.
// 2002). Pixels that are empty or black don't count, and those near the centre count most.
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/math.glsl"

const uint METER_SIDE = 64u;
const float MIDDLE_GREY = 0.22;
// The most that the pixels over a stop above the mean may come out at.
const float BRIGHT = 0.6;

layout(local_size_x = METER_SIDE) in;

layout(binding = 0) uniform texture2D radiance;
layout(binding = 1) writeonly uniform image2D factor;

layout(push_constant) uniform Limit { float most; };

shared vec3 column_sums[METER_SIDE];

// The weighted sums of the luminances' logarithms, of the luminances and of the weights, for those above `least`.
vec3 meter(float least) {
    vec3 sums = vec3(0.0);
    for (uint row = 0u; row < METER_SIDE; row++) {
        vec2 uv = (vec2(gl_LocalInvocationID.x, row) + 0.5) / float(METER_SIDE);
        vec4 pixel = texelFetch(radiance, ivec2(uv * vec2(textureSize(radiance, 0))), 0);
        float level = luminance(pixel.rgb) / max(pixel.a, 1e-3);
        if (level > least) sums += pixel.a * (1.0 - 1.5 * dot(uv - 0.5, uv - 0.5)) * vec3(log2(level), level, 1.0);
    }
    column_sums[gl_LocalInvocationID.x] = sums;
    barrier();
    sums = vec3(0.0);
    for (uint column = 0u; column < METER_SIDE; column++) sums += column_sums[column];
    barrier();
    return sums;
}

float geometric_mean(vec3 sums, float if_none) { return sums.z > 0.0 ? exp2(sums.x / sums.z) : if_none; }

void main() {
    // Deep shadow would drag a geometric mean down without limit, so a first look decides what counts as black.
    vec3 all = meter(0.0);
    vec3 lit = meter(0.01 * all.y / max(all.z, TINY));
    float middle = geometric_mean(lit, MIDDLE_GREY);
    // A subject before a dark background must not burn out.
    vec3 over = meter(2.0 * middle);
    // A few highlights are no subject, and which of them the grid meets is chance.
    float say = smoothstep(0.02, 0.05, over.z / max(all.z, TINY));
    float bright = middle * pow(geometric_mean(over, middle) / middle, say);
    float wanted = min(MIDDLE_GREY / middle, BRIGHT / bright);
    if (gl_LocalInvocationID.x == 0u) imageStore(factor, ivec2(0), vec4(min(wanted, most)));
}
