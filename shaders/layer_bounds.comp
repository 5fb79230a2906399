#version 460
// Finds the rectangle of tiles in which anything was drawn into a layer.

#include "lib/tile_depths.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D depth;
layout(binding = 1, std430) buffer Bounds { uvec2 corners[]; };  // the first tile, and the one past the last

layout(push_constant) uniform Searched {
    vec2 inverse_size;
    uvec2 first_tile;
    uvec2 end_tile;
};

void main() {
    uvec2 tile = first_tile + gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(tile, end_tile))) return;
    vec4 most = vec4(0.0);
    [[unroll]] for (int quad = 0; quad < QUADS_PER_TILE; quad++) {
        most = max(most, tile_quad(depth, inverse_size, tile, quad));
    }
    if (largest(most) == 0.0) return;
    atomicMin(corners[0].x, tile.x);
    atomicMin(corners[0].y, tile.y);
    atomicMax(corners[1].x, tile.x + 1u);
    atomicMax(corners[1].y, tile.y + 1u);
}
