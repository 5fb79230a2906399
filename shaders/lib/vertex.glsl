// A mesh's vertex, and the same where an instance puts it.
#ifndef VERTEX_GLSL
#define VERTEX_GLSL

#include "display.glsl"

struct Uvs {
    vec2 first;
    vec2 second;
};

// As the vertex buffers hold it.
struct MeshVertex {
    vec3 position;  // from the mesh's origin
    vec3 normal;
    Uvs uv;
    vec4 tangent;  // w is the bitangent's sign, or 0 if there is no tangent
    vec4 color;  // sRGB, and opacity
};

// Where an instance stands in this frame.
struct Placement {
    // The rows of view_from_mesh.
    vec4 view_x;
    vec4 view_y;
    vec4 view_z;
    // The rows of the matrix for normals, and in w the mesh's origin in the model's coordinates.
    vec4 normal_x;
    vec4 normal_y;
    vec4 normal_z;
};

// In view space. Inside a triangle, each field is interpolated from the corners.
struct Vertex {
    vec3 normal;
    Uvs uv;
    vec4 tangent;
    vec4 color;  // linear
};

vec3 placed_position(vec3 position, vec4 view_x, vec4 view_y, vec4 view_z) {
    return vec4(position, 1.0) * mat3x4(view_x, view_y, view_z);
}

bool is_mirrored(Placement placement) {
    return dot(cross(normalize(placement.view_x.xyz), placement.view_y.xyz), placement.view_z.xyz) < 0.0;
}

// A vertex with no tangent gets one that runs around `tangent_axis`.
Vertex placed_vertex(MeshVertex given, Placement placement, vec3 tangent_axis) {
    Vertex vertex;
    vertex.normal = given.normal * mat3(placement.normal_x.xyz, placement.normal_y.xyz, placement.normal_z.xyz);
    vertex.uv = given.uv;
    vertex.color = vec4(linear_from_srgb(given.color.rgb), given.color.a);

    vec3 origin = vec3(placement.normal_x.w, placement.normal_y.w, placement.normal_z.w);
    vec3 tangent = given.tangent.w != 0.0 ? given.tangent.xyz : cross(tangent_axis, origin + given.position);
    mat3 rows = mat3(placement.view_x.xyz, placement.view_y.xyz, placement.view_z.xyz);
    vertex.tangent = vec4(tangent * rows, is_mirrored(placement) ? -given.tangent.w : given.tangent.w);
    return vertex;
}

#endif
