#version 460
// Finds the kept light of every second pixel each way, for parts/bounced_light.glsl.

#include "inputs/gbuffer.glsl"
#include "lib/bounce_cells.glsl"
#include "lib/sampling.glsl"
#include "parts/interleaved_rows.glsl"

layout(binding = 5, std430) readonly buffer Bounces { BounceCell bounces[]; };
layout(binding = 6) writeonly uniform uimage2D bounced;

layout(push_constant) uniform Kept {
    vec3 eye;  // in the grid's space
    float typical_radiance;
    BounceGrid grid;
};

const int LOOKUPS = 2;
// Where few paths have come by, the light leans to that of an open place, by this many paths' worth.
const float OPEN_PATHS = 0.3;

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

void main() {
    ivec2 texel = interleaved_invocation();
    ivec2 pixel = 2 * texel;
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    mat3 world_from_view = mat3(view.world_from_view);
    vec3 in_view = view_position(view, vec2(pixel) + 0.5, max(pixel_depth, TINY));
    vec3 position = eye + world_from_view * in_view;
    vec3 normal = world_from_view * normal_at(pixel);

    vec4 sums = vec4(0.0, 0.0, 0.0, OPEN_PATHS);
    float count = OPEN_PATHS;
    vec2 first = interleaved_noise(texel, view.noise_offset);
    for (int lookup = 0; lookup < LOOKUPS && pixel_depth > 0.0; lookup++) {
        // The steps are those of Roberts's (2018) evenly spread sequence.
        vec4 noise = fract(first.xyyx + float(lookup) * vec4(0.7548777, 0.5698403, 0.4142136, 0.618034)) - 0.5;
        add_cell(bounce_address(grid, position, normal, noise), sums, count);
    }
    vec4 mean = vec4(min(sums.rgb * (typical_radiance / count), LARGEST_HALF), sums.a / count);
    imageStore(bounced, texel, uvec4(packHalf2x16(mean.rg), packHalf2x16(mean.ba), floatBitsToUint(-in_view.z), 0u));
}
