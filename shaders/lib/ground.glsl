// The ground, which shows only as the shadows on it.
#ifndef GROUND_GLSL
#define GROUND_GLSL

#include "view.glsl"

// The ground has no lists of lights, so the raster method lights it by only the first this many.
const uint MOST_GROUND_LIGHTS = 32u;

// How far along the view's axis a pixel meets the floor, or 0 if it doesn't.
float ground_distance(View view, vec2 pixel) {
    vec3 origin = view_point(view, pixel, 0.0);
    vec3 direction = view_point(view, pixel, 1.0) - origin;
    float height = dot(view.ground, vec4(origin, 1.0));
    float descent = -dot(view.ground.xyz, direction);
    return height > 0.0 && descent > 1e-4 ? height / descent : 0.0;
}

// With no environment there is nothing for a shadow to darken. The ground then shows this share of the light on it,
// which fades out around the models.
float bare_ground_albedo(View view, vec3 position) {
    return 0.4 * square(1.0 - smoothstep(0.0, view.ground_radius, distance(position, view.ground_center)));
}

// The direction in which the panorama was taken of a point of the ground, if its camera stood over the models.
vec3 direction_in_panorama(View view, vec3 position) {
    const float HEIGHT = 1.0;  // in radii of the ground
    return unit(position - view.ground_center - HEIGHT * view.ground_radius * view.ground.xyz);
}

#endif
