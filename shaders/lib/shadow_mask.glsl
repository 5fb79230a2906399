// The share of each shadowed light that arrives at each pixel of a band, as half floats.
#include "tiles.glsl"

uint mask_place(Band band, uint light, ivec2 pixel) {
    uvec2 in_band = uvec2(pixel) - band.first_tile * TILE_SIZE;
    return (light * band.tile_count * TILE_SIZE + in_band.y * band.tiles_per_row) * TILE_SIZE + in_band.x;
}

uvec2 pack_share(vec3 share) { return uvec2(packHalf2x16(share.rg), packHalf2x16(share.bb)); }

vec3 unpack_share(uvec2 words) { return vec3(unpackHalf2x16(words.x), unpackHalf2x16(words.y).x); }
