// The pictures of light, once they are smooth. It takes bindings 70 to 73, and follows sites.glsl.
#include "../lib/traced_light.glsl"

struct Layer {
    ivec2 size;  // 0 if there is no such layer
    int first_row;
    float stride;  // how many of the measured G-buffer's pixels lie along one of its own
};

struct TracedLayers {
    mat4 clip_from_view;
    Layer of_parts[4];
    Layer of_shadows;
    vec2 size;  // of that G-buffer
    float scale;  // how many of its pixels lie along one of the picture's
};

layout(binding = 70) uniform Layers { TracedLayers layers; };
layout(binding = 71) uniform utexture2D guides;
layout(binding = 72) uniform texture2D direct;
layout(binding = 73) uniform texture2D indirect;

// Where a point of a visible surface lies in the measured G-buffer.
vec2 place_in_picture(vec3 position) {
    vec4 clip = layers.clip_from_view * vec4(position + view.lens_offset, 1.0);
    return (0.5 + 0.5 * clip.xy / clip.w) * layers.size;
}

struct TracedLight {
    vec3 direct;
    vec3 indirect;
    float fit;  // from 0 to 1: how like this point the one is that it was measured at
};

float fit_of(Guide guide, vec3 position, vec3 normal, bool is_ground) {
    float fit = nearness_to_plane(guide, position, guide.is_bumpy ? 0.9 : 0.5)
        * nearness_of_normals(guide.normal, normal, guide.is_bumpy ? 1.5 : 0.4);
    return guide.tolerance > 0.0 && guide.is_ground == is_ground ? fit + 1e-3 * (1.1 + dot(guide.normal, normal)) : 0.0;
}

// At a silhouette, a sample may lie on another surface than its pixel's centre does. A neighbour then has its light.
TracedLight traced_light(Layer layer, vec2 place, ivec2 pixel, vec3 position, vec3 normal, bool is_ground) {
    const float GOOD_FIT = 0.6;
    TracedLight light = TracedLight(vec3(trust_in_environment()), vec3(0.0), 0.0);
    if (layer.size.x == 0) return light;
    position += view.lens_offset;
    // Over a picture's samples, this blends the pixels of a layer that is coarser than the picture.
    vec2 noise = vec2(pixel_noise(vec2(pixel)), pixel_noise(vec2(pixel.yx) + 17.0));
    vec2 dither = fract(noise + view.noise_offset * vec2(1.0, 3.7));
    place = (place - 0.5) / layer.stride + 0.5 + (1.0 - layers.scale / layer.stride) * (dither - 0.5);
    ivec2 origin = ivec2(0, layer.first_row);
    ivec2 last = layer.size - 1;
    ivec2 nearest = ivec2(clamp(place, vec2(0.0), vec2(last)));
    ivec2 best = nearest;
    light.fit = fit_of(unpack_guide(texelFetch(guides, origin + best, 0)), position, normal, is_ground);
    int taps = light.fit < GOOD_FIT ? 9 : 0;
    for (int tap = 0; tap < taps; tap++) {
        ivec2 other = clamp(nearest + ivec2(tap % 3 - 1, tap / 3 - 1), ivec2(0), last);
        float fit = fit_of(unpack_guide(texelFetch(guides, origin + other, 0)), position, normal, is_ground)
            / (1.0 + 0.1 * distance(vec2(other) + 0.5, place));
        if (fit > light.fit) best = other;
        light.fit = max(light.fit, fit);
    }
    if (light.fit > 0.0) {
        light.direct = texelFetch(direct, origin + best, 0).rgb;
        light.indirect = texelFetch(indirect, origin + best, 0).rgb;
    }
    return light;
}

TracedLight traced_light(Layer layer, vec2 place, ivec2 pixel, PathVertex vertex) {
    return traced_light(layer, place, pixel, vertex.position, vertex.frame[2], false);
}

Layer layer_of(uint part) { return layers.of_parts[findLSB(part)]; }
