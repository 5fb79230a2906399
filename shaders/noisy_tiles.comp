#version 460
// Finds the tiles of a layer of light that have more noise than the denoiser can take out.
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/traced_light.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform texture2D direct;
layout(binding = 1) uniform texture2D indirect;
// See inputs/rounds.glsl.
layout(binding = 2) uniform texture2D scales;
layout(binding = 3, std430) buffer Needs { uint tile_needs[]; };

layout(push_constant) uniform Judged {
    ivec2 size;  // of the layer
    int first_row;
    uint is_first;
    float most_noise;  // as a share of a pixel's light
};

void main() {
    ivec2 tile = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(8 * tile, size))) return;
    int number = tile_number(size, tile);
    if (is_first == 0u && tile_needs[number] == 0u) return;

    // Each is for the direct light and the indirect.
    vec2 sums = vec2(0.0);
    vec2 squares = vec2(0.0);
    vec2 squared_noise = vec2(0.0);
    float count = TINY;
    for (int place = 0; place < 64; place++) {
        ivec2 texel = min(8 * tile + ivec2(place % 8, place / 8), size - 1) + ivec2(0, first_row);
        vec4 scale = texelFetch(scales, texel, 0);
        if (scale.w == 0.0) continue;
        vec4 direct_light = scale.y * texelFetch(direct, texel, 0);
        vec4 indirect_light = scale.z * texelFetch(indirect, texel, 0);
        vec2 light = vec2(average(direct_light.rgb), average(indirect_light.rgb));
        vec2 noise = scale.w * vec2(direct_light.a, indirect_light.a);
        sums += light;
        squares += light * light;
        squared_noise += noise * noise;
        count += 1.0;
    }

    float whole = max(square(sums.x + sums.y), TINY * TINY);
    vec2 noise = count * squared_noise / whole;
    // Noise can be blurred away where the light is even, but not on a shadow's edge.
    vec2 unevenness = clamp((count * squares - sums * sums) / whole - 1.5 * noise, 0.0, 1.0);
    vec2 harm = noise * (0.03 + sqrt(unevenness)) / square(most_noise);
    // Direct light is the cheaper to measure.
    tile_needs[number] = (harm.x > 0.25 ? NEEDS_DIRECT : 0u) | (harm.y > 1.0 ? NEEDS_INDIRECT : 0u);
}
