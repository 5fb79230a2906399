#version 460
// Places a mesh's vertices, for the depth that hides edges and then for the edges.

#include "inputs/placement.glsl"

layout(push_constant) uniform Lens {
    mat4 clip_from_view;
};

invariant gl_Position;

void main() { gl_Position = clip_from_view * vec4(position_in_view(), 1.0); }
