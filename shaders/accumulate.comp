#version 460
// Keeps the running mean of a picture's samples. On the way to the display, each is tone-mapped first. Otherwise one
// sample of a lamp would turn its whole pixel white, and leave a jagged edge.
#extension GL_EXT_samplerless_texture_functions : require

#include "parts/display.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

layout(binding = 0) uniform texture2D latest;
layout(binding = 1, rgba32f) uniform image2D mean;
layout(binding = 2) writeonly uniform image2D display;

layout(push_constant) uniform Progress {
    vec4 backdrop;
    ivec2 size;
    float weight;  // of the latest sample
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, size))) return;
    vec4 value = texelFetch(latest, pixel, 0);
    if (TO_DISPLAY) value = display_layer(value, backdrop);
    if (weight < 1.0) {
        vec4 before = imageLoad(mean, pixel);
        value = before + weight * (value - before);
    }
    imageStore(mean, pixel, value);
    if (TO_DISPLAY) imageStore(display, pixel, dithered_codes(value, backdrop, pixel));
}
