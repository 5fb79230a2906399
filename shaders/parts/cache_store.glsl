// Adding to the radiance cache. It takes binding 61, and follows radiance_cache.glsl.

layout(binding = 61, std430) buffer Cells { CacheCell cells[]; };

// A cell that finds no slot is left out.
void store(CellAddress address, vec3 radiance) {
    uint slot = address.first_slot % CACHE_SLOTS;
    uint probes = 0u;
    for (; probes < MOST_PROBES; probes++) {
        uint key = atomicCompSwap(cells[slot].key, 0u, address.key);
        if (key == 0u || key == address.key) break;
        slot = (slot + 1u) % CACHE_SLOTS;
    }
    if (probes == MOST_PROBES) return;
    atomicAdd(cells[slot].count, 1u);
    vec3 steps = max(finite(vec4(radiance * cache_scale(), 0.0), 1e15).rgb, 0.0);
    [[unroll]] for (int channel = 0; channel < 3; channel++) {
        const float WORD = 4294967296.0;
        float high = floor(steps[channel] / WORD);
        uint low = uint(steps[channel] - high * WORD);
        uint carry = atomicAdd(cells[slot].low_words[channel], low) + low < low ? 1u : 0u;
        if (uint(high) + carry > 0u) atomicAdd(cells[slot].high_words[channel], uint(high) + carry);
    }
}
