// Directional, point and spot lights, in one form that needs no branch.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "math.glsl"

// Lights are culled for tiles of this many pixels a side, and first for blocks of this many tiles a side.
const uint TILE_SIZE = 8u;
const uint BLOCK_SIZE = 8u;
// A tile that more lights reach uses its block's list, which has room for a whole batch.
const uint TILE_CAPACITY = 128u;
// The most lights in one pass. Some drivers cut a shader short after 65,535 trips through its loops, and a
// software driver's thread lights 8 pixels.
const uint BATCH_SIZE = 4096u;

// Those that cast shadows come first, in the order of their shadows.
struct Light {
    vec3 position;  // or the direction to a directional light
    float is_local;  // 1, or 0 for a directional light
    vec3 color;  // times the intensity and the exposure
    float inverse_range_squared;
    // The cone's factor is (dot(direction to the light, cone_axis) + cone_offset)^2, clamped first.
    vec3 cone_axis;
    float cone_offset;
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
    return square(light_window(light, offset) * cone * inverse_distance);
}

// Where a light can reach: within `range` of its apex, and within its cone.
struct LightVolume {
    vec4 sphere;  // around all of it
    vec3 apex;
    float range;
    vec3 axis;
    float cos_angle;
    float sin_angle;
};

// False only if the light reaches no point of the sphere. The cone's test is Wronski's (2017).
bool light_touches(LightVolume light, vec4 sphere) {
    vec3 offset = sphere.xyz - light.apex;
    float along = dot(offset, light.axis);
    float across = length(offset - along * light.axis);
    return dot(offset, offset) <= square(light.range + sphere.w)
        && light.cos_angle * across - light.sin_angle * along <= sphere.w;
}

#endif
