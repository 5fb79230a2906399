// The light that a ray finds if it meets nothing: the environment, ambient light, and the unseen ground.
// It follows path_vertex.glsl.
#include "../lib/ground.glsl"

// Light that walls don't shut out: ambient lights, and the studio where the camera is among the models.
vec3 fill_radiance(vec3 direction, float roughness) {
    if (!has_feature(FILL_FEATURE)) return vec3(0.0);
    return environment.ambient + (has_feature(SKY_FEATURE) ? vec3(0.0) : environment_radiance(direction, roughness));
}

// What a white matte surface shows of it.
vec3 matte_fill(vec3 normal) { return has_feature(SKY_FEATURE) ? environment.ambient : matte_radiance(normal); }

vec2 sky_uv(vec3 direction) { return panorama_uv(mat3(environment.environment_from_view) * direction); }

// How far a ray goes to the ground's plane, or `ENDLESS`.
float distance_to_ground(vec3 origin, vec3 direction) {
    float height = max(dot(view.ground, vec4(origin, 1.0)), 0.0);
    float descent = -dot(view.ground.xyz, direction);
    return has_feature(GROUND_FEATURE) && descent > 1e-4 ? height / descent : ENDLESS;
}

// Where a ray meets the ground, from -1 to 1 over the part that the models can shade.
vec2 place_on_ground(vec3 origin, vec3 direction) {
    float distance = distance_to_ground(origin, direction);
    if (distance == ENDLESS) return vec2(2.0);
    vec3 offset = scaled_sum(direction, distance, origin) - view.ground_center;
    return vec2(dot(offset, sources.ground_x), dot(offset, sources.ground_z)) / view.ground_radius;
}

bool is_near_models(vec2 ground_place) { return max(abs(ground_place.x), abs(ground_place.y)) < 1.0; }

// What a white ground would show with nothing on it. The ground is as dark as makes that look like what lies below
// the horizon, so it shows only as the change that the models make (differential rendering: Debevec 1998).
vec3 open_ground_radiance(vec3 position) {
    vec3 radiance = matte_radiance(view.ground.xyz) + open_area_lights(position, view.ground.xyz);
    for (uint index = 0u; index < sources.lamp_count; index++) {
        LightSample lamp = lamp_sample(lamps[index].light, position);
        radiance += lamp.light * (max(dot(lamp.direction, view.ground.xyz), 0.0) / PI);
    }
    return max(radiance, TINY);
}

// What a ray that meets no model sees of a ground that has no environment to stand for.
vec3 bare_ground_radiance(vec3 origin, vec3 direction) {
    if (ENVIRONMENT_MAP || !has_feature(GROUND_FEATURE)) return vec3(0.0);
    float distance = distance_to_ground(origin, direction);
    if (distance == ENDLESS) return vec3(0.0);
    vec3 position = scaled_sum(direction, distance, origin);
    return bare_ground_albedo(view, position) * open_ground_radiance(position);
}

Meeting white_ground(vec3 position) {
    // A model may rest on it with a face in the same plane.
    float clearance = 1e-6 * largest(abs(position)) + sources.rounding;
    return white_matte(position - 3.0 * clearance * view.ground.xyz, view.ground.xyz, clearance);
}
