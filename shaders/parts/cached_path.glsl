// One estimate of the light that a vertex reflects, by a path that ends as soon as the radiance cache can stand for the
// rest of it. It follows inputs/cache.glsl.
#include "../lib/occlusion.glsl"

// What shows behind the picture along a ray that has only gone through things, or else its `far_light`.
vec4 beyond_glass(Path path, vec3 far, vec2 pixel) {
    vec3 kept = kept_by_ground(path.ray.origin, path.ray.direction);
    vec4 sky = vec4(far * kept, 1.0);
    if (!has_feature(SOLIDS_FEATURE) || !path.sees_background) return sky;
    vec4 background = shaded_background(background_along(path.ray, pixel), kept, pixel);
    return mix(sky, background, background_share(path.ray.direction, -towards_viewer(view, pixel)));
}

// How the path's first vertex is sampled.
struct Start {
    uint kinds;  // of source
    uint light_samples;  // of each
    bool may_blur;  // the path ends at the first surface that the cache has, however sharp it is
    bool is_scattered;  // it has left the vertex already
    bool has_photons;  // the caller adds the lamps' caustics there
};

struct Reflected {
    vec3 direct;  // straight from a source
    vec3 indirect;
    // What the same samples of three kinds of source would have found with nothing in the way.
    vec3 open_environment;
    vec3 open_lamps;
    vec3 open_areas;
    float sky_share;  // what gets back of the sky's light, if the first ray sees that
};

Reflected nothing_reflected() { return Reflected(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0), 0.0); }

void add_light(inout Reflected sum, bool is_direct, vec3 light) {
    sum.direct += is_direct ? light : vec3(0.0);
    sum.indirect += is_direct ? vec3(0.0) : light;
}

bool ends_in_cache(Path path, Face face, bool may_blur, out vec3 radiance) {
    // The cells would show in a beam that is narrower than they are.
    float beam_width = 4.0 * square(path.roughness) * distance(face.position, path.last_position);
    bool is_wide = may_blur || beam_width > cell_size_at(face.position);
    return path.fill_reach == 0.0 && is_wide && cached_radiance(cell_address(face, path.ray.direction), radiance);
}

bool is_transparent(PathVertex vertex) { return largest(through_albedo(vertex.bsdf)) > 0.0; }

// Next-event estimation at one vertex.
void add_sources(inout Reflected sum, Path path, PathVertex vertex, Start start, bool is_first, Sampler random) {
    uint kinds = sources_at(vertex) & (is_first ? start.kinds : SOURCES);
    uint samples = is_first ? start.light_samples : 1u;
    bool has_photons = is_first && start.has_photons;
    while (kinds != 0u) {
        uint kind = take_source_kind(kinds);
        for (uint index = 0u; index < samples; index++) {
            Sampler own = one_of(random, index, samples, kind);
            DirectLight light = shaded_direct_light(vertex, kind, 1.0 / float(samples), has_photons, own);
            vec3 share = path.throughput * light.unshadowed / float(samples);
            add_light(sum, is_first, share * light.visibility);
            sum.open_environment += is_first && kind == SKY_SOURCE ? share : vec3(0.0);
            sum.open_lamps += is_first && kind == LAMP_SOURCES ? share : vec3(0.0);
            sum.open_areas += is_first && kind == AREA_SOURCES ? share : vec3(0.0);
        }
    }
}

// Fill light is no physics, so a guess will do where it matters little: a short ray has come through a narrow place.
vec3 guessed_fill(Path path, PathVertex vertex) {
    float openness = mix(0.5, 1.0, saturate(distance(vertex.position, path.last_position) / path.fill_reach));
    vec3 albedo = bsdf_albedo(vertex.bsdf);
    return albedo * with_bounces(openness, albedo) * matte_fill(vertex.frame[2]);
}

// Russian roulette, by how much of its strength at the start a path has left.
bool goes_on(inout Path path, float strength_at_start, inout Sampler random) {
    const uint BOUNCES_BEFORE_ROULETTE = 2u;
    if (path.bounces <= BOUNCES_BEFORE_ROULETTE) return true;
    return survives(path, min(largest(path.throughput) / strength_at_start, 1.0), next_number(random));
}

Reflected reflected_light(Path path, PathVertex vertex, Start start, vec2 pixel, inout Sampler random) {
    Reflected sum = nothing_reflected();
    float strength_at_start = largest(path.throughput);
    for (int count = 0; count < MOST_VERTICES; count++) {
        // The light that comes straight from the sources.
        bool is_first = count == 0;
        add_sources(sum, path, vertex, start, is_first, random);

        // One direction for the rest.
        bool has_left = is_first && start.is_scattered;
        if (!has_left && !scatter(path, vertex, random)) break;
        if (!goes_on(path, strength_at_start, random)) break;
        if (is_first) path.last_density /= float(start.light_samples);
        vec3 far = is_first ? far_light(path) : vec3(0.0);
        if (is_first && path.last_density > 0.0) {
            // With no environment, `far` has the bare ground in it, which is no source.
            vec3 open = has_feature(SKY_FEATURE) ? far : path.ambient_exposure * fill_along(path);
            sum.open_environment += path.throughput * open;
            sum.open_areas += path.throughput * area_lights_along(path, ENDLESS);
        }

        // What the ray passes on its way.
        Face face;
        vec3 fill;
        bool has_hit = advance(path, face, fill);
        path.throughput *= through_medium(path);
        bool is_direct = path.bounces <= 1u;
        add_light(sum, is_direct, path.throughput * (fill + area_lights_along(path, path.ray.reach)));

        // Where it ends: in the sky...
        if (!has_hit) {
            vec4 beyond = beyond_glass(path, is_first ? far : far_light(path), pixel);
            vec3 backdrop = (1.0 - beyond.a) * environment.backdrop.rgb * view.display_white;
            bool is_from_source = is_direct && has_feature(SKY_FEATURE | FILL_FEATURE);
            add_light(sum, is_from_source, path.throughput * (beyond.rgb + backdrop));
            sum.sky_share = is_direct ? average(path.throughput) : 0.0;
            break;
        }

        // ...in the cache...
        vec3 cached;
        if (ends_in_cache(path, face, start.may_blur, cached)) {
            sum.indirect += path.throughput * cached;
            break;
        }
        if (SOURCES == 0u && !has_feature(SKY_FEATURE | EMISSION_FEATURE) && path.fill_reach == 0.0) break;

        // ...or at a further vertex.
        vertex = regular_vertex(path, face, REGULAR_ROUGHNESS);
        add_light(sum, is_direct, path.throughput * emission_along(path, face, vertex));
        bool is_minor = start.may_blur || (path.roughness > REGULAR_ROUGHNESS && path.bounces > 1u);
        if (has_feature(FILL_FEATURE) && path.fill_reach > 0.0 && is_minor && !is_transparent(vertex)) {
            sum.indirect += path.throughput * guessed_fill(path, vertex);
            path.fill_reach = 0.0;
            if (ends_in_cache(path, face, true, cached)) {
                sum.indirect += path.throughput * cached;
                break;
            }
        }
    }
    return sum;
}
