// From exposed radiance to the codes of an sRGB display.
#ifndef DISPLAY_GLSL
#define DISPLAY_GLSL

#include "math.glsl"

const uint TONE_MAP_PBR_NEUTRAL = 0u;
const uint TONE_MAP_AGX = 1u;
const uint TONE_MAP_ACES = 2u;
const uint TONE_MAP_REINHARD = 3u;
const uint TONE_MAP_NONE = 4u;

// Khronos PBR Neutral (2024): a base colour under white light comes out unchanged, and only highlights are compressed.
vec3 pbr_neutral(vec3 color) {
    const float KNEE = 0.76;
    const float DESATURATION = 0.15;
    float darkest = min(smallest(color), 0.08);
    color -= darkest - 6.25 * darkest * darkest;
    float peak = max(largest(color), KNEE);
    float compressed = 1.0 - square(1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3(compressed), color * (compressed / peak), 1.0 / (DESATURATION * (peak - compressed) + 1.0));
}

// Sobotka's AgX, by Wrensch's (2023) polynomial for its default contrast curve.
vec3 agx(vec3 color) {
    const mat3 INSET = mat3(0.8424791, 0.0423282, 0.0423757, 0.0784336, 0.8784686, 0.0784336,
                            0.0792237, 0.0791661, 0.8791430);
    const mat3 OUTSET = mat3(1.1968790, -0.0528969, -0.0529716, -0.0980209, 1.1519031, -0.0980435,
                             -0.0990297, -0.0989612, 1.1510737);
    const float LOWEST_STOP = -12.47393;
    const float STOPS = 16.5;
    vec3 x = saturate((log2(max(INSET * color, TINY)) - LOWEST_STOP) / STOPS);
    vec3 curve = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x - 0.00232;
    return pow(max(OUTSET * curve, TINY), vec3(2.2));
}

// The ACES 1 rendering and sRGB output transforms, by Hill's (2016) fit.
vec3 aces(vec3 color) {
    const mat3 INPUT = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
    const mat3 OUTPUT = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
    vec3 x = INPUT * color;
    return OUTPUT * ((x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.4329510) + 0.238081));
}

vec3 tone_map(uint curve, vec3 color) {
    if (curve == TONE_MAP_PBR_NEUTRAL) return pbr_neutral(color);
    if (curve == TONE_MAP_AGX) return agx(color);
    if (curve == TONE_MAP_ACES) return aces(color);
    if (curve == TONE_MAP_REINHARD) return color / (1.0 + color);
    return color;
}

// IEC 61966-2-1, with its power as a quartic in the fourth root: within 0.013 of a code, at a third of the cost.
vec3 srgb_from_linear(vec3 color) {
    vec3 x = saturate(color);
    vec3 root = sqrt(sqrt(x));
    vec3 curve = fma(scaled_sum(root, 0.0764925, vec3(-0.3234317)), root, vec3(1.1120896));
    curve = fma(fma(curve, root, vec3(0.1999536)), root, vec3(-0.0650813));
    return mix(curve, 12.92 * x, lessThan(x, vec3(0.0031308)));
}

vec3 linear_from_srgb(vec3 code) {
    return mix(pow((code + 0.055) / 1.055, vec3(2.4)), code / 12.92, lessThan(code, vec3(0.04045)));
}

// Both are premultiplied by their coverage.
vec4 tone_mapped(uint curve, vec4 radiance) {
    return vec4(radiance.a * saturate(tone_map(curve, radiance.rgb * (1.0 / max(radiance.a, 1e-4)))), radiance.a);
}

// Light adds up linearly, but programs lay a PNG over its background in sRGB codes, where a shadow of the same alpha
// comes out far darker. This finds the colour and alpha that, laid in codes, give what `layer` should over `paper`,
// and as nearly as may be over any other (triangulation matting: Smith and Blinn 1996). Both are premultiplied.
vec4 matted(vec4 layer, vec3 paper) {
    if (layer.a <= 0.0 || layer.a >= 1.0) return layer;
    vec3 paper_codes = srgb_from_linear(paper);
    vec3 over_paper = srgb_from_linear(layer.rgb + (1.0 - layer.a) * paper);
    float open = luminance(srgb_from_linear(layer.rgb + (1.0 - layer.a)) - srgb_from_linear(layer.rgb));
    // Any more, and the colour would have to be darker than black or brighter than white.
    open = min(open, smallest((over_paper + 1e-4) / (paper_codes + 1e-4)));
    open = min(open, smallest((1.0001 - over_paper) / (1.0001 - paper_codes)));
    float alpha = max(1.0 - open, 1e-4);
    return alpha * vec4(linear_from_srgb(saturate((over_paper - open * paper_codes) / alpha)), 1.0);
}

// `backdrop` goes under the layer as it would under a PNG, if its alpha is 1. It is no part of the scene, so it keeps
// its colour. The result is not premultiplied.
vec4 display_codes(vec4 layer, vec4 backdrop) {
    vec3 codes = srgb_from_linear(layer.rgb * (1.0 / max(layer.a, 1e-4)));
    if (backdrop.a == 0.0) return vec4(codes, layer.a);
    return vec4(mix(srgb_from_linear(backdrop.rgb), codes, layer.a), 1.0);
}

// Just under half a code each way, so that a colour that has a code of its own stays flat.
vec4 dithered(vec4 codes, vec2 pixel) { return vec4(codes.rgb + (pixel_noise(pixel) - 0.5) * (0.95 / 255.0), codes.a); }

#endif
