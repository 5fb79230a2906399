// Shadows, from one atlas of equal square maps: a directional light's cascades, a spot's one map, or a point light's
// six. It takes bindings 14 to 18. Every bias is a count of texels, pixels or roundings, so it suits any scale.
#include "../lib/sampling.glsl"

// How many taps a soft shadow's filter takes. It is 0 if there are no soft shadows.
layout(constant_id = 21) const uint SOFT_TAPS = 0u;
const bool SOFT_SHADOWS = SOFT_TAPS > 0u;
layout(constant_id = 22) const bool TINTED_SHADOWS = false;

const uint MAX_CASCADES = 6u;
const uint SHADOW_DIRECTIONAL = 0u;
const uint SHADOW_SPOT = 1u;
const uint SHADOW_CUBE = 2u;
// As a share of a map's half-width.
const float WIDEST_PENUMBRA = 0.25;

struct Shadow {
    mat4 light_from_view;  // x right, y down and z along the light
    vec4 cascades[MAX_CASCADES];  // the centre's x and y, and 1 / the half-width; the widest first
    uint kind;
    uint first_map;
    uint map_count;
    float zoom;  // 1 / the tangent of half the field of view
    // Depth is depth_scale / z, or for a directional light depth_scale (depth_end - z).
    float depth_scale;
    float depth_end;
    float softness;  // the light's radius, or the tangent of its angle
};

struct Atlas {
    vec2 maps;  // across and down
    float map_size;
    float rounding;  // how far from its true place the largest triangle may be drawn
};

layout(binding = 14, std430) readonly buffer Shadows { Shadow shadows[]; };
layout(binding = 15) uniform Layout { Atlas atlas; };
layout(binding = 16) uniform sampler2DShadow shadow_test;
layout(binding = 17) uniform sampler2D shadow_depth;
// What translucent surfaces take out of the light, and in alpha the depth of the nearest, spread over the whole
// range of a half float.
layout(binding = 18) uniform sampler2D shadow_tint;

// A point as a light sees it.
struct Shadowed {
    vec2 corner;  // of its map, in maps
    vec2 place;  // in that map, from -1 to 1
    float depth;
    float penumbra;  // how far in `place` the light's edge lies for each unit of depth to a blocker
    float search;  // the greatest such difference of depth that is worth looking for
};

// `lift` is how the point should be moved for each texel or pixel of uncertainty, and `slide` for each texel.
Shadowed find_in_maps(uint index, vec3 position, vec3 lift, vec3 slide, float pixel_size) {
    mat4 light_from_view = shadows[index].light_from_view;
    vec3 point = (light_from_view * vec4(position, 1.0)).xyz;
    float depth_scale = shadows[index].depth_scale;
    float map = float(shadows[index].first_map);
    float uncertainty = max(0.5 * pixel_size, atlas.rounding);
    Shadowed found;
    if (shadows[index].kind == SHADOW_DIRECTIONAL) {
        vec4 cascade = vec4(shadows[index].cascades[0].xyz, 0.0);
        // A cascade must hold the penumbra of a blocker that is twice as far away as the eye.
        float penumbra = SOFT_SHADOWS
            ? shadows[index].softness * min(shadows[index].depth_end + point.z, -2.0 * position.z) : 0.0;
        for (uint finer = 1u; finer < shadows[index].map_count; finer++) {
            vec3 candidate = shadows[index].cascades[finer].xyz;
            vec2 reach = abs(point.xy - candidate.xy) * candidate.z;
            float margin = penumbra * candidate.z;
            if (max(reach.x, reach.y) < min(0.9, 1.0 - margin) && margin <= WIDEST_PENUMBRA) {
                cascade = vec4(candidate, float(finer));
            }
        }
        float texel = 2.0 / (cascade.z * atlas.map_size);
        point += mat3(light_from_view) * scaled_sum(lift, max(texel, uncertainty), texel * slide);
        found.place = (point.xy - cascade.xy) * cascade.z;
        found.depth = depth_scale * (shadows[index].depth_end - point.z);
        found.penumbra = shadows[index].softness * cascade.z / depth_scale;
        found.search = 1.0 - found.depth;
        map += cascade.w;
    } else {
        float zoom = shadows[index].zoom;
        float texel = 2.0 * largest(abs(point)) / (zoom * atlas.map_size);
        point += mat3(light_from_view) * scaled_sum(lift, max(texel, uncertainty), texel * slide);
        if (shadows[index].kind == SHADOW_CUBE) {
            vec3 size = abs(point);
            float axis = size.z >= max(size.x, size.y) ? 0.0 : size.x >= size.y ? 1.0 : 2.0;
            point = axis == 0.0 ? point : axis == 1.0 ? point.yzx : point.zxy;
            map += 2.0 * axis + (point.z < 0.0 ? 1.0 : 0.0);
            point.xz *= point.z < 0.0 ? -1.0 : 1.0;
        }
        float nearness = 1.0 / max(point.z, TINY);
        found.place = point.xy * zoom * nearness;
        found.depth = depth_scale * nearness;
        found.penumbra = shadows[index].softness * zoom / depth_scale;
        found.search = 2.0 * found.depth;
    }
    float row = floor((map + 0.5) / atlas.maps.x);
    found.corner = vec2(map - row * atlas.maps.x, row);
    return found;
}

vec2 atlas_uv(Shadowed point, vec2 offset) {
    float edge = 1.0 - 1.0 / atlas.map_size;
    return (point.corner + 0.5 + 0.5 * clamp(point.place + offset, -edge, edge)) / atlas.maps;
}

// The light that arrives along one tap, past blockers that are at least `gap` nearer.
vec3 shadow_tap(Shadowed point, vec2 offset, float gap, bool tinted) {
    vec2 uv = atlas_uv(point, offset);
    vec3 passed = vec3(textureLod(shadow_test, vec3(uv, max(point.depth + gap, 0.0)), 0.0));
    if (TINTED_SHADOWS && tinted) passed *= 1.0 - textureLod(shadow_tint, uv, 0.0).rgb;
    return passed;
}

// Percentage-closer soft shadows (Fernando 2005). A blocker can only hide the light from inside the cone towards it,
// which also keeps a sloping surface from shadowing itself.
vec3 soft_shadow(Shadowed point, float noise, bool tinted) {
    const int FILTER_TAPS = int(SOFT_TAPS);
    const int SEARCH_TAPS = (2 * FILTER_TAPS + 4) / 3;
    float texel = 2.0 / atlas.map_size;
    float search = min(point.penumbra * point.search, WIDEST_PENUMBRA);
    if (max(abs(point.place.x), abs(point.place.y)) > 1.0 + search) return vec3(1.0);
    vec2 turn = turn_by(2.0 * PI * noise);
    vec2 blockers = vec2(0.0);
    for (int tap = 0; tap < SEARCH_TAPS; tap++) {
        float reach = search * float(tap) / float(SEARCH_TAPS - 1);
        vec2 uv = atlas_uv(point, reach * turn);
        float blocker = textureLod(shadow_depth, uv, 0.0).r;
        if (TINTED_SHADOWS && tinted) blocker = max(blocker, textureLod(shadow_tint, uv, 0.0).a / LARGEST_HALF);
        float width = (blocker - point.depth) * point.penumbra;
        if (blocker > 0.0 && width > 0.6 * reach) blockers += vec2(width, 1.0);
        turn = turned(turn, GOLDEN_TURN);
    }
    if (blockers.y == 0.0) return vec3(1.0);

    float radius = clamp(blockers.x / blockers.y, texel, max(search, texel));
    vec3 passed = vec3(0.0);
    for (int tap = 0; tap < FILTER_TAPS; tap++) {
        float reach = radius * sqrt((float(tap) + 0.5) / float(FILTER_TAPS));
        passed += shadow_tap(point, reach * turn, 0.4 * max(reach - texel, 0.0) / point.penumbra, tinted);
        turn = turned(turn, GOLDEN_TURN);
    }
    return passed / float(FILTER_TAPS);
}

// The share of a light that reaches a point. Translucent surfaces tint what lies behind them all, so `tinted` is
// false for those surfaces themselves.
vec3 shadow_visibility(uint index, vec3 position, vec3 normal, vec3 towards_eye, float n_dot_l, float pixel_size,
                       float noise, bool tinted) {
    // The way to the eye is clear, so a step along it takes the filter's taps out of a corner, where they would leak.
    vec3 slide = 2.5 * scaled_sum(normal, -fused_dot(normal, towards_eye), towards_eye);
    Shadowed point = find_in_maps(index, position, normal * (2.4 - 1.4 * n_dot_l), slide, pixel_size);
    if (SOFT_SHADOWS && point.penumbra > 0.0) return soft_shadow(point, noise, tinted);
    vec2 half_texel = vec2(1.0, -1.0) / atlas.map_size;
    return 0.25 * (shadow_tap(point, half_texel.xx, 0.0, tinted) + shadow_tap(point, half_texel.xy, 0.0, tinted)
                   + shadow_tap(point, half_texel.yx, 0.0, tinted) + shadow_tap(point, half_texel.yy, 0.0, tinted));
}

// How far the light has come through matter to reach a point on a surface's far side.
float shadow_thickness(uint index, vec3 position, vec3 normal, float pixel_size) {
    Shadowed point = find_in_maps(index, position, -normal, vec3(0.0), pixel_size);
    float entry = max(textureLod(shadow_depth, atlas_uv(point, vec2(0.0)), 0.0).r, point.depth);
    float scale = shadows[index].depth_scale;
    return shadows[index].kind == SHADOW_DIRECTIONAL
        ? (entry - point.depth) / scale : scale / point.depth - scale / entry;
}
