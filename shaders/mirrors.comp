#version 460
// Adds what one sample's sharp parts show. Each follows its ray through mirrors and glass to a rough surface, whose
// colour is this sample's own and whose light was measured at the pixel's site.

#include "inputs/gbuffer.glsl"
#include "parts/quick_path.glsl"
#include "inputs/cache.glsl"
#include "inputs/sites.glsl"
#include "inputs/traced.glsl"
#include "parts/cached_path.glsl"
#include "parts/dispersion.glsl"
#include "parts/gbuffer_vertex.glsl"
#include "parts/interleaved_rows.glsl"

layout(binding = 20) uniform texture2D before;
layout(binding = 21) writeonly uniform image2D radiance;  // the same image
// The noisy part of that, which side_light.comp adds. Alpha is 1 where there is any sharp part.
layout(binding = 22) writeonly uniform image2D side_radiance;

layout(push_constant) uniform Sample {
    ivec2 first_pixel;
    uint sample_index;
    uint sample_count;
    // What each of the two counts for: 1, or 0 for a channel that shows only the other.
    float direct_weight;
    float indirect_weight;
};

// The light that leaves a vertex by all but its followed part, by one path.
vec3 side_light(Path path, PathVertex vertex, uint followed, Scattering fainter, vec2 pixel, inout Sampler random) {
    vertex.bsdf = only_parts(vertex.bsdf, ALL_PARTS & ~followed);
    bool is_scattered = fainter.event != ABSORBED;
    float strength = largest(path.throughput * (is_scattered ? fainter.weight : bsdf_albedo(vertex.bsdf)));
    const float LEAST_STRENGTH = 0.03;
    if (!survives(path, min(strength / LEAST_STRENGTH, 1.0), next_number(random))) return vec3(0.0);
    if (is_scattered) follow(path, vertex, fainter);
    Start start = Start(is_scattered ? 0u : SOURCES, 1u, strength < 0.15, is_scattered, false);
    Reflected light = reflected_light(path, vertex, start, pixel, random);
    return light.direct + light.indirect;
}

// The widest few of a lobe's facets would each show as a speck.
const float SHARE_OF_FACETS = 0.9;

// Adds to `sum`, which is premultiplied by its coverage. `side` is how much of that is `side_light`.
void add_sharp_part(inout vec4 sum, out vec3 side, Meeting meeting, uint part, ivec2 pixel, inout Spectrum spectrum,
                    Sampler random) {
    side = vec3(0.0);
    vec2 center = vec2(pixel) + 0.5;
    vec2 place = place_in_picture(meeting.point.position);
    Path path = path_to(meeting.point.position, meeting.towards_viewer, next_number(random));
    float weight = direct_weight;
    Face face;
    for (int count = 0; count < MOST_SHARP_VERTICES; count++) {
        PathVertex vertex = path_vertex(meeting);
        disperse(vertex, spectrum);
        uint followed = count == 0 ? part : followed_part(vertex);
        if (count > 0) sum.rgb += weight * path.throughput * emission_along(path, face, vertex);
        if (path.bounces > 0u) weight = indirect_weight;
        Scattering fainter;
        vec3 facet = sample_facet(vertex.bsdf, followed == COAT_PART, next_pair(random) * vec2(SHARE_OF_FACETS, 1.0));
        Scattering onwards = sharp_scattering(vertex.bsdf, followed, facet, count, fainter);
        if (followed == 0u) {
            TracedLight light = traced_light(layer_of(part), place, pixel, vertex);
            if (light.fit > 0.3) {
                vec3 reflected = light.direct * open_light(vertex, true) + light.indirect * bsdf_albedo(vertex.bsdf);
                sum.rgb += indirect_weight * path.throughput * reflected;
                return;
            }
        }
        if (count > 0) {
            vec3 light = indirect_weight * side_light(path, vertex, followed, fainter, center, random);
            sum.rgb += light;
            side += light;
        }
        if (followed == 0u || !follow(path, vertex, onwards)) return;

        vec3 fill;
        bool has_hit = advance(path, face, fill);
        path.throughput *= through_medium(path);
        sum.rgb += weight * path.throughput * (area_lights_along(path, path.ray.reach) + lamps_along(path));
        if (!has_hit) {
            vec4 beyond = beyond_glass(path, far_light(path), center);
            if (path.sees_background) sum = in_front_of(sum.rgb, weight * path.throughput, beyond);
            else sum.rgb += weight * path.throughput * beyond.rgb;
            return;
        }
        meeting = meeting_with(face, path.ray.direction);
    }
}

void main() {
    ivec2 pixel = first_pixel + after_first_reads(interleaved_invocation());
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    if (pixel_depth == 0.0) return;
    MaterialSites sites = material_sites[unpack_identity(texelFetch(identity, pixel, 0).xy).material];
    uint parts = sites.sharp & sites.apart;
    if (parts == 0u) return;

    vec4 sum = texelFetch(before, pixel, 0);
    vec3 all_side = vec3(0.0);
    // What goes through comes last, as it may uncover the backdrop.
    for (; parts != 0u; parts &= parts - 1u) {
        uint part = parts & -parts;
        Sampler random = pixel_sampler(pixel, sample_index, sample_count, part);
        Spectrum spectrum = first_color(random);
        vec4 without_part = sum;
        vec4 found;
        vec3 part_side = vec3(0.0);
        do {
            found = without_part;
            vec3 side;
            add_sharp_part(found, side, gbuffer_meeting(pixel, pixel_depth, 0.0), part, pixel, spectrum, random);
            part_side = spectrum.channel == 0u ? side : mix(part_side, side, own_channel(spectrum));
        } while (next_color(spectrum, sum, found));
        all_side += part_side;
    }
    imageStore(radiance, pixel, finite(vec4(max(sum.rgb - all_side, 0.0), sum.a), view.largest_radiance));
    imageStore(side_radiance, pixel, vec4(finite(vec4(all_side, 0.0), view.largest_radiance).rgb, 1.0));
}
