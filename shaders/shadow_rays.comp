#version 460
// One round of measuring what share of the lighting pass's light is left once shadows are counted. However many lamps
// reach a pixel, it traces about as many rays, and gives each lamp a part of them that follows its light there.

#define WITH_COMPARISON_MODELS

#include "inputs/gbuffer.glsl"
#include "inputs/lights.glsl"
#include "lib/tiles.glsl"
#include "parts/path.glsl"
#include "parts/gbuffer_vertex.glsl"
#include "parts/interleaved_rows.glsl"
#include "inputs/rounds.glsl"

layout(push_constant) uniform Shadowed {
    Round round;
    Band band;
    uint first_lamp;  // of the batch
    uint light_count;
    uint ray_count;
};

// As the lighting pass finds it.
vec3 reflected_light(PathVertex vertex, LightSample lamp) {
    vec3 l = lamp.direction * vertex.frame;
    return l.z > 0.0 && largest(lamp.light) > 0.0 ? lamp.light * evaluate_bsdf(vertex.bsdf, l, lamp.size) : vec3(0.0);
}

Measure measure_shadows(PathVertex vertex, mat2x3 footprint, LightList list, vec3 all_light, ivec2 pixel, uint stream) {
    float rays_per_light = float(ray_count) / max(average(all_light), TINY);

    // The rays are evenly spaced along the running sum of the lamps' light (systematic sampling).
    Sampler pixel_random = pixel_sampler(pixel, 0u, 1u, 2u * stream);
    float until_next_ray = next_number(pixel_random);
    vec3 shadowed = vec3(0.0);
    vec3 unshadowed = vec3(TINY);
    uint place = list.first;
    uint index = 0u;
    LightSample lamp;
    vec3 light_per_ray;
    float rays_left = 0.0;
    for (uint ray = 0u; ray < ray_count; ray++) {
        for (; rays_left == 0.0 && place < list.end; place++) {
            index = listed_light(place);
            lamp = lamp_sample(lights[index], vertex.position);
            vec3 light = reflected_light(vertex, lamp);
            float due = rays_per_light * average(light);
            rays_left = max(ceil(due - until_next_ray), 0.0);
            until_next_ray += rays_left - due;
            // A lamp that is sure of a ray counts for exactly its light.
            light_per_ray = light / max(due < 1.0 ? due : rays_left, TINY);
        }
        if (rays_left == 0.0) break;
        rays_left -= 1.0;

        Sampler random = pixel_sampler(pixel, ray, ray_count, 2u * stream + 1u);
        Lamp source = lamps[first_lamp + index];
        // From all over the pixel, so that a shadow's edge is smooth.
        vec3 origin = ray_origin(vertex, lamp.direction * vertex.frame) + footprint * (next_pair(random) - 0.5);
        LightSample aim = spread_over_lamp(lamp_sample(source.light, origin), source.light.radius, next_pair(random));
        Ray shadow_ray = Ray(origin, aim.direction, aim.distance);
        vec3 share = source.casts_shadows != 0u ? visibility(shadow_ray, passage_for(source, true)) : vec3(1.0);
        shadowed += light_per_ray * share;
        unshadowed += light_per_ray;
    }
    // Noise shows less in deep shadow than its share of the little light there would say, since other light fills it.
    const float FILL = 0.3;
    return Measure(shadowed / unshadowed, average(all_light), vec3(FILL));
}

void main() {
    ivec2 in_band = after_first_reads(interleaved_invocation());
    uvec2 tile = uvec2(in_band) / TILE_SIZE;
    uint tile_index = tile.y * band.tiles_per_row + tile.x;
    if (tile_index >= band.tile_count) return;
    ivec2 pixel = round.first_pixel + in_band;
    if (any(greaterThanEqual(pixel, round.size)) || needs_at(round, pixel) == 0u) return;
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    if (pixel_depth == 0.0) {
        store_nothing(round, pixel);
        return;
    }
    PathVertex vertex = gbuffer_vertex(pixel, pixel_depth, LEAST_MEASURED_COLOR);
    Footprint footprint = footprint_at(pixel, pixel_depth);
    bool is_bumpy = (maps_of(vertex.material_index) & (1u << MAP_NORMAL | 1u << MAP_HEIGHT)) != 0u;
    vec3 normal = is_bumpy ? footprint.normal : vertex.frame[2];
    Guide guide = Guide(vertex.position, normal, MATTE_TOLERANCE, is_bumpy, false);

    LightList list = tile_lights(tile_index, light_count);
    vec3 all_light = vec3(0.0);
    for (uint place = list.first; place < list.end; place++) {
        all_light += reflected_light(vertex, lamp_sample(lights[listed_light(place)], vertex.position));
    }
    Halves halves = no_halves();
    [[dont_unroll]] for (uint which = 0u; which < 2u; which++) {
        uint stream = 2u * round.stream + which;
        add_half(halves, measure_shadows(vertex, footprint.steps, list, all_light, pixel, stream), which);
    }
    store_halves(round, pixel, guide, halves, Scales(1.0, 1.0, 1.0));
}
