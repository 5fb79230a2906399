// A triangle as a point sees it, and directions that are evenly spread over that. Corners are relative to the point.
#ifndef SPHERICAL_TRIANGLE_GLSL
#define SPHERICAL_TRIANGLE_GLSL

#include "math.glsl"

struct SphericalTriangle {
    // Of unit length.
    vec3 a;
    vec3 b;
    vec3 c;
    float volume;  // of the box that they span
    float solid_angle;
};

// Van Oosterom and Strackee (1983).
SphericalTriangle spherical_triangle(mat3 corners) {
    vec3 a = unit(corners[0]);
    vec3 b = unit(corners[1]);
    vec3 c = unit(corners[2]);
    float volume = abs(dot(a, cross(b, c))) + TINY;
    return SphericalTriangle(a, b, c, volume, 2.0 * atan(volume, 1.0 + dot(a, b) + dot(b, c) + dot(c, a)));
}

// u.x moves c towards a until that share of the solid angle is left, and u.y picks a place on the arc from b to there
// (Arvo 1995, in the form of Peters 2021).
vec3 sample_spherical_triangle(SphericalTriangle triangle, vec2 u) {
    vec3 a = triangle.a;
    vec3 b = triangle.b;
    vec3 c = triangle.c;
    vec2 turn = turn_by(0.5 * u.x * triangle.solid_angle);
    vec3 halfway = unit((triangle.volume * turn.x - dot(a + b, c) * turn.y) * a + (1.0 + dot(a, b)) * turn.y * c);
    vec3 moved = 2.0 * dot(a, halfway) * halfway - a;

    float whole_cosine = dot(b, moved);
    float cosine = mix(1.0, whole_cosine, u.y);
    float along = sqrt(u.y * (1.0 + cosine) / max(1.0 + whole_cosine, TINY));
    return (cosine - along * whole_cosine) * b + along * moved;
}

// The weights of the corners at the place where a ray from the point meets the triangle.
vec3 weights_towards(mat3 corners, vec3 direction) {
    mat3 across = mat3(cross(corners[1], corners[2]), cross(corners[2], corners[0]), cross(corners[0], corners[1]));
    vec3 volumes = abs(direction * across) + TINY;
    return volumes / (volumes.x + volumes.y + volumes.z);
}

#endif
