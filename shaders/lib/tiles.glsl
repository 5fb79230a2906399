// Tiles, sorted by the shader that their pixels need.
#ifndef TILES_GLSL
#define TILES_GLSL

#include "light_lists.glsl"

// Every surface in it is a bare, isotropic dielectric.
const uint PLAIN_TILES = 0u;
const uint LAYERED_TILES = 1u;
// Some pixel of it has no surface. It may be in one of the others too.
const uint BACKGROUND_TILES = 2u;
const uint TILE_KINDS = 3u;

// A software driver gives each core one run of workgroups, and the costly tiles of a picture are often in one half.
// So a dispatch's y counts runs, which take this many tiles in turn.
const uint TILE_RUNS = 8u;
const uint TILES_PER_TURN = 16u;

// The tiles of one kind. It starts with the arguments of an indirect dispatch.
struct TileQueue {
    uint groups_x;
    uint groups_y;
    uint groups_z;
    uint count;
};

// The rows of tiles that are worked on together.
struct Band {
    uvec2 first_tile;
    uint tiles_per_row;
    uint tile_count;
};

uvec2 band_tile(Band band, uint index) {
    uint row = index / band.tiles_per_row;
    return band.first_tile + uvec2(index - row * band.tiles_per_row, row);
}

#endif
