#version 460
// The reference: follows one path of light back from each pixel, with nothing clamped, cached or filtered. The mean of
// many is the solution of the rendering equation. parts/path.glsl has each step.

#define WITH_COMPARISON_MODELS

#include "inputs/camera.glsl"
#include "parts/interleaved_rows.glsl"
#include "parts/path.glsl"
#include "parts/dispersion.glsl"
#include "parts/random_walk.glsl"
#include "parts/unseen_ground.glsl"

layout(binding = 1) writeonly uniform image2D radiance;

layout(push_constant) uniform Sample {
    ivec2 first_pixel;
    uint sample_index;
    uint sample_count;
    uint stream;
    // Only light that has bounced this often is shown.
    uint least_bounces;
    uint most_bounces;
};

const uint BOUNCES_BEFORE_ROULETTE = 3u;

void add(inout Tally tally, Path path, uint further_bounces, vec3 light) {
    uint bounces = path.bounces + further_bounces;
    if (bounces >= least_bounces && bounces <= most_bounces) add_light(tally, path.throughput * light);
}

Tally follow_path(Ray from_camera, inout Spectrum spectrum, Sampler random) {
    Path path = path_along(from_camera, ENDLESS);
    Tally tally = Tally(vec3(0.0), vec3(0.0), from_camera, false, vec3(0.0));
    for (int count = 0; count < MOST_VERTICES; count++) {
        // Where the ray ends.
        Face face;
        vec3 fill;
        vec3 sky;
        Meeting meeting;
        bool has_hit = advance(path, face, fill);
        path.throughput *= through_medium(path);
        add(tally, path, 0u, fill + area_lights_along(path, path.ray.reach) + lamps_along(path));
        if (has_hit) {
            meeting = meeting_with(face, path.ray.direction);
            if (path.bounces == 0u && is_culled(face)) meeting.point.surface.material.opacity = 0.0;
        } else if (!meets_ground(path, tally, from_camera.direction, next_number(random), sky, meeting)) {
            add(tally, path, 0u, sky);
            break;
        }
        PathVertex vertex = path_vertex(meeting);
        if (path.fill_reach == ENDLESS) path.fill_reach = fill_reach_at(-vertex.position.z, next_number(random));

        // What is emitted there.
        add(tally, path, 0u, emission_along(path, face, vertex));
        if (has_feature(SUBSURFACE_FEATURE)) enter_subsurface(path, vertex, random);

        // The integral, by one sample of each kind of light source...
        for (uint kinds = sources_at(vertex); kinds != 0u;) {
            uint kind = take_source_kind(kinds);
            DirectLight direct = sample_direct_light(vertex, kind, 1.0, true, random);
            if (kind == SKY_SOURCE && hides_sky(vertex.position, direct.direction)) continue;
            add(tally, path, 1u, direct.unshadowed * direct.visibility);
        }

        // ...and one of the BSDF, along which the path goes on.
        disperse(vertex, spectrum);
        if (!scatter(path, vertex, random)) break;
        float chance = path.bounces > BOUNCES_BEFORE_ROULETTE ? min(largest(path.throughput), 1.0) : 1.0;
        if (!survives(path, chance, next_number(random))) break;
    }
    return tally;
}

void main() {
    ivec2 pixel = first_pixel + after_first_reads(interleaved_invocation());
    vec2 center = vec2(pixel) + 0.5;
    if (any(greaterThan(center, view.size))) return;
    Sampler random = pixel_sampler(pixel, sample_index, sample_count, stream);
    Spectrum spectrum = first_color(random);
    vec4 whole = vec4(0.0);
    vec4 found;
    do {
        Tally tally = follow_path(camera_ray(center), spectrum, random);
        found = tallied_radiance(tally, center, least_bounces == 0u);
    } while (next_color(spectrum, whole, found));
    imageStore(radiance, pixel, finite(whole, view.largest_radiance));
}
