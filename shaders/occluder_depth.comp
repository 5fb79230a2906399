#version 460
// The farthest depth in each tile. Whatever lies behind that is hidden there.

#include "lib/tile_depths.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D depth;
layout(binding = 1, std430) writeonly buffer Farthest { float farthest[]; };

layout(push_constant) uniform Grid {
    vec2 inverse_size;
    uvec2 tile_count;
};

void main() {
    uvec2 tile = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(tile, tile_count))) return;
    vec4 least = vec4(1.0);
    [[unroll]] for (int quad = 0; quad < QUADS_PER_TILE; quad++) {
        least = min(least, tile_quad(depth, inverse_size, tile, quad));
    }
    farthest[tile.y * tile_count.x + tile.x] = smallest(least);
}
