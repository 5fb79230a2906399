// A thin film on the base. Light from its two faces interferes, so its colour turns with the angle (Belcour and Barla
// 2017, with Schlick's term at each face, as KHR_materials_iridescence has it).
#ifndef FILM_GLSL
#define FILM_GLSL

#include "material.glsl"
#include "microfacet.glsl"

struct Film {
    float weight;
    float thickness;  // nanometres
    float ior;
    // At normal incidence.
    float outer_reflectance;
    vec3 inner_reflectance;
    vec3 phase_shift;  // of one way down and back, from the two reflections
    float brightest;  // the most that it could reflect there at any thickness, over a dielectric
};

// The share of a wave's amplitude that is reflected between two indices. It is negative on the way into the higher.
vec3 reflected_amplitude(float from, vec3 into) { return (from - into) / (from + into); }

vec3 index_of_reflectance(vec3 reflectance) {
    vec3 amplitude = sqrt(min(reflectance, 0.9999));
    return (1.0 + amplitude) / (1.0 - amplitude);
}

Film prepare_film(Material material) {
    float ior = material.iridescence_ior;
    float outer = (ior - 1.0) / (ior + 1.0);
    vec3 base_reflectance = mix(material.specular_color, material.base_color, material.metallic);
    vec3 inner = reflected_amplitude(ior, index_of_reflectance(base_reflectance));
    float over_dielectric = largest(abs(reflected_amplitude(ior, index_of_reflectance(material.specular_color))));

    Film film;
    // A film of no thickness is no film.
    film.weight = material.iridescence * smoothstep(0.0, 30.0, material.iridescence_thickness);
    film.thickness = material.iridescence_thickness;
    film.ior = ior;
    film.outer_reflectance = outer * outer;
    film.inner_reflectance = inner * inner;
    film.phase_shift = PI * (1.0 + step(0.0, inner));
    film.brightest = square((outer + over_dielectric) / (1.0 + outer * over_dielectric));
    return film;
}

// What the eye makes of a fringe, cos(2 pi path / wavelength + shift), with the path in nanometres. The CIE's curves
// are Gaussians in 1 / wavelength, two for X, so the integral is their Fourier transform.
vec3 fringe_color(float path, vec3 shift) {
    const vec4 AREAS = vec4(0.84659, 1.00022, 1.00113, 0.15387);
    const vec4 CENTERS = vec4(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);
    const vec4 SPREADS = vec4(4.3278e-9, 9.3046e-9, 6.6121e-9, 4.5282e-9);
    // Rec. 709's primaries, scaled so that an even spectrum is white.
    const mat3 RGB_FROM_XYZ = mat3(2.6897, -1.0221, 0.0612, -1.2759, 1.9783, -0.2245, -0.4138, 0.0438, 1.1633);
    float phase = 2.0 * PI * path;
    vec4 seen = AREAS * cos(CENTERS * phase + shift.xyzx) * exp(-SPREADS * phase * phase);
    return RGB_FROM_XYZ * vec3(seen.x + seen.w, seen.yz);
}

// Airy's sum of all the bounces inside the film, up to its second harmonic. c = v.h.
vec3 film_fresnel(Film film, float c) {
    float inner_cosine = sqrt(max(1.0 - (1.0 - c * c) / square(film.ior), 0.0));
    float outer = schlick_fresnel(film.outer_reflectance, c);
    vec3 inner = schlick_fresnel(film.inner_reflectance, inner_cosine);
    vec3 round_trip = min(outer * inner, 0.9999);
    vec3 from_inside = square(1.0 - outer) * inner / (1.0 - round_trip);

    float path = 2.0 * film.ior * film.thickness * inner_cosine;
    vec3 fringes = sqrt(round_trip) * fringe_color(path, film.phase_shift)
        + round_trip * fringe_color(2.0 * path, 2.0 * film.phase_shift);
    return max(outer + from_inside + 2.0 * (from_inside - (1.0 - outer)) * fringes, 0.0);
}

#endif
