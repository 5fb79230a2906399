// The BRDF together with what passes through a surface, and how to draw directions from it. Directions are in the
// shading frame, on whose upper side the viewer is.
#ifndef BSDF_GLSL
#define BSDF_GLSL

#include "brdf.glsl"
#include "random.glsl"
#include "sampling.glsl"
#include "shading_models.glsl"

// The parts that can be left out, so that each can be estimated apart.
const uint MATTE_PART = 1u;  // diffuse and sheen
const uint GLOSS_PART = 2u;
const uint COAT_PART = 4u;
const uint THROUGH_PART = 8u;
const uint ALL_PARTS = 15u;

// What lies behind a surface, as the viewer meets it.
struct Interior {
    float transmission;
    float ior;
    bool is_solid;
    bool is_viewer_inside;
};

struct Bsdf {
    uint shading;
    Material material;
    Interior interior;
    Lobes lobes;
    Brdf brdf;
    // These multiply the BRDF's lobes.
    float diffuse_weight;
    float sheen_weight;
    float gloss_weight;
    float coat_weight;
    vec3 transmitted;  // the albedo of what refracts
    float clear;  // the share that meets no surface at all
};

// `material.opacity` must be after any cutoff.
Bsdf prepare_bsdf(uint shading, Material material, Interior interior, vec3 v, CoatAxes coat, Lobes lobes) {
    Brdf brdf = prepare_brdf(material, v, coat, lobes);
    float opacity = material.opacity;
    float reflecting = interior.is_viewer_inside ? 0.0 : opacity;
    float diffuse_weight = reflecting * (1.0 - interior.transmission);
    float gloss_weight = reflecting;
    vec3 transmitted = interior.transmission * brdf.diffuse_share;
    if (!interior.is_solid) {
        transmitted = through_thin_wall(interior.transmission, brdf.diffuse_share, brdf.gloss_share);
        gloss_weight *= 1.0 + smallest(transmitted);
    }
    if (interior.is_viewer_inside) transmitted = vec3(1.0);
    return Bsdf(shading, material, interior, lobes, brdf, diffuse_weight, reflecting, gloss_weight, reflecting,
                opacity * transmitted, 1.0 - opacity);
}

Bsdf only_parts(Bsdf bsdf, uint parts) {
    if ((parts & MATTE_PART) == 0u) bsdf.diffuse_weight = bsdf.sheen_weight = 0.0;
    if ((parts & GLOSS_PART) == 0u) bsdf.gloss_weight = 0.0;
    if ((parts & COAT_PART) == 0u) bsdf.coat_weight = 0.0;
    if ((parts & THROUGH_PART) == 0u) {
        bsdf.transmitted = vec3(0.0);
        bsdf.clear = 0.0;
    }
    return bsdf;
}

// What each lobe reflects of uniform light.
Reflection reflection_albedo(Bsdf bsdf) {
    Reflection albedo = brdf_albedo(bsdf.brdf);
    if (is_matte(bsdf.shading)) albedo = Reflection(vec3(0.0), vec3(0.0), vec3(0.0), bsdf.material.base_color);
    return Reflection(albedo.sheen * bsdf.sheen_weight, albedo.coat * bsdf.coat_weight,
                      albedo.gloss * bsdf.gloss_weight, albedo.diffuse * bsdf.diffuse_weight);
}

vec3 through_albedo(Bsdf bsdf) { return bsdf.transmitted + bsdf.clear; }

vec3 bsdf_albedo(Bsdf bsdf) { return total(reflection_albedo(bsdf)) + through_albedo(bsdf); }

// How often each way of drawing a direction is taken: as often as it carries light. They add up to 1, or are all 0.
struct Chances {
    float cosine;
    float gloss;
    float coat;
    float transmitted;
    float clear;
};

Chances bsdf_chances(Bsdf bsdf) {
    Reflection albedo = reflection_albedo(bsdf);
    // Light that has bounced between facets has lost its direction.
    float gloss = min(average(albedo.gloss), bsdf.gloss_weight * average(bsdf.brdf.gloss_share));
    float coat = average(albedo.coat);
    float cosine = max(average(albedo.sheen + albedo.diffuse + albedo.gloss) - gloss, 0.0);
    // The other models' lobes are not GGX's, and only this way reaches every direction.
    if (bsdf.shading != SHADING_PBR) cosine += 0.25 * gloss;
    float transmitted = average(bsdf.transmitted);
    float scale = 1.0 / (cosine + gloss + coat + transmitted + bsdf.clear + TINY);
    return Chances(scale * cosine, scale * gloss, scale * coat, scale * transmitted, scale * bsdf.clear);
}

// f(l, v) l.z, for l.z above 0.
vec3 evaluate_bsdf(Bsdf bsdf, vec3 l, float light_size) {
    Reflection f = evaluate_brdf(bsdf.brdf, bsdf.lobes, l, light_size);
    if (is_matte(bsdf.shading)) f = Reflection(vec3(0.0), vec3(0.0), vec3(0.0), lambert(bsdf.material));
    // The hybrid method's bounces go without, as the environment's light does in the raster method.
#ifdef WITH_COMPARISON_MODELS
    if (bsdf.shading != SHADING_PBR) {
        f = comparison_lobes(bsdf.shading, bsdf.material, l, bsdf.brdf.v, bsdf.brdf.coat_turn);
    }
#endif
    return l.z * (f.sheen * bsdf.sheen_weight + f.coat * bsdf.coat_weight + f.gloss * bsdf.gloss_weight
        + f.diffuse * bsdf.diffuse_weight);
}

// Of the reflections in the facets that v sees: D G1(v) / (4 v.z) (Heitz 2018).
float gloss_density(Gloss gloss, vec3 h, float v_z) {
    vec2 d = ggx_distribution(h, 1.0 / gloss.alpha);
    return d.x / (d.y * 2.0 * (v_z + gloss.v_stretch));
}

// With which `sample_bsdf` reflects towards l, for l.z above 0.
float bsdf_density(Bsdf bsdf, vec3 l) {
    Chances chances = bsdf_chances(bsdf);
    Brdf brdf = bsdf.brdf;
    vec3 h = l + brdf.v;
    float density = chances.cosine * l.z / PI + chances.gloss * gloss_density(brdf.base, h, brdf.v.z);
    if (bsdf.lobes.coat) {
        float v_z = in_coat_frame(brdf, bsdf.lobes, brdf.v).z;
        density += chances.coat * gloss_density(brdf.coat, in_coat_frame(brdf, bsdf.lobes, h), v_z);
    }
    return density;
}

const uint ABSORBED = 0u;
const uint MATTE_REFLECTION = 1u;
const uint GLOSSY_REFLECTION = 2u;
// Light can't be sampled through these two, so they have no density.
const uint REFRACTION = 3u;
const uint INNER_REFLECTION = 4u;
// Through a hole or a thin wall.
const uint STRAIGHT_ON = 5u;

struct Scattering {
    uint event;
    vec3 l;
    vec3 weight;  // f l.z / density
    float density;
    float roughness;  // of the lobe that it was drawn from
};

// What a solid's face reflects of light that leaves at this cosine. It is all of it past the critical angle.
float inner_reflectance(Bsdf bsdf, float cosine) {
    float outer_cosine_squared = 1.0 - square(bsdf.interior.ior) * (1.0 - cosine * cosine);
    if (outer_cosine_squared <= 0.0) return 1.0;
    return schlick_fresnel(largest(bsdf.material.specular_color), saturate(sqrt(outer_cosine_squared)));
}

// A lobe is never quite smooth, so that it can catch a point light. What goes through a solid has no need of that.
vec3 facet_passed(Bsdf bsdf, vec3 facet) {
    float tilt = min(square(bsdf.material.roughness / MIN_ROUGHNESS), 1.0);
    return unit(vec3(tilt * facet.xy, facet.z));
}

// Snell's law at a facet (Walter et al. 2007). A thin wall's far face is smooth, and turns the ray back.
vec3 refracted(Bsdf bsdf, vec3 facet) {
    float ior = bsdf.interior.ior;
    vec3 l = refract(-bsdf.brdf.v, facet, bsdf.interior.is_viewer_inside ? ior : 1.0 / ior);
    if (!bsdf.interior.is_solid) l.xy *= ior;
    // Where a steep facet would send it back, it bounces on to the far side.
    l.z = -sqrt(max(1.0 - dot(l.xy, l.xy), 1e-4));
    return unit(l);
}

vec3 inner_reflection(Bsdf bsdf, vec3 facet) {
    vec3 l = reflect(-bsdf.brdf.v, facet);
    return vec3(l.xy, abs(l.z));
}

vec3 sample_facet(Bsdf bsdf, bool is_coat, vec2 u) {
    Brdf brdf = bsdf.brdf;
    vec3 v = is_coat ? in_coat_frame(brdf, bsdf.lobes, brdf.v) : brdf.v;
    vec3 facet = sample_visible_facet(v, is_coat ? brdf.coat.alpha : brdf.base.alpha, turn_by(2.0 * PI * u.y), u.x);
    if (is_coat && bsdf.lobes.anisotropic_coat) facet.xy = turned(facet.xy, brdf.coat_turn * vec2(1.0, -1.0));
    if (is_coat && bsdf.lobes.coat_normal) facet = tilted(facet, brdf.coat_normal * vec3(-1.0, -1.0, 1.0));
    return facet;
}

// The facet in the middle of a part's lobe.
vec3 mean_facet(Bsdf bsdf, uint part) {
    return part == COAT_PART && bsdf.lobes.coat_normal ? bsdf.brdf.coat_normal : vec3(0.0, 0.0, 1.0);
}

// `choice` picks the lobe, and `u` the direction. Unless `frosts`, a thin wall bends nothing, as for a shadow ray.
Scattering sample_bsdf(Bsdf bsdf, float choice, vec2 u, bool frosts) {
    Chances chances = bsdf_chances(bsdf);
    vec3 v = bsdf.brdf.v;
    float below_coat = chances.cosine + chances.gloss;
    float reflecting = below_coat + chances.coat;
    bool is_coat = bsdf.lobes.coat && choice >= below_coat && choice < reflecting;
    vec3 facet = sample_facet(bsdf, is_coat, u);
    float roughness = is_coat ? bsdf.material.coat_roughness : bsdf.material.roughness;

    if (choice < reflecting) {
        bool is_cosine = choice < chances.cosine;
        vec3 l = is_cosine ? sample_cosine(u) : reflect(-v, facet);
        if (l.z <= 0.0) return Scattering(ABSORBED, l, vec3(0.0), 0.0, 0.0);
        float density = bsdf_density(bsdf, l);
        uint event = is_cosine ? MATTE_REFLECTION : GLOSSY_REFLECTION;
        return Scattering(event, l, evaluate_bsdf(bsdf, l, 0.0) / density, density, roughness);
    }
    if (choice < reflecting + chances.transmitted) {
        vec3 weight = bsdf.transmitted / chances.transmitted;
        if (!bsdf.interior.is_solid && !frosts) return Scattering(STRAIGHT_ON, -v, weight, 0.0, 0.0);
        facet = facet_passed(bsdf, facet);
        float inner_choice = (choice - reflecting) / chances.transmitted;
        if (bsdf.interior.is_viewer_inside && inner_choice < inner_reflectance(bsdf, dot(v, facet))) {
            return Scattering(INNER_REFLECTION, inner_reflection(bsdf, facet), weight, 0.0, roughness);
        }
        return Scattering(REFRACTION, refracted(bsdf, facet), weight, 0.0, roughness);
    }
    if (chances.clear > 0.0) return Scattering(STRAIGHT_ON, -v, vec3(bsdf.clear / chances.clear), 0.0, 0.0);
    return Scattering(ABSORBED, v, vec3(0.0), 0.0, 0.0);
}

#endif
