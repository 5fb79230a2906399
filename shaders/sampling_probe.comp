#version 460
// Draws directions from a BSDF as a path does, and gives the density of others, so that tests can compare the two.

#include "lib/bsdf.glsl"

layout(local_size_x = 64) in;

// Directions are in the base's frame.
struct SamplingQuery {
    vec3 l;
    vec3 uniforms;
};

struct SamplingAnswer {
    vec3 drawn;
    float density;  // of the query's l
    vec3 weight;  // of the drawn direction, or 0 if it was absorbed
};

layout(binding = 0, std430) readonly buffer Sampled { Material material; };
layout(binding = 1, std430) readonly buffer Queries { SamplingQuery queries[]; };
layout(binding = 2, std430) writeonly buffer Answers { SamplingAnswer answers[]; };

layout(push_constant) uniform Viewer {
    vec3 v;
    vec2 coat_tangent;
};

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index >= queries.length()) return;
    SamplingQuery query = queries[index];
    Interior interior = Interior(0.0, 1.0, false, false);
    Bsdf bsdf = prepare_bsdf(SHADING_PBR, material, interior, v, level_coat(coat_tangent), all_lobes());
    Scattering scattering = sample_bsdf(bsdf, query.uniforms.x, query.uniforms.yz, true);
    answers[index] = SamplingAnswer(scattering.l, bsdf_density(bsdf, query.l), scattering.weight);
}
