// The light that the last still picture kept, once it is measured. It takes bindings 66 and 67, and follows
// gbuffer.glsl.
#include "../lib/bounce_cells.glsl"
#include "../lib/sampling.glsl"

struct KeptLight {
    vec3 eye;  // in the grid's space
    float typical_radiance;
    BounceGrid grid;
};

layout(binding = 66) uniform Kept { KeptLight kept; };
layout(binding = 67, std430) readonly buffer Bounces { BounceCell bounces[]; };

void add_cell(BounceAddress address, inout vec4 sums, inout float count) {
    for (uint probes = 0u; probes < BOUNCE_PROBES; probes++) {
        uint slot = (address.first_slot + probes) % BOUNCE_SLOTS;
        uint key = bounces[slot].key;
        if (key == address.key) {
            BounceCell cell = bounces[slot];
            sums += vec4(cell.sums[0], cell.sums[1], cell.sums[2], cell.sums[3]) / BOUNCE_STEPS;
            count += float(cell.count);
        }
        if (key == address.key || key == 0u) return;
    }
}

// What a white matte surface shows of the bounced light at a point in view space, and in alpha its share of the sky.
// `via` is as for `bounce_address`. Neighbouring seeds take different cells.
vec4 kept_light_at(vec3 position, vec3 via, vec3 normal, ivec2 seed) {
    const int LOOKUPS = 2;
    // Where few paths have come by, the light leans to that of an open place, by this many paths' worth.
    const float OPEN_PATHS = 0.3;
    mat3 world_from_view = mat3(view.world_from_view);
    vec3 in_grid = kept.eye + world_from_view * position;
    vec3 via_in_grid = kept.eye + world_from_view * via;
    vec4 sums = vec4(0.0, 0.0, 0.0, OPEN_PATHS);
    float count = OPEN_PATHS;
    vec2 first = interleaved_noise(seed, view.noise_offset);
    for (int lookup = 0; lookup < LOOKUPS; lookup++) {
        // The steps are those of Roberts's (2018) evenly spread sequence.
        vec4 noise = fract(first.xyyx + float(lookup) * vec4(0.7548777, 0.5698403, 0.4142136, 0.618034)) - 0.5;
        add_cell(bounce_address(kept.grid, in_grid, via_in_grid, world_from_view * normal, noise), sums, count);
    }
    return vec4(sums.rgb * kept.typical_radiance, sums.a) / count;
}
