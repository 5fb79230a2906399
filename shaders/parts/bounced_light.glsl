// Lights a moving frame with what the last still picture kept. It takes binding 35, and follows shading.glsl.

// From bounce_lookup.comp.
layout(binding = 35) uniform utexture2D bounced;

// What a white matte surface shows of the bounced light, and in alpha its share of the sky. It is from the four nearest
// texels, by how near each is in depth.
vec4 kept_light(Point point) {
    ivec2 last = (ivec2(view.size) - 1) / 2;
    vec4 sum = vec4(0.0);
    float weights = 0.0;
    [[unroll]] for (int corner = 0; corner < 4; corner++) {
        ivec2 texel = min(point.pixel / 2 + ivec2(corner & 1, corner >> 1), last);
        uvec4 words = texelFetch(bounced, texel, 0);
        float weight = 1.0 / (0.01 + abs(uintBitsToFloat(words.z) / point.position.z + 1.0));
        sum += weight * vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y));
        weights += weight;
    }
    return sum / max(weights, TINY);
}

// The light over a lobe that sees this share of the sky, and in the rest what has bounced. Walls don't shut out ambient
// light.
vec3 sheltered(vec3 open, float lobe_sky, vec4 kept) {
    const float EVEN = 0.05;  // where hardly any of the sky is hidden, the ratio says nothing
    float hidden_ratio = (1.0 - lobe_sky + EVEN) / (1.0 - saturate(kept.a) + EVEN);
    return mix(environment.ambient, open, lobe_sky) + kept.rgb * hidden_ratio;
}

EnvironmentLight environment_and_bounced_light(Shading shading) {
    vec4 kept = kept_light(shading.point);
    float sky = saturate(kept.a);
    // Ambient occlusion is left only the detail that the cells are too coarse for.
    shading.point.visibility = min(shading.point.visibility / max(sky, 0.01), 1.0);
    EnvironmentLight light = environment_light(shading);
    Brdf brdf = shading.brdf;
    light.broad = sheltered(light.broad, sky, kept);
    light.gloss = sheltered(light.gloss, specular_occlusion(sky, brdf.v.z, brdf.base.alpha.x), kept);
    if (shading.lobes.coat) {
        light.coat = sheltered(light.coat, specular_occlusion(sky, brdf.v.z, brdf.coat.alpha.x), kept);
    }
    return light;
}
