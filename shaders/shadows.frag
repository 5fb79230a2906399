#version 460
// Leaves a cut-out's holes out of a shadow map. Other materials are drawn with no fragment shader at all.

#include "parts/shadow_caster.glsl"
#include "parts/surface.glsl"

layout(location = 0) in vec2 mesh_uv;

void main() {
    if (material_at(mesh_uv).opacity < RECORD.alpha_cutoff) discard;
}
