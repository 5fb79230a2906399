// For a pass that takes radiance to the display. It takes the constants 40 and 41.
#include "../lib/display.glsl"

layout(constant_id = 40) const uint CURVE = TONE_MAP_NONE;
// Whether the picture may be less than opaque.
layout(constant_id = 41) const bool HAS_BACKDROP = false;

// One sample, ready to be averaged with others.
vec4 display_layer(vec4 radiance, vec4 backdrop) {
    vec4 layer = tone_mapped(CURVE, radiance);
    return HAS_BACKDROP ? matted(layer, backdrop.rgb) : layer;
}

vec4 displayed(vec4 radiance, vec4 backdrop, ivec2 pixel) {
    return dithered(display_codes(display_layer(radiance, backdrop), HAS_BACKDROP ? backdrop : vec4(0.0)), vec2(pixel));
}
