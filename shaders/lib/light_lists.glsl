// What it takes to list the lights that reach each tile of the picture.
#ifndef LIGHT_LISTS_GLSL
#define LIGHT_LISTS_GLSL

#include "math.glsl"

// Lights are culled for tiles of this many pixels a side, and first for blocks of this many tiles a side.
const uint TILE_SIZE = 8u;
const uint BLOCK_SIZE = 8u;
// A tile that more lights reach uses its block's list, which has room for a whole batch.
const uint TILE_CAPACITY = 128u;
// The most lights in one pass. Some drivers cut a shader short after 65,535 trips through its loops, and a
// software driver's thread lights 8 pixels.
const uint BATCH_SIZE = 4096u;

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
