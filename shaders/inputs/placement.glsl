// A mesh's vertex and where its instance stands, as the input of a vertex shader. It takes locations 0 to 3.
#include "../lib/vertex.glsl"

layout(location = 0) in vec3 position;
// The rows of the instance's view_from_mesh.
layout(location = 1) in vec4 view_x;
layout(location = 2) in vec4 view_y;
layout(location = 3) in vec4 view_z;

vec3 position_in_view() { return placed_position(position, view_x, view_y, view_z); }
