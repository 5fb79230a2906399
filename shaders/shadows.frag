#version 460
// Leaves a cut-out's holes out of a shadow map. Other materials are drawn with no fragment shader at all.

#include "parts/shadow_caster.glsl"
#include "parts/map_filter.glsl"
#include "parts/surface.glsl"

// The filter over a few texels then averages out the holes.
layout(constant_id = 0) const bool DITHERED = false;

layout(location = 0) in vec4 mesh_uvs;
layout(location = 1) in vec4 position_and_opacity;

void main() {
    float cutoff = DITHERED ? pixel_noise(gl_FragCoord.xy) + TINY : RECORD.alpha_cutoff;
    Material material = material_at(Uvs(mesh_uvs.xy, mesh_uvs.zw), vec4(vec3(1.0), position_and_opacity.a));
    if (material.opacity < cutoff) discard;
}
