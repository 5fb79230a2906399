// The light that a still picture leaves for the moving frames after it: what has bounced, and how much of the sky is
// seen. It is kept for small cells of the surfaces, in a hash table, so it serves from any side.
#ifndef BOUNCE_CELLS_GLSL
#define BOUNCE_CELLS_GLSL

#include "math.glsl"

const uint BOUNCE_SLOTS = 131072u;
// A cell that finds no slot among this many is left out.
const uint BOUNCE_PROBES = 6u;
// The sums count in steps of 1 over this: of the sky, and of the scene's typical radiance.
const float BOUNCE_STEPS = 1024.0;

struct BounceCell {
    uint key;  // 0 if the slot is free
    uint count;
    uint sums[4];  // red, green and blue, and then the share of the sky
};

// Space has the world's axes, and the still picture's eye at its origin. Cells grow with the distance from there.
struct BounceGrid {
    float size_at_eye;
    float size_per_distance;
};

struct BounceAddress {
    uint first_slot;
    uint key;
};

// `noise` is four numbers from -0.5 to 0.5, which move the point to a neighbouring cell, size or facing as often as it
// is near that. Their mean over many is an interpolation. `via` is the mirror that it is seen in, or the point itself.
BounceAddress bounce_address(BounceGrid grid, vec3 position, vec3 via, vec3 normal, vec4 noise) {
    float wanted_size = grid.size_at_eye + grid.size_per_distance * (length(via) + distance(via, position));
    float level = round(log2(max(wanted_size, TINY)) + noise.w);
    vec3 along_surface = frame_around(normal) * vec3(noise.xy, 0.0);
    // The odd offsets keep level and upright surfaces away from the edges of cells.
    uvec3 place = uvec3(ivec3(floor(position * exp2(-level) + along_surface + vec3(0.31, 0.37, 0.43))));
    uvec3 facing = uvec3(ivec3(round(normal + 0.9 * noise.zwz * vec3(1.0, 1.0, -1.0)) + 1.0));
    uint kind = uint(int(level)) << 6 | facing.x | facing.y << 2 | facing.z << 4;
    uint key = hash_bits(hash_bits(place.x + (place.y << 16)) + place.z + (kind << 16));
    return BounceAddress(key >> 8, key | 1u);
}

#endif
