#version 460
// Blurs the panorama by a GGX lobe seen head-on, into one level of a cube. Each tap reads the panorama's level that
// is as coarse as the taps are far apart, so that a sun is spread evenly (Krivanek and Colbert 2008).

#include "lib/environment.glsl"
#include "lib/sampling.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D panorama;
layout(binding = 1) writeonly uniform image2D faces;  // one under another

layout(push_constant) uniform Level {
    uint side;
    uint level;
    uint taps;
};

// Vulkan specification, "Cube Map Face Selection".
vec3 face_direction(uint face, vec2 st) {
    float sign = face % 2u == 0u ? 1.0 : -1.0;
    if (face < 2u) return vec3(sign, -st.y, -sign * st.x);
    if (face < 4u) return vec3(st.x, sign, sign * st.y);
    return vec3(sign * st.x, -st.y, sign);
}

void main() {
    uvec3 texel = gl_GlobalInvocationID;
    if (texel.x >= side || texel.y >= side) return;
    // The outermost texels lie on the face's edges: see `cube_level`.
    vec3 normal = normalize(face_direction(texel.z, 2.0 * vec2(texel.xy) / float(side - 1u) - 1.0));
    vec3 tangent = normalize(cross(vec3(0.0, 1.0, 0.0), normal));
    mat3 frame = mat3(tangent, cross(normal, tangent), normal);
    float alpha_squared = pow(FIRST_ROUGHNESS, 4.0 * (1.0 - float(level) / float(GLOSSY_LEVELS)));

    // The share of the facets that reflect above the horizon.
    float useful = 1.0 / (1.0 + alpha_squared);
    vec4 sum = vec4(0.0);
    vec2 turn = vec2(1.0, 0.0);
    for (uint tap = 0u; tap < taps; tap++) {
        // Cubing moves taps out to the lobe's long tail, where a sun is still bright.
        float left = 1.0 - (float(tap) + 0.5) / float(taps);
        float tail = mix(left * left * left, left, alpha_squared);
        float density = mix(3.0 * left * left, 1.0, alpha_squared);
        float share = useful * (1.0 - tail);
        float cos_squared = (1.0 - share) / (1.0 + (alpha_squared - 1.0) * share);
        vec3 l = vec3(2.0 * sqrt(cos_squared * (1.0 - cos_squared)) * turn, 2.0 * cos_squared - 1.0);
        float distribution = alpha_squared / (PI * square(cos_squared * (alpha_squared - 1.0) + 1.0));
        float solid_angle = 4.0 * useful * density / (distribution * float(taps));
        float lod = panorama_level(panorama, 1.5 * sqrt(solid_angle));
        // The taps take turns with the two nearest levels, which is far quicker than each blending both.
        lod = floor(lod + fract(0.618034 * float(tap)));
        sum += density * l.z * vec4(textureLod(panorama, panorama_uv(frame * l), lod).rgb, 1.0);
        turn = turned(turn, GOLDEN_TURN);
    }
    imageStore(faces, ivec2(texel.x, texel.z * side + texel.y), sum / sum.a);
}
