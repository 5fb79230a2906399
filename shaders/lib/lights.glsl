// Every light that has a place or a direction, in one form that needs no branch.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "math.glsl"

// Whether any light has a radius. If not, the last three fields of each are never read.
layout(constant_id = 23) const bool SIZED_LIGHTS = false;

// Those that cast shadows come first, in the order of their shadows.
struct Light {
    vec3 position;  // or the direction to a directional light
    float is_local;  // 1, or 0 for a directional light
    vec3 color;  // times the intensity and the exposure
    float inverse_range_squared;
    // The cone's factor is (dot(direction to the light, cone_axis) + cone_offset)^2, clamped first.
    vec3 cone_axis;
    float cone_offset;
    float radius;  // for a directional light, at a distance of 1
    float flat_sides;  // 0, or for a disc that faces along `cone_axis`, how many of its sides shine
    float is_in_environment;  // 1 if it stands in for a bright part of that
};

vec3 light_offset(Light light, vec3 position) { return scaled_sum(position, -light.is_local, light.position); }

// Falls from 1 at the light to 0 at its range, and below that beyond.
float light_window(Light light, vec3 offset) {
    float reach_squared = fused_dot(offset, offset) * light.inverse_range_squared;
    return fma(-reach_squared, reach_squared, 1.0);
}

// The share of a light's colour that a surface facing it receives within its range, and the unit direction to it.
float light_falloff(Light light, vec3 offset, out vec3 direction) {
    float inverse_distance = inversesqrt(max(fused_dot(offset, offset), TINY));
    direction = offset * inverse_distance;
    float cone = saturate(fma(fused_dot(offset, light.cone_axis), inverse_distance, light.cone_offset));
    if (SIZED_LIGHTS && light.flat_sides > 0.0) {
        // This is exact on the disc's axis, and far from it.
        float cosine = light.flat_sides > 1.0 ? abs(fused_dot(direction, light.cone_axis)) : cone;
        return cosine / (fused_dot(offset, offset) + square(light.radius) + TINY);
    }
    return square(light_window(light, offset) * cone * inverse_distance);
}

// Its radius over its distance, up to where it fills half the sky. It is always 0 or never, so a compiler keeps only
// one form of the highlight.
float apparent_size(Light light, vec3 offset) {
    const float MOST = 1.5;
    float size = light.radius * inversesqrt(max(fused_dot(offset, offset), TINY));
    return SIZED_LIGHTS ? max(min(size, MOST), TINY) : 0.0;
}

#endif
