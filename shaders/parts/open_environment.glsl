// What a vertex would reflect of the environment if nothing were in the way. It follows path.glsl.

// The split sum of the lighting pass.
vec3 unshadowed_environment(PathVertex vertex) {
    if (!has_feature(SKY_FEATURE | FILL_FEATURE)) return vec3(0.0);
    Bsdf bsdf = vertex.bsdf;
    Brdf brdf = bsdf.brdf;
    vec3 normal = vertex.frame[2];
    vec3 towards_viewer = vertex.frame * brdf.v;
    Reflection albedo = reflection_albedo(bsdf);
    vec3 gloss = min(albedo.gloss, bsdf.gloss_weight * brdf.gloss_share);
    vec3 light = (albedo.diffuse + albedo.sheen + albedo.gloss - gloss) * matte_radiance(normal);
    int lobe_count = (SCENE_LOBES & COAT_LOBE) != 0u ? 2 : 1;
    [[dont_unroll]] for (int lobe = 0; lobe < lobe_count; lobe++) {
        bool is_coat = lobe == 1;
        vec3 share = is_coat ? albedo.coat : gloss;
        vec3 tangent = is_coat ? vertex.frame * vec3(brdf.coat_turn.x, -brdf.coat_turn.y, 0.0) : vertex.frame[0];
        vec2 alpha = is_coat ? brdf.coat.alpha : brdf.base.alpha;
        vec3 axis = is_coat && bsdf.lobes.coat_normal ? vertex.frame * brdf.coat_normal : normal;
        if (largest(share) > 0.0) light += share * glossy_radiance(towards_viewer, axis, tangent, alpha);
    }
    return bsdf.material.ambient_exposure * light;
}
