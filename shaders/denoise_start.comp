#version 460
// The denoiser's first blur. The direct light is a quotient of two noisy sums, so here each pixel counts by its
// divisor.

#include "parts/blur_taps.glsl"

layout(binding = 1) uniform texture2D direct;
layout(binding = 2) uniform texture2D indirect;
layout(binding = 3) uniform texture2D scales;
layout(binding = 4) writeonly uniform image2D fine_direct;
layout(binding = 5) writeonly uniform image2D fine_indirect;
layout(binding = 6) writeonly uniform image2D coarse_direct;
layout(binding = 7) writeonly uniform image2D coarse_indirect;
// See denoise.comp.
layout(binding = 8) writeonly uniform image2D deviations;

void main() {
    ivec2 pixel = interleaved_invocation();
    if (any(greaterThanEqual(pixel, size))) return;
    Guide guide = guide_at(pixel);
    if (guide.tolerance == 0.0) return;

    ivec2 origin = ivec2(0, first_row);
    vec4 direct_sum = vec4(0.0);
    vec4 indirect_sum = vec4(0.0);
    vec2 variances = vec2(0.0);
    float divisors = 0.0;
    float squared_divisors = 0.0;
    float weights = 0.0;
    [[unroll]] for (int number = 0; number < TAPS; number++) {
        Tap tap = tap_at(pixel, guide, number);
        float unshadowed = texelFetch(scales, origin + tap.pixel, 0).x + TINY;
        float divisor = tap.weight * unshadowed;
        vec4 direct_tap = texelFetch(direct, origin + tap.pixel, 0);
        vec4 indirect_tap = texelFetch(indirect, origin + tap.pixel, 0);
        direct_sum += divisor * direct_tap;
        indirect_sum += tap.weight * indirect_tap;
        variances += vec2(divisor * square(direct_tap.a), tap.weight * square(indirect_tap.a));
        divisors += divisor;
        squared_divisors += divisor * unshadowed;
        weights += tap.weight;
    }
    vec4 blurred = direct_sum / divisors;
    float own_say = min(texelFetch(scales, origin + pixel, 0).x * weights / divisors, 1.0);
    imageStore(fine_direct, pixel, mix(blurred, texelFetch(direct, origin + pixel, 0), own_say));
    imageStore(fine_indirect, pixel, texelFetch(indirect, origin + pixel, 0));
    imageStore(coarse_direct, pixel, blurred);
    imageStore(coarse_indirect, pixel, indirect_sum / weights);
    float mean_divisor = divisors / weights;
    // One tap alone shows no spread, and says little.
    float spread = sqrt(max(squared_divisors / weights - square(mean_divisor), 0.0) / weights)
        + saturate(1.5 - weights);
    imageStore(deviations, pixel, vec4(sqrt(variances / vec2(divisors, weights)), mean_divisor, spread));
}
