#version 460
// Places a mesh's vertices, for the depth that hides edges and then for the edges.

layout(location = 0) in vec3 position;
// The rows of the instance's view_from_mesh.
layout(location = 1) in vec4 view_x;
layout(location = 2) in vec4 view_y;
layout(location = 3) in vec4 view_z;

layout(push_constant) uniform Lens {
    mat4 clip_from_view;
};

invariant gl_Position;

void main() { gl_Position = clip_from_view * vec4(vec4(position, 1.0) * mat3x4(view_x, view_y, view_z), 1.0); }
