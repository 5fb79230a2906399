// The albedos M, B, C and S of docs/materials.md and their means, as polynomials: a software driver takes as long over
// one texture lookup as over a hundred multiply-adds. Each albedo is a short weighted sum of functions of direction.
// Its weights depend only on the material, so they are computed once for a pixel and serve all its lights.
//
// z is a direction's cosine to the normal, and s its length once x and y are scaled by the lobe's alphas.
// `anisotropic` should be the same across a subgroup. Where the anisotropy is 0, both values give the same result.
// The fits overshoot [0, 1] slightly, and callers clamp them.
#ifndef ALBEDO_GLSL
#define ALBEDO_GLSL

#include "albedo_fit.glsl"

// The variables that a GGX lobe's weights are polynomials of.
struct LobeVariables {
    float r;  // the square root of the mean alpha: the roughness, if the lobe is isotropic
    float d;  // 1 - alpha.y / alpha.x
    bool anisotropic;
};

// `roughness` is at least 0.045.
LobeVariables lobe_variables(vec2 alpha, float roughness, float anisotropy, bool anisotropic) {
    LobeVariables lobe = LobeVariables(roughness, 0.0, false);
    if (anisotropic) {
        if (anisotropy > 0.0) {
            lobe = LobeVariables(sqrt(0.5 * (alpha.x + alpha.y)), 1.0 - alpha.y / alpha.x, true);
        }
    }
    return lobe;
}

// The variables of the basis functions. They follow the albedos so closely that five terms do for an isotropic lobe.
struct DirectionVariables {
    float w;  // rises from 0 at the normal to 1 at the horizon as the facets start to hide each other
    float x;  // about 1 - v.h for a typical visible facet: the base of Schlick's fifth power
    float e;  // how much of s is owed to the anisotropy: 0 across the tangent, and for an isotropic lobe
};

DirectionVariables direction_variables(vec2 alpha, float z, float s) {
    float w_bend = 0.5 * (alpha.x + alpha.y) + ALBEDO_W_OFFSET;
    float scale = 1.0 / fma(w_bend, z, s);
    float w = (s - z) * scale;
    float x = (1.0 - z) / fma(ALBEDO_X_SLOPE, s - z, 1.0);
    float e = fma(alpha.y * alpha.y, fma(z, z, -1.0), (s - z) * (s + z)) * scale;
    return DirectionVariables(w, x, e);
}

// M, B, or a linear combination of the two, as a function of direction.
struct AlbedoCurve {
    GgxWeights weights;
    vec2 alpha;
};

struct GgxAlbedos {
    AlbedoCurve m;
    AlbedoCurve b;
    float mean_m;  // always above 0
    float mean_b;
};

GgxAlbedos ggx_albedos(vec2 alpha, float roughness, float anisotropy, bool anisotropic) {
    LobeVariables lobe = lobe_variables(alpha, roughness, anisotropy, anisotropic);
    return GgxAlbedos(
        AlbedoCurve(fitted_m_weights(lobe.r, lobe.d, lobe.anisotropic), alpha),
        AlbedoCurve(fitted_b_weights(lobe.r, lobe.d, lobe.anisotropic), alpha),
        fitted_mean_m(lobe.r, lobe.d, lobe.anisotropic),
        fitted_mean_b(lobe.r, lobe.d, lobe.anisotropic));
}

float albedo_at(AlbedoCurve curve, float z, float s, bool anisotropic) {
    DirectionVariables at = direction_variables(curve.alpha, z, s);
    return ggx_weighted_sum(curve.weights, at.w, at.x, at.e, anisotropic);
}

// constant + a x + b y, for two curves of the same lobe.
AlbedoCurve combine(float constant, float a, AlbedoCurve x, float b, AlbedoCurve y) {
    GgxWeights weights = combine_ggx_weights(a, x.weights, b, y.weights);
    weights.one += constant;
    return AlbedoCurve(weights, x.alpha);
}

// C: what a coat of index 1.5 reflects.
struct CoatAlbedo {
    CoatWeights weights;
    vec2 alpha;
    float mean;
};

CoatAlbedo coat_albedo(vec2 alpha, float roughness, float anisotropy, bool anisotropic) {
    LobeVariables lobe = lobe_variables(alpha, roughness, anisotropy, anisotropic);
    return CoatAlbedo(
        fitted_coat_weights(lobe.r, lobe.d, lobe.anisotropic),
        alpha,
        fitted_mean_coat(lobe.r, lobe.d, lobe.anisotropic));
}

float coat_albedo_at(CoatAlbedo fit, float z, float s, bool anisotropic) {
    DirectionVariables at = direction_variables(fit.alpha, z, s);
    return coat_weighted_sum(fit.weights, at.w, at.x, at.e, anisotropic);
}

// S: what a white sheen reflects.
struct SheenAlbedo {
    SheenWeights weights;
    float inverse_bound;  // already in the weights and the mean; the lobe itself needs it too
    float mean;
};

SheenAlbedo sheen_albedo(float sheen_roughness) {
    const float TWO_PI = 6.2831853;
    float roughness = max(sheen_roughness, 0.05);
    float inverse_bound = min(1.0, sqrt(TWO_PI * roughness / (1.0 + 2.0 * roughness)));
    float p = 1.0 / (1.0 + 4.0 * roughness);
    SheenWeights weights = fitted_sheen_weights(p);
    weights.one *= inverse_bound;
    weights.u *= inverse_bound;
    weights.u2 *= inverse_bound;
    weights.u3 *= inverse_bound;
    weights.u4 *= inverse_bound;
    return SheenAlbedo(weights, inverse_bound, inverse_bound * fitted_mean_sheen(p));
}

// z must not be negative.
float sheen_albedo_at(SheenAlbedo fit, float z) {
    return sheen_weighted_sum(fit.weights, 1.0 - sqrt(z));
}

// <Fm>. `reflectivity` is within [0.001, 0.999].
float mean_conductor_fresnel(float reflectivity, float edge_tint) {
    float q = sqrt(reflectivity);
    // 1 / (1 + n), for Gulbrandsen's (2014) index n.
    float v = 0.5 * (1.0 - q) * (1.0 + reflectivity) / mix(1.0 + reflectivity, 1.0 - q, edge_tint);
    return reflectivity + (1.0 - q) * fitted_conductor_excess(q, v);
}

vec3 mean_conductor_fresnel(vec3 reflectivity, vec3 edge_tint) {
    return vec3(
        mean_conductor_fresnel(reflectivity.x, edge_tint.x),
        mean_conductor_fresnel(reflectivity.y, edge_tint.y),
        mean_conductor_fresnel(reflectivity.z, edge_tint.z));
}

#endif
