// What both stages of the G-buffer pass share. A material pays only for what it uses.
#include "../lib/display.glsl"
#include "../lib/material.glsl"
#include "../lib/view.glsl"

layout(constant_id = 0) const uint MAPS = 0u;  // a bit for each
layout(constant_id = 1) const bool VERTEX_COLORS = false;
layout(constant_id = 2) const bool ANISOTROPIC = false;
layout(constant_id = 3) const bool CUT_OUT = false;
layout(constant_id = 4) const bool TWO_SIDED = false;
// Whether to note how far the smooth surface bulges over each triangle, for shadows.
layout(constant_id = 12) const bool BULGES = false;

// Older versions of glslang make invalid SPIR-V of `constant || (expression)` anywhere but in a constant like this.
const bool BUMPY = (MAPS & (1u << MAP_NORMAL | 1u << MAP_HEIGHT)) != 0u;
const bool IS_EVEN = MAPS == 0u && !VERTEX_COLORS;
const bool NEEDS_TANGENT = ANISOTROPIC || BUMPY;

layout(binding = 0) uniform Camera { View view; };
layout(binding = 1, std430) readonly buffer Materials { Material materials[]; };

layout(push_constant) uniform Draw {
    uvec3 color_words;  // the core's y and z and the coat's x, for where no map or vertex colour changes them
    uint material;
    float pixel_variance;  // of the filter that specular anti-aliasing stands in for
    uint is_first_layer;
    float yields;  // 1 for the faces that are pushed back behind their twins
};

#include "maps.glsl"
