#version 460
// Compresses radiance into the display's range.
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/display.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

layout(constant_id = 0) const uint CURVE = 0u;

layout(binding = 0) uniform texture2D radiance;
layout(binding = 1) writeonly uniform image2D display;

layout(push_constant) uniform Look {
    vec4 backdrop;
    ivec2 size;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, size))) return;
    imageStore(display, pixel, display_codes(CURVE, texelFetch(radiance, pixel, 0), backdrop, vec2(pixel)));
}
