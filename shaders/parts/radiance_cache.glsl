// The light that surfaces reflect, in a hash table of small cells of space (Binder et al. 2019). A path that ends here
// gets all further bounces for the price of none. It follows path.glsl.

const uint CACHE_SLOTS = 1048576u;
// At most this many paths are stored, and of each its first few vertices. So the table never fills up.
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
