#version 460
// Notes what each light adds to one pixel, and after them what emission and the environment do.

#include "parts/shading.glsl"

layout(local_size_x = 64) in;

layout(binding = 5, std430) readonly buffer Lights { Light lights[]; };
layout(binding = 6, std430) writeonly buffer Contributions { vec4 contributions[]; };

layout(push_constant) uniform Probed {
    ivec2 pixel;
    uint light_count;
    uint shadow_count;
};

vec3 contribution(Shading shading, uint index) {
    if (index == light_count) {
        return emitted(shading) + total(reflected_environment(shading, environment_light(shading)));
    }
    Light light = lights[index];
    bool is_shadowed = SHADOWS && index < shadow_count;
    if (!is_lit_by(shading, light)) {
        return is_shadowed ? transmitted_light(shading, light, transmitted_share(shading, index, light)) : vec3(0.0);
    }
    Incident incident = incident_light(shading, light);
    vec3 shadow = is_shadowed ? shadow_on(shading, index, incident) : vec3(1.0);
    return total(reflectance(shading, incident)) * incident.irradiance * shadow;
}

void main() {
    uint index = gl_GlobalInvocationID.x;
    if (index > light_count) return;
    Shading shading = whole_shading(pixel, texelFetch(depth, pixel, 0).r);
    contributions[index] = vec4(contribution(shading, index), 0.0);
}
