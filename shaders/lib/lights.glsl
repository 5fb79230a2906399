// Directional, point and spot lights, in one form that needs no branch.
#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL

#include "math.glsl"

// Lights are culled for tiles of this many pixels a side, and first for blocks of this many tiles a side.
const uint TILE_SIZE = 8u;
const uint BLOCK_SIZE = 8u;
// A tile that more lights reach uses its block's list, which has room for a whole batch.
const uint TILE_CAPACITY = 128u;
// The most lights in one pass. Some drivers cut a shader short after 65,535 trips through its loops.
const uint BATCH_SIZE = 8192u;

struct Light {
    vec3 position;  // or the direction to a directional light
    float is_local;  // 1, or 0 for a directional light
    vec3 color;  // times the intensity and the exposure
    float inverse_range_squared;
    // The cone's factor is (dot(direction to the light, cone_axis) + cone_offset)^2, clamped first.
    vec3 cone_axis;
    float cone_offset;
};

// The share of a light's colour that a surface facing it receives, and the unit direction to it.
float light_falloff(Light light, vec3 position, out vec3 direction) {
    vec3 offset = light.position - light.is_local * position;
    float distance_squared = max(dot(offset, offset), TINY);
    float inverse_distance = inversesqrt(distance_squared);
    direction = offset * inverse_distance;
    float window = max(1.0 - square(distance_squared * light.inverse_range_squared), 0.0);
    float cone = saturate(dot(direction, light.cone_axis) + light.cone_offset);
    return square(window * cone * inverse_distance);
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
