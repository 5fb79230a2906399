#version 460
// Places the triangles of the viewer's interface, and those that carry the picture.

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 color;

layout(location = 0) out vec2 image_uv;
layout(location = 1) out vec4 tint;

layout(push_constant) uniform Screen {
    vec2 clip_from_points;
};

void main() {
    gl_Position = vec4(position * clip_from_points - 1.0, 0.0, 1.0);
    image_uv = uv;
    tint = color;
}
