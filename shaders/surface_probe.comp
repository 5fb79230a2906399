#version 460
// Says what is at given points of the scene's triangles.

#include "inputs/scene.glsl"

layout(local_size_x = 64) in;

layout(binding = 0, std430) readonly buffer Hits { Hit hits[]; };
layout(binding = 1, std430) writeonly buffer Points { ScenePoint points[]; };

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index < hits.length()) points[index] = scene_point(face_at(hits[index], vec3(0.0)));
}
