// The material of one draw, and its maps through the hardware's filters. It takes bindings 30 to 33, and set 1.
// It gives what parts/surface.glsl asks for, as macros because an array of images may only be indexed by a constant.
#include "../lib/material.glsl"

// The material's maps and traits, and those of the maps that repeat along neither axis.
layout(constant_id = 50) const uint MAPS = 0u;
layout(constant_id = 51) const uint CLAMPED_MAPS = 0u;
// How many of the picture's pixels lie between two of this frame's. Maps are filtered for the picture's.
layout(constant_id = 52) const uint PIXEL_STRIDE = 1u;

// Some devices have only 16 samplers a stage, so the maps share these.
layout(binding = 30) uniform sampler repeating;
layout(binding = 31) uniform sampler clamping;
// For opacity. A cut-out's mip levels keep its coverage under this filter, and a wider one would wear it away.
layout(binding = 32) uniform sampler trilinear_repeating;
layout(binding = 33) uniform sampler trilinear_clamping;
layout(set = 1, binding = 0) uniform texture2D maps[MAP_COUNT];
// The 16 KB that any device allows. Binding each record apart would cost lavapipe 3% of the G-buffer pass.
const uint RECORDS_PER_PAGE = 16u;
// Not a storage buffer: Mesa 22 reads zeros from those for the helper pixels outside a triangle.
layout(set = 1, binding = 1) uniform Drawn { MaterialRecord page_of_records[RECORDS_PER_PAGE]; };

// `material_index` is a push constant.
#define RECORD page_of_records[material_index % RECORDS_PER_PAGE]
#define HAS_MAP(map) ((MAPS & (1u << map)) != 0u)
#define MAP_SIZE(map) vec2(textureSize(sampler2D(maps[map], repeating), 0))
#define UV_FOOTPRINT(uv) (fwidth(uv) / float(PIXEL_STRIDE))
#define FILTERED(map, wrap, uv) filtered(maps[map], wrap, uv, RECORD.map_placements[map].flags)
#define WRAPPED(map, repeat, clamp, uv) \
    ((CLAMPED_MAPS & (1u << map)) != 0u ? FILTERED(map, clamp, uv) : FILTERED(map, repeat, uv))
#define SAMPLE_MAP(map, uv) (map == MAP_OPACITY ? WRAPPED(map, trilinear_repeating, trilinear_clamping, uv) \
    : WRAPPED(map, repeating, clamping, uv))
