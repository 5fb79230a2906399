// What the stages of both shadow programs share.
#include "../lib/material.glsl"

layout(constant_id = 0) const uint MAPS = 0u;

layout(binding = 0, std430) readonly buffer Materials { Material materials[]; };

layout(push_constant) uniform Caster {
    mat4 clip_from_view;
    vec4 light;  // a position, or with w = 0 the direction to it
    uint material;
};

#include "maps.glsl"
