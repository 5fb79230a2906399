// The light that surfaces reflect, in a hash table of small cells of space (Binder et al. 2019). A path that ends here
// gets all further bounces for the price of none. It follows path.glsl.

const uint CACHE_SLOTS = 1048576u;
// At most this many paths are stored, and of each its first few vertices. So paths alone never fill the table.
const uint MOST_CACHED_PATHS = 131072u;
const uint CACHED_VERTICES = 6u;
const uint MOST_PROBES = 256u;

// Its sums are integers of 64 bits, so the order in which threads add to them changes nothing.
struct CacheCell {
    uint key;  // 0 if the slot is free
    uint count;
    uint low_words[3];
    uint high_words[3];
};

// Of the paths' first rays.
struct Openness {
    uint rays;
    uint escaped;
};

struct CellAddress {
    uint first_slot;
    uint key;
};

// The steps of a sum, for each unit of radiance.
float cache_scale() { return 16777216.0 / sources.typical_radiance; }

// The scene's radius times a power of two, near a fixed share of the picture's height at that distance.
float cell_size_at(vec3 position) {
    const float SHARE_OF_PICTURE = 0.07;
    float wanted = SHARE_OF_PICTURE * sources.picture_height * view_spread(view, length(position));
    return view.ground_radius * uintBitsToFloat(floatBitsToUint(max(wanted / view.ground_radius, TINY)) & 0x7f800000u);
}

uint octant_of(vec3 direction) { return uint(dot(step(0.0, direction), vec3(1.0, 2.0, 4.0))); }

// The floor on the two sides of a thin wall lies in one cell, but rays reach the two from opposite directions. So the
// ray's octant is part of the address, which also tells a glossy surface's bright side from its dark one.
CellAddress cell_address(Face face, vec3 ray_direction) {
    float size = cell_size_at(face.position);
    // The odd offsets keep level and upright surfaces away from the edges of cells.
    ivec3 place = ivec3(floor((tree_from_view * vec4(face.position, 1.0)).xyz / size + vec3(0.31, 0.37, 0.43)));
    ivec3 facing = ivec3(round(1.1 * (mat3(tree_from_view) * face.normal))) + 1;
    uint level = uint(round(log2(size / view.ground_radius)) + 64.0);
    uint octant = octant_of(mat3(tree_from_view) * ray_direction);
    uint kind = level << 9 | octant << 6 | uint(facing.x | facing.y << 2 | facing.z << 4);
    uint first = hash_bits(uint(place.x) + hash_bits(kind));
    uint second = hash_bits(uint(place.y) + hash_bits(face.part.material));
    uint slot = hash_bits(first + hash_bits(second + uint(place.z)));
    return CellAddress(slot, hash_bits(second + hash_bits(first - uint(place.z))) | 1u);
}

// The same table holds the lamps' caustics, in far finer cells. Each is a square as seen along one axis, so the area of
// surface in it is known. There are two sets, from the two halves of the photons.
struct PhotonGrid {
    int level;  // a cell's side is the ground's radius times 2 to this power
    int axis;
    int slab;  // its place along that axis
    uint which_half;
};

// Cells along the axis are this many times as long as they are wide.
const float SLAB_CELLS = 8.0;

float photon_level(vec3 position) {
    float wanted = sources.photon_cell * view_spread(view, length(position));
    return log2(max(wanted / view.ground_radius, TINY));
}

float photon_cell_size(int level) { return view.ground_radius * exp2(float(level)); }

// In cells of a level.
vec3 photon_place(vec3 position, int level) {
    return (tree_from_view * vec4(position, 1.0)).xyz / photon_cell_size(level);
}

// `normal` has the trees' axes.
CellAddress photon_address(PhotonGrid grid, vec3 place, vec3 normal) {
    ivec2 square = ivec2(floor(grid.axis == 0 ? place.yz : grid.axis == 1 ? place.xz : place.xy));
    uint kind = uint(grid.level) << 4 | uint(grid.axis) << 2 | uint(normal[grid.axis] > 0.0) << 1 | grid.which_half;
    uint first = hash_bits(uint(square.x) + hash_bits(~kind));
    uint second = hash_bits(uint(square.y) + hash_bits(uint(grid.slab)));
    return CellAddress(hash_bits(first + second), hash_bits(first ^ hash_bits(second)) | 1u);
}
