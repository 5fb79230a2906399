// How much of the environment and of each light reaches a pixel. It takes bindings 8 and 9, and follows gbuffer.glsl.
#include "../lib/occlusion.glsl"
#include "shadows.glsl"

layout(constant_id = 7) const bool SHADOWS = false;
layout(constant_id = 9) const bool OCCLUDED = false;

layout(binding = 8) uniform sampler2D occlusion;
layout(binding = 9) uniform utexture2D identity;

// The point being lit.
struct Point {
    ivec2 pixel;
    vec3 position;
    vec3 towards_eye;
    float visibility;  // of the environment
    float bulge;  // how far the smooth surface lies above it
    bool is_opaque;
};

Point point_at(ivec2 pixel, float distance) {
    vec2 center = vec2(pixel) + 0.5;
    Point point;
    point.pixel = pixel;
    point.position = view_point(view, center, distance);
    point.towards_eye = towards_viewer(view, center);
    point.visibility = OCCLUDED ? upsampled_occlusion(occlusion, view.size, pixel, distance) : 1.0;
    point.bulge = 0.0;
    point.is_opaque = true;
    return point;
}

Identity identity_at(ivec2 pixel) { return unpack_identity(texelFetch(identity, pixel, 0).xy); }

float pixel_size_at(Point point) { return view_pixel_size(view, -point.position.z); }

// Of a pixel that was drawn, with these words of the core.
Point drawn_point(ivec2 pixel, float pixel_depth, uvec4 words) {
    Point point = point_at(pixel, view_distance(view, pixel_depth));
    if (SHADOWS && (words.w & HAS_BULGE) != 0u) point.bulge = identity_at(pixel).bulge * pixel_size_at(point);
    return point;
}

// The share of a light that arrives.
vec3 shadow_at(uint light, Point point, vec3 normal, float n_dot_l) {
    float noise = pixel_noise(vec2(point.pixel)) + view.noise_offset;
    // Under grazing light a coarse mesh would show its facets' shadows on itself, so the point is moved out to the
    // smooth surface that they stand for (Hanika 2021).
    vec3 position = scaled_sum(normal, point.bulge * saturate(2.0 - 2.5 * n_dot_l), point.position);
    return shadow_visibility(light, position, normal, point.towards_eye, n_dot_l, pixel_size_at(point), noise,
                             point.is_opaque);
}
