// Places a mesh's vertices in a shadow map.
#include "../inputs/placement.glsl"
#include "shadow_caster.glsl"

layout(constant_id = 1) const bool POINTS = false;

layout(location = 4) in vec2 uv;
layout(location = 5) in vec2 second_uv;
layout(location = 6) in vec4 color;
layout(location = 7) in float radius;
layout(location = 0) out vec4 mesh_uvs;
layout(location = 1) out vec4 position_and_opacity;  // in view space

void place_vertex(bool needs_position) {
    // A point faces the light, so it would reach over its neighbours and shadow them. It is moved this far back.
    const float RADII = 4.0;
    vec3 in_view = position_in_view();
    if (POINTS) in_view -= RADII * radius_in_view(radius) * unit(light.xyz - light.w * in_view);
    gl_Position = clip_from_view * vec4(in_view, 1.0);
    // Always written, for the reason in gbuffer.vert.
    gl_PointSize = POINTS ? point_size(radius, pixels_per_unit / gl_Position.w) : 1.0;
    if (MAPS != 0u) mesh_uvs = vec4(uv, second_uv);
    if (MAPS != 0u || needs_position) position_and_opacity = vec4(in_view, color.a);
}
