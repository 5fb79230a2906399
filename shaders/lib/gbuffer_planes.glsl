// The G-buffer as the input of a compute pass. It takes bindings 0 to 4.
#extension GL_EXT_samplerless_texture_functions : require

#include "gbuffer.glsl"
#include "view.glsl"

layout(binding = 0) uniform Camera { View view; };
layout(binding = 1) uniform texture2D depth;
layout(binding = 2) uniform utexture2D core;
layout(binding = 3) uniform utexture2D coat;
layout(binding = 4) uniform utexture2D extras;
