#version 460
// Switches on the draws that the occluders don't hide. A workgroup shares out the tiles under one draw's box.

#include "lib/draw_command.glsl"

layout(local_size_x = 32) in;

struct Footprint {
    uvec2 first_tile;
    uvec2 tile_count;
    float nearest;  // depth
    uint instance_count;
};

layout(binding = 0, std430) readonly buffer Farthest { float farthest[]; };
layout(binding = 1, std430) readonly buffer Footprints { Footprint footprints[]; };
layout(binding = 2, std430) buffer Commands { DrawCommand commands[]; };

layout(push_constant) uniform Grid {
    uint tiles_per_row;
    uint draw_count;
};

void main() {
    uint draw = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
    if (draw >= draw_count) return;
    Footprint box = footprints[draw];
    // The group covers 8 x 4 tiles at a time.
    for (uint y = gl_LocalInvocationID.x / 8u; y < box.tile_count.y; y += 4u) {
        uint row = (box.first_tile.y + y) * tiles_per_row + box.first_tile.x;
        for (uint x = gl_LocalInvocationID.x % 8u; x < box.tile_count.x; x += 8u) {
            if (box.nearest >= farthest[row + x]) {
                atomicOr(commands[draw].instance_count, box.instance_count);
                return;
            }
        }
    }
}
