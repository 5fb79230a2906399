#version 460
// The colour of an edge, premultiplied: a blue that shows on both light and dark surfaces.

layout(location = 0) out vec4 codes;

void main() { codes = 0.7 * vec4(0.1, 0.42, 0.75, 1.0); }
