#version 460
// The camera: its lens's glow and colour fringes, exposure, white balance, and then the display's range.

#include "parts/display.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

layout(constant_id = 1) const bool BLOOM = false;
layout(constant_id = 2) const bool FRINGES = false;
layout(constant_id = 3) const bool METERED = false;
layout(constant_id = 4) const bool DITHERED = false;

layout(binding = 0) uniform sampler2D radiance;
layout(binding = 1) uniform sampler2D glow;
layout(binding = 2) uniform sampler2D metered;
layout(binding = 3) writeonly uniform image2D display;

layout(push_constant) uniform Look {
    mat4 white_balance;
    vec4 backdrop;
    vec2 size;
    float bloom;
    float fringe;  // how much larger the red picture is than the green, and the green than the blue
};

// A lens magnifies each wavelength differently. Each channel is the mean of a band of them.
vec4 with_fringes(vec2 uv) {
    vec4 sum = vec4(0.0);
    for (int tap = -3; tap <= 3; tap++) {
        vec4 weights = max(2.0 - abs(float(tap) - vec4(-2.0, 0.0, 2.0, 0.0)), 0.0) / 4.0;
        sum += weights * textureLod(radiance, 0.5 + (uv - 0.5) * (1.0 + 0.5 * fringe * float(tap)), 0.0);
    }
    return sum;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(pixel), size))) return;
    vec2 uv = (vec2(pixel) + 0.5) / size;
    vec4 light = FRINGES ? with_fringes(uv) : texelFetch(radiance, pixel, 0);
    float exposure = METERED ? texelFetch(metered, ivec2(0), 0).r : 1.0;
    if (BLOOM) {
        vec3 spread = bloom * textureLod(glow, uv, 0.0).rgb;
        // A glow needs coverage to show against a backdrop.
        light = vec4((1.0 - bloom) * light.rgb + spread, max(light.a, saturate(exposure * largest(spread))));
    }
    light.rgb = max(mat3(white_balance) * light.rgb * exposure, 0.0);
    vec4 codes = display_codes(display_layer(light, backdrop), backdrop);
    imageStore(display, pixel, DITHERED ? dithered(codes, vec2(pixel)) : codes);
}
