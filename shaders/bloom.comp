#version 460
// One step down or up a pyramid of blurs (Jimenez 2014). Every step is a weighted mean, so no light is made or lost.

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D blurred;
layout(binding = 1) uniform sampler2D same_size;
layout(binding = 2) writeonly uniform image2D result;

layout(push_constant) uniform Step {
    vec2 size;
    float spacing;  // of the taps, in texels of the result
    float kept;  // the share of `same_size`
};

void main() {
    vec2 texel = vec2(gl_GlobalInvocationID.xy) + 0.5;
    if (any(greaterThan(texel, size))) return;
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < 9; tap++) {
        vec2 offset = vec2(tap % 3, tap / 3) - 1.0;
        vec2 weights = 2.0 - abs(offset);
        sum += weights.x * weights.y / 16.0 * textureLod(blurred, (texel + spacing * offset) / size, 0.0);
    }
    if (kept > 0.0) sum = mix(sum, textureLod(same_size, texel / size, 0.0), kept);
    imageStore(result, ivec2(texel), sum);
}
