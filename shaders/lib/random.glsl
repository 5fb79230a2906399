// Random numbers that are evenly spread, both over one pixel's samples and over any square of neighbouring pixels:
// Sobol's first two dimensions, scrambled afresh for each use (Burley 2020), along a Z curve (Ahmed and Wonka 2020).
#ifndef RANDOM_GLSL
#define RANDOM_GLSL

#include "math.glsl"

const float BELOW_ONE = 0.99999994;

struct Sampler {
    uint reversed_index;
    uint seed;
};

// Puts a 0 between each two of the low 16 bits.
uint spread_bits(uint bits) {
    bits = (bits | bits << 8) & 0x00ff00ffu;
    bits = (bits | bits << 4) & 0x0f0f0f0fu;
    bits = (bits | bits << 2) & 0x33333333u;
    return (bits | bits << 1) & 0x55555555u;
}

// For one of a pixel's `count` samples. Samplers of different streams are unrelated.
Sampler pixel_sampler(ivec2 pixel, uint index, uint count, uint stream) {
    uint along_curve = spread_bits(uint(pixel.x)) | spread_bits(uint(pixel.y)) << 1;
    uint index_bits = uint(findMSB(count - 1u) + 1);
    return Sampler(bitfieldReverse(along_curve << index_bits | index), hash_bits(stream));
}

// One of `count` samples that stand in the place of a sampler's one, and are evenly spread among themselves too.
Sampler one_of(Sampler whole, uint index, uint count, uint stream) {
    uint index_bits = uint(findMSB(count - 1u) + 1);
    return Sampler(whole.reversed_index >> index_bits | bitfieldReverse(index), whole.seed + stream);
}

// Flips each bit or not, by the bits below it (Laine and Karras 2011, with Vegdahl's constants).
uint scrambled(uint bits, uint seed) {
    bits ^= bits * 0x3d20adeau;
    bits += seed;
    bits *= (seed >> 16) | 1u;
    bits ^= bits * 0x05526c56u;
    return bits ^ bits * 0x53a22864u;
}

// The product with Pascal's triangle, modulo 2.
uint second_dimension(uint index) {
    index ^= (index >> 1) & 0x55555555u;
    index ^= (index >> 2) & 0x33333333u;
    index ^= (index >> 4) & 0x0f0f0f0fu;
    index ^= (index >> 8) & 0x00ff00ffu;
    return index ^ index >> 16;
}

// Both are in [0, 1).
vec2 next_pair(inout Sampler state) {
    state.seed = hash_bits(state.seed);
    uint index = bitfieldReverse(scrambled(state.reversed_index, state.seed));
    uint x = bitfieldReverse(scrambled(index, state.seed * 0x9e3779b9u));
    uint y = bitfieldReverse(scrambled(second_dimension(index), state.seed * 0x85ebca6bu));
    return vec2(ivec2(x >> 8, y >> 8)) * (1.0 / 16777216.0);
}

float next_number(inout Sampler state) { return next_pair(state).x; }

// Whether `u` falls within the first `chance` of [0, 1). Either way it is stretched to be uniform again.
bool choose(inout float u, float chance) {
    bool is_chosen = u < chance;
    u = min(is_chosen ? u / chance : (u - chance) / (1.0 - chance), BELOW_ONE);
    return is_chosen;
}

#endif
