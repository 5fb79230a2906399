// The terms that a pixel's radiance is summed from. lighting.comp sums them for the picture, and the programs that
// study the lighting take them apart.
#include "../inputs/environment.glsl"
#include "../inputs/gbuffer.glsl"
#include "../inputs/visibility.glsl"
#include "../lib/brdf.glsl"
#include "../lib/lights.glsl"
#include "../lib/shading_models.glsl"

layout(constant_id = 5) const uint SHADING = 0u;
layout(constant_id = 4) const bool SAVES_REGISTERS = false;

// All that is worked out once for a pixel, and serves each of its lights.
struct Shading {
    Point point;
    Surface surface;
    mat3 frame;  // tangent, bitangent and normal
    Lobes lobes;
    Brdf brdf;
};

Shading prepare_shading(Point point, Surface surface, Lobes lobes) {
    mat3 frame = shading_frame(surface, point.towards_eye);
    CoatAxes coat = coat_axes(surface, frame, point.towards_eye);
    Brdf brdf = prepare_brdf(surface.material, point.towards_eye * frame, coat, lobes);
    return Shading(point, surface, frame, lobes, brdf);
}

// With every lobe, for where speed doesn't matter.
Shading whole_shading(ivec2 pixel, float pixel_depth) {
    uvec4 words = texelFetch(core, pixel, 0);
    Surface surface = unpack_core(words, true);
    if ((words.w & HAS_COAT) != 0u) unpack_coat(texelFetch(coat, pixel, 0), true, surface);
    if ((words.w & HAS_EXTRAS) != 0u) unpack_extras(texelFetch(extras, pixel, 0), surface.material);
    return prepare_shading(drawn_point(pixel, pixel_depth, words), surface, all_lobes());
}

vec3 emitted(Shading shading) {
    return shading.surface.material.emission_color * (view.emission_scale * view.exposure);
}

// Whether a light is in range and above the surface. This needs no square root, so the branch is decided early.
bool is_lit_by(Shading shading, Light light) {
    vec3 offset = light_offset(light, shading.point.position);
    return min(fused_dot(offset, shading.frame[2]), light_window(light, offset)) > 0.0;
}

vec3 in_shading_frame(Shading shading, vec3 direction) {
    mat3 frame = shading.frame;
    vec3 local = vec3(fused_dot(direction, frame[0]), fused_dot(direction, frame[1]), fused_dot(direction, frame[2]));
    // The triple product needs no bitangent, whose three registers would leave a GPU half its waves under every lobe.
    if (SAVES_REGISTERS) local.y = dot(cross(direction, frame[2]), frame[0]);
    return local;
}

// A light as it arrives at a surface, before any shadow.
struct Incident {
    vec3 l;  // the direction to it, in the shading frame
    vec3 irradiance;  // with the cosine
    bool is_in_cone;
    float size;  // its radius over its distance
    bool is_in_environment;
};

Incident incident_light(Shading shading, Light light) {
    vec3 offset = light_offset(light, shading.point.position);
    vec3 direction;
    float falloff = light_falloff(light, offset, direction);
    bool is_in_environment = SIZED_LIGHTS && light.is_in_environment > 0.0;
    vec3 l = in_shading_frame(shading, direction);
    return Incident(l, light.color * (falloff * l.z), falloff > 0.0, apparent_size(light, offset), is_in_environment);
}

// A material's `ambient_exposure` is a shadow on all of the environment.
vec3 shadow_on(Shading shading, uint light, Incident incident) {
    vec3 share = incident.is_in_cone ? shadow_at(light, shading.point, shading.frame[2], incident.l.z) : vec3(1.0);
    return incident.is_in_environment ? share * shading.surface.material.ambient_exposure : share;
}

// f(l, v), of the scene's shading model.
Reflection reflectance(Shading shading, Incident incident) {
    Brdf brdf = shading.brdf;
    // Dividing again for each light frees two registers.
    if (SAVES_REGISTERS) brdf.inverse_alpha = 1.0 / brdf.base.alpha;
    Reflection f = SHADING == SHADING_PBR
        ? evaluate_brdf(brdf, shading.lobes, incident.l, incident.size)
        : comparison_lobes(SHADING, shading.surface.material, incident.l, brdf.v, brdf.coat_turn);
    // A sharp lobe sees the whole panorama, in which such a light has its true shape.
    if (incident.is_in_environment) {
        f.gloss *= share_of_blurred(brdf.base.alpha.y);
        if (shading.lobes.coat) f.coat *= share_of_blurred(brdf.coat.alpha.y);
    }
    return f;
}

// The share of a light behind a thin part that comes through. The thickness comes from the light's shadow map.
vec3 transmitted_share(Shading shading, uint index, Light light) {
    Material material = shading.surface.material;
    Point point = shading.point;
    if (material.subsurface == 0.0 || light_window(light, light_offset(light, point.position)) <= 0.0) return vec3(0.0);
    float thickness = shadow_thickness(index, point.position, shading.frame[2], pixel_size_at(point));
    return share_through(material, thickness);
}

// The diffuse radiance that such a share gives.
vec3 transmitted_light(Shading shading, Light light, vec3 share) {
    return -incident_light(shading, light).irradiance * share * shading.brdf.diffuse_color * shading.brdf.mean_entering;
}

// The mean radiance of the environment over each kind of lobe, after ambient occlusion.
struct EnvironmentLight {
    vec3 broad;
    vec3 gloss;
    vec3 coat;
};

EnvironmentLight environment_light(Shading shading) {
    Brdf brdf = shading.brdf;
    vec3 normal = shading.frame[2];
    vec3 towards_eye = shading.point.towards_eye;
    float exposure = shading.surface.material.ambient_exposure;

    EnvironmentLight light;
    light.broad = exposure * matte_radiance(normal);
    light.gloss = exposure * glossy_radiance(towards_eye, normal, shading.frame[0], brdf.base.alpha);
    light.coat = vec3(0.0);
    if (shading.lobes.coat) {
        vec3 coat_normal = shading.lobes.coat_normal ? shading.frame * brdf.coat_normal : normal;
        vec3 coat_tangent = shading.surface.coat_tangent;
        light.coat = exposure * glossy_radiance(towards_eye, coat_normal, coat_tangent, brdf.coat.alpha);
    }
    if (OCCLUDED) {
        float visibility = shading.point.visibility;
        vec3 albedo = is_matte(SHADING) ? shading.surface.material.base_color : total(brdf_albedo(brdf));
        light.broad *= with_bounces(visibility, albedo);
        light.gloss *= with_bounces(specular_occlusion(visibility, brdf.v.z, brdf.base.alpha.x), albedo);
        if (shading.lobes.coat) {
            light.coat *= with_bounces(specular_occlusion(visibility, brdf.v.z, brdf.coat.alpha.x), albedo);
        }
    }
    return light;
}

// Each lobe's albedo times the mean light over it, so that a uniform environment shows what an ambient light does
// (the split sum: Karis 2013).
Reflection reflected_environment(Shading shading, EnvironmentLight light) {
    Reflection reflected = Reflection(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
    if (is_matte(SHADING)) {
        reflected.diffuse = shading.surface.material.base_color * light.broad;
        return reflected;
    }
    reflected.sheen = shading.brdf.sheen_share * light.broad;
    reflected.coat = shading.brdf.coat_share * light.coat;
    // Light that has bounced between facets has lost its direction.
    reflected.gloss = shading.brdf.gloss_share * light.gloss + shading.brdf.bounce_share * light.broad;
    reflected.diffuse = shading.brdf.diffuse_share * light.broad;
    return reflected;
}
