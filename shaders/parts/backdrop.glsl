// What the camera shows where there is no surface. It takes the constant 27, and follows inputs/environment.glsl.

#include "../lib/ground.glsl"

const uint BACKGROUND_BLACK = 0u;
// A colour or nothing, which is put behind the picture after tone mapping.
const uint BACKGROUND_BACKDROP = 1u;
const uint BACKGROUND_ENVIRONMENT = 2u;
const uint BACKGROUND_STUDIO = 3u;
// The environment, with what it has below the horizon laid on the ground.
const uint BACKGROUND_PROJECTED = 4u;
layout(constant_id = 27) const uint BACKGROUND = BACKGROUND_BLACK;

// Premultiplied by its coverage, which is short of 1 where the backdrop shows.
vec4 background_at(vec2 pixel, vec3 direction) {
    vec4 radiance = vec4(0.0, 0.0, 0.0, BACKGROUND == BACKGROUND_BACKDROP ? 0.0 : 1.0);
    if (BACKGROUND == BACKGROUND_PROJECTED) {
        vec3 eye = view_point(view, pixel, 0.0);
        float height = dot(view.ground, vec4(eye, 1.0));
        float descent = -dot(view.ground.xyz, direction);
        bool meets_ground = height > 0.0 && descent > 1e-4;
        if (meets_ground) direction = direction_in_panorama(view, eye + direction * (height / descent));
    }
    if (BACKGROUND == BACKGROUND_ENVIRONMENT || BACKGROUND == BACKGROUND_PROJECTED) {
        radiance.rgb = environment_radiance(direction, environment.background_roughness);
    }
    if (BACKGROUND == BACKGROUND_STUDIO) {
        vec2 outwards = pixel / view.size - vec2(0.5, 0.45);
        radiance.rgb = environment.studio_backdrop * (1.0 - 0.75 * dot(outwards, outwards));
    }
    return radiance;
}

// A picture on a plain backdrop is set on a page, where the cut edge of a shadow would show as a box.
float edge_fade(vec2 pixel) {
    const float WIDTH = 0.14;  // of the picture's shorter side
    vec2 from_edge = min(pixel, view.size - pixel) - 0.5;
    vec2 fade = smoothstep(0.0, WIDTH * min(view.size.x, view.size.y), from_edge);
    return fade.x * fade.y;
}

// The same where the ground keeps only this share of its light.
vec4 shaded_background(vec4 radiance, vec3 kept, vec2 pixel) {
    if (BACKGROUND == BACKGROUND_BACKDROP) kept = mix(vec3(1.0), kept, edge_fade(pixel));
    return vec4(radiance.rgb * kept, 1.0 - (1.0 - radiance.a) * luminance(kept));
}

// How much a ray that has only gone through things shows the background. One that they have turned far from the
// view's direction shows the environment.
float background_share(vec3 direction, vec3 view_direction) {
    return smoothstep(0.6, 0.85, dot(direction, view_direction));
}

// A surface's own `light`, and the `share` of what is `seen` through it. The two vectors are premultiplied.
vec4 in_front_of(vec3 light, vec3 share, vec4 seen) {
    // Alpha has no colour, so what a tint passes beyond its least channel is added as light.
    float open = (1.0 - seen.a) * smallest(share);
    vec3 backdrop = environment.backdrop.rgb * view.display_white;
    light += share * seen.rgb + ((1.0 - seen.a) * share - open) * backdrop;
    // A highlight needs coverage to show, which it takes from the backdrop.
    float left_open = min(open, 1.0 - saturate(largest(light) / view.display_white));
    return vec4(light + (open - left_open) * environment.backdrop.a * backdrop, 1.0 - left_open);
}
