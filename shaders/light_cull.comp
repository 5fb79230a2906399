#version 460
// Lists the lights that can reach each tile, in order. A workgroup is a block of tiles, and an invocation one tile.
// The group first shares out the batch to find the lights near the block; then each tile tests those.

#include "lib/tile_depths.glsl"
#include "lib/view.glsl"

layout(local_size_x = BLOCK_SIZE, local_size_y = BLOCK_SIZE) in;

layout(binding = 0) uniform Camera { View view; };
layout(binding = 1) uniform sampler2D depth;
layout(binding = 2, std430) readonly buffer Volumes { LightVolume volumes[]; };
// For each tile, where its list starts and how long it is.
layout(binding = 3, std430) writeonly buffer Tiles { uvec2 tiles[]; };
// Each tile's list, and then each block's.
layout(binding = 4, std430) writeonly buffer Lists { uint light_lists[]; };

layout(push_constant) uniform Culled {
    uvec2 first_tile;
    uint light_count;
};

shared uint block_nearest;
shared uint block_farthest;  // the bits of depths, which sort as the depths do
shared uint near_block[BATCH_SIZE / 32u];  // a bit for each light

// The sphere around what a tile sees between two depths.
vec4 tile_sphere(uvec2 tile, float nearest, float farthest) {
    vec2 center = (vec2(tile) + 0.5) * float(TILE_SIZE);
    vec3 front = view_position(view, center, nearest);
    vec3 back = view_position(view, center, farthest);
    float across = 0.5 * float(TILE_SIZE) * length(view.plane_from_pixel_scale) * view_spread(view, -back.z);
    return vec4(0.5 * (front + back), 0.5 * distance(front, back) + across);
}

bool touches_block(vec4 sphere, vec2 low, vec2 high, float front, float back) {
    float spread = view_spread(view, -sphere.z);
    vec2 below = (low * spread - sphere.xy) * inversesqrt(1.0 + view.perspective * low * low);
    vec2 above = (sphere.xy - high * spread) * inversesqrt(1.0 + view.perspective * high * high);
    return max(largest(vec4(below, above)), max(front + sphere.z, -sphere.z - back)) <= sphere.w;
}

void main() {
    const uint THREADS = BLOCK_SIZE * BLOCK_SIZE;
    uvec2 tile = gl_GlobalInvocationID.xy + first_tile;
    uint thread = gl_LocalInvocationIndex;
    uint words = (light_count + 31u) / 32u;

    // A tile at a silhouette sees two surfaces with nothing between them, so it gets a sphere for each half of its
    // range of depths. The background's depth of 0 is left out.
    vec4 quads[QUADS_PER_TILE];
    vec4 most = vec4(0.0);
    vec4 least = vec4(1.0);
    [[unroll]] for (int quad = 0; quad < QUADS_PER_TILE; quad++) {
        quads[quad] = tile_quad(depth, 1.0 / view.size, tile, quad);
        most = max(most, quads[quad]);
        least = min(least, mix(quads[quad], vec4(1.0), equal(quads[quad], vec4(0.0))));
    }
    float nearest = largest(most);
    float farthest = smallest(least);
    vec4 middle = vec4(0.5 * (nearest + farthest));
    vec4 near_half_end = vec4(nearest);
    vec4 far_half_start = vec4(farthest);
    [[unroll]] for (int quad = 0; quad < QUADS_PER_TILE; quad++) {
        bvec4 is_near = greaterThan(quads[quad], middle);
        near_half_end = min(near_half_end, mix(vec4(1.0), quads[quad], is_near));
        far_half_start = max(far_half_start, mix(quads[quad], vec4(0.0), is_near));
    }
    bool is_empty = nearest == 0.0;
    vec4 near_sphere = tile_sphere(tile, nearest, smallest(near_half_end));
    vec4 far_sphere = tile_sphere(tile, largest(far_half_start), farthest);

    if (thread == 0u) {
        block_nearest = 0u;
        block_farthest = floatBitsToUint(1.0);
    }
    barrier();
    atomicMax(block_nearest, floatBitsToUint(nearest));
    atomicMin(block_farthest, floatBitsToUint(farthest));
    for (uint word = thread; word < words; word += THREADS) near_block[word] = 0u;
    barrier();

    if (block_nearest != 0u) {
        vec2 corner = vec2((gl_WorkGroupID.xy * BLOCK_SIZE + first_tile) * TILE_SIZE);
        vec2 a = view_plane(view, corner);
        vec2 b = view_plane(view, corner + float(BLOCK_SIZE * TILE_SIZE));
        float front = view_distance(view, uintBitsToFloat(block_nearest));
        float back = view_distance(view, uintBitsToFloat(block_farthest));
        for (uint light = thread; light < light_count; light += THREADS) {
            if (touches_block(volumes[light].sphere, min(a, b), max(a, b), front, back)) {
                atomicOr(near_block[light / 32u], 1u << (light % 32u));
            }
        }
    }
    barrier();

    uvec2 tile_grid = gl_NumWorkGroups.xy * BLOCK_SIZE;
    uint tile_index = gl_GlobalInvocationID.y * tile_grid.x + gl_GlobalInvocationID.x;
    uint tile_list = tile_index * TILE_CAPACITY;
    uint block_list = tile_grid.x * tile_grid.y * TILE_CAPACITY
        + (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x) * light_count;
    uint tile_count = 0u;
    uint block_count = 0u;
    for (uint word = 0u; word < words; word++) {
        for (uint bits = near_block[word]; bits != 0u; bits &= bits - 1u) {
            uint light = 32u * word + findLSB(bits);
            if (thread == 0u && light_count > TILE_CAPACITY) light_lists[block_list + block_count] = light;
            block_count++;
            LightVolume volume = volumes[light];
            bool near_is_lit = light_touches(volume, near_sphere);
            bool far_is_lit = light_touches(volume, far_sphere);
            if (!is_empty && (near_is_lit || far_is_lit)) {
                light_lists[tile_list + min(tile_count, TILE_CAPACITY - 1u)] = light;
                tile_count++;
            }
        }
    }
    tiles[tile_index] = tile_count <= TILE_CAPACITY ? uvec2(tile_list, tile_count) : uvec2(block_list, block_count);
}
