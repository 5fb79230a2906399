#version 460

#include "lib/shadow_vertex.glsl"

void main() { place_vertex(); }
