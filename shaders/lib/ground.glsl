// The studio's floor, which shows only as the shadows on it.
#include "view.glsl"

// How far along the view's axis a pixel meets the floor, or 0 if it doesn't.
float ground_distance(View view, vec2 pixel) {
    vec3 origin = view_point(view, pixel, 0.0);
    vec3 direction = view_point(view, pixel, 1.0) - origin;
    float height = dot(view.ground, vec4(origin, 1.0));
    float descent = -dot(view.ground.xyz, direction);
    return height > 0.0 && descent > 1e-4 ? height / descent : 0.0;
}
