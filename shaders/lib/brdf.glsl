// The `pbr` model: sheen over a coat over a base of metal and dielectric. docs/materials.md has its formulas, whose
// letters the comments here use. `prepare_brdf` does all that depends only on the pixel, and `evaluate_brdf` the rest.
#ifndef BRDF_GLSL
#define BRDF_GLSL

#extension GL_EXT_null_initializer : require

#include "albedo.glsl"
#include "film.glsl"
#include "material.glsl"
#include "microfacet.glsl"

// The parts of the model to work out. Each is a constant, or the same across a subgroup. Turning on a part that a
// surface lacks costs time and changes nothing.
struct Lobes {
    bool metal;
    bool anisotropic;
    bool coat;
    bool anisotropic_coat;
    bool sheen;
    bool coat_normal;
    bool film;
};

Lobes all_lobes() { return Lobes(true, true, true, true, true, true, true); }

// The same as bits, for saying which a shader is to be compiled with.
const uint METAL_LOBE = 1u;
const uint ANISOTROPIC_LOBE = 2u;
const uint COAT_LOBE = 4u;
const uint ANISOTROPIC_COAT_LOBE = 8u;
// Sheen, and the rest of the G-buffer's plane of extras.
const uint EXTRA_LOBES = 16u;
const uint COAT_NORMAL_LOBE = 32u;
const uint FILM_LOBE = 64u;
// Those that need the G-buffer's plane of the coat.
const uint COAT_PLANE_LOBES = COAT_LOBE | FILM_LOBE;

// The least cosine between a shading normal and the view. One that faces further away is bent to this.
const float MIN_FACING = 0.004;

// Tangent, bitangent and normal.
mat3 shading_frame(Surface surface, vec3 towards_eye) {
    vec3 normal = surface.normal;
    vec3 tangent = surface.tangent;
    float facing = fused_dot(normal, towards_eye);
    if (facing < MIN_FACING) {
        normal = unit(normal + (MIN_FACING - facing) * towards_eye);
        tangent = unit(tangent - normal * dot(normal, tangent));
    }
    return mat3(tangent, cross(normal, tangent), normal);
}

// How the coat lies, in the base's frame.
struct CoatAxes {
    vec2 tangent;
    vec3 normal;
};

CoatAxes level_coat(vec2 tangent) { return CoatAxes(tangent, vec3(0.0, 0.0, 1.0)); }

CoatAxes coat_axes(Surface surface, mat3 frame, vec3 towards_eye) {
    CoatAxes axes = level_coat(normalize((surface.coat_tangent * frame).xy));
    if (surface.coat_normal == surface.normal) return axes;
    float facing = dot(surface.coat_normal, towards_eye);
    axes.normal = unit(surface.coat_normal + max(MIN_FACING - facing, 0.0) * towards_eye) * frame;
    return axes;
}

// w, after the shortest turn that takes `normal` to z.
vec3 tilted(vec3 w, vec3 normal) {
    return vec3(w.xy - normal.xy * (dot(w.xy, normal.xy) / max(1.0 + normal.z, 1e-3) + w.z), dot(w, normal));
}

// A GGX lobe, seen from v.
struct Gloss {
    vec2 alpha;
    float v_stretch;
};

Gloss prepare_gloss(float roughness, float anisotropy, vec3 v) {
    vec2 alpha = ggx_alpha(roughness, anisotropy);
    return Gloss(alpha, ggx_stretch(v, alpha));
}

// How a lobe meets a light, in the lobe's frame.
struct Mirroring {
    vec3 h;
    vec3 sideways;  // (l - v) / 2
    float light_size;  // its radius over its distance
};

// D V.
float evaluate_gloss(Gloss gloss, vec2 inverse_alpha, Mirroring light, float l_z, float l_stretch, float v_z) {
    if (light.light_size > 0.0) {
        float d = widened_ggx_distribution(light.h, gloss.alpha, light.sideways.xy, light.light_size);
        return d / ggx_inverse_visibility(l_z, l_stretch, v_z, gloss.v_stretch);
    }
    vec2 d = ggx_distribution(light.h, inverse_alpha);
    return d.x / (d.y * ggx_inverse_visibility(l_z, l_stretch, v_z, gloss.v_stretch));
}

// Directions are in the base's frame, whose x is the turned tangent.
struct Brdf {
    vec3 v;

    Gloss base;
    vec2 inverse_alpha;
    vec3 reflectance;  // of the dielectric part
    float metallic;
    Conductor conductor;
    Film film;
    AlbedoCurve missed;  // M
    AlbedoCurve entering;  // Q without the layers
    vec3 bounce_color;  // tint Kms P(v) / (pi <P>)
    vec3 diffuse_color;  // tint (1 - metallic) base_color Q(v) / (pi <Q>)
    float mean_entering;  // <Q>

    Gloss coat;
    vec2 coat_turn;  // takes a direction to the coat's frame
    vec3 coat_normal;
    float coat_weight;
    CoatAlbedo coat_albedo;
    vec3 tint;

    vec3 sheen_color;  // divided by the bound
    float sheen_weight;
    float sheen_exponent;
    SheenAlbedo sheen_albedo;

    float v_past_sheen;  // Ts(v)
    float v_past_coat;  // T(v)

    // The terms of A(v), the albedo under uniform light.
    vec3 sheen_share;
    float coat_share;
    vec3 gloss_share;
    vec3 bounce_share;
    vec3 diffuse_share;
};

vec3 in_coat_frame(Brdf brdf, Lobes lobes, vec3 w) {
    if (lobes.coat_normal) {
        w = tilted(w, brdf.coat_normal);
        // What is above the base's horizon may be below the coat's.
        w.z = max(w.z, 1e-5);
    }
    return lobes.anisotropic_coat ? vec3(turned(w.xy, brdf.coat_turn), w.z) : w;
}

// Ts(w).
float past_sheen(Brdf brdf, float z) {
    return 1.0 - brdf.sheen_weight * saturate(sheen_albedo_at(brdf.sheen_albedo, z));
}

// coat C(w).
float coat_reflected(Brdf brdf, Lobes lobes, float z, float stretch) {
    return brdf.coat_weight * saturate(coat_albedo_at(brdf.coat_albedo, z, stretch, lobes.anisotropic_coat));
}

// P(w) and Q(w) without the layers.
vec2 bare_albedos(Brdf brdf, Lobes lobes, float z, float stretch) {
    return clamp(vec2(albedo_at(brdf.missed, z, stretch, lobes.anisotropic),
                      albedo_at(brdf.entering, z, stretch, lobes.anisotropic)), 0.0, 1.0);
}

// F.
vec3 base_fresnel(Brdf brdf, Lobes lobes, float c) {
    vec3 fresnel = schlick_fresnel(brdf.reflectance, c);
    if (lobes.metal) fresnel = mix(fresnel, conductor_fresnel(brdf.conductor, c), brdf.metallic);
    if (lobes.film) {
        // The diffuse lobe gives up this much, so the two together never reflect more than arrives.
        float most = mix(schlick_fresnel(brdf.film.brightest, c), 1.0, brdf.metallic);
        fresnel = mix(fresnel, min(film_fresnel(brdf.film, c), most), brdf.film.weight);
    }
    return fresnel;
}

// K(x), the colour of the further bounces for a mean Fresnel term x (Kulla and Conty 2017).
vec3 further_bounces(vec3 x, float mean_missed) { return x * x * (1.0 - mean_missed) / (1.0 - x * mean_missed); }

// Q without the layers: what the first facet lets in, and what later ones do.
float entering(float f0, float kd, float m, float b) { return (1.0 - f0) * (1.0 - m - b) + (1.0 - kd) * m; }

// The same for every direction. It is linear in M and B, so their curves fold into one, which each light evaluates.
AlbedoCurve entering_curve(float f0, float kd, GgxAlbedos albedos) {
    float constant = 1.0 - f0;
    float per_m = f0 - kd;
    float per_b = f0 - 1.0;
    return combine(constant, per_m, albedos.m, per_b, albedos.b);
}

// One direction's part in the means of T that are weighted by the bare P and Q: the two sums, then their weights.
vec4 layer_mean_term(Brdf brdf, Lobes lobes, vec4 direction) {
    vec3 w = direction.xyz;
    float passed = 1.0;
    if (lobes.sheen) passed = past_sheen(brdf, w.z);
    if (lobes.coat) {
        vec3 on_coat = in_coat_frame(brdf, lobes, w);
        passed *= 1.0 - coat_reflected(brdf, lobes, on_coat.z, ggx_stretch(on_coat, brdf.coat.alpha));
    }
    vec2 bare = direction.w * bare_albedos(brdf, lobes, w.z, ggx_stretch(w, brdf.base.alpha)) + TINY;
    return vec4(passed * bare, bare);
}

void prepare_sheen(Material material, inout Brdf brdf) {
    brdf.sheen_albedo = sheen_albedo(material.sheen_roughness);
    brdf.sheen_color = material.sheen_color * brdf.sheen_albedo.inverse_bound;
    brdf.sheen_weight = largest(material.sheen_color);
    brdf.sheen_exponent = 1.0 / max(material.sheen_roughness, MIN_SHEEN_ROUGHNESS);
    brdf.sheen_share = material.sheen_color * saturate(sheen_albedo_at(brdf.sheen_albedo, brdf.v.z));
    brdf.v_past_sheen = past_sheen(brdf, brdf.v.z);
}

void prepare_coat(Material material, Lobes lobes, inout Brdf brdf) {
    float anisotropy = lobes.anisotropic_coat ? material.coat_anisotropy : 0.0;
    float roughness = max(material.coat_roughness, MIN_ROUGHNESS);
    vec3 v = in_coat_frame(brdf, lobes, brdf.v);
    brdf.coat = prepare_gloss(roughness, anisotropy, v);
    brdf.coat_weight = material.coat;
    brdf.coat_albedo = coat_albedo(brdf.coat.alpha, roughness, anisotropy, lobes.anisotropic_coat);
    brdf.tint *= mix(vec3(1.0), material.coat_color, material.coat);
    brdf.coat_share = brdf.v_past_sheen * coat_reflected(brdf, lobes, v.z, brdf.coat.v_stretch);
}

// v.z must be above 0.
Brdf prepare_brdf(Material material, vec3 v, CoatAxes coat, Lobes lobes) {
    // Left undefined, the fields of absent lobes would be carried from pixel to pixel, in registers.
    Brdf brdf = {};
    brdf.v = v;
    brdf.coat_turn = vec2(coat.tangent.x, -coat.tangent.y);
    brdf.coat_normal = coat.normal;
    brdf.tint = vec3(1.0 - material.unlit);
    brdf.v_past_sheen = 1.0;
    if (lobes.sheen) prepare_sheen(material, brdf);
    if (lobes.coat) prepare_coat(material, lobes, brdf);
    brdf.v_past_coat = brdf.v_past_sheen - brdf.coat_share;

    float anisotropy = lobes.anisotropic ? material.anisotropy : 0.0;
    float roughness = max(material.roughness, MIN_ROUGHNESS);
    brdf.base = prepare_gloss(roughness, anisotropy, v);
    brdf.inverse_alpha = 1.0 / brdf.base.alpha;
    GgxAlbedos albedos = ggx_albedos(brdf.base.alpha, roughness, anisotropy, lobes.anisotropic);
    float b = albedo_at(albedos.b, v.z, brdf.base.v_stretch, lobes.anisotropic);
    brdf.reflectance = material.specular_color;
    brdf.metallic = lobes.metal ? material.metallic : 0.0;

    // The mean of Schlick's term over the hemisphere is (1 + 20 F0) / 21.
    vec3 further = further_bounces((1.0 + 20.0 * material.specular_color) * (1.0 / 21.0), albedos.mean_m);
    float f0 = largest(material.specular_color);
    if (lobes.film) {
        brdf.film = prepare_film(material);
        f0 = mix(f0, brdf.film.brightest, brdf.film.weight);
    }
    float kd = largest(further);
    brdf.missed = albedos.m;
    brdf.entering = entering_curve(f0, kd, albedos);
    vec2 means = vec2(albedos.mean_m, entering(f0, kd, albedos.mean_m, albedos.mean_b));

    if (lobes.coat || lobes.sheen) {
        vec4 sums = layer_mean_term(brdf, lobes, MEAN_DIRECTIONS[0]) + layer_mean_term(brdf, lobes, MEAN_DIRECTIONS[1])
            + layer_mean_term(brdf, lobes, MEAN_DIRECTIONS[2]);
        means *= sums.xy / sums.zw;
    }
    if (lobes.metal) {
        vec3 reflectivity = conductor_reflectivity(material.base_color);
        vec3 n;
        vec3 k_squared;
        conductor_index(reflectivity, material.edge_tint, n, k_squared);
        brdf.conductor = conductor_from_index(n, k_squared);
        vec3 mean_fresnel = mean_conductor_fresnel(reflectivity, material.edge_tint);
        further = mix(further, further_bounces(mean_fresnel, albedos.mean_m), brdf.metallic);
    }

    vec3 reaching = brdf.tint * brdf.v_past_coat;
    vec2 bare = bare_albedos(brdf, lobes, v.z, brdf.base.v_stretch);
    brdf.bounce_share = reaching * further * bare.x;
    brdf.diffuse_share = reaching * material.base_color * ((1.0 - brdf.metallic) * bare.y);
    means = max(means, 1e-7);
    vec2 normalization = 1.0 / (PI * means);
    brdf.mean_entering = means.y;
    brdf.bounce_color = brdf.bounce_share * normalization.x;
    brdf.diffuse_color = brdf.diffuse_share * normalization.y;

    // The integral of F D V is taken as (1 - M) F at the one angle where that is exact for Schlick's F.
    float single = 1.0 - bare.x;
    float edge = b / max(single, 1e-3);
    brdf.gloss_share = reaching * single * base_fresnel(brdf, lobes, 1.0 - pow(clamp(edge, TINY, 1.0), 0.2));
    return brdf;
}

// f(l, v), with its highlights spread over a light of this apparent size. l.z must be above 0.
Reflection evaluate_brdf(Brdf brdf, Lobes lobes, vec3 l, float light_size) {
    vec3 v = brdf.v;
    vec3 h = l + v;
    vec3 sideways = 0.5 * (l - v);

    // The two D V come first, as they take the most registers.
    float stretch = ggx_stretch(l, brdf.base.alpha);
    vec3 coat_l = in_coat_frame(brdf, lobes, l);
    float coat_v_z = in_coat_frame(brdf, lobes, v).z;
    float coat_stretch = ggx_stretch(coat_l, brdf.coat.alpha);
    Mirroring on_base = Mirroring(h, sideways, light_size);
    Mirroring on_coat = Mirroring(in_coat_frame(brdf, lobes, h), in_coat_frame(brdf, lobes, sideways), light_size);
    float gloss = evaluate_gloss(brdf.base, brdf.inverse_alpha, on_base, l.z, stretch, v.z);
    float coat = -0.0;  // adding -0 is free, and adding 0 is not
    if (lobes.coat) coat = evaluate_gloss(brdf.coat, 1.0 / brdf.coat.alpha, on_coat, coat_l.z, coat_stretch, coat_v_z);
    // Callers multiply by the base's cosine, and the coat needs its own.
    if (lobes.coat_normal) coat *= coat_l.z / max(l.z, 1e-5);

    float c = 0.5 * sqrt(min(fused_dot(h, h), 4.0));
    float sheen = 0.0;
    float passed = 1.0;
    if (lobes.sheen) {
        sheen = sheen_lobe(h, l.z, v.z, brdf.sheen_exponent);
        passed = past_sheen(brdf, l.z);
    }
    if (lobes.coat) {
        coat *= (lobes.sheen ? min(passed, brdf.v_past_sheen) : 1.0) * brdf.coat_weight
            * schlick_fresnel(COAT_REFLECTANCE, c);
        passed *= 1.0 - coat_reflected(brdf, lobes, coat_l.z, coat_stretch);
    }
    if (lobes.coat || lobes.sheen) gloss *= min(passed, brdf.v_past_coat);
    vec2 broad = passed * bare_albedos(brdf, lobes, l.z, stretch);

    Reflection f;
    f.gloss = scaled_sum(brdf.tint * base_fresnel(brdf, lobes, c), gloss, brdf.bounce_color * broad.x);
    f.diffuse = brdf.diffuse_color * broad.y;
    f.coat = vec3(coat);
    f.sheen = lobes.sheen ? brdf.sheen_color * sheen : vec3(-0.0);
    return f;
}

// A(v), lobe by lobe.
Reflection brdf_albedo(Brdf brdf) {
    return Reflection(brdf.sheen_share, vec3(brdf.coat_share), brdf.gloss_share + brdf.bounce_share,
                      brdf.diffuse_share);
}

// The same, for passes that change a pixel's light after it was lit. What it leaves out matters little.
Reflection albedo_towards(Surface surface, vec3 towards_eye) {
    float facing = clamp(dot(surface.normal, towards_eye), MIN_FACING, 1.0);
    vec3 v = vec3(sqrt(1.0 - facing * facing), 0.0, facing);
    Lobes lobes = all_lobes();
    lobes.anisotropic = false;
    lobes.anisotropic_coat = false;
    lobes.coat_normal = false;
    lobes.film = false;
    return brdf_albedo(prepare_brdf(surface.material, v, level_coat(vec2(1.0, 0.0)), lobes));
}

// What a thin wall passes of the light that enters its first face, with the bounces between its two. It
// reflects 2F / (1 + F) from them, and passes (1 - F) / (1 + F).
vec3 through_thin_wall(float transmission, vec3 diffuse_albedo, vec3 gloss_albedo) {
    return transmission * diffuse_albedo / (1.0 + saturate(largest(gloss_albedo)));
}

#endif
