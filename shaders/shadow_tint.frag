#version 460
// What one translucent surface takes out of a light. The light goes straight on, so there are no caustics.
#extension GL_KHR_shader_subgroup_ballot : require

#include "lib/microfacet.glsl"
#include "parts/shadow_caster.glsl"

layout(set = 1, binding = 0) uniform sampler2D maps[MAP_COUNT];
layout(location = 0) in vec2 mesh_uv;
layout(location = 1) in vec3 view_position;
layout(location = 0) out vec4 taken;

void main() {
    vec3 normal = unit(cross(unit(dFdx(view_position)), unit(dFdy(view_position))));
    float cosine = saturate(abs(dot(normal, unit(light.xyz - light.w * view_position))));
    float fresnel = schlick_fresnel(largest(MATERIAL.keys.specular_color), cosine);
    vec3 color = MATERIAL.keys.base_color * TEXEL(MAP_BASE_COLOR).rgb * MATERIAL.transmission
        * (1.0 - MATERIAL.keys.metallic);
    vec3 passed = color * (1.0 - fresnel) / (1.0 + fresnel);
    // A solid is drawn twice, going in and coming out, so each face takes half.
    if (MATERIAL.thickness > 0.0) passed = (1.0 - fresnel) * sqrt(color * attenuation(MATERIAL, MATERIAL.thickness));
    taken = vec4(coverage(MATERIAL.opacity * TEXEL(MAP_OPACITY).r, MATERIAL.alpha_cutoff) * (1.0 - passed),
                 gl_FragCoord.z * LARGEST_HALF);
    if (largest(taken.rgb) <= 0.0) discard;
}
