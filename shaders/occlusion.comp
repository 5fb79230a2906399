#version 460
// How much of the sky a point sees, for every second pixel each way. This is GTAO's cosine-weighted integral over
// slices through the view direction (Jimenez et al. 2016), with each slice cut into 32 sectors of equal weight so
// that light can pass behind thin things (Therrien et al. 2023).
#extension GL_EXT_samplerless_texture_functions : require

#include "lib/ground.glsl"
#include "lib/sampling.glsl"
#include "parts/interleaved_rows.glsl"

layout(constant_id = 0) const bool GROUND = false;

layout(binding = 0) uniform Camera { View view; };
layout(binding = 1) uniform texture2D depth;
layout(binding = 2) writeonly uniform image2D noisy;  // visibility and distance

layout(constant_id = 1) const uint STEPS = 6u;  // each way along a slice
const int SLICES = 2;
// How far occluders are looked for, as a share of the picture's height. Further ones are not counted, so a closed
// room is lit as if its far walls were open.
const float REACH = 0.3;
// An occluder is taken to be this many times as thick as it is far away, which closes the gaps between taps.
const float THICKNESS = 1.1;

// 0 where there is nothing.
float distance_at(vec2 pixel) {
    float pixel_depth = texelFetch(depth, view_pixel(view, pixel), 0).r;
    if (pixel_depth > 0.0) return view_distance(view, pixel_depth);
    return GROUND ? ground_distance(view, pixel) : 0.0;
}

// The step to the neighbour on the side where the surface goes on.
vec3 surface_step(vec2 pixel, vec3 position, vec2 axis) {
    vec2 after = min(pixel + axis, view.size - 0.5);
    vec2 before = max(pixel - axis, 0.5);
    vec3 forward = view_point(view, after, distance_at(after)) - position;
    vec3 backward = position - view_point(view, before, distance_at(before));
    return unit(before == pixel || (after != pixel && abs(forward.z) < abs(backward.z)) ? forward : backward);
}

// The integral of cos(t - n) |sin t| from the view direction to an angle t, which is given by its cosine and its side.
// `normal` is the cosine and sine of n. The arc cosine is Eberly's (2014) first-degree one.
float slice_weight(float cosine, float side, vec2 normal) {
    float root = sqrt(max(1.0 - abs(cosine), 0.0));
    float sine = root * sqrt(1.0 + abs(cosine));
    float angle = root * fma(abs(cosine), -0.156583, 0.5 * PI);
    angle = cosine < 0.0 ? PI - angle : angle;
    return 0.5 * fma(side * normal.y, angle - sine * cosine, normal.x * sine * sine);
}

// The sectors below a share of a slice's weight.
uint sectors_below(float share) {
    uint count = floatBitsToUint(fma(saturate(share), 32.0, 8388608.0)) & 63u;
    return count == 32u ? ~0u : (1u << count) - 1u;
}

float visibility(ivec2 texel, vec2 pixel, vec3 position) {
    vec3 towards_eye = towards_viewer(view, pixel);
    vec3 normal = unit(cross(surface_step(pixel, position, vec2(0.0, 1.0)),
                             surface_step(pixel, position, vec2(1.0, 0.0))));
    vec2 noise = interleaved_noise(texel, view.noise_offset);
    float reach = REACH * view.size.y;
    float radius = 2.0 * reach * view_pixel_size(view, -position.z);

    vec2 heading = turn_by(PI * noise.x / float(SLICES));
    vec2 sums = vec2(0.0);
    for (int slice = 0; slice < SLICES; slice++) {
        vec3 sideways = vec3(heading.x, -heading.y, 0.0);
        sideways = unit(sideways - towards_eye * dot(sideways, towards_eye));
        vec2 projected = vec2(max(dot(normal, towards_eye), 1e-3), dot(normal, sideways));
        vec2 tilt = normalize(projected);
        float below = slice_weight(tilt.y, -1.0, tilt);
        float whole = below + slice_weight(-tilt.y, 1.0, tilt);

        uint hidden = 0u;
        for (int tap = 0; tap < 2 * int(STEPS); tap++) {
            float side = (tap & 1) == 0 ? 1.0 : -1.0;
            float along = (float(tap >> 1) + noise.y) / float(STEPS);
            vec2 other = floor(pixel + heading * (side * fma(along * along, reach, 1.5))) + 0.5;
            vec2 inside = clamp(other, vec2(0.5), view.size - 0.5);
            float distance = distance_at(inside);
            vec3 front = view_point(view, inside, distance) - position;
            float gap = sqrt(fused_dot(front, front));
            // The slope keeps a plane from hiding itself through the taps' rounding to pixels.
            if (distance > 0.0 && inside == other && gap < radius && fused_dot(front, normal) > 0.04 * gap) {
                float near_cosine = fused_dot(front, towards_eye) / gap;
                // Thinning out towards the radius leaves no edge there.
                float thickness = THICKNESS * saturate(2.0 - 2.0 * gap / radius);
                float far_cosine = (near_cosine - thickness)
                    * inversesqrt(max(fma(thickness, thickness - 2.0 * near_cosine, 1.0), 1e-6));
                float near_share = fma(side, slice_weight(near_cosine, side, tilt), below) / whole;
                float far_share = fma(side, slice_weight(max(far_cosine, -side * tilt.y), side, tilt), below) / whole;
                hidden |= sectors_below(near_share) ^ sectors_below(far_share);
            }
        }
        sums += length(projected) * whole * vec2(1.0 - float(bitCount(hidden)) / 32.0, 1.0);
        heading = turned(heading, turn_by(PI / float(SLICES)));
    }
    return sums.x / sums.y;
}

void main() {
    ivec2 texel = interleaved_invocation();
    vec2 pixel = vec2(2 * texel) + 0.5;
    if (any(greaterThan(pixel, view.size))) return;
    float distance = distance_at(pixel);
    float seen = distance > 0.0 ? visibility(texel, pixel, view_point(view, pixel, distance)) : 1.0;
    imageStore(noisy, texel, vec4(seen, distance, 0.0, 0.0));
}
