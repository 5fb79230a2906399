#version 460

#include "parts/shadow_vertex.glsl"

void main() { place_vertex(false); }
