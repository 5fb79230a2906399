// For a pass that takes radiance to the display. It takes the constants 40 to 42.
#include "../lib/display.glsl"

// Whether tone mapping is fused into a pass that could also store radiance. See src/frame/radiance.rs.
layout(constant_id = 42) const bool TO_DISPLAY = false;
layout(constant_id = 40) const uint CURVE = TONE_MAP_NONE;
// Whether the picture may be less than opaque.
layout(constant_id = 41) const bool HAS_BACKDROP = false;

// One sample, ready to be averaged with others.
vec4 display_layer(vec4 radiance, vec4 backdrop) {
    vec4 layer = tone_mapped(CURVE, radiance);
    return HAS_BACKDROP ? matted(layer, backdrop.rgb) : layer;
}

vec4 dithered_codes(vec4 layer, vec4 backdrop, ivec2 pixel) {
    return dithered(display_codes(layer, HAS_BACKDROP ? backdrop : vec4(0.0)), vec2(pixel));
}

vec4 displayed(vec4 radiance, vec4 backdrop, ivec2 pixel) {
    return dithered_codes(display_layer(radiance, backdrop), backdrop, pixel);
}
