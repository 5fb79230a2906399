#version 460
// What one translucent surface takes out of a light. The light goes straight on, so there are no caustics.

#include "lib/microfacet.glsl"
#include "parts/shadow_caster.glsl"
#include "parts/map_filter.glsl"
#include "parts/surface.glsl"

layout(location = 0) in vec4 mesh_uvs;
layout(location = 1) in vec4 position_and_opacity;
layout(location = 0) out vec4 taken;

void main() {
    Material material = material_at(Uvs(mesh_uvs.xy, mesh_uvs.zw), vec4(vec3(1.0), position_and_opacity.a));
    vec3 view_position = position_and_opacity.xyz;
    vec3 normal = unit(cross(unit(dFdx(view_position)), unit(dFdy(view_position))));
    float cosine = saturate(abs(dot(normal, unit(light.xyz - light.w * view_position))));
    float fresnel = schlick_fresnel(largest(material.specular_color), cosine);
    vec3 color = material.base_color * material.transmission * (1.0 - material.metallic);
    vec3 passed = color * (1.0 - fresnel) / (1.0 + fresnel);
    // A solid is drawn twice, going in and coming out, so each face takes half.
    if (RECORD.thickness > 0.0) passed = (1.0 - fresnel) * sqrt(color * attenuation(RECORD, RECORD.thickness));
    taken = vec4(coverage(material.opacity, RECORD.alpha_cutoff) * (1.0 - passed), gl_FragCoord.z * LARGEST_HALF);
    if (largest(taken.rgb) <= 0.0) discard;
}
