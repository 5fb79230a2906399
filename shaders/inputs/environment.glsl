// Ambient light and the environment, as a pass sees them. It takes bindings 10 to 13.
#include "../lib/environment.glsl"

layout(constant_id = 20) const bool ENVIRONMENT_MAP = false;

struct Environment {
    mat4 environment_from_view;
    vec4 backdrop;  // see `display_codes`
    vec3 ambient;  // exposed radiance
    float scale;  // from the environment's texels to exposed radiance
    vec3 studio_backdrop;  // exposed radiance
    float background_roughness;
    Sun suns[MOST_SUNS];
    uint sun_count;
};

layout(binding = 10) uniform Around { Environment environment; };
layout(binding = 11) uniform sampler2D panorama;
layout(binding = 12) uniform samplerCube glossy;
layout(binding = 13) uniform samplerCube irradiance;

vec3 environment_radiance(vec3 direction, float roughness) {
    if (!ENVIRONMENT_MAP) return vec3(0.0);
    vec3 outwards = mat3(environment.environment_from_view) * direction;
    return environment.scale * blurred_environment(panorama, glossy, irradiance, outwards, roughness);
}

// The irradiance over pi, which is what a white matte surface shows.
vec3 matte_radiance(vec3 normal) {
    if (!ENVIRONMENT_MAP) return environment.ambient;
    vec3 outwards = mat3(environment.environment_from_view) * normal;
    vec3 shown = cube_level(irradiance, outwards, 0.0);
    for (uint sun = 0u; sun < environment.sun_count; sun++) {
        float cosine = fused_dot(outwards, environment.suns[sun].direction);
        shown = scaled_sum(environment.suns[sun].color, max(cosine, 0.0), shown);
    }
    return environment.ambient + environment.scale * shown;
}

// The mean radiance over a GGX lobe. An anisotropic one is a row of narrower, round lobes along its tangent.
vec3 glossy_radiance(vec3 towards_eye, vec3 normal, vec3 tangent, vec2 alpha) {
    if (!ENVIRONMENT_MAP) return environment.ambient;
    float round_alpha = max(alpha.y, 0.4 * alpha.x);
    float spacing = 0.5 * sqrt(max(square(alpha.x) - square(round_alpha), 0.0));
    int reach = spacing > 0.0 ? 2 : 0;
    vec4 sum = vec4(0.0);
    for (int tap = -reach; tap <= reach; tap++) {
        vec3 facet = unit(normal + tangent * (spacing * float(tap)));
        vec3 mirrored = reflect(-towards_eye, facet);
        // What a facet sends below the surface bounces up again.
        mirrored -= 2.0 * min(dot(mirrored, normal), 0.0) * normal;
        float weight = max(dot(facet, towards_eye), 0.01) / (1.0 + 0.6 * float(tap * tap));
        sum += weight * vec4(environment_radiance(dominant_direction(normal, mirrored, round_alpha),
                                                  sqrt(round_alpha)), 1.0);
    }
    return environment.ambient + sum.rgb / sum.a;
}
