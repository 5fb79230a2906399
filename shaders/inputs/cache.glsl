// The radiance cache, once it is filled. It takes bindings 61 and 62, and follows parts/quick_path.glsl.

layout(binding = 61, std430) readonly buffer Cells { CacheCell cells[]; };
layout(binding = 62, std430) readonly buffer AllOpenness { Openness openness; };

// Returns false if no path has come by.
bool cached_radiance(CellAddress address, out vec3 radiance) {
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
    radiance = (low + 4294967296.0 * high) / (cache_scale() * float(max(cell.count, 1u)));
    return key == address.key;
}

// From 0 indoors to 1 out of doors: how good a guess the unshadowed environment is at the light on a surface.
float trust_in_environment() {
    if (!has_feature(SKY_FEATURE)) return 1.0;
    return smoothstep(0.15, 0.4, float(openness.escaped + 1u) / float(openness.rays + 1u));
}
