#version 460
// Resolves a material's keys and maps at one pixel, and packs them.
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/gbuffer.glsl"
#include "parts/gbuffer_variant.glsl"

// The height that white stands for in a height map, as a share of the image's width.
const float HEIGHT_RANGE = 0.02;

layout(constant_id = 9) const bool SPECULAR_AA = false;
// A translucent layer is what lies nearest between the layer before it and the opaque surfaces (Everitt 2001).
layout(constant_id = 10) const bool PEELED = false;
// Light is followed into a solid from its outer side. The inner one is drawn apart, as the way out.
const uint BOTH_SIDES = 0u;
const uint OUTER_SIDE = 1u;
const uint INNER_SIDE = 2u;
layout(constant_id = 11) const uint SIDES = BOTH_SIDES;

layout(binding = 2) uniform texture2D nearer_depth;
layout(binding = 3) uniform texture2D opaque_depth;
layout(set = 1, binding = 0) uniform sampler2D maps[MAP_COUNT];

layout(location = 0) in vec3 view_normal;
layout(location = 1) in vec2 mesh_uv;
layout(location = 2) in vec4 view_tangent;
layout(location = 3) in vec3 vertex_color;

// The core, then the planes that the scene has. A material's index for a plane that it doesn't write is 0.
layout(constant_id = 5) const uint PLANE_COUNT = 1u;
layout(constant_id = 6) const uint COAT_PLANE = 0u;
layout(constant_id = 7) const uint EXTRAS_PLANE = 0u;
layout(constant_id = 8) const uint IDENTITY_PLANE = 0u;
layout(location = 0) out uvec4 planes[PLANE_COUNT];

Keys mapped_keys() {
    Keys keys = MATERIAL.keys;
    if (VERTEX_COLORS) keys.base_color *= vertex_color;
    keys.base_color *= TEXEL(MAP_BASE_COLOR).rgb;
    keys.metallic *= TEXEL(MAP_METALLIC).r;
    keys.roughness *= TEXEL(MAP_ROUGHNESS).r;
    keys.specular_color *= TEXEL(MAP_SPECULAR_COLOR).rgb;
    keys.edge_tint *= TEXEL(MAP_EDGE_TINT).rgb;
    keys.anisotropy *= TEXEL(MAP_ANISOTROPY).r;
    keys.coat *= TEXEL(MAP_COAT).r;
    keys.coat_color *= TEXEL(MAP_COAT_COLOR).rgb;
    keys.coat_roughness *= TEXEL(MAP_COAT_ROUGHNESS).r;
    keys.coat_anisotropy *= TEXEL(MAP_COAT_ANISOTROPY).r;
    keys.sheen_color *= TEXEL(MAP_SHEEN_COLOR).rgb;
    keys.sheen_roughness *= TEXEL(MAP_SHEEN_ROUGHNESS).r;
    keys.emission_color *= TEXEL(MAP_EMISSION_COLOR).rgb;
    keys.ambient_exposure *= TEXEL(MAP_AMBIENT_EXPOSURE).r;
    return keys;
}

// The height map's slope along the mesh's u and v, over a texel or a pixel, whichever is larger.
vec2 height_slope() {
    vec2 uv = MAP_UV(MAP_HEIGHT);
    vec2 reach = 0.5 * max(1.0 / vec2(textureSize(maps[MAP_HEIGHT], 0)), fwidth(uv));
    vec2 du = vec2(reach.x, 0.0), dv = vec2(0.0, reach.y);
    vec2 rise = vec2(texture(maps[MAP_HEIGHT], uv + du).r - texture(maps[MAP_HEIGHT], uv - du).r,
                     texture(maps[MAP_HEIGHT], uv + dv).r - texture(maps[MAP_HEIGHT], uv - dv).r);
    return HEIGHT_RANGE * rise / (2.0 * reach) * sign(MATERIAL.map_placements[MAP_HEIGHT].xy);
}

// As MikkTSpace asks, this uses the interpolated vectors without making them perpendicular again.
vec3 mapped_normal(vec3 normal) {
    if (!BUMPY) return normal;
    vec3 local = vec3(0.0, 0.0, 1.0);
    if (HAS_MAP(MAP_NORMAL)) {
        local = 2.0 * TEXEL(MAP_NORMAL).xyz - 1.0;
        // Images run downwards, so an upright one has a negative scale in v.
        vec2 mirror = sign(MATERIAL.map_placements[MAP_NORMAL].xy) * vec2(1.0, -1.0);
        local = vec3(local.xy * mirror * MATERIAL.normal_strength, max(local.z, 1e-3));
    }
    if (HAS_MAP(MAP_HEIGHT)) local.xy -= local.z * MATERIAL.height_strength * height_slope();
    // w is 0 where the mesh has no texture coordinates.
    vec3 tangent = abs(sign(view_tangent.w)) * unit(view_tangent.xyz);
    return normalize(mat3(tangent, sign(view_tangent.w) * cross(normal, tangent), normal) * local);
}

// Whether the normal is on the far side of the triangle. Unlike gl_FrontFacing, this doesn't trust the winding.
bool is_seen_from_behind(vec3 normal) {
    vec3 position = view_position(view, gl_FragCoord.xy, gl_FragCoord.z);
    return dot(normal, cross(normalize(dFdy(position)), dFdx(position))) < 0.0;
}

// The mesh's tangent made perpendicular to the normal, or else the direction that is horizontal to the viewer.
vec3 unturned_tangent(vec3 normal) {
    vec3 tangent = view_tangent.xyz - normal * dot(normal, view_tangent.xyz);
    if (dot(tangent, tangent) <= 1e-8 * dot(view_tangent.xyz, view_tangent.xyz) + TINY) {
        tangent = abs(normal.y) < 0.99999 ? cross(vec3(0.0, 1.0, 0.0), normal) : vec3(1.0, 0.0, 0.0);
    }
    return unit(tangent);
}

// Adds the spread of the normals within a pixel to a lobe's own (Tokuyoshi and Kaplanyan 2019).
float widened(float roughness, vec3 normal) {
    vec3 across = dFdx(normal), down = dFdy(normal);
    float variance = pixel_variance * (fused_dot(across, across) + fused_dot(down, down));
    return sqrt(sqrt(square(square(roughness)) + min(2.0 * variance, 0.18)));
}

// How far the smooth surface that the normals describe lies above the triangle, in pixel widths. On a sphere of
// radius r, the point of a triangle whose interpolated normal is n lies at r n, so it is r (1 - |n|) inside.
float bulge(bool is_inner_side) {
    // A larger shortfall is that of a sharp corner that was smoothed by mistake.
    const float MOST_SHORTFALL = 0.1;
    vec3 position = view_position(view, gl_FragCoord.xy, gl_FragCoord.z);
    vec3 turn_across = dFdx(view_normal), turn_down = dFdy(view_normal);
    float radius = (fused_dot(turn_across, dFdx(position)) + fused_dot(turn_down, dFdy(position)))
        / (fused_dot(turn_across, turn_across) + fused_dot(turn_down, turn_down) + TINY);
    float shortfall = clamp(0.999999 - sqrt(fused_dot(view_normal, view_normal)), 0.0, MOST_SHORTFALL);
    return (is_inner_side ? -radius : radius) * shortfall / view_pixel_size(view, -position.z);
}

// `slope` is how much the depth changes over a pixel.
bool is_in_layer(float slope) {
    float nearer = is_first_layer != 0u ? 2.0 : texelFetch(nearer_depth, ivec2(gl_FragCoord.xy), 0).r;
    // A face that lost to its twin is no layer of its own. This is twice what it was pushed back by.
    nearer -= yields * (0.25 * slope + 3e-5 * gl_FragCoord.z);
    // A face that rests on an opaque one is in front of it, whichever way their depths were rounded.
    return gl_FragCoord.z < nearer && gl_FragCoord.z * 1.00001 >= texelFetch(opaque_depth, ivec2(gl_FragCoord.xy), 0).r;
}

void main() {
    Surface surface;
    surface.keys = mapped_keys();
    vec3 normal = unit(view_normal);
    surface.normal = mapped_normal(normal);
    if (SPECULAR_AA) {
        surface.keys.roughness = widened(surface.keys.roughness, surface.normal);
        surface.keys.coat_roughness = widened(surface.keys.coat_roughness, surface.normal);
    }
    bool is_inner_side = TWO_SIDED && is_seen_from_behind(normal);
    if (is_inner_side) surface.normal = -surface.normal;

    vec2 angles = vec2(MATERIAL.anisotropy_angle * TEXEL(MAP_ANISOTROPY_ANGLE).r,
                       MATERIAL.coat_anisotropy_angle * TEXEL(MAP_COAT_ANISOTROPY_ANGLE).r);
    if (ANISOTROPIC) {
        vec3 tangent = unturned_tangent(surface.normal);
        mat2x3 axes = mat2x3(tangent, cross(surface.normal, tangent));
        surface.tangent = axes * (HAS_MAP(MAP_ANISOTROPY_ANGLE) ? turn_by(angles.x) : MATERIAL.turn);
        surface.coat_tangent = axes * (HAS_MAP(MAP_COAT_ANISOTROPY_ANGLE) ? turn_by(angles.y) : MATERIAL.coat_turn);
    }

    // Everything is sampled before this, after which neighbours' derivatives are undefined.
    float opacity = MATERIAL.opacity * TEXEL(MAP_OPACITY).r;
    float bulge_pixels = BULGES ? bulge(is_inner_side) : 0.0;
    float slope = PEELED ? fwidth(gl_FragCoord.z) : 0.0;
    if (CUT_OUT && opacity < MATERIAL.alpha_cutoff) discard;
    if (SIDES != BOTH_SIDES) {
        if (is_inner_side != (SIDES == INNER_SIDE)) discard;
    }
    if (PEELED) {
        opacity = coverage(opacity, MATERIAL.alpha_cutoff);
        if (opacity == 0.0 || !is_in_layer(slope)) discard;
    }

    uint flags = (COAT_PLANE > 0u ? HAS_COAT : 0u) | (EXTRAS_PLANE > 0u ? HAS_EXTRAS : 0u);
    if (bulge_pixels > LEAST_BULGE) flags |= HAS_BULGE;
    uvec4 core = pack_core(surface, ANISOTROPIC, flags);
    uvec2 coat = pack_coat(surface, ANISOTROPIC);
    if (IS_EVEN) {
        core.yz = color_words.xy;
        coat.x = color_words.z;
    }
    planes[0] = core;
    if (COAT_PLANE > 0u) planes[COAT_PLANE] = coat.xyxy;
    if (EXTRAS_PLANE > 0u) planes[EXTRAS_PLANE] = pack_extras(surface.keys);
    if (IDENTITY_PLANE > 0u) {
        Identity identity = Identity(ANISOTROPIC ? angles : vec2(0.0), bulge_pixels, material, opacity);
        planes[IDENTITY_PLANE] = pack_identity(identity).xyxy;
    }
}
