// The G-buffer as the input of a compute pass. It takes bindings 0 to 4.
#extension GL_EXT_samplerless_texture_functions : require

#include "../lib/gbuffer.glsl"
#include "../lib/view.glsl"

layout(binding = 0) uniform Camera { View view; };
layout(binding = 1) uniform texture2D depth;
layout(binding = 2) uniform utexture2D core;
layout(binding = 3) uniform utexture2D coat;
layout(binding = 4) uniform utexture2D extras;

// Every parameter of a pixel that was drawn, with no tangents.
Surface stored_surface(ivec2 pixel) {
    uvec4 words = texelFetch(core, pixel, 0);
    Surface surface = unpack_core(words, false);
    if ((words.w & HAS_COAT) != 0u) unpack_coat(texelFetch(coat, pixel, 0), false, surface);
    if ((words.w & HAS_EXTRAS) != 0u) unpack_extras(texelFetch(extras, pixel, 0), surface.material);
    return surface;
}

vec3 normal_at(ivec2 pixel) { return unpack_normal(texelFetch(core, pixel, 0).x); }
