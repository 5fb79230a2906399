// Reads the depths of one tile, four at a time. The sampler repeats the picture's edge for a tile that overhangs it.
#include "light_lists.glsl"

#extension GL_EXT_control_flow_attributes : require

const int QUADS_PER_TILE = int(TILE_SIZE * TILE_SIZE) / 4;

// The corner that four of a tile's pixels share.
vec2 quad_uv(vec2 inverse_size, uvec2 tile, int quad) {
    const int PER_ROW = int(TILE_SIZE) / 2;
    vec2 corner = vec2(ivec2(tile * TILE_SIZE)) + vec2(2 * ivec2(quad % PER_ROW, quad / PER_ROW) + 1);
    return corner * inverse_size;
}

vec4 tile_quad(sampler2D depth, vec2 inverse_size, uvec2 tile, int quad) {
    return textureGather(depth, quad_uv(inverse_size, tile, quad));
}

float largest(vec4 v) { return max(max(v.x, v.y), max(v.z, v.w)); }
float smallest(vec4 v) { return min(min(v.x, v.y), min(v.z, v.w)); }
