#version 460
// Sends one ray from each glossy pixel, drawn from its lobe, and notes the light of what it meets in the picture.

#include "lib/gbuffer_planes.glsl"
#include "lib/microfacet.glsl"
#include "lib/sampling.glsl"
#include "lib/trace.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 5) uniform texture2D radiance;
layout(binding = 6) uniform texture2D mirror_lobe;
layout(binding = 7) uniform texture2D mirror_light;
// Radiance, premultiplied by how sure the ray is of it. Alpha is negative where no ray was sent.
layout(binding = 8) writeonly uniform image2D rays;

vec4 follow_ray(ivec2 pixel, float pixel_depth, vec2 alpha) {
    vec2 center = vec2(pixel) + 0.5;
    vec3 position = view_position(view, center, pixel_depth), towards_eye = towards_viewer(view, center);
    Surface surface = unpack_core(texelFetch(core, pixel, 0), true);
    mat3 frame = mat3(surface.tangent, cross(surface.normal, surface.tangent), surface.normal);
    vec2 noise = interleaved_noise(pixel, view.noise_offset);
    // The lobe's far tail is left out: it would add little but noise.
    vec3 facet = sample_visible_facet(towards_eye * frame, alpha, turn_by(2.0 * PI * noise.y), 0.85 * noise.x);
    vec3 direction = reflect(-towards_eye, frame * facet);
    direction -= 2.0 * min(dot(direction, surface.normal), 0.0) * surface.normal;

    // The start is clear of the surface, and on the ray itself unless that is too shallow, or the image would shift.
    float rise = dot(direction, surface.normal), advance = 1.0 / max(rise, 0.25);
    vec3 origin = position + 0.8 * view_pixel_size(view, -position.z)
        * (advance * direction + (1.0 - advance * rise) * surface.normal), hit;
    bool is_hit = trace(view, depth, origin, direction, fract(pixel_noise(center) + view.noise_offset), THIN, hit);
    if (!is_hit && depth_under(view, depth, hit.xy) == 0.0) return vec4(0.0);

    ivec2 seen = ivec2(clamp(hit.xy, vec2(0.5), view.size - 0.5));
    vec3 seen_normal = unpack_normal(texelFetch(core, seen, 0).x);
    vec2 margin = min(hit.xy, view.size - hit.xy) / (0.04 * view.size.y);
    // A ray can't have met the surface that it left, nor one that faces the same way as it goes.
    float facing = -dot(seen_normal, direction);
    float in_picture = is_hit ? smoothstep(0.0, 1.0, min(margin.x, margin.y)) : 0.0;
    float trust = (descends_to_floor(view, direction, seen_normal) ? 1.0 : in_picture) * smoothstep(-0.6, -0.3, facing)
        * saturate(distance(hit.xy, center) - 1.0) * smoothstep(0.0, 0.05, rise);
    // One ray can't find a small highlight reliably, so the rougher the lobe the less of one it may bring back.
    vec3 light = texelFetch(radiance, seen, 0).rgb;
    return trust * vec4(light * min(1.0, (3.0 + 0.02 / square(alpha.x)) / max(largest(light), TINY)), 1.0);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    vec4 ray = vec4(0.0, 0.0, 0.0, -1.0);
    if (pixel_depth > 0.0) {
        vec4 lobe = texelFetch(mirror_lobe, pixel, 0);
        if (mirror_strength(lobe) > 0.0) {
            ray = follow_ray(pixel, pixel_depth, vec2(lobe.a, texelFetch(mirror_light, pixel, 0).a));
        }
    }
    imageStore(rays, pixel, ray);
}
