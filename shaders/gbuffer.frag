#version 460
// Finds the surface at one pixel of a triangle, and packs it.
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/gbuffer.glsl"
#include "parts/gbuffer_variant.glsl"
#include "parts/map_filter.glsl"
#include "parts/surface.glsl"

layout(constant_id = 3) const bool CUT_OUT = false;
layout(constant_id = 4) const bool TWO_SIDED = false;
layout(constant_id = 5) const bool MARKS_METAL = false;
// The target of each plane beside the core, or 0 if this material doesn't write it. A frame's planes take the first
// targets, since lavapipe spends time even on those that are absent.
layout(constant_id = 6) const uint COAT_TARGET = 0u;
layout(constant_id = 7) const uint EXTRAS_TARGET = 0u;
layout(constant_id = 8) const uint IDENTITY_TARGET = 0u;
layout(constant_id = 9) const bool SPECULAR_AA = false;
// Light is followed into a solid from its outer side. The inner one is drawn apart, as the way out.
const uint BOTH_SIDES = 0u;
const uint OUTER_SIDE = 1u;
const uint INNER_SIDE = 2u;
layout(constant_id = 11) const uint SIDES = BOTH_SIDES;
layout(constant_id = 15) const bool FILM = false;

const bool HAS_COAT_NORMAL = (MAPS & (1u << MAP_COAT_NORMAL | 1u << TRAIT_SMOOTH_COAT)) != 0u;
const bool HAS_EVEN_COLORS = MAPS == 0u && !VERTEX_COLORS;

layout(binding = 2) uniform texture2D nearer_depth;
layout(binding = 3) uniform texture2D opaque_depth;

layout(location = 0) in vec4 normal_and_u;
layout(location = 1) in vec4 color_and_v;
layout(location = 2) in vec4 view_tangent;
layout(location = 3) flat in uint triangle_seed;
layout(location = 4) in vec3 second_uv_and_opacity;

layout(location = 0) out uvec4 core;
// Not an array, of which Metal would write only the first.
layout(location = 1) out uvec4 target_1;
layout(location = 2) out uvec4 target_2;
layout(location = 3) out uvec4 target_3;

void write_plane(uint target, uvec4 words) {
    if (target == 1u) target_1 = words;
    if (target == 2u) target_2 = words;
    if (target == 3u) target_3 = words;
}

// Whether the normal is on the far side of the triangle. Unlike gl_FrontFacing, this doesn't trust the winding.
bool is_seen_from_behind(vec3 normal) {
    vec3 position = view_position(view, gl_FragCoord.xy, gl_FragCoord.z);
    return dot(normal, cross(normalize(dFdy(position)), dFdx(position))) < 0.0;
}

// Specular anti-aliasing: adds the spread of the normals within a pixel to a lobe's own (Tokuyoshi and Kaplanyan 2019).
float widened(float roughness, vec3 normal) {
    vec3 across = dFdx(normal);
    vec3 down = dFdy(normal);
    float variance = pixel_variance * (fused_dot(across, across) + fused_dot(down, down));
    return sqrt(sqrt(square(square(roughness)) + min(2.0 * variance, 0.18)));
}

// How far the smooth surface that the normals describe lies above the triangle, in pixel widths. On a sphere of
// radius r, the point of a triangle whose interpolated normal is n lies at r n, so it is r (1 - |n|) inside.
float bulge(vec3 view_normal, bool is_inner_side) {
    // A larger shortfall is that of a sharp corner that was smoothed by mistake.
    const float MOST_SHORTFALL = 0.1;
    vec3 position = view_position(view, gl_FragCoord.xy, gl_FragCoord.z);
    vec3 turn_across = dFdx(view_normal);
    vec3 turn_down = dFdy(view_normal);
    float radius = (fused_dot(turn_across, dFdx(position)) + fused_dot(turn_down, dFdy(position)))
        / (fused_dot(turn_across, turn_across) + fused_dot(turn_down, turn_down) + TINY);
    float shortfall = clamp(0.999999 - sqrt(fused_dot(view_normal, view_normal)), 0.0, MOST_SHORTFALL);
    return (is_inner_side ? -radius : radius) * shortfall / view_pixel_size(view, -position.z);
}

// `slope` is how much the depth changes over a pixel.
bool is_in_layer(float slope) {
    float nearer = is_first_layer != 0u ? 2.0 : texelFetch(nearer_depth, ivec2(gl_FragCoord.xy), 0).r;
    nearer -= gap * gl_FragCoord.z + slope_gap * slope;
    // A face that rests on an opaque one is in front of it, whichever way their depths were rounded.
    return gl_FragCoord.z < nearer && gl_FragCoord.z * 1.00001 >= texelFetch(opaque_depth, ivec2(gl_FragCoord.xy), 0).r;
}

// In [0, 1). A pixel's samples step evenly through that range, and two triangles start from unrelated places in it.
float dither_threshold() {
    return fract(pixel_noise(gl_FragCoord.xy + 1024.0 * hashed(triangle_seed)) + hashed(~triangle_seed) + sample_share);
}

void main() {
    Uvs uv = Uvs(vec2(normal_and_u.w, color_and_v.w), second_uv_and_opacity.xy);
    vec4 color = VERTEX_COLORS ? vec4(color_and_v.rgb, second_uv_and_opacity.z) : vec4(1.0);
    Vertex vertex = Vertex(normal_and_u.xyz, uv, view_tangent, color);
    bool is_inner_side = TWO_SIDED && is_seen_from_behind(unit(vertex.normal));
    Surface surface = surface_at(vertex, is_inner_side);
    if (SPECULAR_AA) {
        vec3 outer_normal = is_inner_side ? -surface.normal : surface.normal;
        surface.material.roughness = widened(surface.material.roughness, outer_normal);
        vec3 outer_coat_normal = is_inner_side ? -surface.coat_normal : surface.coat_normal;
        surface.material.coat_roughness = widened(surface.material.coat_roughness, outer_coat_normal);
    }
    Identity id;
    id.angles = ANISOTROPIC ? anisotropy_angles(vertex.uv) : vec2(0.0);
    id.bulge = BULGES ? bulge(vertex.normal, is_inner_side) : 0.0;
    id.material = material_index;
    id.opacity = PEELED ? coverage(surface.material.opacity, RECORD.alpha_cutoff) : surface.material.opacity;
    float slope = PEELED ? fwidth(gl_FragCoord.z) : 0.0;

    // Everything is sampled before this, after which neighbours' derivatives are undefined.
    if (POINTS && distance(gl_PointCoord, vec2(0.5)) > 0.5) discard;
    if (CUT_OUT && surface.material.opacity < RECORD.alpha_cutoff) discard;
    bool is_dithered = PEELED ? takes_the_rest != 0u : DITHERED;
    if (is_dithered) {
        if (id.opacity <= dither_threshold()) discard;
        id.opacity = 1.0;
    }
    if (SIDES != BOTH_SIDES) {
        if (is_inner_side != (SIDES == INNER_SIDE)) discard;
    }
    if (PEELED) {
        if (id.opacity == 0.0 || !is_in_layer(slope)) discard;
    }

    uint flags = (COAT_TARGET > 0u ? HAS_COAT : 0u) | (EXTRAS_TARGET > 0u ? HAS_EXTRAS : 0u);
    if (id.bulge > LEAST_BULGE) flags |= HAS_BULGE;
    uvec4 core_words = pack_core(surface, ANISOTROPIC, flags);
    uvec4 coat_words = pack_coat(surface, ANISOTROPIC, HAS_COAT_NORMAL, FILM);
    float transmission_share = surface.material.transmission / max(RECORD.factors.transmission, TINY);
    uint transmission_word = HAS_MAP(MAP_TRANSMISSION) ? pack_unorm(1.0 - transmission_share, 8) : 0u;
    if (HAS_EVEN_COLORS) {
        core_words.yz = color_words.xy;
        coat_words.x = color_words.z;
    }
    core = MARKS_METAL ? with_metal_marked(core_words) : core_words;
    write_plane(IDENTITY_TARGET, uvec4(pack_identity(id), transmission_word, 0u));
    write_plane(COAT_TARGET, coat_words);
    write_plane(EXTRAS_TARGET, pack_extras(surface.material));
}
