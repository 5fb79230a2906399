#version 460
// One round of measuring the light at each pixel's site, for one part of the BSDF. See inputs/sites.glsl.

#include "inputs/gbuffer.glsl"
#include "parts/quick_path.glsl"
#include "inputs/cache.glsl"
#include "inputs/sites.glsl"
#include "parts/cached_path.glsl"
#include "parts/gbuffer_vertex.glsl"
#include "parts/interleaved_rows.glsl"
#include "inputs/rounds.glsl"

// Whether any material has a sharp part.
layout(constant_id = 0) const bool FOLLOWS = false;

// In place of a part: the pixels are those of the ground's map.
const uint GROUND_MAP = 0u;

layout(push_constant) uniform Gathered {
    Round round;
    uint part;
    uint path_samples;  // in half of a round
    uint has_ground;  // whether it shows behind this G-buffer
};

struct Site {
    PathVertex vertex;
    Guide guide;
    mat2x3 footprint;
    float distance;  // of the pixel's own surface
    float importance;
    bool is_unlit;  // by the lighting pass
    bool is_ground;
    bool sees_background;
};

// Returns false if there is none.
bool meet_ground(ivec2 pixel, vec2 center, out Meeting meeting) {
    Ray ray = camera_ray(center);
    float distance = distance_to_ground(ray.origin, ray.direction);
    vec3 position = scaled_sum(ray.direction, distance, ray.origin);
    if (part == GROUND_MAP) {
        vec2 place = view.ground_radius * ground_place_at((vec2(pixel) + 0.5) / vec2(round.size));
        position = view.ground_center + place.x * sources.ground_x + place.y * sources.ground_z;
    }
    meeting = white_ground(position);
    return part == GROUND_MAP || (part == MATTE_PART && has_ground != 0u && distance < ENDLESS);
}

// Starts at the pixel's own surface, and moves on through mirrors and glass. Returns false if there is no site.
bool find_site(ivec2 pixel, out Site site) {
    ivec2 gbuffer_pixel = pixel * round.stride;
    float pixel_depth = part == GROUND_MAP ? 0.0 : texelFetch(depth, gbuffer_pixel, 0).r;
    Meeting meeting;
    site.is_ground = pixel_depth == 0.0;
    if (!site.is_ground) meeting = gbuffer_meeting(gbuffer_pixel, pixel_depth, LEAST_MEASURED_COLOR);
    else if (!has_feature(GROUND_FEATURE) || !meet_ground(pixel, vec2(gbuffer_pixel) + 0.5, meeting)) return false;

    MaterialSites sites = MaterialSites(ALL_PARTS, ALL_PARTS, 0u, 0u);
    if (!site.is_ground) sites = material_sites[meeting.point.material_index];
    uint parts = site.is_ground ? ALL_PARTS : parts_at_site(sites, part);
    if (parts == 0u) return false;
    uint followed = FOLLOWS ? sites.sharp & part : 0u;
    site.is_unlit = site.is_ground || followed != 0u;
    site.distance = length(meeting.point.position);
    Path path = path_to(meeting.point.position, meeting.towards_viewer, 0.0);
    bool is_found = false;
    for (int count = 0; count < (FOLLOWS ? MOST_SHARP_VERTICES : 1); count++) {
        site.vertex = path_vertex(meeting);
        if (count > 0) followed = followed_part(site.vertex);
        is_found = followed == 0u;
        if (!FOLLOWS || is_found) break;
        Scattering fainter;
        Face face;
        vec3 fill;
        vec3 facet = mean_facet(site.vertex.bsdf, followed);
        Scattering onwards = sharp_scattering(site.vertex.bsdf, followed, facet, count, fainter);
        if (!follow(path, site.vertex, onwards) || !advance(path, face, fill)) break;
        meeting = meeting_with(face, path.ray.direction);
        vec3 color = meeting.point.surface.material.base_color;
        meeting.point.surface.material.base_color = max(color, LEAST_MEASURED_COLOR);
    }
    if (!is_found) return false;

    PathVertex vertex = site.vertex;
    site.importance = saturate(average(path.throughput));
    site.sees_background = path.sees_background && !site.is_ground;
    site.footprint = mat2x3(0.0);
    site.guide = Guide(vertex.position, vertex.frame[2], MATTE_TOLERANCE, false, site.is_ground);
    if (site.is_ground) return true;
    site.guide.is_bumpy = material_sites[vertex.material_index].is_bumpy != 0u;
    if (site.is_unlit) {
        if (site.guide.is_bumpy) site.guide.normal = vertex.face_normal;
        return true;
    }

    site.vertex.bsdf = only_parts(vertex.bsdf, parts);
    site.importance = average(bsdf_albedo(site.vertex.bsdf)) / (average(bsdf_albedo(vertex.bsdf)) + TINY);
    Footprint footprint = footprint_at(gbuffer_pixel, pixel_depth);
    site.footprint = footprint.steps;
    if (part == MATTE_PART && site.guide.is_bumpy) site.guide.normal = footprint.normal;
    vec2 alpha = part == COAT_PART ? vertex.bsdf.brdf.coat.alpha : vertex.bsdf.brdf.base.alpha;
    if (part != MATTE_PART) site.guide.tolerance = min(alpha.y, MATTE_TOLERANCE);
    return site.importance > 0.0;
}

// A lamp's light that comes through a thin part of skin or wax. The subsurface pass can only spread what it sees.
vec3 shining_through(PathVertex vertex, inout Sampler random) {
    Material material = vertex.bsdf.material;
    if (material.subsurface * vertex.bsdf.diffuse_weight == 0.0) return vec3(0.0);
    uint index;
    LightSample lamp = sample_lamps(vertex.position, -vertex.frame[2], next_pair(random), index);
    const float MOST_RADII = 20.0;
    vec3 origin = vertex.position - vertex.clearance * vertex.face_normal;
    Ray ray = Ray(origin, lamp.direction, min(MOST_RADII * largest(material.subsurface_radius), lamp.distance));
    Hit hit;
    if (largest(lamp.light) <= 0.0 || lamps[index].casts_shadows == 0u || !trace(ray, false, hit)) return vec3(0.0);
    Face exit = face_at(hit, origin);
    Ray onwards = Ray(exit.position - clearance_of(exit) * exit.normal, lamp.direction, lamp.distance - ray.reach);
    vec3 irradiance = -dot(lamp.direction, vertex.frame[2]) * lamp.light * visibility(onwards, SOLIDS_PASS);
    return irradiance * share_through(material, ray.reach) * vertex.bsdf.brdf.diffuse_color
        * vertex.bsdf.brdf.mean_entering;
}

// What the matte lobes reflect of the lamps' caustics.
vec3 caustic_light(PathVertex vertex, vec3 normal, ivec2 pixel, uint stream) {
    const uint LOOKUPS = 3u;
    vec3 irradiance = vec3(0.0);
    for (uint index = 0u; index < LOOKUPS; index++) {
        Sampler random = pixel_sampler(pixel, index, LOOKUPS, ~stream);
        irradiance += caustic_irradiance(vertex.position, normal, stream & 1u, next_pair(random));
    }
    Reflection albedo = reflection_albedo(vertex.bsdf);
    return (albedo.diffuse + albedo.sheen) * irradiance / (PI * float(LOOKUPS));
}

// `open` and `albedo` are what the two kinds of light are shares of.
Measure measure_site(Site site, uint needs, vec3 open, vec3 albedo, ivec2 pixel, uint stream) {
    // A faint part gets few samples, and a bright, glossy one twice the usual.
    bool is_faint = site.importance < 0.15;
    uint path_count = is_faint || (needs & NEEDS_INDIRECT) == 0u ? 1u : path_samples;
    if (site.is_ground) path_count = round.number == 0u ? 1u : path_samples;
    if (!is_faint && part > MATTE_PART && !site.is_unlit) path_count *= 2u;
    bool is_on_edge = round.number > 0u && (needs & NEEDS_DIRECT) != 0u && !is_faint;
    uint kinds = site.is_unlit ? SOURCES : SOURCES & ~LAMP_SOURCES;
    Start start = Start(kinds, is_on_edge ? max(4u / path_count, 1u) : 1u, is_faint, false, true);

    Reflected sum = nothing_reflected();
    for (uint index = 0u; index < path_count; index++) {
        Sampler random = pixel_sampler(pixel, index, path_count, stream);
        Path path = path_to(site.vertex, 0.0);
        path.fill_reach = has_feature(FILL_FEATURE) ? fill_reach_at(site.distance, next_number(random)) : 0.0;
        path.sees_background = site.sees_background;
        // From all over the pixel, so that a shadow's edge is smooth.
        PathVertex vertex = site.vertex;
        vertex.position += site.footprint * (next_pair(random) - 0.5);
        Reflected light = reflected_light(path, vertex, start, vec2(pixel * round.stride) + 0.5, random);
        if (has_feature(SUBSURFACE_FEATURE) && has_sources(LAMP_SOURCES)) {
            light.indirect += shining_through(vertex, random);
        }
        sum.direct += light.direct;
        sum.indirect += light.indirect;
        sum.open_environment += light.open_environment;
        sum.open_lamps += light.open_lamps;
        sum.open_areas += light.open_areas;
    }

    float count = float(path_count);
    if (has_feature(CAUSTICS_FEATURE)) {
        sum.indirect += count * caustic_light(site.vertex, site.guide.normal, pixel, stream);
    }
    vec3 unshadowed = trust_in_environment() * sum.open_environment + float(sums_lamps(site.is_unlit)) * sum.open_lamps
        + count * unknown_light(site.vertex, site.is_unlit);
    if (site.is_ground) unshadowed = sum.open_environment + sum.open_lamps + sum.open_areas + 1e-4 * open;
    Measure measure = Measure(sum.direct / unshadowed, average(unshadowed) / (count * average(open)),
                              sum.indirect / (count * albedo));
    // What a model hides from the ground it partly gives back, so their sum is less noisy than either.
    if (site.is_ground) {
        measure = Measure(measure.direct + measure.indirect / measure.direct_weight, measure.direct_weight, vec3(0.0));
    }
    return measure;
}

void main() {
    ivec2 pixel = round.first_pixel + after_first_reads(interleaved_invocation());
    if (any(greaterThanEqual(pixel, round.size))) return;
    uint needs = needs_at(round, pixel);
    if (needs == 0u) return;
    Site site;
    if (!find_site(pixel, site)) {
        store_nothing(round, pixel);
        return;
    }
    bool is_ground = has_feature(GROUND_FEATURE) && site.is_ground;
    vec3 open = is_ground ? open_ground_radiance(site.vertex.position) : open_light(site.vertex, site.is_unlit);
    // The ground's light is all a share of what it would be.
    vec3 albedo = is_ground ? open : bsdf_albedo(site.vertex.bsdf) + TINY;
    Halves halves = no_halves();
    [[dont_unroll]] for (uint which = 0u; which < 2u; which++) {
        add_half(halves, measure_site(site, needs, open, albedo, pixel, 2u * round.stream + which), which);
    }
    // Noise shows far more on the ground, which has no texture or shading to hide it.
    const float GROUND_IMPORTANCE = 2.0;
    float importance = is_ground ? GROUND_IMPORTANCE : site.importance;
    store_halves(round, pixel, site.guide, halves, Scales(average(open), average(albedo), importance));
}
