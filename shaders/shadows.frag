#version 460
// Leaves a cut-out's holes out of a shadow map. Other materials are drawn with no fragment shader at all.
#extension GL_KHR_shader_subgroup_ballot : require

#include "parts/shadow_caster.glsl"

layout(set = 1, binding = 0) uniform sampler2D maps[MAP_COUNT];
layout(location = 0) in vec2 mesh_uv;

void main() {
    if (MATERIAL.opacity * TEXEL(MAP_OPACITY).r < MATERIAL.alpha_cutoff) discard;
}
