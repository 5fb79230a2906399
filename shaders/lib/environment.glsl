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

// The cubes' outermost texels lie on their edges (Castano 2012), so no filter reaches across one. There the texels of
// two faces don't line up, and SwiftShader gives a compute shader black: it fills its borders only before a draw.
vec3 cube_level(samplerCube cube, vec3 direction, float level) {
    bvec3 is_major = equal(abs(direction), vec3(largest(abs(direction))));
    is_major.yz = bvec2(is_major.y && !is_major.x, is_major.z && !is_major.x && !is_major.y);
    float side = float(textureSize(cube, 0).x >> int(level));
    vec3 within_face = mix(direction * (1.0 - 1.0 / side), direction, is_major);
    return textureLod(cube, within_face, level).rgb;
}

// How much of its light a lobe takes from the cubes. The rest is from the panorama.
float share_of_blurred(float alpha) { return min(square(alpha / square(FIRST_ROUGHNESS)), 1.0); }

vec3 blurred_environment(sampler2D panorama, samplerCube glossy, samplerCube irradiance, vec3 direction,
                         float roughness) {
    const float LAST_LEVEL = float(GLOSSY_LEVELS - 1u);
    float level = float(GLOSSY_LEVELS) * (1.0 - log2(max(roughness, 1e-3)) / log2(FIRST_ROUGHNESS));
    float finer = clamp(floor(level), 0.0, LAST_LEVEL);
    vec3 radiance = cube_level(glossy, direction, finer);
    if (level < 0.0) {
        vec3 sharp = textureLod(panorama, panorama_uv(direction),
                                panorama_level(panorama, 2.0 * square(roughness))).rgb;
        return mix(sharp, radiance, share_of_blurred(square(roughness)));
    }
    vec3 rougher = finer == LAST_LEVEL ? cube_level(irradiance, direction, 1.0)
                                       : cube_level(glossy, direction, finer + 1.0);
    return mix(radiance, rougher, level - finer);
}

// Where a lobe's weight lies: a rough one leans from the mirror direction to the normal (Lagarde and de Rousiers 2014).
vec3 dominant_direction(vec3 normal, vec3 mirrored, float alpha) {
    return unit(mix(normal, mirrored, (1.0 - alpha) * (sqrt(1.0 - alpha) + alpha)));
}

#endif
