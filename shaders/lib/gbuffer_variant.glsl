// What both stages of the G-buffer pass share. A material pays only for what it uses.
#include "display.glsl"
#include "material.glsl"
#include "view.glsl"

layout(constant_id = 0) const uint MAPS = 0u;  // a bit for each
layout(constant_id = 1) const bool VERTEX_COLORS = false;
layout(constant_id = 2) const bool ANISOTROPIC = false;
layout(constant_id = 3) const bool COAT = false;
layout(constant_id = 4) const bool EXTRAS = false;
layout(constant_id = 5) const bool IDENTITY = false;
layout(constant_id = 6) const bool CUT_OUT = false;
layout(constant_id = 7) const bool TWO_SIDED = false;
layout(constant_id = 8) const bool DEPTH_ONLY = false;

#define HAS_MAP(map) ((MAPS & (1u << map)) != 0u)
#define NEEDS_TANGENT (ANISOTROPIC || HAS_MAP(MAP_NORMAL) || HAS_MAP(MAP_HEIGHT))

layout(binding = 0) uniform Camera { View view; };
layout(binding = 1, std430) readonly buffer Materials { Material materials[]; };

layout(push_constant) uniform Draw {
    mat4 clip_from_view;
    uint material;
};
