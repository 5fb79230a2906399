// The ray that a glossy pixel sends, drawn from its lobe. It follows inputs/specular_lobe.glsl.
#include "../lib/microfacet.glsl"
#include "../lib/sampling.glsl"

struct Departure {
    vec3 origin;
    vec3 direction;
    vec3 normal;  // of the surface that it leaves
};

float other_lobe_alpha(ivec2 pixel) { return texelFetch(lobe_environment, pixel, 0).a; }

// `seed` is the ray's place among its neighbours.
Departure depart(ivec2 pixel, ivec2 seed, vec2 alpha) {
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
    return Departure(position + 0.8 * view_pixel_size(view, -position.z) * clearance, direction, surface.normal);
}

// One ray can't find a small highlight reliably, so the rougher the lobe the less of one it may bring back.
vec3 without_glints(vec3 light, vec2 alpha) {
    return light * min(1.0, view.bright * (3.0 + 0.02 / square(alpha.x)) / max(largest(light), TINY));
}
