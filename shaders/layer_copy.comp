#version 460
// Copies the pixels of a finished layer into the picture.
#extension GL_EXT_samplerless_texture_functions : require

#include "inputs/tiles.glsl"

layout(binding = 0) uniform texture2D depth;
layout(binding = 1) uniform texture2D combined;
layout(binding = 2) writeonly uniform image2D radiance;

layout(push_constant) uniform Area { Band band; };

void main() {
    uint tile;
    if (!find_tile(band, PLAIN_TILES, tile)) return;
    ivec2 corner = ivec2(band_tile(band, tile) * TILE_SIZE);
    for (uint first = 0u; first < TILE_SIZE * TILE_SIZE; first += gl_WorkGroupSize.x) {
        ivec2 pixel = corner + place_in_tile(first + gl_LocalInvocationID.x);
        if (any(greaterThanEqual(pixel, imageSize(radiance)))) continue;
        if (texelFetch(depth, pixel, 0).r > 0.0) imageStore(radiance, pixel, texelFetch(combined, pixel, 0));
    }
}
