// A pass whose workgroup is one tile, of a queue or of a whole band. It takes bindings 28 and 29.
#include "../lib/tiles.glsl"

// See `Tuning::threads_per_tile`.
layout(local_size_x_id = 30) in;
layout(constant_id = 31) const bool QUEUED = false;

layout(binding = 28, std430) readonly buffer Queues { TileQueue queues[]; };
layout(binding = 29, std430) readonly buffer Queued { uint queued_tiles[]; };

// Finds this workgroup's tile in the band. Returns false for the few that are past the end.
bool find_tile(Band band, uint kind, out uint tile) {
    uint turn = gl_WorkGroupID.x / TILES_PER_TURN;
    uint place = (turn * TILE_RUNS + gl_WorkGroupID.y) * TILES_PER_TURN + gl_WorkGroupID.x % TILES_PER_TURN;
    uint count = QUEUED ? queues[kind].count : band.tile_count;
    uint valid_place = min(place, count - 1u);
    tile = QUEUED ? queued_tiles[kind * band.tile_count + valid_place] : valid_place;
    return place < count;
}

// Eight threads in a row take 4 x 2 pixels, which are more alike than 8 x 1.
ivec2 place_in_tile(uint number) {
    int bits = int(number);
    return ivec2((bits & 3) | (bits >> 1 & 4), (bits >> 2 & 1) | (bits >> 3 & 6));
}
