// The G-buffer's bits. Every pixel has the core; its flags say which other planes were written there.
//
//   core, 16 bytes     x  normal 16 + 16
//                      y  base_color 24, metallic 8
//                      z  specular_color 24, ambient_exposure 8
//                      w  roughness 12, anisotropy 8, tangent 9, flags 3
//   coat, 8 bytes      x  coat_color 24, coat 8
//                      y  coat_roughness 12, coat_anisotropy 8, coat tangent 9
//     or 16, if a      z  the coat's own normal 16 + 16, or 0
//     scene needs it   w  iridescence_thickness 12, iridescence_ior 12, iridescence 8
//   extras, 16 bytes   x  edge_tint 24, subsurface 8
//                      y  sheen_color 24, sheen_roughness 8
//                      z  emission_color 11 + 11 + 10
//                      w  subsurface_radius 11 + 11 + 10, or UNLIT_WORD
//
// Colours are stored as their square roots, which spends the codes where the eye tells them apart.
#ifndef GBUFFER_GLSL
#define GBUFFER_GLSL

#include "material.glsl"
#include "math.glsl"

const uint HAS_COAT = 1u << 29;
const uint HAS_EXTRAS = 1u << 30;
const uint HAS_BULGE = 1u << 31;
const uint UNLIT_WORD = 4294967295u;

const float THICKEST_FILM = 4095.0;
const float FILM_IOR_SPAN = 4.0;

// Adding 2^23 leaves the rounded integer in a float's low bits. A conversion is several times slower on lavapipe.
uint pack_unorm(float x, int bits) {
    uint top = (1u << bits) - 1u;
    return floatBitsToUint(fma(saturate(x), float(top), 8388608.0)) & top;
}

// The product is exactly 1 for the top code at each width used here.
float unpack_unorm(uint word, int first_bit, int bits) {
    uint top = (1u << bits) - 1u;
    return float(int((word >> first_bit) & top)) * (1.0 / float(top));
}

uint pack_color(vec3 color, float fraction) {
    vec3 root = sqrt(color);
    return pack_unorm(root.r, 8) | pack_unorm(root.g, 8) << 8 | pack_unorm(root.b, 8) << 16
        | pack_unorm(fraction, 8) << 24;
}

void unpack_color(uint word, out vec3 color, out float fraction) {
    color = square(vec3(unpack_unorm(word, 0, 8), unpack_unorm(word, 8, 8), unpack_unorm(word, 16, 8)));
    fraction = unpack_unorm(word, 24, 8);
}

// Lengths and emitted radiance have any size, so they are stored as logarithms. Code 0 is zero, and 0 and 1 are exact.
// 1023 steps of 1/16 stop span 2^-32 to 2^32 within 2.2%, and red and green have twice as many.
const vec3 STEPS_PER_STOP = vec3(32.0, 32.0, 16.0);

uint pack_magnitudes(vec3 value) {
    vec3 steps = (log2(max(value, TINY)) + 32.0) * STEPS_PER_STOP;
    return pack_unorm(steps.r / 2047.0, 11) | pack_unorm(steps.g / 2047.0, 11) << 11
        | pack_unorm(steps.b / 1023.0, 10) << 22;
}

vec3 unpack_magnitudes(uint word) {
    vec3 steps = vec3(ivec3(word & 2047u, (word >> 11) & 2047u, word >> 22));
    return exp2(steps / STEPS_PER_STOP - 32.0) * min(steps, 1.0);
}

// Lambert's equal-area projection about the view axis, good to 0.005 degrees on the side that faces the viewer.
// The codes are centred so that a normal along the axis is exact.
uint pack_normal(vec3 normal) {
    vec2 disc = normal.xy * inversesqrt(max(2.0 + 2.0 * normal.z, 1e-6));
    vec2 code = disc * (32767.0 / 65535.0) + 32767.0 / 65535.0;
    return pack_unorm(code.x, 16) | pack_unorm(code.y, 16) << 16;
}

vec3 unpack_normal(uint word) {
    vec2 disc = vec2(ivec2(word & 65535u, word >> 16) - 32767) * (1.0 / 32767.0);
    float radius_squared = min(dot(disc, disc), 0.9999);
    return vec3(2.0 * sqrt(1.0 - radius_squared) * disc, 1.0 - 2.0 * radius_squared);
}

// Two axes across a normal, continuous for every normal but the one that points straight away (Frisvad 2012).
mat2x3 axes_across(vec3 normal) {
    vec2 slope = normal.xy / max(1.0 + normal.z, 1e-6);
    return mat2x3(vec3(1.0 - normal.x * slope.x, -normal.x * slope.y, -normal.x),
                  vec3(-normal.y * slope.x, 1.0 - normal.y * slope.y, -normal.y));
}

// A tangent is its place around the diamond |x| + |y| = 1 in those axes: within 0.45 degrees, with no arc tangent.
uint pack_tangent(vec3 tangent, vec3 normal) {
    vec2 across = tangent * axes_across(normal);
    float quarters = 1.0 - across.x / max(abs(across.x) + abs(across.y), TINY);
    return floatBitsToUint((across.y < 0.0 ? 4.0 - quarters : quarters) * 128.0 + 8388608.0) & 511u;
}

vec3 unpack_tangent(uint lobe, vec3 normal) {
    float quarters = float(int((lobe >> 20) & 511u)) / 128.0;
    float x = abs(quarters - 2.0) - 1.0;
    return axes_across(normal) * normalize(vec2(x, quarters > 2.0 ? abs(x) - 1.0 : 1.0 - abs(x)));
}

uint pack_lobe(float roughness, float anisotropy, uint tangent) {
    return pack_unorm(roughness, 12) | pack_unorm(anisotropy, 8) << 12 | tangent << 20;
}

void unpack_lobe(uint word, out float roughness, out float anisotropy) {
    roughness = unpack_unorm(word, 0, 12);
    anisotropy = unpack_unorm(word, 12, 8);
}

// An isotropic lobe has no use for its tangent, so `with_tangents` may then be false.
uvec4 pack_core(Surface surface, bool with_tangents, uint flags) {
    Material material = surface.material;
    uint tangent = with_tangents ? pack_tangent(surface.tangent, surface.normal) : 0u;
    return uvec4(pack_normal(surface.normal), pack_color(material.base_color, material.metallic),
                 pack_color(material.specular_color, material.ambient_exposure),
                 pack_lobe(material.roughness, material.anisotropy, tangent) | flags);
}

uint pack_film(Material material) {
    return pack_unorm(material.iridescence_thickness / THICKEST_FILM, 12)
        | pack_unorm((material.iridescence_ior - 1.0) / FILM_IOR_SPAN, 12) << 12
        | pack_unorm(material.iridescence, 8) << 24;
}

uvec4 pack_coat(Surface surface, bool with_tangents, bool with_normal, bool with_film) {
    Material material = surface.material;
    uint tangent = with_tangents ? pack_tangent(surface.coat_tangent, surface.normal) : 0u;
    return uvec4(pack_color(material.coat_color, material.coat),
                 pack_lobe(material.coat_roughness, material.coat_anisotropy, tangent),
                 with_normal ? pack_normal(surface.coat_normal) : 0u,
                 with_film ? pack_film(material) : 0u);
}

uvec4 pack_extras(Material material) {
    return uvec4(pack_color(material.edge_tint, material.subsurface),
                 pack_color(material.sheen_color, material.sheen_roughness),
                 pack_magnitudes(material.emission_color),
                 material.unlit > 0.0 ? UNLIT_WORD : min(pack_magnitudes(material.subsurface_radius), UNLIT_WORD - 1u));
}

// Where these bits of the core's w are all 0, the pixel is a bare, isotropic dielectric, and the plainest lighting
// shader can take it. They are the anisotropy, the tangent and the planes' flags.
const uint LAYER_BITS = HAS_COAT | HAS_EXTRAS | 0x1ffff000u;

// Gives a bare metal a tangent, which does nothing to its look, so that tiles can be sorted by one word.
uvec4 with_metal_marked(uvec4 core) {
    if (core.y >> 24 != 0u && (core.w & LAYER_BITS) == 0u) core.w |= 1u << 20;
    return core;
}

// The parameters of the other planes get the values that switch them off.
Surface unpack_core(uvec4 core, bool with_tangents) {
    Surface surface;
    surface.normal = unpack_normal(core.x);
    surface.tangent = with_tangents ? unpack_tangent(core.w, surface.normal) : axes_across(surface.normal)[0];
    surface.coat_tangent = surface.tangent;
    surface.coat_normal = surface.normal;
    surface.material = plain_material();
    unpack_color(core.y, surface.material.base_color, surface.material.metallic);
    unpack_color(core.z, surface.material.specular_color, surface.material.ambient_exposure);
    unpack_lobe(core.w, surface.material.roughness, surface.material.anisotropy);
    return surface;
}

// A plane of 8 bytes reads as 0 in z and 1 in w, which mean no normal and no film.
void unpack_coat(uvec4 coat, bool with_tangents, inout Surface surface) {
    unpack_color(coat.x, surface.material.coat_color, surface.material.coat);
    unpack_lobe(coat.y, surface.material.coat_roughness, surface.material.coat_anisotropy);
    if (with_tangents) surface.coat_tangent = unpack_tangent(coat.y, surface.normal);
    if (coat.z != 0u) surface.coat_normal = unpack_normal(coat.z);
    surface.material.iridescence_thickness = THICKEST_FILM * unpack_unorm(coat.w, 0, 12);
    surface.material.iridescence_ior = 1.0 + FILM_IOR_SPAN * unpack_unorm(coat.w, 12, 12);
    surface.material.iridescence = unpack_unorm(coat.w, 24, 8);
}

void unpack_extras(uvec4 extras, inout Material material) {
    unpack_color(extras.x, material.edge_tint, material.subsurface);
    unpack_color(extras.y, material.sheen_color, material.sheen_roughness);
    material.emission_color = unpack_magnitudes(extras.z);
    material.subsurface_radius = unpack_magnitudes(extras.w);
    if (extras.w == UNLIT_WORD) make_unlit(material);
}

// A fourth plane says which material a pixel has. It is written only if a later pass will read it.
//   identity, 8 bytes  x  anisotropy_angle 12, coat_anisotropy_angle 12, bulge 8
//                      y  the material's index 20, opacity 12
//     or 16            z  the share of its transmission that a map takes away 8
struct Identity {
    vec2 angles;  // radians, above -pi and up to pi
    float bulge;  // in pixel widths: how far the smooth surface lies above its triangle
    uint material;
    float opacity;
};

// A bulge is stored as a float of 4 bits each of exponent and fraction, which starts from this.
const float LEAST_BULGE = 0.125;

uint pack_angle(float radians) { return floatBitsToUint(fract(radians / (2.0 * PI)) * 4096.0 + 8388608.0) & 4095u; }

float unpack_angle(uint code) { return float(int(code) - (code > 2048u ? 4096 : 0)) * (2.0 * PI / 4096.0); }

uvec2 pack_identity(Identity identity) {
    float bulge = clamp(identity.bulge, LEAST_BULGE, 60000.0 * LEAST_BULGE);
    uint bulge_code = (floatBitsToUint(bulge) - floatBitsToUint(LEAST_BULGE)) >> 19;
    return uvec2(pack_angle(identity.angles.x) | pack_angle(identity.angles.y) << 12 | bulge_code << 24,
                 identity.material | pack_unorm(identity.opacity, 12) << 20);
}

float mapped_transmission(float factor, uvec4 identity) { return factor * (1.0 - unpack_unorm(identity.z, 0, 8)); }

Identity unpack_identity(uvec2 words) {
    Identity identity;
    identity.angles = vec2(unpack_angle(words.x & 4095u), unpack_angle(words.x >> 12 & 4095u));
    // Rounded up, since too little would leave a shadow.
    identity.bulge = uintBitsToFloat(floatBitsToUint(LEAST_BULGE) + (((words.x >> 24) + 1u) << 19));
    identity.material = words.y & 0xfffffu;
    identity.opacity = unpack_unorm(words.y, 20, 12);
    return identity;
}

#endif
