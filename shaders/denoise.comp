#version 460
// One step of denoising by wavelet shrinkage (Donoho and Johnstone 1994). What each blur takes away is the picture's
// detail of that size. A picture of noise alone goes through the same blurs, and detail is put back only where there is
// far more of it than the noise has:
//
//   result = widest blur + sum over the sizes(detail  max(1 - (caution noise^2 / detail^2)^2, 0))
//
// So a firefly, which is as strong in both, is spread out evenly, and a shadow's edge, which isn't, stays sharp.

#include "parts/blur_taps.glsl"

// Three blurs in a row. This step judges the detail between the first two, and makes the third.
layout(binding = 1) uniform texture2D fine_direct;
layout(binding = 2) uniform texture2D fine_indirect;
layout(binding = 3) uniform texture2D coarse_direct;
layout(binding = 4) uniform texture2D coarse_indirect;
layout(binding = 5) writeonly uniform image2D coarser_direct;
layout(binding = 6) writeonly uniform image2D coarser_indirect;
// The detail that is kept so far.
layout(binding = 7) uniform texture2D earlier_direct;
layout(binding = 8) uniform texture2D earlier_indirect;
layout(binding = 9) writeonly uniform image2D direct;  // the same images
layout(binding = 10) writeonly uniform image2D indirect;

// Of one pixel's direct and indirect light, going by ever more of its neighbours. Then the mean over them of the
// unshadowed light that rays found, as a share of what the split sum says, and that mean's deviation.
layout(binding = 11) uniform texture2D deviations;
layout(binding = 12) writeonly uniform image2D wider_deviations;

const float DIRECT_CAUTION = 1.5;
const float INDIRECT_CAUTION = 1.6;
// Bounced light has little fine detail, and its fireflies may come in pairs.
const float FINE_INDIRECT_CAUTION = 2.8;

struct Sums {
    vec4 blur;
    float detail_energy;
    // Of the taps' parts in that.
    float strongest;
    float second_strongest;
    float noise_energy;
    float variance;
};

// One pixel before a blur and after it.
struct Blurs {
    vec4 fine;
    vec4 coarse;
};

Blurs blurs_of_direct(ivec2 pixel) {
    return Blurs(texelFetch(fine_direct, pixel, 0), texelFetch(coarse_direct, pixel, 0));
}

Blurs blurs_of_indirect(ivec2 pixel) {
    return Blurs(texelFetch(fine_indirect, pixel, 0), texelFetch(coarse_indirect, pixel, 0));
}

void add(inout Sums sums, Blurs blurs, float deviation, float weight) {
    vec4 detail = blurs.fine - blurs.coarse;
    sums.blur += weight * blurs.coarse;
    float energy = weight * square(average(detail.rgb));
    sums.detail_energy += energy;
    sums.second_strongest = max(sums.second_strongest, min(sums.strongest, energy));
    sums.strongest = max(sums.strongest, energy);
    sums.noise_energy += weight * square(detail.a);
    sums.variance += weight * square(deviation);
}

// The share of a pixel's variance that is in the detail of this step. It falls faster than that of white noise would,
// since the samples are evenly spread.
float share_of_variance() { return spacing == 2 ? 1.2 : 0.1 * pow(4.0 / float(spacing), 2.3); }

vec4 with_detail(vec4 earlier, Blurs blurs, Sums sums, float caution) {
    // Nine taps may have little noise by chance, and the wider estimate misses a lone firefly.
    float noise = max(sums.noise_energy, share_of_variance() * sums.variance);
    // Both halves may have a firefly at one place. True detail shows in more than one tap.
    float detail = max(sums.detail_energy - (spacing <= 8 ? sums.strongest : 0.0), TINY * TINY);
    float share = 1.0 - square(min(caution * noise / detail, 1.0));
    vec4 own = blurs.fine - blurs.coarse;
    share *= saturate(2.0 * detail / (square(average(own.rgb)) + TINY * TINY));
    vec4 kept = (spacing > 2 ? earlier : vec4(0.0)) + share * own;
    return is_last != 0u ? max(kept + blurs.coarse, 0.0) : kept;
}

void main() {
    ivec2 pixel = interleaved_invocation();
    if (any(greaterThanEqual(pixel, size))) return;
    Guide guide = guide_at(pixel);
    if (guide.tolerance == 0.0) return;

    Sums of_direct = Sums(vec4(0.0), 0.0, 0.0, 0.0, 0.0, 0.0);
    Sums of_indirect = of_direct;
    vec2 correction = vec2(0.0);
    float weights = 0.0;
    [[unroll]] for (int number = 0; number < TAPS; number++) {
        Tap tap = tap_at(pixel, guide, number);
        vec4 deviation = texelFetch(deviations, tap.pixel, 0);
        correction += vec2(tap.weight * deviation.z, square(tap.weight * deviation.w));
        add(of_direct, blurs_of_direct(tap.pixel), deviation.x, tap.weight);
        add(of_indirect, blurs_of_indirect(tap.pixel), deviation.y, tap.weight);
        weights += tap.weight;
    }
    imageStore(coarser_direct, pixel, of_direct.blur / weights);
    imageStore(coarser_indirect, pixel, of_indirect.blur / weights);
    correction = vec2(correction.x, sqrt(correction.y)) / weights;
    vec2 variances = vec2(of_direct.variance, of_indirect.variance) / weights;
    imageStore(wider_deviations, pixel, vec4(sqrt(variances), correction));

    // On the bare ground even a pair of specks would show.
    if (guide.is_ground && spacing == 2) of_direct.strongest += of_direct.second_strongest;
    if (spacing == 2) of_indirect.strongest += of_indirect.second_strongest;

    // With few taps, the two energies say less.
    float doubt = sqrt(4.4 / weights);
    ivec2 texel = pixel + ivec2(0, first_row);
    vec4 direct_light =
        with_detail(texelFetch(earlier_direct, texel, 0), blurs_of_direct(pixel), of_direct, doubt * DIRECT_CAUTION);
    float indirect_caution = spacing <= 4 ? FINE_INDIRECT_CAUTION : INDIRECT_CAUTION;
    vec4 indirect_light = with_detail(texelFetch(earlier_indirect, texel, 0), blurs_of_indirect(pixel), of_indirect,
                                      doubt * indirect_caution);
    // The split sum is some percent off. The rays have measured by how much, which counts as far as it is free of
    // noise.
    const float USUAL_ERROR = 0.02;
    float trust = square(USUAL_ERROR) / (square(USUAL_ERROR) + square(correction.y));
    if (is_last != 0u && has_split_sum != 0u && !guide.is_ground) direct_light *= mix(1.0, correction.x, trust);
    imageStore(direct, texel, direct_light);
    imageStore(indirect, texel, indirect_light);
}
