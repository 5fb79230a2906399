// A mesh's vertex and where its instance stands, as the input of a vertex shader. It takes locations 0 to 3.
#include "../lib/vertex.glsl"

layout(location = 0) in vec3 position;
// The rows of the instance's view_from_mesh.
layout(location = 1) in vec4 view_x;
layout(location = 2) in vec4 view_y;
layout(location = 3) in vec4 view_z;

vec3 position_in_view() { return placed_position(position, view_x, view_y, view_z); }

float radius_in_view(float radius) { return radius * length(view_x.xyz); }

// A point of a cloud, in pixels. A round one of less than the diagonal could fall between them.
float point_size(float radius, float pixels_per_unit) {
    return max(2.0 * radius_in_view(radius) * pixels_per_unit, 1.42);
}
