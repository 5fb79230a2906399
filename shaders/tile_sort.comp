#version 460
// Puts each tile into the queue of the shaders that its pixels need.

#include "lib/gbuffer.glsl"
#include "lib/tile_depths.glsl"
#include "lib/tiles.glsl"

layout(local_size_x = 64) in;

// Otherwise every surface counts as plain, and the core needn't be read.
layout(constant_id = 0) const bool TELLS_LAYERED = false;

layout(binding = 0) uniform sampler2D depth;
layout(binding = 1) uniform usampler2D core;
layout(binding = 2, std430) buffer Queues { TileQueue queues[]; };
// For each kind, room for all the band's tiles.
layout(binding = 3, std430) writeonly buffer Queued { uint queued_tiles[]; };

layout(push_constant) uniform Sorted {
    Band band;
    vec2 size;
};

void enqueue(uint kind, uint index) {
    uint place = atomicAdd(queues[kind].count, 1u);
    queued_tiles[kind * band.tile_count + place] = index;
    if (place % (TILE_RUNS * TILES_PER_TURN) == 0u) atomicAdd(queues[kind].groups_x, TILES_PER_TURN);
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    uvec2 tile = band_tile(band, index);
    if (index >= band.tile_count || any(greaterThanEqual(vec2(tile * TILE_SIZE), size))) return;

    vec4 nearest = vec4(0.0);
    vec4 farthest = vec4(1.0);
    uvec4 words = uvec4(0u);
    [[unroll]] for (int quad = 0; quad < QUADS_PER_TILE; quad++) {
        vec2 uv = quad_uv(1.0 / size, tile, quad);
        vec4 depths = textureGather(depth, uv);
        nearest = max(nearest, depths);
        farthest = min(farthest, depths);
        // Where nothing was drawn, the core holds anything.
        if (TELLS_LAYERED) words |= mix(uvec4(0u), textureGather(core, uv, 3), greaterThan(depths, vec4(0.0)));
    }
    bool is_layered = ((words.x | words.y | words.z | words.w) & LAYER_BITS) != 0u;
    if (largest(nearest) > 0.0) enqueue(is_layered ? LAYERED_TILES : PLAIN_TILES, index);
    if (smallest(farthest) == 0.0) enqueue(BACKGROUND_TILES, index);
}
