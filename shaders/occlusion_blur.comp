#version 460
// Averages the occlusion over the 4 x 4 texels that its noise repeats in, but not across a step in depth.

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D noisy;
layout(binding = 1) writeonly uniform image2D occlusion;

layout(push_constant) uniform Blur {
    vec2 size;
    float tolerance;  // the step in distance that ends the blur, as a share of the distance
};

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(texel), size))) return;
    vec2 center = texelFetch(noisy, texel, 0).rg;
    vec2 sums = 1e-3 * vec2(center.r, 1.0);
    for (int quad = 0; quad < 4; quad++) {
        vec2 uv = vec2(texel + 2 * ivec2(quad & 1, quad >> 1)) / size;
        vec4 steps = abs(textureGather(noisy, uv, 1) - center.g) / (tolerance * center.g + 1e-30);
        vec4 weights = clamp(2.0 - steps, 0.0, 1.0);
        sums += vec2(dot(weights, textureGather(noisy, uv, 0)), dot(weights, vec4(1.0)));
    }
    imageStore(occlusion, texel, vec4(sums.x / sums.y, center.g, 0.0, 0.0));
}
