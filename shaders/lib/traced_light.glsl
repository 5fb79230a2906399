// The hybrid method's pictures of light. There is a layer of them for each part of the BSDF that the scene needs, and
// one for the lamps' shadows, one under another in three images:
//
//   guide      the point that the light was measured at, which for a mirror or glass is the one that it shows
//   direct     the sources' light there, as a share of what it would be if nothing were in the way
//   indirect   the light from other surfaces, over the albedo
//
// Neither holds a texture or a highlight, so both can be blurred widely. Each is the mean of two independent
// halves, and has in alpha half their difference, which is a sample of its noise.
#ifndef TRACED_LIGHT_GLSL
#define TRACED_LIGHT_GLSL

#include "gbuffer.glsl"

// What a tile of 8 x 8 pixels needs more samples of.
const uint NEEDS_DIRECT = 1u;
const uint NEEDS_INDIRECT = 2u;

int tile_number(ivec2 layer_size, ivec2 tile) { return tile.y * ((layer_size.x + 7) / 8) + tile.x; }

struct Guide {
    vec3 position;
    vec3 normal;
    // How far another's normal may be turned, in radians, and still see the same light. It is 0 if there is no point.
    float tolerance;
    bool is_bumpy;  // the shading normal strays from the plane of the surface
    bool is_ground;  // its light is of another kind, even where a model's floor lies in its plane
};

const float MATTE_TOLERANCE = 0.35;

uvec4 pack_guide(Guide guide) {
    uint normal = pack_normal(guide.normal);
    uint tolerance = max(pack_unorm(sqrt(guide.tolerance / MATTE_TOLERANCE), 6), 1u);
    uint flags = (guide.is_bumpy ? 1u << 31 : 0u) | (guide.is_ground ? 1u << 30 : 0u);
    uint word = (normal >> 4 & 0xfffu) | (normal >> 20) << 12 | tolerance << 24 | flags;
    return uvec4(floatBitsToUint(guide.position), word);
}

Guide unpack_guide(uvec4 words) {
    vec3 normal = unpack_normal((words.w & 0xfffu) << 4 | (words.w >> 12 & 0xfffu) << 20 | 0x00080008u);
    float tolerance = MATTE_TOLERANCE * square(unpack_unorm(words.w, 24, 6));
    return Guide(uintBitsToFloat(words.xyz), normal, tolerance, words.w >> 31 != 0u, (words.w & 1u << 30) != 0u);
}

// From 1 for a point in the guide's plane down to 0. It needs no scale, as it goes by the angle.
float nearness_to_plane(Guide guide, vec3 position, float most_sine) {
    vec3 offset = position - guide.position;
    float slack = 1e-9 * fused_dot(guide.position, guide.position) + TINY;
    float height_squared = square(fused_dot(offset, guide.normal));
    return saturate(1.0 - height_squared / fma(square(most_sine), fused_dot(offset, offset), slack));
}

float nearness_of_normals(vec3 one, vec3 other, float tolerance) {
    vec3 turn = one - other;
    return square(saturate(1.0 - fused_dot(turn, turn) / square(2.0 * tolerance)));
}

#endif
