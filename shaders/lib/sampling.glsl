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

// A point of the unit disc, from two uniform numbers.
vec2 sample_disc(vec2 u) { return sqrt(u.x) * turn_by(2.0 * PI * u.y); }

// A direction whose density is z / pi (Malley 1988).
vec3 sample_cosine(vec2 u) { return vec3(sample_disc(u), sqrt(1.0 - u.x)); }

vec3 sample_sphere(vec2 u) {
    float z = 1.0 - 2.0 * u.x;
    return vec3(sqrt(saturate(1.0 - z * z)) * turn_by(2.0 * PI * u.y), z);
}

// The weights of a triangle's second and third corners.
vec2 sample_triangle(vec2 u) { return sqrt(u.x) * vec2(1.0 - u.y, u.y); }

// The share that one of two ways of sampling counts for, by their densities (the power heuristic: Veach and Guibas
// 1995).
float mis_weight(float own, float other) { return 1.0 / (1.0 + square(min(other / own, 1e18))); }

// A facet's normal, drawn in proportion to how much of it v sees (Dupuy and Benyoub 2023).
vec3 sample_visible_facet(vec3 v, vec2 alpha, vec2 turn, float height) {
    vec3 stretched = unit(vec3(v.xy * alpha, v.z));
    float z = (1.0 - height) * (1.0 + stretched.z) - stretched.z;
    vec3 h = vec3(sqrt(saturate(1.0 - z * z)) * turn, z) + stretched;
    return unit(vec3(h.xy * alpha, h.z));
}

#endif
