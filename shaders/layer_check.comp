#version 460
// Finds whether anything was drawn into a layer.

#include "lib/tile_depths.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D depth;
layout(binding = 1, std430) buffer Found { uint found[]; };

layout(push_constant) uniform Picture { vec2 inverse_size; };

void main() {
    vec4 most = vec4(0.0);
    [[unroll]] for (int quad = 0; quad < QUADS_PER_TILE; quad++) {
        most = max(most, tile_quad(depth, inverse_size, gl_GlobalInvocationID.xy, quad));
    }
    if (largest(most) > 0.0) atomicOr(found[0], 1u);
}
