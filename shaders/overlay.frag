#version 460
// Colours the viewer's window. All values are sRGB codes, which is how egui expects to be blended.

// A rendered picture has straight alpha, and goes over a chequerboard. egui's own images are premultiplied.
layout(constant_id = 0) const bool IS_PICTURE = false;
// Otherwise the picture has the window's resolution, and its pixels are shown exactly.
layout(constant_id = 1) const bool IS_STRETCHED = false;

layout(binding = 0) uniform sampler2D image;

layout(location = 0) in vec2 image_uv;
layout(location = 1) in vec4 tint;

layout(location = 0) out vec4 codes;

void main() {
    if (!IS_PICTURE) {
        codes = tint * textureLod(image, image_uv, 0.0);
        return;
    }
    ivec2 size = textureSize(image, 0);
    vec4 picture = IS_STRETCHED ? textureLod(image, image_uv, 0.0)
                                : texelFetch(image, clamp(ivec2(image_uv * size), ivec2(0), size - 1), 0);
    ivec2 square = ivec2(gl_FragCoord.xy) >> 4;
    float chequer = ((square.x ^ square.y) & 1) == 0 ? 0.26 : 0.32;
    codes = vec4(mix(vec3(chequer), picture.rgb, picture.a), 1.0);
}
