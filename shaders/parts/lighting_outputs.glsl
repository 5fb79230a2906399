// What the lighting pass leaves for the passes after it, beside radiance. It takes bindings 22 to 27.

layout(constant_id = 12) const bool SUBSURFACE = false;
layout(constant_id = 13) const bool REFLECTIONS = false;
layout(constant_id = 14) const bool TRANSLUCENT = false;

layout(binding = 22, std430) readonly buffer Materials { MaterialRecord materials[]; };
// The light that goes under the surface, and in alpha one more than the material's diffusion profile.
layout(binding = 23) writeonly uniform image2D subsurface_irradiance;
layout(binding = 24) uniform texture2D earlier_subsurface_irradiance;  // the same image
// The share of the light behind a translucent layer that comes through it.
layout(binding = 25) writeonly uniform image2D transmittance;
// See inputs/specular_lobe.glsl.
layout(binding = 26) writeonly uniform image2D lobe_albedo;
layout(binding = 27) writeonly uniform image2D lobe_environment;

// Radiance on its way out of a pixel. The diffuse part is apart only if the subsurface pass is to move it.
struct Outgoing {
    vec3 radiance;
    vec3 diffuse;
    // A translucent surface changes these from 1.
    float gloss_weight;
    float diffuse_weight;
};

void add_reflection(inout Outgoing sum, Reflection f, vec3 irradiance) {
    vec3 specular = f.sheen + f.coat + sum.gloss_weight * f.gloss;
    vec3 diffuse = sum.diffuse_weight * f.diffuse;
    if (SUBSURFACE) sum.diffuse = fma(diffuse, irradiance, sum.diffuse);
    sum.radiance = fma(SUBSURFACE ? specular : specular + diffuse, irradiance, sum.radiance);
}

// Takes what passes through out of the diffuse lobe, and notes it for the pass that shows what lies behind.
void store_transmittance(Shading shading, inout Outgoing sum) {
    uint material = identity_at(shading.point.pixel).material;
    uvec4 words = texelFetch(identity, shading.point.pixel, 0);
    float transmission = mapped_transmission(materials[material].factors.transmission, words);
    vec3 wall_reflectance = materials[material].thickness > 0.0 ? vec3(0.0) : shading.brdf.gloss_share;
    vec3 passed = through_thin_wall(transmission, shading.brdf.diffuse_share, wall_reflectance);
    sum.diffuse_weight = 1.0 - transmission;
    if (largest(wall_reflectance) > 0.0) sum.gloss_weight = 1.0 + smallest(passed);
    imageStore(transmittance, shading.point.pixel, vec4(passed, 0.0));
}

// Hands the base or the coat, whichever shows more of the scene, to the reflections pass.
void store_specular_lobe(Shading shading, EnvironmentLight light) {
    if (is_matte(SHADING)) return;
    Brdf brdf = shading.brdf;
    vec4 albedo = vec4(brdf.gloss_share, brdf.base.alpha.x);
    vec4 reflected = vec4(albedo.rgb * light.gloss, brdf.base.alpha.y);
    if (shading.lobes.coat) {
        vec4 coat_albedo = vec4(vec3(brdf.coat_share), sqrt(brdf.coat.alpha.x * brdf.coat.alpha.y));
        if (ray_worth(coat_albedo) > ray_worth(albedo)) {
            albedo = coat_albedo;
            reflected = vec4(albedo.rgb * light.coat, albedo.a);
        }
    }
    if (ray_worth(albedo) <= 0.0) return;
    imageStore(lobe_albedo, shading.point.pixel, albedo);
    imageStore(lobe_environment, shading.point.pixel, min(reflected, view.largest_radiance));
}

void store_subsurface_irradiance(Shading shading, vec3 diffuse_radiance, bool adds_to_earlier) {
    float subsurface = shading.surface.material.subsurface;
    if (subsurface == 0.0) return;
    ivec2 pixel = shading.point.pixel;
    // The two are equal. A later batch holds the first in its registers anyway, and the environment the second.
    vec3 albedo = adds_to_earlier ? PI * shading.brdf.mean_entering * shading.brdf.diffuse_color
                                  : shading.brdf.diffuse_share;
    vec3 irradiance = subsurface * diffuse_radiance / max(albedo, 1e-4);
    if (adds_to_earlier) irradiance += texelFetch(earlier_subsurface_irradiance, pixel, 0).rgb;
    uint profile = materials[identity_at(pixel).material].diffusion_profile;
    imageStore(subsurface_irradiance, pixel, vec4(min(irradiance, view.largest_radiance), float(profile + 1u)));
}
