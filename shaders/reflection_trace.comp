#version 460
// Sends one ray from each glossy pixel, or from each quad of rough ones, drawn from its lobe, and notes the light of
// what it meets in the picture.

#include "inputs/gbuffer.glsl"
#include "inputs/specular_lobe.glsl"
#include "lib/trace.glsl"
#include "parts/interleaved_rows.glsl"
#include "parts/lobe_ray.glsl"

layout(constant_id = 0) const bool SKIPS_MIRRORS = false;

layout(binding = 7) uniform texture2D radiance;
layout(binding = 8) writeonly uniform uimage2D rays;

LobeRay follow_ray(ivec2 pixel, ivec2 seed, vec2 alpha) {
    Departure ray = depart(pixel, seed, alpha);
    vec2 center = vec2(pixel) + 0.5;
    vec3 direction = ray.direction;
    vec3 hit;
    bool is_hit = trace(view, depth, ray.origin, direction, sample_noise(view, vec2(seed)), THIN, hit);
    if (!is_hit && depth_under(view, depth, hit.xy) == 0.0) return LobeRay(vec4(0.0), ray.normal);

    ivec2 seen = view_pixel(view, hit.xy);
    vec3 seen_normal = normal_at(seen);
    vec2 margin = min(hit.xy, view.size - hit.xy) / (0.04 * view.size.y);
    // A ray can't have met the surface that it left, nor one that faces the same way as it goes.
    float facing = -dot(seen_normal, direction);
    float in_picture = is_hit ? smoothstep(0.0, 1.0, min(margin.x, margin.y)) : 0.0;
    float trust = (descends_to_floor(view, direction, seen_normal) ? 1.0 : in_picture) * smoothstep(-0.6, -0.3, facing)
        * saturate(distance(hit.xy, center) - 1.0) * smoothstep(0.0, 0.05, dot(direction, ray.normal));
    vec3 light = without_glints(texelFetch(radiance, seen, 0).rgb, alpha);
    return LobeRay(trust * vec4(light, 1.0), ray.normal);
}

void main() {
    ivec2 quad = interleaved_invocation();
    vec4 alphas = quad_alphas(quad);
    if (alphas == vec4(0.0)) return;
    bool shares = shares_a_ray(alphas);
    for (int step = 0; step < 4; step++) {
        // From sample to sample, the pixels take turns to send the shared ray.
        int corner = (step + int(4.0 * view.noise_offset)) & 3;
        if (alphas[corner] <= (SKIPS_MIRRORS ? MIRROR_ALPHA : 0.0)) continue;
        ivec2 pixel = quad_pixel(quad, corner);
        LobeRay ray = follow_ray(pixel, shares ? quad : pixel, vec2(alphas[corner], other_lobe_alpha(pixel)));
        imageStore(rays, shares ? 2 * quad : pixel, pack_ray(ray));
        if (shares) break;
    }
}
