// Well-spread points, for passes that estimate an integral from a few taps.
#ifndef SAMPLING_GLSL
#define SAMPLING_GLSL

#include "math.glsl"

// The cosine and sine of the golden angle. Turning each tap by it from the last leaves the fewest gaps (Vogel 1979).
const vec2 GOLDEN_TURN = vec2(-0.7373689, 0.6754903);

// Two numbers in [0, 1) that are evenly spread over every 4 x 4 pixels, so that a blur of that size removes them.
vec2 interleaved_noise(ivec2 pixel, float offset) {
    int x = pixel.x & 3;
    int y = pixel.y & 3;
    int rank = ((x ^ y) & 1) << 3 | (y & 1) << 2 | ((x ^ y) & 2) | y >> 1;  // Bayer's matrix
    return fract((vec2(rank, (rank * 7) & 15) + 0.5) / 16.0 + offset * vec2(1.0, 3.7));
}

// A facet's normal, drawn in proportion to how much of it v sees (Dupuy and Benyoub 2023).
vec3 sample_visible_facet(vec3 v, vec2 alpha, vec2 turn, float height) {
    vec3 stretched = unit(vec3(v.xy * alpha, v.z));
    float z = (1.0 - height) * (1.0 + stretched.z) - stretched.z;
    vec3 h = vec3(sqrt(saturate(1.0 - z * z)) * turn, z) + stretched;
    return unit(vec3(h.xy * alpha, h.z));
}

#endif
