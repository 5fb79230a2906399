// The steps of a path, which every traced method takes. Each is one term of the rendering equation (Kajiya 1986):
//
//   L(x, v) = emitted(x) + integral(f(l, v) l.z L(what a ray from x towards l meets, -l))
#include "path_vertex.glsl"
#include "sky.glsl"
#include "direct_light.glsl"
#include "backdrop.glsl"

// Russian roulette ends a path long before this, unless it is caught between perfect mirrors or in a white crevice.
const int MOST_VERTICES = 256;

struct Path {
    Ray ray;
    vec3 throughput;  // the share of the light along the ray that gets back to the path's start
    uint bounces;
    // Of the last scattering. Its density is 0 if no shadow ray could have taken the same way.
    vec3 last_position;
    float last_density;
    bool was_matte;
    bool has_gone_straight;  // since then, through a hole or a thin wall
    float ambient_exposure;
    float roughness;  // of the roughest lobe so far
    float fill_reach;  // a ray from a matte surface that gets this far sees the fill light. It is 0 once one has.
    uint medium;  // the material of the solid that it is in
    vec3 entry_normal;  // where it went in
    float bent;  // from 0 to 1: whether solids have turned it since it last scattered, and not as a pane does
    bool sees_background;  // it comes from the camera, and has only gone through things
};

// `distance` is how far from the camera the surface is that it is for.
float fill_reach_at(float distance, float u) {
    const float SHARE_OF_PICTURE = 0.3;
    return SHARE_OF_PICTURE * sources.picture_height * view_spread(view, distance) * (0.1 + 1.8 * u);
}

Path path_along(Ray ray, float fill_reach) {
    fill_reach = has_feature(FILL_FEATURE) ? fill_reach : 0.0;
    return Path(ray, vec3(1.0), 0u, ray.origin, 0.0, false, false, 1.0, 0.0, fill_reach, NO_MATERIAL, vec3(0.0),
                0.0, true);
}

Ray camera_ray(vec2 pixel) {
    vec3 origin = view_point(view, pixel, view.perspective > 0.0 ? 0.0 : view.near);
    return Ray(origin, -towards_viewer(view, pixel), ENDLESS);
}

// The environment along the path's ray, as far as shadow rays haven't counted it.
vec3 sky_along(Path path) {
    // The ground under an ambient light shows that light.
    vec3 bare_ground = bare_ground_radiance(path.ray.origin, path.ray.direction);
    if (!has_feature(SKY_FEATURE)) return max(bare_ground - environment.ambient, 0.0);
    vec2 uv = sky_uv(path.ray.direction);
    bool is_shared = has_sources(SKY_SOURCE) && path.last_density > 0.0;
    return panorama_radiance(uv) * (is_shared ? mis_weight(path.last_density, sky_density(uv)) : 1.0);
}

// What the picture shows behind the models along a ray.
vec4 background_along(Ray ray, vec2 pixel) {
    vec4 background = background_at(pixel, ray.direction);
    if (BACKGROUND == BACKGROUND_BLACK) background.rgb = bare_ground_radiance(ray.origin, ray.direction);
    return background;
}

// No shadow ray seeks out its bright parts, so it is blurred.
vec3 fill_along(Path path) {
    return path.fill_reach > 0.0 ? fill_radiance(path.ray.direction, clamp(path.roughness, 0.3, 0.8)) : vec3(0.0);
}

// Moves on to the next face, and returns false if there is none. `fill` is the fill light that it sees on the way.
bool advance(inout Path path, out Face face, out vec3 fill) {
    Ray ray = path.ray;
    Search search = Search(false, NO_TRIANGLE);
    bool has_hit = false;
    // A glass's base may lie in the plane of the table, and rounding would choose between them. So where a path would
    // leave a solid, a second, short ray looks for such a face, which is then taken to be in contact with the solid.
    [[dont_unroll]] for (int look = 0; look < (has_feature(SOLIDS_FEATURE) ? 2 : 1); look++) {
        Hit hit;
        if (!trace(ray, search, hit)) break;
        Face found = face_at(hit, ray.origin);
        if (look == 0) path.ray.reach = ray.reach;
        if (look == 0 || materials[found.part.material].factors.transmission == 0.0) face = found;
        has_hit = true;
        if (found.part.material != path.medium) break;
        float clearance = clearance_of(found);
        ray = Ray(found.position + clearance * found.normal, -found.normal, 2.0 * clearance);
        search.skipped = uvec2(hit.instance, hit.triangle);
    }
    fill = vec3(0.0);
    if (!has_hit) return false;
    if (has_feature(FILL_FEATURE) && path.was_matte && distance(face.position, path.last_position) > path.fill_reach) {
        fill = path.ambient_exposure * fill_along(path);
        path.fill_reach = 0.0;
    }
    return true;
}

// The share of the light that a solid leaves of the last stretch.
vec3 through_medium(Path path) {
    if (!has_feature(SOLIDS_FEATURE) || path.medium == NO_MATERIAL) return vec3(1.0);
    // A sheet with no far side counts as a slab.
    MaterialRecord record = materials[path.medium];
    return attenuation(record, path.ray.reach < ENDLESS ? path.ray.reach : record.thickness);
}

// What the vertex on a face emits along the path, as far as shadow rays haven't counted it.
vec3 emission_along(Path path, Face face, PathVertex vertex) {
    if (!has_feature(EMISSION_FEATURE)) return vec3(0.0);
    vec3 emitted = vertex.bsdf.material.opacity * emitted_radiance(vertex.bsdf.material);
    if (!has_sources(EMITTER_SOURCES) || path.last_density == 0.0 || largest(emitted) == 0.0) return emitted;
    float solid_angle = spherical_triangle(corners_from(face, path.last_position)).solid_angle;
    return emitted * mis_weight(path.last_density, emitter_density(face, path.last_position, solid_angle));
}

// The area lights that the path's ray passes before `reach`, as far as shadow rays haven't counted them.
vec3 area_lights_along(Path path, float reach) {
    vec3 radiance = vec3(0.0);
    if (!has_sources(AREA_SOURCES) || path.bounces == 0u) return radiance;
    for (uint index = 0u; index < sources.area_light_count; index++) {
        AreaLight light = area_lights[index];
        float ahead = distance_to_area_light(light, path.ray.origin, path.ray.direction);
        // One that casts no shadows shines through all things, so only the stretch after a bounce counts it.
        bool is_seen = light.casts_shadows != 0u ? ahead < reach : !path.has_gone_straight;
        if (ahead == 0.0 || !is_seen) continue;
        float distance = distance(path.last_position, scaled_sum(path.ray.direction, ahead, path.ray.origin));
        float density = area_light_density(light, path.ray.direction, distance);
        radiance += light.radiance * (path.last_density > 0.0 ? mis_weight(path.last_density, density) : 1.0);
    }
    return radiance;
}

// The discs of the lamps that a bent ray passes. Shadow rays count them for any other.
vec3 lamps_along(Path path) {
    vec3 radiance = vec3(0.0);
    if (!has_feature(CAUSTICS_FEATURE) || !SIZED_LIGHTS || path.bent == 0.0) return radiance;
    for (uint index = 0u; index < sources.lamp_count; index++) {
        if (lamps[index].has_caustics == 0u) continue;
        LightSample lamp = lamp_sample(lamps[index].light, path.ray.origin);
        float tangent = lamp_tangent(lamp, lamps[index].light.radius);
        float cosine = dot(lamp.direction, path.ray.direction);
        bool is_met = length(cross(lamp.direction, path.ray.direction)) < tangent * cosine;
        // Its irradiance times the density of `spread_over_lamp`.
        if (is_met && lamp.distance < path.ray.reach) radiance += lamp.light / (PI * square(tangent * cosine) * cosine);
    }
    return path.bent * radiance;
}

void note_bending(inout Path path, PathVertex vertex, uint event) {
    Interior interior = vertex.bsdf.interior;
    if (event == MATTE_REFLECTION || event == GLOSSY_REFLECTION) path.bent = 0.0;
    if (event == INNER_REFLECTION) path.bent = 1.0;
    if (event == REFRACTION && interior.is_solid) {
        bool has_crossed = interior.is_viewer_inside && path.entry_normal != vec3(0.0);
        if (has_crossed) path.bent = mix(1.0, path.bent, parallelism(path.entry_normal, vertex.frame[2]));
        path.entry_normal = interior.is_viewer_inside ? vec3(0.0) : vertex.frame[2];
    }
}

// Sends the path on its way from a vertex. Returns false if it is absorbed.
bool follow(inout Path path, PathVertex vertex, Scattering scattering) {
    path.throughput *= scattering.weight;
    bool is_straight = scattering.event == STRAIGHT_ON;
    vec3 direction = is_straight ? path.ray.direction : unit(vertex.frame * scattering.l);
    path.ray = Ray(ray_origin(vertex, scattering.l), direction, ENDLESS);
    path.has_gone_straight = is_straight;
    if (!is_straight) {
        bool is_matte = scattering.event == MATTE_REFLECTION;
        path.bounces++;
        path.last_position = path.ray.origin;
        path.last_density = scattering.density;
        path.was_matte = is_matte;
        if (is_matte || scattering.event == GLOSSY_REFLECTION) path.sees_background = false;
        path.ambient_exposure = scattering.event == REFRACTION ? 1.0 : vertex.bsdf.material.ambient_exposure;
        path.roughness = max(path.roughness, is_matte ? 1.0 : scattering.roughness);
    }
    if (has_feature(CAUSTICS_FEATURE)) note_bending(path, vertex, scattering.event);
    if (scattering.event == REFRACTION && vertex.bsdf.interior.is_solid) {
        path.medium = vertex.bsdf.interior.is_viewer_inside ? NO_MATERIAL : vertex.material_index;
    }
    return scattering.event != ABSORBED && largest(path.throughput) > 0.0;
}

// The same in a direction that is drawn from the BSDF.
bool scatter(inout Path path, PathVertex vertex, inout Sampler random) {
    float choice = next_number(random);
    vec2 u = next_pair(random);
    return follow(path, vertex, sample_bsdf(vertex.bsdf, choice, u, path.last_density == 0.0));
}

// Russian roulette: ends faint paths by chance, and makes up for them with those that are left.
bool survives(inout Path path, float chance, float u) {
    path.throughput /= chance;
    return u < chance;
}
