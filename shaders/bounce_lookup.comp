#version 460
// Finds the kept light of every second pixel each way, for parts/bounced_light.glsl.

#include "inputs/gbuffer.glsl"
#include "inputs/kept_light.glsl"
#include "parts/interleaved_rows.glsl"

layout(binding = 6) writeonly uniform uimage2D bounced;

void main() {
    ivec2 texel = interleaved_invocation();
    ivec2 pixel = 2 * texel;
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    vec3 position = view_position(view, vec2(pixel) + 0.5, max(pixel_depth, TINY));
    vec4 light = vec4(0.0, 0.0, 0.0, 1.0);
    if (pixel_depth > 0.0) light = min(kept_light_at(position, position, normal_at(pixel), texel), LARGEST_HALF);
    imageStore(bounced, texel, uvec4(packHalf2x16(light.rg), packHalf2x16(light.ba), floatBitsToUint(-position.z), 0u));
}
