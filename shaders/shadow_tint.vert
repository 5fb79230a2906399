#version 460

#include "parts/shadow_vertex.glsl"

layout(location = 1) out vec3 view_position;

void main() { view_position = place_vertex(); }
