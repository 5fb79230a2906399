#version 460
// Evaluates the BRDFs that light the picture at given directions, for plots and for tests.

#include "lib/brdf.glsl"
#include "lib/shading_models.glsl"

layout(local_size_x = 64) in;

// Directions are of unit length, in the frame of the mesh's tangent.
struct BrdfQuery {
    Material material;
    vec3 l;
    uint shading;
    vec3 v;
    vec2 turn;
    vec2 coat_turn;
};

struct BrdfAnswer {
    vec3 value;  // f(l, v)
    float distribution;  // D
    vec3 albedo;  // A(v)
    float masking;  // G
    vec3 fresnel;  // F
    float sheen;  // the white sheen lobe
    vec3 index;  // n of the metal
    float missed;  // M(v)
    vec3 extinction;  // k
    float edge;  // B(v)
    float mean_missed;
    float mean_edge;
    float sheen_albedo;  // S(v)
    float entering;  // Q(v) without the layers, from the folded curve
};

layout(binding = 0, std430) readonly buffer Queries { BrdfQuery queries[]; };
layout(binding = 1, std430) writeonly buffer Answers { BrdfAnswer answers[]; };

// The models without microfacets are given the terms of `pbr`.
void add_microfacet_terms(uint shading, Material material, vec3 l, vec3 v, inout BrdfAnswer answer) {
    vec3 h = normalize(l + v);
    vec2 alpha = ggx_alpha(material.roughness, shading == SHADING_KARIS ? 0.0 : material.anisotropy);
    float visibility = shading == SHADING_KARIS ? karis_visibility(material, l, v)
        : shading == SHADING_WOLFRAM ? wolfram_visibility(l, v, alpha) : smith_visibility(l, v, alpha);
    bool has_grooves = shading == SHADING_COOK_TORRANCE || shading == SHADING_HANRAHAN_KRUEGER;
    answer.distribution = has_grooves ? beckmann_distribution(h, isotropic_alpha(material)) : ggx(h, alpha);
    answer.masking = has_grooves ? groove_masking(l, v, h) : 4.0 * l.z * v.z * visibility;
    answer.fresnel = has_grooves || shading == SHADING_KARIS ? schlick_fresnel(specular_albedo(material), dot(v, h))
                                                             : mixed_fresnel(material, dot(v, h));
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= queries.length()) return;
    BrdfQuery query = queries[index];
    Material material = query.material;
    vec2 back = vec2(query.turn.x, -query.turn.y);
    vec3 l = vec3(turned(query.l.xy, back), query.l.z);
    vec3 v = vec3(turned(query.v.xy, back), query.v.z);

    Lobes lobes = all_lobes();
    lobes.coat_normal = false;
    Brdf brdf = prepare_brdf(material, v, level_coat(turned(query.coat_turn, back)), lobes);
    BrdfAnswer answer;
    answer.value = vec3(0.0);
    if (l.z > 0.0 && v.z > 0.0) {
        answer.value = query.shading == SHADING_PBR ? total(evaluate_brdf(brdf, lobes, l, 0.0))
                                                    : comparison_model(query.shading, material, l, v, brdf.coat_turn);
    }
    answer.albedo = is_matte(query.shading) ? material.base_color : total(brdf_albedo(brdf));
    add_microfacet_terms(query.shading, material, l, v, answer);

    answer.sheen = brdf.sheen_albedo.inverse_bound * sheen_lobe(l + v, l.z, v.z, brdf.sheen_exponent);
    answer.sheen_albedo = saturate(sheen_albedo_at(brdf.sheen_albedo, v.z));
    conductor_index(conductor_reflectivity(material.base_color), material.edge_tint, answer.index, answer.extinction);
    answer.extinction = sqrt(answer.extinction);
    float roughness = max(material.roughness, MIN_ROUGHNESS);
    GgxAlbedos albedos = ggx_albedos(brdf.base.alpha, roughness, material.anisotropy, true);
    answer.missed = bare_albedos(brdf, lobes, v.z, brdf.base.v_stretch).x;
    answer.entering = bare_albedos(brdf, lobes, v.z, brdf.base.v_stretch).y;
    answer.edge = saturate(albedo_at(albedos.b, v.z, brdf.base.v_stretch, true));
    answer.mean_missed = albedos.mean_m;
    answer.mean_edge = albedos.mean_b;
    answers[index] = answer;
}
