// Places a mesh's vertices in a shadow map.
#include "../inputs/placement.glsl"
#include "shadow_caster.glsl"

layout(location = 4) in vec2 uv;
layout(location = 0) out vec2 mesh_uv;

// Returns the position in view space.
vec3 place_vertex() {
    vec3 in_view = position_in_view();
    gl_Position = clip_from_view * vec4(in_view, 1.0);
    if (MAPS != 0u) mesh_uv = uv;
    return in_view;
}
