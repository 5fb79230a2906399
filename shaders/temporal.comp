#version 460
// Temporal anti-aliasing (Karis 2014): blends this frame into the last ones, found where the camera saw them, and
// clamped to what this frame has nearby so that nothing leaves a ghost.
#extension GL_EXT_samplerless_texture_functions : require

#include "parts/display.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

layout(binding = 0) uniform texture2D latest;
layout(binding = 1) uniform sampler2D depth;
layout(binding = 2) uniform sampler2D history;
layout(binding = 3) writeonly uniform image2D blended;
layout(binding = 4) writeonly uniform image2D display;

layout(push_constant) uniform Motion {
    mat4 earlier_from_now;  // between clip spaces without their jitter
    vec4 backdrop;
    vec2 size;
    float weight;  // of the latest frame
};

vec4 nearby(ivec2 pixel) { return texelFetch(latest, clamp(pixel, ivec2(0), ivec2(size) - 1), 0); }

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(pixel), size))) return;
    vec4 now = nearby(pixel);
    vec4 result = now;

    // An edge moves with the nearer of its two sides.
    vec2 uv = (vec2(pixel) + 0.5) / size;
    vec4 depths = textureGather(depth, vec2(pixel) / size);
    vec4 earlier = earlier_from_now * vec4(2.0 * uv - 1.0, max(max(depths.x, depths.y), max(depths.z, depths.w)), 1.0);
    vec2 earlier_uv = 0.5 * earlier.xy / earlier.w + 0.5;
    if (weight < 1.0 && earlier.w > 0.0 && earlier_uv == clamp(earlier_uv, 0.0, 1.0)) {
        vec4 left = nearby(pixel - ivec2(1, 0));
        vec4 right = nearby(pixel + ivec2(1, 0));
        vec4 above = nearby(pixel - ivec2(0, 1));
        vec4 below = nearby(pixel + ivec2(0, 1));
        // Bilinear filtering blurs by t (1 - t) / 2 times the second derivative, which this frame can stand in for.
        vec2 between = fract(earlier_uv * size - 0.5);
        vec2 blur = 0.5 * between * (1.0 - between);
        vec4 before = textureLod(history, earlier_uv, 0.0)
            - 0.5 * (blur.x * (left + right - 2.0 * now) + blur.y * (above + below - 2.0 * now));
        before = clamp(before, min(now, min(min(left, right), min(above, below))),
                       max(now, max(max(left, right), max(above, below))));
        // Bright samples count for less, or a highlight would flicker.
        float share = weight / (1.0 + luminance(now.rgb));
        float kept = (1.0 - weight) / (1.0 + luminance(before.rgb));
        result = mix(before, now, share / (share + kept));
    }
    imageStore(blended, pixel, result);
    if (TO_DISPLAY) imageStore(display, pixel, displayed(result, backdrop, pixel));
}
