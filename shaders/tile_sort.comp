#version 460
// Puts each tile into the queue of the shaders that its pixels need.

#include "inputs/gbuffer.glsl"
#include "lib/tiles.glsl"

layout(local_size_x = 64) in;

// Otherwise every surface counts as plain, and the core needn't be read.
layout(constant_id = 0) const bool TELLS_LAYERED = false;

layout(binding = 5, std430) buffer Queues { TileQueue queues[]; };
// For each kind, room for all the band's tiles.
layout(binding = 6, std430) writeonly buffer Queued { uint queued_tiles[]; };

layout(push_constant) uniform Sorted { Band band; };

void enqueue(uint kind, uint tile) {
    uint place = atomicAdd(queues[kind].count, 1u);
    queued_tiles[kind * band.tile_count + place] = tile;
    if (place % (TILE_RUNS * TILES_PER_TURN) == 0u) atomicAdd(queues[kind].groups_x, TILES_PER_TURN);
}

void main() {
    uint tile = gl_GlobalInvocationID.x;
    if (tile >= band.tile_count) return;
    ivec2 corner = ivec2(band_tile(band, tile) * TILE_SIZE);
    ivec2 last_pixel = ivec2(view.size) - 1;
    if (any(greaterThan(corner, last_pixel))) return;

    bool has_surface = false;
    bool has_background = false;
    bool is_layered = false;
    for (int y = 0; y < int(TILE_SIZE); y++) {
        for (int x = 0; x < int(TILE_SIZE); x++) {
            ivec2 pixel = min(corner + ivec2(x, y), last_pixel);
            bool is_drawn = texelFetch(depth, pixel, 0).r > 0.0;
            bool needs_layers = TELLS_LAYERED ? !is_plain(texelFetch(core, pixel, 0)) : false;
            has_surface = has_surface || is_drawn;
            has_background = has_background || !is_drawn;
            is_layered = is_layered || (is_drawn && needs_layers);
        }
    }
    if (has_surface) enqueue(is_layered ? LAYERED_TILES : PLAIN_TILES, tile);
    if (has_background) enqueue(BACKGROUND_TILES, tile);
}
