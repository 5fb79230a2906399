// Places a mesh's vertices in a shadow map.
#include "shadow_caster.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 view_x;
layout(location = 3) in vec4 view_y;
layout(location = 4) in vec4 view_z;

layout(location = 0) out vec2 mesh_uv;

// Returns the position in view space.
vec3 place_vertex() {
    vec3 in_view = vec4(position, 1.0) * mat3x4(view_x, view_y, view_z);
    gl_Position = clip_from_view * vec4(in_view, 1.0);
    if (MAPS != 0u) mesh_uv = uv;
    return in_view;
}
