// The camera. Everything is lit in view space, with the eye at the origin looking along -z, so that precision is
// best where one looks however far the scene is from the world's origin.
#ifndef VIEW_GLSL
#define VIEW_GLSL

#include "math.glsl"

struct View {
    mat4 clip_from_view;
    mat4 world_from_view;  // the rotation alone
    vec4 ground;  // the world's up direction, and in w the eye's height over the ground
    vec3 ground_center;  // under the models
    float ground_radius;  // past this they cast too little on it to matter
    vec3 lens_offset;  // of this sample's eye, from the lens's middle
    vec2 size;
    // A pixel's place in the plane z = -1, or in any plane for an orthographic camera.
    vec2 plane_from_pixel_scale;
    vec2 plane_from_pixel_offset;
    float perspective;  // 1, or 0 for orthographic
    float near;
    float far;  // only an orthographic camera has one
    float exposure;  // the factor that radiance is stored with
    float largest_radiance;  // that the targets can hold
    float display_white;  // what a backdrop of 1 is stored as
    float bright;  // a ray that finds far more than this has met a highlight, and is cut short of it
    float emission_scale;  // from the G-buffer's emission to radiance
    float noise_offset;  // differs from sample to sample of one picture
};

// Depth is reversed: 1 at the near plane, and 0 at the far one or where nothing was drawn.
float view_distance(View view, float depth) {
    return view.perspective > 0.0 ? view.near / depth : mix(view.far, view.near, depth);
}

vec2 view_plane(View view, vec2 pixel) { return fma(pixel, view.plane_from_pixel_scale, view.plane_from_pixel_offset); }

// The pixel at a place, or the nearest one in the picture. Adding 2^23 leaves an integer in a float's low bits, which
// lavapipe does several times faster than a conversion.
ivec2 view_pixel(View view, vec2 place) {
    return floatBitsToInt(clamp(place, vec2(0.5), view.size - 0.5) + 8388607.5) & 0x7fffff;
}

// In [0, 1). It differs between neighbouring pixels, and from sample to sample.
float sample_noise(View view, vec2 pixel) { return fract(pixel_noise(pixel) + view.noise_offset); }

// How much larger than in the plane things are at a distance.
float view_spread(View view, float distance) { return view.perspective > 0.0 ? distance : 1.0; }

float view_pixel_size(View view, float distance) { return view.plane_from_pixel_scale.x * view_spread(view, distance); }

vec3 view_point(View view, vec2 pixel, float distance) {
    return vec3(view_plane(view, pixel) * view_spread(view, distance), -distance);
}

vec3 view_position(View view, vec2 pixel, float depth) { return view_point(view, pixel, view_distance(view, depth)); }

vec3 towards_viewer(View view, vec2 pixel) { return unit(vec3(-view.perspective * view_plane(view, pixel), 1.0)); }

#endif
