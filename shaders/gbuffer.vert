#version 460
// Places a mesh's vertices.

#include "inputs/placement.glsl"
#include "parts/gbuffer_variant.glsl"

layout(location = 4) in vec3 normal;
layout(location = 5) in vec2 uv;
layout(location = 6) in vec4 tangent;
layout(location = 7) in vec4 color;
// See `Placement`.
layout(location = 8) in vec4 normal_x;
layout(location = 9) in vec4 normal_y;
layout(location = 10) in vec4 normal_z;
layout(location = 11) in vec2 second_uv;
layout(location = 12) in float radius;

// Every pipeline must put a vertex in the same place, or cracks would open between materials.
invariant gl_Position;
// The texture coordinates fill spare places, since lavapipe spends time on each output, even one that isn't written.
layout(location = 0) out vec4 normal_and_u;
layout(location = 1) out vec4 color_and_v;
layout(location = 2) out vec4 view_tangent;
layout(location = 3) flat out uint triangle_seed;
layout(location = 4) out vec3 second_uv_and_opacity;

void main() {
    gl_Position = view.clip_from_view * vec4(position_in_view(), 1.0);
    gl_Position.z *= depth_scale;

    MeshVertex given = MeshVertex(position, normal, Uvs(uv, second_uv), tangent, color);
    Placement placement = Placement(view_x, view_y, view_z, normal_x, normal_y, normal_z);
    Vertex vertex = placed_vertex(given, placement, RECORD.tangent_axis);
    normal_and_u.xyz = BULGES ? unit(vertex.normal) : vertex.normal;
    if (MAPS != 0u) {
        normal_and_u.w = vertex.uv.first.x;
        color_and_v.w = vertex.uv.first.y;
    }
    if (VERTEX_COLORS) color_and_v.rgb = vertex.color.rgb;
    if (NEEDS_TANGENT) view_tangent = vertex.tangent;
    if (NEEDS_RARE_INPUTS) second_uv_and_opacity = vec3(vertex.uv.second, vertex.color.a);
    // Mesa 22.3's RADV crashes if this is written only in a branch that a constant removes.
    gl_PointSize = POINTS ? point_size(radius, 1.0 / view_pixel_size(view, -position_in_view().z)) : 1.0;
    if (DITHERED || PEELED) triangle_seed = uint(gl_VertexIndex) + 7919u * uint(gl_InstanceIndex);
}
