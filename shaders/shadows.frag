#version 460
// Leaves a cut-out's holes out of a shadow map. Other materials are drawn with no fragment shader at all.

#include "parts/shadow_caster.glsl"
#include "parts/surface.glsl"

// The filter over a few texels then averages out the holes.
layout(constant_id = 0) const bool DITHERED = false;

layout(location = 0) in vec2 mesh_uv;

void main() {
    float cutoff = DITHERED ? pixel_noise(gl_FragCoord.xy) + TINY : RECORD.alpha_cutoff;
    if (material_at(mesh_uv).opacity < cutoff) discard;
}
