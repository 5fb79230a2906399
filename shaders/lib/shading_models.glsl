// The classical BRDFs that `render.shading` puts in place of `pbr`, for comparison. Each returns f(l, v), in the
// frame of microfacet.glsl, for l.z and v.z above 0. They are as published: most make or lose energy.
#ifndef SHADING_MODELS_GLSL
#define SHADING_MODELS_GLSL

#include "material.glsl"
#include "microfacet.glsl"

const uint SHADING_PBR = 0u;
const uint SHADING_LAMBERT = 1u;
const uint SHADING_PHONG = 2u;
const uint SHADING_BLINN_PHONG = 3u;
const uint SHADING_COOK_TORRANCE = 4u;
const uint SHADING_WARD = 5u;
const uint SHADING_OREN_NAYAR = 6u;
const uint SHADING_KARIS = 7u;
const uint SHADING_WOLFRAM = 8u;
const uint SHADING_HANRAHAN_KRUEGER = 9u;

vec3 diffuse_albedo(Material material) { return (1.0 - material.metallic) * material.base_color; }
vec3 specular_albedo(Material material) { return mix(material.specular_color, material.base_color, material.metallic); }
vec3 matte(Material material) { return diffuse_albedo(material) * (1.0 - specular_albedo(material)) / PI; }
float isotropic_alpha(Material material) { return ggx_alpha(material.roughness, 0.0).x; }

// The exponent whose highlight is as wide as the microfacets' (Walter et al. 2007).
float blinn_exponent(Material material) { return max(2.0 / square(isotropic_alpha(material)) - 2.0, 1.0); }

// cos^exponent of the angle between two unit vectors, from the chord between them. A mirror's exponent is about
// 500,000, which would magnify the rounding in a dot product past 1%.
float cosine_power(vec3 a, vec3 b, float exponent) {
    float drop = 0.5 * dot(a - b, a - b);
    if (drop >= 1.0) return 0.0;
    return exp(exponent * (drop < 0.01 ? -drop * (1.0 + drop * (0.5 + drop / 3.0)) : log(1.0 - drop)));
}

float ggx(vec3 h, vec2 alpha) {
    vec2 d = ggx_distribution(h, 1.0 / alpha);
    return d.x / d.y;
}

float smith_visibility(vec3 l, vec3 v, vec2 alpha) {
    return 1.0 / ggx_inverse_visibility(l.z, ggx_stretch(l, alpha), v.z, ggx_stretch(v, alpha));
}

vec3 lambert(Material material) { return material.base_color / PI; }

// Phong (1975), normalised by Lafortune and Willems (1994).
vec3 phong(Material material, vec3 l, vec3 v) {
    float e = max(blinn_exponent(material) / 4.0, 1.0);
    return matte(material) + specular_albedo(material) * (e + 2.0) / (2.0 * PI) * cosine_power(vec3(-l.xy, l.z), v, e);
}

// Blinn (1977), normalised by Giesen (2009).
vec3 blinn_phong(Material material, vec3 h) {
    float p = blinn_exponent(material);
    float normalization = (p + 2.0) * (p + 4.0) / (8.0 * PI * (p + exp2(-min(p / 2.0, 100.0))));
    return matte(material) + specular_albedo(material) * normalization * cosine_power(h, vec3(0.0, 0.0, 1.0), p);
}

// The masking of V-shaped grooves.
float groove_masking(vec3 l, vec3 v, vec3 h) { return min(1.0, 2.0 * h.z * min(l.z, v.z) / dot(v, h)); }

// Cook and Torrance (1982).
vec3 cook_torrance(Material material, vec3 l, vec3 v, vec3 h) {
    float facets = beckmann_distribution(h, isotropic_alpha(material)) * groove_masking(l, v, h);
    return matte(material) + schlick_fresnel(specular_albedo(material), dot(v, h)) * facets / (4.0 * l.z * v.z);
}

// Ward (1992).
vec3 ward(Material material, vec3 l, vec3 v, vec3 h) {
    vec2 alpha = ggx_alpha(material.roughness, material.anisotropy);
    vec2 slope = h.xy / (alpha * h.z);
    return matte(material)
        + specular_albedo(material) * exp(-dot(slope, slope)) / (4.0 * PI * alpha.x * alpha.y * sqrt(l.z * v.z));
}

// Oren and Nayar (1994), with the roughness as the facets' deviation in radians.
vec3 oren_nayar(Material material, vec3 l, vec3 v) {
    float g = square(material.roughness);
    float backwards = max(dot(l.xy, v.xy), 0.0) / max(l.z, v.z);
    return lambert(material) * (1.0 - 0.5 * g / (g + 0.33) + 0.45 * g / (g + 0.09) * backwards);
}

// Schlick's masking, over 4 l.z v.z.
float karis_visibility(Material material, vec3 l, vec3 v) {
    float j = square(sqrt(isotropic_alpha(material)) + 1.0) / 8.0;
    return 1.0 / (4.0 * mix(l.z, 1.0, j) * mix(v.z, 1.0, j));
}

// Unreal Engine 4 (Karis 2013).
vec3 karis(Material material, vec3 l, vec3 v, vec3 h) {
    float facets = ggx(h, vec2(isotropic_alpha(material))) * karis_visibility(material, l, v);
    return diffuse_albedo(material) / PI + schlick_fresnel(specular_albedo(material), dot(v, h)) * facets;
}

vec3 mixed_fresnel(Material material, float c) {
    vec3 n;
    vec3 k_squared;
    conductor_index(conductor_reflectivity(material.base_color), material.edge_tint, n, k_squared);
    vec3 metal = conductor_fresnel(conductor_from_index(n, k_squared), c);
    return mix(schlick_fresnel(material.specular_color, c), metal, material.metallic);
}

// Wolfram's masking is isotropic even where the facets are not.
float wolfram_visibility(vec3 l, vec3 v, vec2 alpha) { return smith_visibility(l, v, vec2(0.5 * (alpha.x + alpha.y))); }

// MaterialShading as Wolfram's tutorial describes it: the lobes are summed.
vec3 wolfram(Material material, vec3 l, vec3 v, vec3 h, vec2 coat_turn) {
    vec2 alpha = ggx_alpha(material.roughness, material.anisotropy);
    vec2 coat_alpha = ggx_alpha(material.coat_roughness, material.coat_anisotropy);
    float coat = material.coat * schlick_fresnel(COAT_REFLECTANCE, dot(v, h));
    vec3 base = diffuse_albedo(material) / PI
        + mixed_fresnel(material, dot(v, h)) * ggx(h, alpha) * wolfram_visibility(l, v, alpha);
    return material.sheen_color * sheen_lobe(h, l.z, v.z, 1.0 / max(material.sheen_roughness, MIN_SHEEN_ROUGHNESS))
        + coat * ggx(vec3(turned(h.xy, coat_turn), h.z), coat_alpha) * wolfram_visibility(l, v, coat_alpha)
        + (1.0 - coat) * mix(vec3(1.0), material.coat_color, material.coat) * base;
}

// Hanrahan and Krueger (1993): light that refracts into a deep layer, scatters once and refracts out, under a rough
// interface. base_color is the scattering albedo, specular_color gives the index, and the phase function is isotropic.
vec3 hanrahan_krueger(Material material, vec3 l, vec3 v, vec3 h) {
    float reflectance = min(largest(material.specular_color), 0.99);
    float index = (1.0 + sqrt(reflectance)) / (1.0 - sqrt(reflectance));
    vec2 cosines_inside = sqrt(1.0 - (1.0 - vec2(l.z * l.z, v.z * v.z)) / square(index));
    float in_and_out = (1.0 - schlick_fresnel(reflectance, l.z)) * (1.0 - schlick_fresnel(reflectance, v.z));
    vec3 scattered = diffuse_albedo(material) * in_and_out
        / (4.0 * PI * square(index) * (cosines_inside.x + cosines_inside.y));
    return scattered + cook_torrance(material, l, v, h) - matte(material);
}

vec3 comparison_model(uint shading, Material material, vec3 l, vec3 v, vec2 coat_turn) {
    vec3 h = normalize(l + v);
    if (shading == SHADING_PHONG) return phong(material, l, v);
    if (shading == SHADING_BLINN_PHONG) return blinn_phong(material, h);
    if (shading == SHADING_COOK_TORRANCE) return cook_torrance(material, l, v, h);
    if (shading == SHADING_WARD) return ward(material, l, v, h);
    if (shading == SHADING_OREN_NAYAR) return oren_nayar(material, l, v);
    if (shading == SHADING_KARIS) return karis(material, l, v, h);
    if (shading == SHADING_WOLFRAM) return wolfram(material, l, v, h, coat_turn);
    if (shading == SHADING_HANRAHAN_KRUEGER) return hanrahan_krueger(material, l, v, h);
    return lambert(material);
}

// These have no highlight, under ambient light either.
bool is_matte(uint shading) { return shading == SHADING_LAMBERT || shading == SHADING_OREN_NAYAR; }

// The same by lobe, for glass, skin and the channels: up to a matte surface's worth counts as diffuse.
Reflection comparison_lobes(uint shading, Material material, vec3 l, vec3 v, vec2 coat_turn) {
    vec3 f = comparison_model(shading, material, l, v, coat_turn);
    vec3 diffuse = is_matte(shading) ? f : min(f, matte(material));
    return Reflection(vec3(0.0), vec3(0.0), f - diffuse, diffuse);
}

#endif
