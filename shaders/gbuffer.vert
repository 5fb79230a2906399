#version 460
// Places a mesh's vertices.

#include "inputs/placement.glsl"
#include "parts/gbuffer_variant.glsl"

layout(location = 4) in vec3 normal;
layout(location = 5) in vec2 uv;
layout(location = 6) in vec4 tangent;
layout(location = 7) in vec4 color;
// The rows of the instance's matrix for normals, and in w the mesh's origin in the model's coordinates.
layout(location = 8) in vec4 normal_x;
layout(location = 9) in vec4 normal_y;
layout(location = 10) in vec4 normal_z;

layout(location = 0) out vec3 view_normal;
layout(location = 1) out vec2 mesh_uv;
layout(location = 2) out vec4 view_tangent;
layout(location = 3) out vec3 vertex_color;

void main() {
    gl_Position = view.clip_from_view * vec4(position_in_view(), 1.0);
    if (MAPS != 0u) mesh_uv = uv;
    view_normal = normal * mat3(normal_x.xyz, normal_y.xyz, normal_z.xyz);
    if (BULGES) view_normal = unit(view_normal);
    if (VERTEX_COLORS) vertex_color = linear_from_srgb(color.rgb);
    if (NEEDS_TANGENT) {
        vec3 around_axis = cross(MATERIAL.tangent_axis, position + vec3(normal_x.w, normal_y.w, normal_z.w));
        vec3 along = tangent.w != 0.0 ? tangent.xyz : around_axis;
        mat3 rows = mat3(view_x.xyz, view_y.xyz, view_z.xyz);
        bool is_mirrored = dot(cross(normalize(rows[0]), rows[1]), rows[2]) < 0.0;
        view_tangent = vec4(along * rows, is_mirrored ? -tangent.w : tangent.w);
    }
}
