// Light from far away. It is kept as it came, as a panorama; blurred by ever rougher GGX lobes, as a cube's levels;
// and blurred by a cosine, which is both the irradiance and the lobe of roughness 1 (Karis 2013).
#ifndef ENVIRONMENT_GLSL
#define ENVIRONMENT_GLSL

#include "math.glsl"

// Level n of the cube has roughness FIRST_ROUGHNESS^(1 - n / GLOSSY_LEVELS).
const uint GLOSSY_LEVELS = 4u;
const float FIRST_ROUGHNESS = 0.16;

// The irradiance's cube has two levels. The first is for matte surfaces, and leaves out the suns, whose sharp edge of
// shadow it would blur. The second has them, and is for rough lobes.
const uint MOST_SUNS = 16u;

// A small, bright part of the environment.
struct Sun {
    vec3 direction;
    vec3 color;  // what a white matte surface shows when it faces that way
};

// +Y is at the top, -Z at the centre and +X to its right.
vec2 panorama_uv(vec3 direction) {
    return vec2(0.5 + atan(direction.x, TINY - direction.z) / (2.0 * PI),
                atan(length(direction.xz), direction.y) / PI);
}

// The panorama's level whose texels span this angle.
float panorama_level(sampler2D panorama, float radians) {
    return log2(max(radians * float(textureSize(panorama, 0).y) / PI, TINY));
}

// Where to look a direction up in a cube whose outermost texels lie on its edges (Castano 2012). No filter then
// reaches across an edge, where texels of two faces don't line up.
vec3 within_face(vec3 direction, int side) {
    bvec3 is_major = equal(abs(direction), vec3(largest(abs(direction))));
    is_major.yz = bvec2(is_major.y && !is_major.x, is_major.z && !is_major.x && !is_major.y);
    return mix(direction * (1.0 - 1.0 / float(side)), direction, is_major);
}

vec3 blurred_environment(sampler2D panorama, samplerCube glossy, samplerCube irradiance, vec3 direction,
                         float roughness) {
    float level = float(GLOSSY_LEVELS) * (1.0 - log2(max(roughness, 1e-3)) / log2(FIRST_ROUGHNESS));
    vec3 radiance = textureLod(glossy, direction, level).rgb;
    if (level > float(GLOSSY_LEVELS) - 1.0) {
        radiance = mix(radiance, textureLod(irradiance, direction, 1.0).rgb, level - float(GLOSSY_LEVELS - 1u));
    }
    if (level < 0.0) {
        vec3 sharp = textureLod(panorama, panorama_uv(direction),
                                panorama_level(panorama, 2.0 * square(roughness))).rgb;
        radiance = mix(sharp, radiance, square(square(roughness / FIRST_ROUGHNESS)));
    }
    return radiance;
}

// Where a lobe's weight lies: a rough one leans from the mirror direction to the normal (Lagarde and de Rousiers 2014).
vec3 dominant_direction(vec3 normal, vec3 mirrored, float alpha) {
    return unit(mix(normal, mirrored, (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)));
}

#endif
