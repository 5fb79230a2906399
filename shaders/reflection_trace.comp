#version 460
// Sends one ray from each glossy pixel, or from each quad of rough ones, drawn from its lobe, and notes the light of
// what it meets in the picture.

#include "inputs/gbuffer.glsl"
#include "inputs/specular_lobe.glsl"
#include "lib/microfacet.glsl"
#include "lib/sampling.glsl"
#include "lib/trace.glsl"
#include "parts/interleaved_rows.glsl"

layout(binding = 7) uniform texture2D radiance;
layout(binding = 8) writeonly uniform uimage2D rays;

// `seed` is the ray's place among its neighbours.
Ray follow_ray(ivec2 pixel, ivec2 seed, vec2 alpha) {
    vec2 center = vec2(pixel) + 0.5;
    vec3 position = view_position(view, center, texelFetch(depth, pixel, 0).r);
    vec3 towards_eye = towards_viewer(view, center);
    Surface surface = unpack_core(texelFetch(core, pixel, 0), true);
    mat3 frame = mat3(surface.tangent, cross(surface.normal, surface.tangent), surface.normal);
    vec2 noise = interleaved_noise(seed, view.noise_offset);
    // The lobe's far tail is left out: it would add little but noise.
    vec3 facet = sample_visible_facet(towards_eye * frame, alpha, turn_by(2.0 * PI * noise.y), 0.85 * noise.x);
    vec3 direction = reflect(-towards_eye, frame * facet);
    direction -= 2.0 * min(dot(direction, surface.normal), 0.0) * surface.normal;

    // The start is clear of the surface, and on the ray itself unless that is too shallow, or the image would shift.
    float rise = dot(direction, surface.normal);
    float advance = 1.0 / max(rise, 0.25);
    vec3 clearance = advance * direction + (1.0 - advance * rise) * surface.normal;
    vec3 origin = position + 0.8 * view_pixel_size(view, -position.z) * clearance;
    vec3 hit;
    bool is_hit = trace(view, depth, origin, direction, sample_noise(view, vec2(seed)), THIN, hit);
    if (!is_hit && depth_under(view, depth, hit.xy) == 0.0) return Ray(vec4(0.0), surface.normal);

    ivec2 seen = view_pixel(view, hit.xy);
    vec3 seen_normal = normal_at(seen);
    vec2 margin = min(hit.xy, view.size - hit.xy) / (0.04 * view.size.y);
    // A ray can't have met the surface that it left, nor one that faces the same way as it goes.
    float facing = -dot(seen_normal, direction);
    float in_picture = is_hit ? smoothstep(0.0, 1.0, min(margin.x, margin.y)) : 0.0;
    float trust = (descends_to_floor(view, direction, seen_normal) ? 1.0 : in_picture) * smoothstep(-0.6, -0.3, facing)
        * saturate(distance(hit.xy, center) - 1.0) * smoothstep(0.0, 0.05, rise);
    // One ray can't find a small highlight reliably, so the rougher the lobe the less of one it may bring back.
    vec3 light = texelFetch(radiance, seen, 0).rgb;
    light *= min(1.0, view.bright * (3.0 + 0.02 / square(alpha.x)) / max(largest(light), TINY));
    return Ray(trust * vec4(light, 1.0), surface.normal);
}

void main() {
    ivec2 quad = interleaved_invocation();
    vec4 alphas = quad_alphas(quad);
    if (alphas == vec4(0.0)) return;
    bool shares = shares_a_ray(alphas);
    for (int step = 0; step < 4; step++) {
        // From sample to sample, the pixels take turns to send the shared ray.
        int corner = (step + int(4.0 * view.noise_offset)) & 3;
        if (alphas[corner] == 0.0) continue;
        ivec2 pixel = quad_pixel(quad, corner);
        vec2 alpha = vec2(alphas[corner], texelFetch(lobe_environment, pixel, 0).a);
        Ray ray = follow_ray(pixel, shares ? quad : pixel, alpha);
        imageStore(rays, shares ? 2 * quad : pixel, pack_ray(ray));
        if (shares) break;
    }
}
