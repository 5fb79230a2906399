// The radiance that leaves one point: its emission, what it reflects of the surroundings, and each light of its tile.
// This is the body of lighting.comp, whose bindings it uses.
#extension GL_EXT_control_flow_attributes : require

#include "../lib/brdf.glsl"

// The least cosine between a shading normal and the view. One that faces further away is bent to this.
const float MIN_FACING = 0.004;

// The rows are dealt out as in dealt.glsl.
uvec2 tile_in_band() { return uvec2(gl_WorkGroupID.x, gl_WorkGroupID.y * BLOCK_SIZE + gl_WorkGroupID.z); }

uvec2 tile_list() {
    if (CULLED) return tiles[tile_in_band().y * tiles_per_row + tile_in_band().x];
    return uvec2(0u, FEW_LIGHTS > 0u ? FEW_LIGHTS : light_count);
}

vec3 shadow_at(uint shadow, Point point, vec3 normal, float n_dot_l) {
    float noise = pixel_noise(vec2(point.pixel)) + view.noise_offset;
    // Under grazing light a coarse mesh would show its facets' shadows on itself, so the point is moved out to the
    // smooth surface that they stand for (Hanika 2021).
    vec3 position = scaled_sum(normal, point.bulge * saturate(2.0 - 2.5 * n_dot_l), point.position);
    return shadow_visibility(shadow, position, normal, point.towards_eye, n_dot_l,
                             view_pixel_size(view, -point.position.z), noise, !TRANSLUCENT);
}

mat3 shading_frame(Surface surface, vec3 towards_eye) {
    vec3 normal = surface.normal, tangent = surface.tangent;
    float facing = fused_dot(normal, towards_eye);
    if (facing < MIN_FACING) {
        normal = unit(normal + (MIN_FACING - facing) * towards_eye);
        tangent = unit(tangent - normal * dot(normal, tangent));
    }
    return mat3(tangent, cross(normal, tangent), normal);
}

// Radiance, with the diffuse part apart for the passes that move it.
struct Lit {
    vec3 surface;
    vec3 diffuse;
};

// How the lobes count: all alike, but for a translucent surface or a channel.
struct LobeWeights {
    float sheen, coat, gloss, diffuse;
};

void add_light(inout Lit lit, LobeWeights weights, Reflection f, vec3 light) {
    vec3 glossy = weights.sheen * f.sheen + weights.coat * f.coat + weights.gloss * f.gloss;
    if (SUBSURFACE) {
        lit = Lit(fma(glossy, light, lit.surface), fma(weights.diffuse * f.diffuse, light, lit.diffuse));
    } else {
        lit.surface = fma(glossy + weights.diffuse * f.diffuse, light, lit.surface);
    }
}

// Each lobe's albedo times the mean light over it, so that a uniform environment shows what an ambient light does.
Reflection reflect_surroundings(Surface surface, Point point, Brdf brdf, Lobes lobes, out vec3 coat_light,
                                out vec3 gloss_light) {
    vec3 normal = point.frame[2];
    Reflection albedo = brdf_albedo(brdf);
    if (is_matte(SHADING)) albedo = Reflection(vec3(0.0), vec3(0.0), vec3(0.0), surface.keys.base_color);

    vec3 broad = surface.keys.ambient_exposure * matte_radiance(normal);
    gloss_light = surface.keys.ambient_exposure
        * glossy_radiance(point.towards_eye, normal, point.frame[0], brdf.base.alpha);
    coat_light = vec3(0.0);
    if (lobes.coat) {
        coat_light = surface.keys.ambient_exposure
            * glossy_radiance(point.towards_eye, normal, surface.coat_tangent, brdf.coat.alpha);
    }
    if (OCCLUDED) {
        vec3 whole = total(albedo);
        broad *= with_bounces(point.visibility, whole);
        gloss_light *= with_bounces(specular_occlusion(point.visibility, brdf.v.z, brdf.base.alpha.x), whole);
        if (lobes.coat) {
            coat_light *= with_bounces(specular_occlusion(point.visibility, brdf.v.z, brdf.coat.alpha.x), whole);
        }
    }
    // Light that has bounced between facets has lost its direction.
    vec3 gloss = is_matte(SHADING) ? vec3(0.0) : brdf.gloss_share * gloss_light + brdf.bounce_share * broad;
    return Reflection(albedo.sheen * broad, albedo.coat * coat_light, gloss, albedo.diffuse * broad);
}

// Hands the base or the coat, whichever shows more of the scene, to the reflections pass.
void store_mirror(Point point, Brdf brdf, Lobes lobes, vec3 coat_light, vec3 gloss_light) {
    vec4 lobe = vec4(is_matte(SHADING) ? vec3(0.0) : brdf.gloss_share, brdf.base.alpha.x);
    vec4 light = vec4(lobe.rgb * gloss_light, brdf.base.alpha.y);
    if (lobes.coat && !is_matte(SHADING)) {
        vec4 coat_lobe = vec4(vec3(brdf.coat_share), sqrt(brdf.coat.alpha.x * brdf.coat.alpha.y));
        if (mirror_strength(coat_lobe) > mirror_strength(lobe)) {
            lobe = coat_lobe;
            light = vec4(lobe.rgb * coat_light, lobe.a);
        }
    }
    if (mirror_strength(lobe) <= 0.0) return;
    imageStore(mirror_lobe, point.pixel, lobe);
    imageStore(mirror_light, point.pixel, min(light, view.largest_radiance));
}

// Takes what passes through out of the diffuse lobe, and notes it for the pass that shows what lies behind.
// A thin wall reflects 2F / (1 + F) from its two faces, and passes (1 - F) / (1 + F).
void let_through(Point point, Brdf brdf, inout LobeWeights weights) {
    uint material = unpack_identity(texelFetch(identity, point.pixel, 0).xy).material;
    float transmission = materials[material].transmission;
    float fresnel = materials[material].thickness > 0.0 ? 0.0 : saturate(largest(brdf.gloss_share));
    vec3 passed = transmission * brdf.diffuse_share / (1.0 + fresnel);
    weights.diffuse *= 1.0 - transmission;
    if (fresnel > 0.0) weights.gloss *= 1.0 + smallest(passed);
    imageStore(beneath, point.pixel, vec4(passed, 0.0));
}

// Light from behind that crosses a thin part: what Burley's (2015) profile holds beyond that distance, half of
// which goes on and half back. The thickness comes from the shadow map.
vec3 light_through(Surface surface, Point point, uint shadow) {
    float thickness = shadow_thickness(shadow, point.position, point.frame[2],
                                       view_pixel_size(view, -point.position.z));
    vec3 fading = exp(-thickness / (3.0 * max(surface.keys.subsurface_radius, TINY)));
    return 0.5 * surface.keys.subsurface * (0.25 * fading * fading * fading + 0.75 * fading);
}

// Splits off what the subsurface pass will spread. Its alpha tells materials apart.
vec3 keep_on_surface(Keys keys, Point point, Lit lit, vec3 diffuse_albedo) {
    if (keys.subsurface > 0.0) {
        uint kind = (pack_magnitudes(keys.subsurface_radius) + pack_unorm(keys.subsurface, 8)) % 1021u;
        vec4 spread = vec4(keys.subsurface * lit.diffuse / max(diffuse_albedo, 1e-4), 1.0 + float(kind));
        if (LATER_BATCH) spread.rgb += texelFetch(earlier_beneath, point.pixel, 0).rgb;
        imageStore(beneath, point.pixel, min(spread, view.largest_radiance));
    }
    return lit.surface + lit.diffuse;
}

vec3 shade(Surface surface, Point point, Lobes lobes) {
    if (SHOW == SHOW_LIGHT_COUNT) return vec3(tile_list().y);
    if (SHOW == SHOW_OCCLUSION) return vec3(LATER_BATCH ? 0.0 : point.visibility);
    point.frame = shading_frame(surface, point.towards_eye);
    vec3 normal = point.frame[2];
    Brdf brdf = prepare_brdf(surface.keys, point.towards_eye * point.frame,
                             normalize((surface.coat_tangent * point.frame).xy), lobes);

    LobeWeights weights = LobeWeights(1.0, 1.0, 1.0, 1.0);
    if (SHOW >= SHOW_DIFFUSE && SHOW <= SHOW_SHEEN) {
        weights = LobeWeights(float(SHOW == SHOW_SHEEN), float(SHOW == SHOW_COAT), float(SHOW == SHOW_SPECULAR),
                              float(SHOW == SHOW_DIFFUSE));
    }
    if (TRANSLUCENT) let_through(point, brdf, weights);

    Lit lit = Lit(vec3(0.0), vec3(0.0));
    if (!LATER_BATCH) {
        if (SHOW == SHOW_ALL) lit.surface = surface.keys.emission_color * (view.emission_scale * view.exposure);
        vec3 coat_light = vec3(0.0), gloss_light = vec3(0.0);
        if (SURROUNDED) {
            Reflection reflected = reflect_surroundings(surface, point, brdf, lobes, coat_light, gloss_light);
            add_light(lit, weights, reflected, vec3(1.0));
        }
        if (REFLECTIONS) store_mirror(point, brdf, lobes, coat_light, gloss_light);
    }
    if (SHOW == SHOW_ENVIRONMENT) return lit.surface + lit.diffuse;

    vec3 unshadowed = vec3(TINY), shadowed = vec3(TINY);
    bool glows_through = SUBSURFACE && SHADOWS && surface.keys.subsurface > 0.0;
    uvec2 list = tile_list();
    [[unroll]] for (uint i = list.x; i < list.x + list.y; i++) {
        uint index = CULLED ? light_lists[i] : i;
        Light light = lights[index];
        vec3 offset = light_offset(light, point.position), direction;
        Lit before = lit;
        // This test needs no square root, so the branch is decided early.
        if (min(fused_dot(offset, normal), light_window(light, offset)) > 0.0) {
            float falloff = light_falloff(light, offset, direction);
            vec3 l = direction * point.frame;
            vec3 arriving = light.color * (falloff * l.z);
            unshadowed += arriving;
            if (SHADOWS && light.shadow != NO_SHADOW && falloff > 0.0) {
                arriving *= shadow_at(light.shadow, point, normal, l.z);
            }
            shadowed += arriving;
            if (SHADING != SHADING_PBR) {
                add_light(lit, weights, comparison_lobes(SHADING, surface.keys, l, brdf.v, brdf.coat_turn), arriving);
            } else if (!SHADOWS || largest(arriving) > 0.0) {
                add_light(lit, weights, evaluate_brdf(brdf, lobes, l), arriving);
            }
        } else if (glows_through && light.shadow != NO_SHADOW && light_window(light, offset) > 0.0) {
            float falloff = light_falloff(light, offset, direction);
            vec3 arriving = light.color * falloff * -dot(direction, normal)
                * light_through(surface, point, light.shadow);
            lit.diffuse += arriving * brdf.diffuse_share / PI;
        }
        if (PROBED && point.pixel == probed_pixel) {
            contributions[index] = vec4(lit.surface - before.surface + lit.diffuse - before.diffuse, 1.0);
        }
    }
    if (SHOW == SHOW_SHADOWS) return LATER_BATCH ? vec3(0.0) : shadowed / unshadowed;
    return SUBSURFACE ? keep_on_surface(surface.keys, point, lit, brdf.diffuse_share) : lit.surface;
}
