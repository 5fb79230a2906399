// The steps of a path as the hybrid method takes them. They give up a little accuracy for far less noise. It takes
// binding 63.
#include "path.glsl"
#include "radiance_cache.glsl"

// The share of its light that the ground keeps, around the models.
layout(binding = 63) uniform sampler2D ground_map;

// The map's texels are finest under the models.
const float GROUND_MAP_BEND = 0.2;

vec2 ground_place_at(vec2 uv) {
    vec2 bent = 2.0 * uv - 1.0;
    return GROUND_MAP_BEND * bent / (1.0 + GROUND_MAP_BEND - abs(bent));
}

// What the ground leaves of the light from far away along a ray.
vec3 kept_by_ground(vec3 origin, vec3 direction) {
    vec2 place = place_on_ground(origin, direction);
    if (!has_feature(GROUND_FEATURE) || !is_near_models(place)) return vec3(1.0);
    vec2 bent = (1.0 + GROUND_MAP_BEND) * place / (abs(place) + GROUND_MAP_BEND);
    float rim = smoothstep(0.7, 1.0, max(abs(place.x), abs(place.y)));
    return mix(textureLod(ground_map, 0.5 + 0.5 * bent, 0.0).rgb, vec3(1.0), rim);
}

// A sharp lobe that follows a rough one finds a small, bright source so seldom that each find would be a firefly. So it
// is made rough too, up to this (path regularisation: Kaplanyan and Dachsbacher 2013).
const float REGULAR_ROUGHNESS = 0.17;

// What a small, bright emitter reflects is faint beside its own light, unless it faces a wall across a narrow gap. No
// shadow ray seeks that light, so it would show as blotches. This is the share of it that is kept.
float kept_reflection(Material material) {
    float bright = 1.5 * (sources.emitters_radiance + sources.typical_radiance);
    return min(bright / max(average(emitted_radiance(material)), TINY), 1.0);
}

PathVertex regular_vertex(Path path, Face face, float regular_roughness) {
    Meeting meeting = meeting_with(face, path.ray.direction);
    Material material = meeting.point.surface.material;
    float least = min(path.roughness, regular_roughness);
    material.roughness = max(material.roughness, least);
    material.coat_roughness = max(material.coat_roughness, least);
    if (has_sources(EMITTER_SOURCES) && path.roughness > regular_roughness) {
        material.base_color *= kept_reflection(material);
    }
    meeting.point.surface.material = material;
    PathVertex vertex = path_vertex(meeting);
    // Likewise a lamp is made wide.
    vertex.least_lamp_size = 0.6 * square(path.roughness);
    return vertex;
}

// What a path sees that meets nothing, before the ground has shaded it.
vec3 far_light(Path path) {
    // No shadow ray finds the sun through glass.
    bool is_caustic = has_feature(SOLIDS_FEATURE) && path.last_density == 0.0 && path.roughness >= REGULAR_ROUGHNESS;
    vec3 sky = is_caustic && has_feature(SKY_FEATURE) ? environment_radiance(path.ray.direction, 0.4) : sky_along(path);
    return path.ambient_exposure * (sky + fill_along(path));
}

// One sample of a kind of source, with the ground's shade as part of its visibility.
DirectLight shaded_direct_light(PathVertex vertex, uint kind, float bsdf_samples, bool finds_caustics,
                                inout Sampler random) {
    DirectLight light = sample_direct_light(vertex, kind, bsdf_samples, finds_caustics, random);
    if (kind == SKY_SOURCE) light.visibility *= kept_by_ground(vertex.position, light.direction);
    return light;
}
