#version 460
// Turns what a pass made into a channel.

#include "lib/display.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

const uint AS_IT_IS = 0u;
const uint AS_CHANGE = 1u;
const uint AS_GREY = 2u;
const uint AS_HEAT = 3u;
const uint AS_SHADOW_DEPTH = 4u;
const uint AS_BLACK = 5u;

layout(binding = 0) uniform sampler2D after;
layout(binding = 1) uniform sampler2D before;
layout(binding = 2) writeonly uniform image2D shown;

layout(push_constant) uniform Choice {
    vec2 size;
    uint style;
};

// Black, blue, green, yellow, red and white for counts of 0, 1, 4, 16, 64 and 256.
vec3 heat(float count) {
    const vec3 STOPS[6] = vec3[](vec3(0.0), vec3(0.1, 0.2, 0.8), vec3(0.1, 0.7, 0.3), vec3(0.95, 0.85, 0.1),
                                 vec3(0.9, 0.15, 0.1), vec3(1.0));
    float place = min(count < 1.0 ? count : 1.0 + 0.5 * log2(count), 4.999);
    return linear_from_srgb(mix(STOPS[int(place)], STOPS[int(place) + 1], fract(place)));
}

void main() {
    vec2 pixel = vec2(gl_GlobalInvocationID.xy) + 0.5;
    if (any(greaterThan(pixel, size))) return;
    vec4 value = textureLod(after, pixel / size, 0.0);
    if (style == AS_CHANGE) value.rgb = abs(value.rgb - textureLod(before, pixel / size, 0.0).rgb);
    if (style == AS_GREY) value.rgb = value.rrr;
    if (style == AS_HEAT) value.rgb = heat(value.r);
    // A root brings out both a sun's even depths and a lamp's tiny ones.
    if (style == AS_SHADOW_DEPTH) value.rgb = vec3(sqrt(sqrt(value.r)));
    if (style == AS_BLACK) value.rgb = vec3(0.0);
    imageStore(shown, ivec2(pixel), vec4(value.rgb, 1.0));
}
