// Applying ambient occlusion.
#include "math.glsl"

// From the four nearest texels of half-size occlusion, by how near each is in the picture and in depth.
float upsampled_occlusion(sampler2D occlusion, vec2 picture_size, ivec2 pixel, float distance) {
    vec2 uv = vec2((pixel >> 1) + 1) / ceil(0.5 * picture_size);
    vec2 far = 0.5 * vec2(pixel & 1);
    vec2 near = 1.0 - far;
    vec4 weights = vec4(near.x * far.y, far.x * far.y, far.x * near.y, near.x * near.y) + 0.01;
    weights /= 0.002 + abs(textureGather(occlusion, uv, 1) / distance - 1.0);
    return dot(weights, textureGather(occlusion, uv, 0)) / dot(weights, vec4(1.0));
}

// A narrow lobe seen head-on points out of a crevice, and loses less than the hemisphere
// (Lagarde and de Rousiers 2014).
float specular_occlusion(float visibility, float n_dot_v, float alpha) {
    return saturate(pow(n_dot_v + visibility, exp2(-16.0 * alpha - 1.0)) - 1.0 + visibility);
}

// What hides the sky is taken to be like the surface itself, and as well lit, so it gives light back: the sum of a
// geometric series. White stays white.
vec3 with_bounces(float visibility, vec3 albedo) {
    float seen = max(visibility, 0.03);
    return seen / (1.0 - saturate(albedo) * (1.0 - seen));
}
