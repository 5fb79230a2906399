// What both stages of the G-buffer pass share. A material pays only for what it uses.
#include "../inputs/maps.glsl"
#include "../lib/vertex.glsl"
#include "../lib/view.glsl"

layout(constant_id = 1) const bool VERTEX_COLORS = false;
layout(constant_id = 2) const bool ANISOTROPIC = false;
// Whether to note how far the smooth surface bulges over each triangle, for shadows.
layout(constant_id = 12) const bool BULGES = false;
// Whether each sample takes the surface as solid or as absent, by chance (Enderton et al. 2010).
layout(constant_id = 13) const bool DITHERED = false;
// A translucent layer is what lies nearest between the layer before it and the opaque surfaces (Everitt 2001).
layout(constant_id = 10) const bool PEELED = false;
layout(constant_id = 14) const bool POINTS = false;

// Older versions of glslang make invalid SPIR-V of `constant || (expression)` anywhere but in a constant like this.
const bool BUMPY = (MAPS & (1u << MAP_NORMAL | 1u << MAP_COAT_NORMAL | 1u << MAP_HEIGHT)) != 0u;
const bool NEEDS_TANGENT = ANISOTROPIC || BUMPY;
const bool NEEDS_RARE_INPUTS = (MAPS & (1u << TRAIT_SECOND_UVS | 1u << TRAIT_VERTEX_OPACITY)) != 0u;

layout(binding = 0) uniform Camera { View view; };

layout(push_constant) uniform Draw {
    uvec3 color_words;  // the core's y and z and the coat's x, for where no map or vertex colour changes them
    uint material_index;
    float pixel_variance;  // of the filter that specular anti-aliasing stands in for
    uint is_first_layer;
    float depth_scale;  // moves it by a few roundings, to decide between it and others in its plane
    // A layer takes only what lies behind the one before by this share of its depth, and of that's slope.
    float gap;
    float slope_gap;
    uint takes_the_rest;  // whether a layer stands for all that are left, by dithering them
    float sample_share;  // how far through the picture's samples this one is
};
