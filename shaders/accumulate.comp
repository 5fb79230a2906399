#version 460
// Keeps the running mean of a picture's samples.
#extension GL_EXT_samplerless_texture_functions : require

#include "parts/display.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

// Whether each sample is tone-mapped. If not, one of a lamp turns its whole pixel white, and leaves a jagged edge.
layout(constant_id = 1) const bool DEVELOPED = false;

layout(binding = 0) uniform texture2D latest;
layout(binding = 1, rgba32f) uniform image2D mean;

layout(push_constant) uniform Progress {
    vec4 backdrop;
    ivec2 size;
    float weight;  // of the latest sample
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, size))) return;
    vec4 value = texelFetch(latest, pixel, 0);
    if (DEVELOPED) value = display_layer(value, backdrop);
    if (weight < 1.0) {
        vec4 before = imageLoad(mean, pixel);
        value = before + weight * (value - before);
    }
    imageStore(mean, pixel, value);
}
