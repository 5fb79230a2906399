// The radiance cache, once it is filled. It takes bindings 61 and 62, and follows parts/quick_path.glsl.

layout(binding = 61, std430) readonly buffer Cells { CacheCell cells[]; };
layout(binding = 62, std430) readonly buffer AllOpenness { Openness openness; };

// Of all that a cell has been given, with their count in w.
vec4 cached_sum(CellAddress address) {
    uint slot = address.first_slot % CACHE_SLOTS;
    uint key = 0u;
    for (uint probes = 0u; probes < MOST_PROBES; probes++) {
        key = cells[slot].key;
        if (key == 0u || key == address.key) break;
        slot = (slot + 1u) % CACHE_SLOTS;
    }
    CacheCell cell = cells[slot];
    vec3 low = vec3(cell.low_words[0], cell.low_words[1], cell.low_words[2]);
    vec3 high = vec3(cell.high_words[0], cell.high_words[1], cell.high_words[2]);
    return key == address.key ? vec4((low + 4294967296.0 * high) / cache_scale(), cell.count) : vec4(0.0);
}

// Returns false if no path has come by.
bool cached_radiance(CellAddress address, out vec3 radiance) {
    vec4 sum = cached_sum(address);
    radiance = sum.rgb / max(sum.w, 1.0);
    return sum.w > 0.0;
}

// The irradiance that one half of the photons say solids throw on a surface. `u` picks among the nearest cells.
vec3 caustic_irradiance(vec3 position, vec3 normal, uint which_half, vec2 u) {
    vec3 facing = mat3(tree_from_view) * normal;
    vec3 alignment = abs(facing);
    int axis = alignment.x > max(alignment.y, alignment.z) ? 0 : alignment.y > alignment.z ? 1 : 2;
    int level = int(round(photon_level(position)));
    vec3 place = photon_place(position, level);
    PhotonGrid grid = PhotonGrid(level, axis, int(round(place[axis] / SLAB_CELLS)), which_half);
    vec3 jitter = (axis == 0 ? u.xxy : u.xyy) - 0.5;
    return cached_sum(photon_address(grid, place + jitter, facing)).rgb;
}

// From 0 indoors to 1 out of doors: how good a guess the unshadowed environment is at the light on a surface.
float trust_in_environment() {
    if (!has_feature(SKY_FEATURE)) return 1.0;
    return smoothstep(0.15, 0.4, float(openness.escaped + 1u) / float(openness.rays + 1u));
}
