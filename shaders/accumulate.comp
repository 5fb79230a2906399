#version 460
// Keeps the running mean of a picture's samples.
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/display.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

// Applied to each sample. Without it, one sample of a lamp would turn its whole pixel white, and leave a jagged edge.
layout(constant_id = 0) const uint CURVE = TONE_MAP_NONE;
layout(constant_id = 1) const bool DEVELOPED = false;

layout(binding = 0) uniform texture2D latest;
layout(binding = 1, rgba32f) uniform image2D mean;

layout(push_constant) uniform Progress {
    ivec2 size;
    float weight;  // of the latest sample
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, size))) return;
    vec4 value = texelFetch(latest, pixel, 0);
    if (DEVELOPED) value.rgb = value.a * saturate(tone_map(CURVE, value.rgb / max(value.a, 1e-4)));
    if (weight < 1.0) {
        vec4 before = imageLoad(mean, pixel);
        value = before + weight * (value - before);
    }
    imageStore(mean, pixel, value);
}
