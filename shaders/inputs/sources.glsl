// Everything that gives light, in the forms that can be sampled. It takes bindings 57 to 60 and 65, and follows
// environment.glsl and scene.glsl.
#include "../lib/area_light.glsl"
#include "../lib/lights.glsl"
#include "../lib/random.glsl"
#include "../lib/sampling.glsl"
#include "../lib/spherical_triangle.glsl"

// The kinds of source, which are sampled each in its own way.
const uint LAMP_SOURCES = 1u;
const uint EMITTER_SOURCES = 2u;
const uint SKY_SOURCE = 4u;
const uint AREA_SOURCES = 8u;
// Those that the scene has.
layout(constant_id = 64) const uint SOURCES = 0u;

// A directional, point or spot light.
struct Lamp {
    Light light;
    uint casts_shadows;
    uint has_caustics;  // the light that solids bend is found apart from shadow rays
};

// An emitting triangle.
struct Emitter {
    uint instance;
    uint triangle;
    float share_up_to;  // of all the emitters' power, with its own
};

struct Sources {
    vec3 ground_x;
    float rounding;  // the most that a position in the trees is off
    vec3 ground_z;
    float emitter_density;  // by area, for an emission of 1
    uvec2 sky_size;
    uint lamp_count;
    uint emitter_count;
    uint area_light_count;
    float typical_radiance;
    float emitters_radiance;  // roughly, what they make a white surface show
    // At a distance of 1.
    float picture_height;
    float photon_cell;
};

layout(binding = 57) uniform AllSources { Sources sources; };
layout(binding = 58, std430) readonly buffer Lamps { Lamp lamps[]; };
layout(binding = 59, std430) readonly buffer Emitters { Emitter emitters[]; };
// Running sums from 0 to 1: of the panorama's rows, and then of the texels in each row.
layout(binding = 60, std430) readonly buffer SkyShares { float sky_shares[]; };
layout(binding = 65, std430) readonly buffer AreaLights { AreaLight area_lights[]; };

bool has_sources(uint kind) { return (SOURCES & kind) != 0u; }

// A direction in which light may arrive.
struct LightSample {
    vec3 direction;
    float distance;
    vec3 light;  // radiance over the density, or a lamp's irradiance
    float density;  // 0 for a lamp, which no ray can hit
    float size;  // a lamp's radius over its distance
};

const float FAR_AWAY = 1e29;

// Towards the lamp's middle.
LightSample lamp_sample(Light light, vec3 position) {
    vec3 offset = light_offset(light, position);
    vec3 direction;
    float falloff = light_falloff(light, offset, direction);
    float distance = light.is_local > 0.0 ? dot(offset, direction) : FAR_AWAY;
    vec3 irradiance = light.color * (light_window(light, offset) > 0.0 ? falloff : 0.0);
    return LightSample(direction, distance, irradiance, 0.0, apparent_size(light, offset));
}

// Of the angle from its middle to its edge.
float lamp_tangent(LightSample middle, float radius) {
    bool is_local = middle.distance < FAR_AWAY;
    return is_local ? radius / max(middle.distance, radius + TINY) : radius;
}

// The same sample, but towards some point of its disc.
LightSample spread_over_lamp(LightSample middle, float radius, vec2 u) {
    vec2 on_disc = lamp_tangent(middle, radius) * sample_disc(u);
    middle.direction = unit(frame_around(middle.direction) * vec3(on_disc, 1.0));
    return middle;
}

// One lamp, by how much light each gives a surface. Of many, only every so manyth is weighed.
LightSample sample_lamps(vec3 position, vec3 normal, vec2 choice, out uint chosen) {
    const uint MOST_WEIGHED = 32u;
    uint stride = (sources.lamp_count + MOST_WEIGHED - 1u) / MOST_WEIGHED;
    uint first = stride > 1u ? uint(choice.y * float(stride)) : 0u;
    LightSample picked = LightSample(normal, 0.0, vec3(0.0), 0.0, 0.0);
    float picked_weight = 1.0;
    float sum = 0.0;
    chosen = 0u;
    for (uint index = first; index < sources.lamp_count; index += stride) {
        LightSample candidate = lamp_sample(lamps[index].light, position);
        float weight = average(candidate.light) * max(fused_dot(candidate.direction, normal), 0.0);
        sum += weight;
        if (choose(choice.x, weight / max(sum, TINY * TINY))) {
            picked = candidate;
            picked_weight = weight;
            chosen = index;
        }
    }
    picked.light *= float(stride) * sum / picked_weight;
    return picked;
}

vec3 emitted_radiance(Material material) { return material.emission_color * (view.emission_scale * view.exposure); }

// A triangle that looks larger than this is sampled by solid angle. By area, the few points that lie nearest would show
// as specks, as on the ceiling around a lamp.
const float LARGE_SOLID_ANGLE = 0.01;

mat3 corners_from(Face face, vec3 position) { return face.corners - mat3(position, position, position); }

// By solid angle, with which `sample_emitters` finds a point of a triangle that fills this much of the view.
float emitter_density(Face face, vec3 position, float solid_angle) {
    // Unlit surfaces aren't listed.
    Material factors = materials[face.part.material].factors;
    float by_area = sources.emitter_density * average(factors.emission_color) * (1.0 - factors.unlit);
    if (solid_angle > LARGE_SOLID_ANGLE) {
        float area = 0.5 * abs(dot(cross(face.corners[1] - face.corners[0], face.corners[2] - face.corners[0]),
                                   face.normal));
        return by_area * area / solid_angle;
    }
    vec3 offset = face.position - position;
    return by_area * dot(offset, offset) / max(abs(dot(unit(offset), face.normal)), 1e-9);
}

// A triangle by its power, and then a point of it.
LightSample sample_emitters(vec3 position, vec2 u) {
    uint first = 0u;
    for (uint count = sources.emitter_count; count > 1u; count -= count / 2u) {
        if (emitters[first + count / 2u - 1u].share_up_to <= u.x) first += count / 2u;
    }
    Emitter emitter = emitters[first];
    float below = first > 0u ? emitters[first - 1u].share_up_to : 0.0;
    u.x = saturate((u.x - below) / (emitter.share_up_to - below));

    Face face = face_at(Hit(emitter.instance, emitter.triangle, sample_triangle(u)), position);
    mat3 corners = corners_from(face, position);
    SphericalTriangle seen = spherical_triangle(corners);
    if (seen.solid_angle > LARGE_SOLID_ANGLE) {
        face.weights = weights_towards(corners / length(corners[0]), sample_spherical_triangle(seen, u));
        face.position = face.corners * face.weights;
    }
    Material material = scene_point(face).surface.material;
    float distance = length(face.position - position);
    vec3 direction = (face.position - position) / max(distance, TINY);
    float density = emitter_density(face, position, seen.solid_angle);
    float opacity = coverage(material.opacity, materials[face.part.material].alpha_cutoff);
    return LightSample(direction, distance, opacity * emitted_radiance(material) / max(density, TINY), density, 0.0);
}

// One of them by its power, and a point of it by area.
LightSample sample_area_lights(vec3 position, float choice, vec2 u, out uint chosen) {
    for (chosen = 0u; chosen + 1u < sources.area_light_count && choice >= area_lights[chosen].chance; chosen++) {
        choice -= area_lights[chosen].chance;
    }
    AreaLight light = area_lights[chosen];
    vec3 offset = point_on_area_light(light, u) - position;
    float distance = length(offset);
    vec3 direction = offset / max(distance, TINY);
    float density = area_light_density(light, direction, distance);
    vec3 radiance = dot(direction, light.normal) < 0.0 ? light.radiance : vec3(0.0);
    return LightSample(direction, distance, radiance / max(density, TINY), density, 0.0);
}

// What a white matte surface shows of them all, with nothing in the way.
vec3 open_area_lights(vec3 position, vec3 normal) {
    vec3 radiance = vec3(0.0);
    for (uint index = 0u; has_sources(AREA_SOURCES) && index < sources.area_light_count; index++) {
        radiance += area_lights[index].radiance * form_factor(area_lights[index], position, normal);
    }
    return radiance;
}

// Finds `u` among `count` steps of running sums, and returns how far along them it is.
float place_among_shares(uint start, uint count, float u, out float share) {
    uint first = start;
    for (; count > 1u; count -= count / 2u) {
        if (sky_shares[first + count / 2u] <= u) first += count / 2u;
    }
    share = sky_shares[first + 1u] - sky_shares[first];
    return float(int(first - start)) + min((u - sky_shares[first]) / share, 0.999);
}

uint sky_row_start(uint row) { return sources.sky_size.y + 1u + row * (sources.sky_size.x + 1u); }

// From a texel's chance to a density by solid angle.
float sky_texel_density(float chance, float sine) {
    return chance * float(sources.sky_size.x * sources.sky_size.y) / (2.0 * PI * PI * max(sine, 1e-6));
}

vec3 panorama_radiance(vec2 uv) { return environment.scale * textureLod(panorama, uv, 0.0).rgb; }

// `uv` is where in the panorama a direction lies.
float sky_density(vec2 uv) {
    uvec2 texel = min(uvec2(uv * vec2(sources.sky_size)), sources.sky_size - 1u);
    uint in_row = sky_row_start(texel.y) + texel.x;
    float chance = (sky_shares[texel.y + 1u] - sky_shares[texel.y]) * (sky_shares[in_row + 1u] - sky_shares[in_row]);
    return sky_texel_density(chance, sin(PI * uv.y));
}

LightSample sample_sky(vec2 u) {
    float row_share;
    float column_share;
    float y = place_among_shares(0u, sources.sky_size.y, u.y, row_share);
    float x = place_among_shares(sky_row_start(uint(y)), sources.sky_size.x, u.x, column_share);
    vec2 uv = vec2(x, y) / vec2(sources.sky_size);
    vec2 around = turn_by(2.0 * PI * (uv.x - 0.5));
    vec2 down = turn_by(PI * uv.y);
    vec3 direction = vec3(down.y * around.y, down.x, -down.y * around.x) * mat3(environment.environment_from_view);
    float density = sky_texel_density(row_share * column_share, down.y);
    return LightSample(direction, FAR_AWAY, panorama_radiance(uv) / density, density, 0.0);
}
