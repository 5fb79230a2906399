// What both stages of the G-buffer pass share. A material pays only for what it uses.
#include "../inputs/maps.glsl"
#include "../lib/vertex.glsl"
#include "../lib/view.glsl"

layout(constant_id = 1) const bool VERTEX_COLORS = false;
layout(constant_id = 2) const bool ANISOTROPIC = false;
// Whether to note how far the smooth surface bulges over each triangle, for shadows.
layout(constant_id = 12) const bool BULGES = false;

// Older versions of glslang make invalid SPIR-V of `constant || (expression)` anywhere but in a constant like this.
const bool BUMPY = (MAPS & (1u << MAP_NORMAL | 1u << MAP_HEIGHT)) != 0u;
const bool NEEDS_TANGENT = ANISOTROPIC || BUMPY;

layout(binding = 0) uniform Camera { View view; };
