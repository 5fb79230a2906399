// Rectangles and discs that shine from one side. They stop no ray, and the camera sees them only in other things.
#ifndef AREA_LIGHT_GLSL
#define AREA_LIGHT_GLSL

#include "sampling.glsl"

struct AreaLight {
    vec3 center;
    float area;
    vec3 normal;  // the way its light travels
    float chance;  // that it is the one to be sampled
    // From the centre to two edges.
    vec3 half_width;
    uint is_round;
    vec3 half_height;
    uint casts_shadows;
    vec3 radiance;
};

// `place` is from -1 to 1 each way.
vec3 area_light_point(AreaLight light, vec2 place) {
    return light.center + place.x * light.half_width + place.y * light.half_height;
}

vec3 point_on_area_light(AreaLight light, vec2 u) {
    return area_light_point(light, light.is_round != 0u ? sample_disc(u) : 2.0 * u - 1.0);
}

// By solid angle, with which it is sampled in a direction in which it is this far away.
float area_light_density(AreaLight light, vec3 direction, float distance) {
    return light.chance * distance * distance / (light.area * max(-dot(direction, light.normal), 1e-9));
}

// How far a ray goes to its bright side, or 0 if it misses that.
float distance_to_area_light(AreaLight light, vec3 origin, vec3 direction) {
    float height = dot(origin - light.center, light.normal);
    float descent = -dot(direction, light.normal);
    float distance = height / max(descent, 1e-9);
    vec3 offset = scaled_sum(direction, distance, origin) - light.center;
    vec2 place = vec2(dot(offset, light.half_width) / dot(light.half_width, light.half_width),
                      dot(offset, light.half_height) / dot(light.half_height, light.half_height));
    float outwards = light.is_round != 0u ? length(place) : max(abs(place.x), abs(place.y));
    return height > 0.0 && descent > 0.0 && outwards < 1.0 ? distance : 0.0;
}

// An edge's term in Lambert's formula (1760): the angle that it spans, times the tilt of the plane through it.
float edge_term(vec3 from, vec3 to, vec3 normal) {
    vec3 across = cross(unit(from), unit(to));
    float sine = length(across);
    return sine > 1e-9 ? atan(sine, dot(unit(from), unit(to))) * dot(across, normal) / sine : 0.0;
}

// The share of a surface's cosine-weighted sky that it fills. A disc counts as a polygon of the same area.
float form_factor(AreaLight light, vec3 position, vec3 normal) {
    if (dot(position - light.center, light.normal) <= 0.0) return 0.0;
    int corner_count = light.is_round != 0u ? 12 : 4;
    vec2 step = turn_by(2.0 * PI / float(corner_count));
    vec2 corner = light.is_round != 0u ? vec2(sqrt(PI / 3.0), 0.0) : vec2(1.0);
    vec3 from = area_light_point(light, corner) - position;
    // Where its outline goes below the surface's horizon and comes up again.
    vec3 setting = normal;
    vec3 rising = normal;
    float sum = 0.0;
    for (int edge = 0; edge < corner_count; edge++) {
        corner = turned(corner, step);
        vec3 to = area_light_point(light, corner) - position;
        float from_height = dot(from, normal);
        float to_height = dot(to, normal);
        bool starts_above = from_height > 0.0;
        bool ends_above = to_height > 0.0;
        vec3 crossing = starts_above == ends_above ? to : mix(from, to, from_height / (from_height - to_height));
        if (starts_above && !ends_above) setting = crossing;
        if (!starts_above && ends_above) rising = crossing;
        sum += edge_term(starts_above ? from : crossing, ends_above ? to : crossing, normal);
        from = to;
    }
    return abs(sum + edge_term(setting, rising, normal)) / (2.0 * PI);
}

#endif
