#version 460
// Sends two cosine-weighted rays from every second pixel each way, and notes how much more light they meet in the
// picture than the environment would have given.

#include "inputs/gbuffer.glsl"
#include "inputs/environment.glsl"
#include "lib/sampling.glsl"
#include "lib/trace.glsl"
#include "parts/interleaved_rows.glsl"

layout(binding = 5) uniform texture2D radiance;
layout(binding = 6) writeonly uniform image2D gains;  // and the distance, which is 0 where there is nothing

// So few rays can't find a highlight or a sun reliably. The one is cut to this, and the other blurred by this.
const float BRIGHTEST = 4.0;
const float ENVIRONMENT_ROUGHNESS = 0.63;
// Rays from a floor go up behind what stands on it, and must still meet that, or it would seem to float.
const float THICKNESS = 0.75;

vec3 gain(ivec2 texel, vec3 position) {
    vec3 normal = normal_at(2 * texel);
    vec3 sum = vec3(0.0);
    vec3 hit;
    vec3 origin = position + 1.5 * view_pixel_size(view, -position.z) * normal;
    vec3 open = matte_radiance(normal);
    vec2 noise = interleaved_noise(texel, view.noise_offset);
    for (int ray = 0; ray < 2; ray++) {
        float height = 0.5 * (noise.x + float(ray));
        vec3 direction = axes_across(normal) * (sqrt(1.0 - height) * turn_by(PI * (2.0 * noise.y + float(ray))))
            + sqrt(height) * normal;
        bool is_hit = trace(view, depth, origin, direction, sample_noise(view, vec2(texel)), THICKNESS, hit);
        ivec2 seen = view_pixel(view, hit.xy);
        vec3 seen_normal = normal_at(seen);
        if (!is_hit && (depth_under(view, depth, hit.xy) == 0.0 || !descends_to_floor(view, direction, seen_normal))) {
            continue;
        }
        // A blocked ray takes away little more than its share, or the few that point at a lamp would leave blotches.
        vec3 hidden = min(environment.ambient + environment_radiance(direction, ENVIRONMENT_ROUGHNESS), 2.0 * open);
        vec3 light = texelFetch(radiance, seen, 0).rgb;
        sum += light * min(1.0, max(BRIGHTEST * view.bright, largest(hidden)) / max(largest(light), TINY)) - hidden;
    }
    return 0.5 * sum;
}

void main() {
    ivec2 texel = interleaved_invocation();
    vec2 pixel = vec2(2 * texel) + 0.5;
    if (any(greaterThan(pixel, view.size))) return;
    float pixel_depth = texelFetch(depth, 2 * texel, 0).r;
    vec4 result = vec4(0.0);
    if (pixel_depth > 0.0) {
        vec3 position = view_position(view, pixel, pixel_depth);
        result = vec4(gain(texel, position), -position.z);
    }
    imageStore(gains, texel, result);
}
