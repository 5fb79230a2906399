#version 460
// Fills the radiance cache. It follows whole paths from some of the G-buffer's pixels, and stores at each vertex all
// the light that the rest of its path found. So the cache is densest where the picture gets most of its light from.

#include "inputs/gbuffer.glsl"
#include "parts/quick_path.glsl"
#include "parts/cache_store.glsl"
#include "parts/gbuffer_vertex.glsl"
#include "parts/interleaved_rows.glsl"

layout(binding = 62, std430) buffer AllOpenness { Openness openness; };

// Lobes are made at least this rough. One sample of a sharper highlight would light all that lies near its cell.
const float CACHED_ROUGHNESS = 0.4;

// What leaves a vertex is its own light, and `weight` times what leaves the next.
struct Link {
    CellAddress address;  // its key is 0 if it isn't to be stored
    vec3 light;
    vec3 weight;
};

// The cache knows only roughly where a ray meets a surface, and from where.
bool can_be_cached(PathVertex vertex) {
    MaterialRecord record = materials[vertex.material_index];
    bool is_mirror = record.factors.roughness <= REGULAR_ROUGHNESS && largest(vertex.bsdf.brdf.gloss_share) > 0.5;
    bool has_holes = record.factors.opacity < 1.0 || record.factors.transmission > 0.0
        || (maps_of(vertex.material_index) & (1u << MAP_OPACITY | 1u << TRAIT_VERTEX_OPACITY)) != 0u;
    return !is_mirror && !has_holes && largest(record.factors.emission_color) == 0.0;
}

// One sample of each kind of source.
vec3 all_direct_light(PathVertex vertex, inout Sampler random) {
    vec3 sum = vec3(0.0);
    for (uint kinds = sources_at(vertex); kinds != 0u;) {
        DirectLight light = shaded_direct_light(vertex, take_source_kind(kinds), 1.0, false, random);
        sum += light.unshadowed * light.visibility;
    }
    return sum;
}

void main() {
    ivec2 invocation = after_first_reads(interleaved_invocation());
    Sampler random = pixel_sampler(invocation, 0u, 1u, 1u);
    vec2 grid = vec2(gl_NumWorkGroups.xy * gl_WorkGroupSize.xy * uvec2(1u, ROW_RUNS));
    ivec2 pixel = view_pixel(view, (vec2(invocation) + next_pair(random)) / grid * view.size);
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    if (pixel_depth == 0.0) return;
    PathVertex vertex = gbuffer_vertex(pixel, pixel_depth, LEAST_MEASURED_COLOR);
    Path path = path_to(vertex, 0.0);
    // Fill light depends on where the path began, so it stays out of the cache.
    path.fill_reach = 0.0;

    // The first link is the G-buffer's vertex, and the last stands for all that are left.
    Link links[CACHED_VERTICES + 2u];
    uint last = 0u;
    Link link = Link(CellAddress(0u, 0u), vec3(0.0), vec3(1.0));
    float strength = 1.0;
    for (int count = 0; count < MOST_VERTICES; count++) {
        path.throughput = link.weight;
        bool goes_on = scatter(path, vertex, random);
        // The threads of a row all take the same chance, so that they end together.
        float chance = count < 2 ? 1.0 : min(strength, 1.0);
        float u = hashed(uint(count) + 64u * uint(invocation.y + 4096 * (invocation.x / 8)));
        goes_on = goes_on && survives(path, chance, u);
        strength *= count == 0 ? 1.0 : min(largest(path.throughput) / largest(link.weight), 2.0);

        Face face;
        vec3 fill;
        bool has_hit = goes_on && advance(path, face, fill);
        link.weight = has_hit ? path.throughput * through_medium(path) : vec3(0.0);
        if (goes_on) link.light += path.throughput * area_lights_along(path, path.ray.reach);
        if (count == 0) atomicAdd(openness.rays, 1u);
        if (goes_on && !has_hit) {
            link.light += path.throughput * far_light(path) * kept_by_ground(path.ray.origin, path.ray.direction);
            if (count == 0) atomicAdd(openness.escaped, 1u);
        }
        if (!has_hit) break;

        vertex = regular_vertex(path, face, CACHED_ROUGHNESS);
        link.light += link.weight * emission_along(path, face, vertex);
        if (last <= CACHED_VERTICES) {
            links[last++] = link;
            bool is_stored = last <= CACHED_VERTICES && can_be_cached(vertex);
            link = Link(is_stored ? cell_address(face, path.ray.direction) : CellAddress(0u, 0u), vec3(0.0), vec3(1.0));
        }
        link.light += link.weight * all_direct_light(vertex, random);
    }
    links[last] = link;

    vec3 leaving = vec3(0.0);
    for (; last > 0u; last--) {
        leaving = links[last].light + links[last].weight * leaving;
        if (links[last].address.key != 0u) store(links[last].address, leaving);
    }
}
