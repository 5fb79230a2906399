#version 460
// Finds the tiles in which anything was drawn into a layer. The next layer can only lie within those.

#include "lib/tile_depths.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D depth;
// As occlusion_cull.comp takes it: an empty tile hides everything, and any other nothing.
layout(binding = 1, std430) writeonly buffer Farthest { float farthest[]; };
layout(binding = 2, std430) buffer Found { uint layers_found[]; };

layout(push_constant) uniform Searched {
    vec2 inverse_size;
    uvec2 first_tile;
    uvec2 end_tile;
    uint tiles_per_row;  // of the picture
    uint layer;
};

void main() {
    uvec2 tile = first_tile + gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(tile, end_tile))) return;
    vec4 nearest = vec4(0.0);
    [[unroll]] for (int quad = 0; quad < QUADS_PER_TILE; quad++) {
        nearest = max(nearest, tile_quad(depth, inverse_size, tile, quad));
    }
    bool is_empty = largest(nearest) == 0.0;
    farthest[tile.y * tiles_per_row + tile.x] = is_empty ? 2.0 : 0.0;
    if (!is_empty) atomicMax(layers_found[0], layer + 1u);
}
