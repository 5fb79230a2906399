// The terms that the BRDFs are built from. Directions are in a lobe's frame: x along its tangent, z along the normal.
// l points to the light and v to the viewer. h is l + v, of any length unless it says otherwise.
#ifndef MICROFACET_GLSL
#define MICROFACET_GLSL

#include "math.glsl"

// A perfect mirror would never catch a point light. At this roughness its peak still fits a half float.
const float MIN_ROUGHNESS = 0.045;
const float MIN_SHEEN_ROUGHNESS = 0.05;
// The reflectance of the coat, whose index is 1.5, at normal incidence.
const float COAT_REFLECTANCE = 0.04;

// The widths of a lobe along and across its tangent (Burley 2012).
vec2 ggx_alpha(float roughness, float anisotropy) {
    float alpha = square(max(roughness, MIN_ROUGHNESS));
    float aspect = sqrt(1.0 - 0.9 * anisotropy);
    return vec2(min(alpha / aspect, 1.0), alpha * aspect);
}

// D, how many microfacets face h (Burley 2012), as a numerator and a denominator so that a caller divides once.
// Written in h.z alone it would be 13% off for a mirror in 32-bit floats.
vec2 ggx_distribution(vec3 h, vec2 inverse_alpha) {
    vec3 stretched = vec3(h.xy * inverse_alpha, h.z);
    return vec2(square(fused_dot(h, h)) * (inverse_alpha.x * inverse_alpha.y / PI),
                square(fused_dot(stretched, stretched)));
}

// The mean of D over the facets that mirror some part of a round light, of this apparent size. Over slopes, GGX is the
// kernel of the form factor between parallel planes, so its integral over a disc is the form factor of a disc that lies
// off to one side (Howell's catalogue, B-14). Here the slopes are first scaled so that the lobe and the light together
// are round, and 1 wide. `sideways` is (l - v) / 2, along which a facet must turn least to follow the light.
float widened_ggx_distribution(vec3 h, vec2 alpha, vec2 sideways, float size) {
    vec2 slope = h.xy * (1.0 / h.z);
    float light_width_squared = square(size) / max(fused_dot(h, h), 1e-3);
    // Their squared widths make the matrix diag(widths) - light_width_squared sideways sideways^T.
    vec2 widths = alpha * alpha + light_width_squared;
    float determinant = widths.x * widths.y - light_width_squared * dot(widths.yx, sideways * sideways);
    float across = sideways.x * slope.y - sideways.y * slope.x;
    float by_adjugate = dot(widths.yx, slope * slope) - light_width_squared * square(across);
    float inverse_area = inversesqrt(max(determinant, square(alpha.x * alpha.y)));

    float offset_squared = by_adjugate * square(inverse_area);
    float lobe_squared = alpha.x * alpha.y * inverse_area;
    float disc_squared = 1.0 - lobe_squared;
    float beyond_rim = lobe_squared + offset_squared - disc_squared;
    float root = sqrt(fma(beyond_rim, beyond_rim, 4.0 * lobe_squared * disc_squared));
    // The two forms are equal, and each is precise on its own side of the rim.
    bool is_outside = beyond_rim > 0.0;
    float numerator = is_outside ? 2.0 * lobe_squared : root - beyond_rim;
    float denominator = root * (is_outside ? root + beyond_rim : 2.0 * disc_squared);
    return numerator / denominator * (inverse_area / PI) * square(1.0 + dot(slope, slope));
}

// s(w), the length of w on the surface stretched to a roughness of 1. Smith's Lambda is (s / w.z - 1) / 2.
float ggx_stretch(vec3 w, vec2 alpha) {
    vec3 stretched = vec3(w.xy * alpha, w.z);
    return sqrt(fused_dot(stretched, stretched));
}

// 1 / V, where V is the height-correlated masking G over 4 l.z v.z (Heitz 2014).
float ggx_inverse_visibility(float l_z, float l_stretch, float v_z, float v_stretch) {
    return fma(l_z, 2.0 * v_stretch, l_stretch * (2.0 * v_z));
}

// The same D for Beckmann's slopes (Cook and Torrance 1982). h is of unit length.
float beckmann_distribution(vec3 h, float alpha) {
    float cos_squared = max(square(h.z), 1e-9);
    return exp(-dot(h.xy, h.xy) / (cos_squared * square(alpha))) / (PI * square(alpha * cos_squared));
}

// Schlick (1994), for c = v.h.
vec3 schlick_fresnel(vec3 reflectance, float c) {
    return scaled_sum(1.0 - reflectance, fifth_power(1.0 - c), reflectance);
}
float schlick_fresnel(float reflectance, float c) { return fma(1.0 - reflectance, fifth_power(1.0 - c), reflectance); }

// A complex index of refraction n + ik, by the parts of its square.
struct Conductor {
    vec3 real;  // n^2 - k^2
    vec3 imaginary_squared;  // (2 n k)^2
};

Conductor conductor_from_index(vec3 n, vec3 k_squared) {
    return Conductor(n * n - k_squared, 4.0 * n * n * k_squared);
}

// Short of 1, where the index is infinite, but near enough for a white metal to stay within 0.5% of white.
vec3 conductor_reflectivity(vec3 base_color) { return clamp(base_color, 0.001, 0.999); }

// The index that gives a reflectivity and an edge tint (Gulbrandsen 2014).
void conductor_index(vec3 reflectivity, vec3 edge_tint, out vec3 n, out vec3 k_squared) {
    vec3 r = reflectivity;
    vec3 inverse_loss = 1.0 / (1.0 - r);
    n = square(1.0 + sqrt(r)) * inverse_loss * (1.0 - edge_tint) + (1.0 - r) / (1.0 + r) * edge_tint;
    k_squared = max((r * square(n + 1.0) - square(n - 1.0)) * inverse_loss, 0.0);
}

// The exact reflectance of unpolarised light (Lagarde 2013), with (Rs + Rp) / 2 brought over one denominator.
vec3 conductor_fresnel(Conductor conductor, float c) {
    float cos_squared = c * c;
    float sin_squared = 1.0 - cos_squared;
    vec3 u = conductor.real - sin_squared;
    vec3 q = sqrt(fma(u, u, conductor.imaginary_squared));
    vec3 p = c * sqrt(max(2.0 * (q + u), 0.0));
    vec3 across = q + cos_squared;
    vec3 along = scaled_sum(q, cos_squared, vec3(square(sin_squared)));
    return saturate((across - p) * along / max((across + p) * scaled_sum(p, sin_squared, along), TINY));
}

// A lobe that is fainter or rougher than this shows too little of the scene to be worth a ray.
const float LEAST_RAY_WORTH = 0.012;

// How far past that a lobe is, given its albedo and alpha.
float ray_worth(vec4 lobe) { return largest(lobe.rgb) * square(1.0 - sqrt(lobe.a)) - LEAST_RAY_WORTH; }

// The lobe of cloth, for an exponent of 1 / sheen_roughness (distribution: Estevez and Kulla 2017; denominator:
// Neubelt and Pettineo 2013).
float sheen_lobe(vec3 h, float l_z, float v_z, float exponent) {
    float sin_squared = clamp(dot(h.xy, h.xy) / dot(h, h), TINY, 1.0);
    return (2.0 + exponent) / (8.0 * PI) * pow(sin_squared, 0.5 * exponent) / (l_z + v_z - l_z * v_z);
}

#endif
