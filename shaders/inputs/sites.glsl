// Where the hybrid method measures light. Each part of a pixel's BSDF has a site: the pixel's own surface if that part
// is rough, and if it is sharp the first rough surface that it shows (primary surface replacement: Zimmer et al. 2015).
// It takes binding 64, and follows parts/quick_path.glsl and cache.glsl.
#include "../parts/open_environment.glsl"

// Each is a mask of parts of the BSDF.
struct MaterialSites {
    uint with_matte;  // those that are too broad to be worth a site of their own
    uint apart;  // those that have one
    uint sharp;  // those that are smooth enough to be followed
    uint is_bumpy;
};

layout(binding = 64, std430) readonly buffer AllSites { MaterialSites material_sites[]; };

// The parts that the site of `part` measures.
uint parts_at_site(MaterialSites sites, uint part) {
    return (sites.apart & part) == 0u ? 0u : part == MATTE_PART ? MATTE_PART | sites.with_matte : part;
}

// The part of a vertex that leads on to a sharp picture and has most of its light, or 0.
uint followed_part(PathVertex vertex) {
    uint sharp = material_sites[vertex.material_index].sharp;
    bool lets_through = largest(through_albedo(vertex.bsdf)) > 0.02;
    if (lets_through && ((sharp & THROUGH_PART) != 0u || largest(vertex.bsdf.transmitted) == 0.0)) return THROUGH_PART;
    bool is_mirror = average(reflection_albedo(vertex.bsdf).gloss) > 0.8 * average(bsdf_albedo(vertex.bsdf));
    return is_mirror ? sharp & GLOSS_PART : 0u;
}

const int MOST_SHARP_VERTICES = 24;
// A thin wall of glass guides a ray for far longer than that. It would end up black, so at this vertex it is let out.
const int LAST_INNER_REFLECTION = 19;

// Where a sharp part sends a ray, off this facet. From inside a solid it is the brighter way, and `fainter` the other.
// `count` is how many vertices it has passed.
Scattering sharp_scattering(Bsdf bsdf, uint part, vec3 facet, int count, out Scattering fainter) {
    vec3 v = bsdf.brdf.v;
    fainter = Scattering(ABSORBED, v, vec3(0.0), 0.0, 0.0);
    if (part != THROUGH_PART) {
        // The fitted albedo would make a metal up to 2% too bright.
        Brdf brdf = bsdf.brdf;
        vec3 fresnel = base_fresnel(brdf, bsdf.lobes, saturate(dot(v, facet)));
        vec3 gloss = is_matte(bsdf.shading) ? vec3(0.0) : bsdf.gloss_weight * brdf.tint * brdf.v_past_coat * fresnel;
        vec3 weight = part == COAT_PART ? reflection_albedo(bsdf).coat : gloss;
        return Scattering(GLOSSY_REFLECTION, inner_reflection(bsdf, facet), weight, 0.0, 0.0);
    }
    if (!bsdf.interior.is_solid || bsdf.clear > 0.5) return Scattering(STRAIGHT_ON, -v, through_albedo(bsdf), 0.0, 0.0);
    facet = facet_passed(bsdf, facet);
    float reflected = bsdf.interior.is_viewer_inside ? inner_reflectance(bsdf, dot(v, facet)) : 0.0;
    vec3 weight = through_albedo(bsdf);
    Scattering onwards = Scattering(REFRACTION, refracted(bsdf, facet), (1.0 - reflected) * weight, 0.0, 0.0);
    Scattering back = Scattering(INNER_REFLECTION, inner_reflection(bsdf, facet), reflected * weight, 0.0, 0.0);
    if (reflected > 0.5 && count > LAST_INNER_REFLECTION) return Scattering(REFRACTION, -v, weight, 0.0, 0.0);
    if (reflected > 0.5) {
        fainter = onwards;
        return back;
    }
    fainter = back;
    return onwards;
}

// With more lamps than this, a site that the lighting pass doesn't light takes them as it does emitters.
const uint MOST_SUMMED_LAMPS = 32u;

bool sums_lamps(bool is_unlit) {
    return has_sources(LAMP_SOURCES) && is_unlit && sources.lamp_count <= MOST_SUMMED_LAMPS;
}

// Stands for the light that has no formula. Any value would be right on average, and a typical one is the least noisy.
// For area lights that is what a matte surface would get, which also lets a normal map shape their light.
vec3 unknown_light(PathVertex vertex, bool is_unlit) {
    float radiance = sources.emitters_radiance + (1.001 - trust_in_environment()) * sources.typical_radiance;
    if (has_sources(LAMP_SOURCES) && is_unlit && !sums_lamps(is_unlit)) radiance += sources.typical_radiance;
    return (radiance + open_area_lights(vertex.position, vertex.frame[2])) * bsdf_albedo(vertex.bsdf) + TINY;
}

// What a site would reflect if nothing were in the way, with no noise. Its direct light is measured as a share of this,
// so that where nothing is in the way, rays add no noise either (Heitz, Hill and McGuire 2018).
vec3 open_light(PathVertex vertex, bool is_unlit) {
    vec3 light = trust_in_environment() * unshadowed_environment(vertex) + unknown_light(vertex, is_unlit);
    uint lamp_count = sums_lamps(is_unlit) ? sources.lamp_count : 0u;
    for (uint index = 0u; index < lamp_count; index++) {
        LightSample lamp = lamp_sample(lamps[index].light, vertex.position);
        vec3 l = lamp.direction * vertex.frame;
        if (l.z > 0.0) light += lamp.light * evaluate_bsdf(vertex.bsdf, l, lamp.size);
    }
    return light;
}
