#version 460
// Puts one lit, translucent layer over all that lies behind it: by its opacity, and by what it refracts.

#include "inputs/gbuffer.glsl"
#include "inputs/environment.glsl"
#include "inputs/tiles.glsl"
#include "lib/microfacet.glsl"
#include "lib/sampling.glsl"
#include "lib/trace.glsl"
#include "parts/backdrop.glsl"

layout(constant_id = 0) const bool SOLIDS = false;

layout(binding = 5) uniform utexture2D identity;
layout(binding = 6, std430) readonly buffer Materials { MaterialRecord materials[]; };
layout(binding = 7) uniform texture2D layer;  // what it reflects and emits
layout(binding = 8) uniform texture2D transmittance;  // the share that enters it
layout(binding = 9) uniform sampler2D behind;
layout(binding = 14) uniform texture2D opaque_depth;
// The nearest faces behind this layer through which light leaves a solid.
layout(binding = 15) uniform texture2D exit_depth;
layout(binding = 16) uniform utexture2D exit_core;
layout(binding = 17) writeonly uniform image2D combined;  // the same image as `layer`

layout(push_constant) uniform Area { Band band; };

// The mean of `behind` over a disc. It weighs less towards its rim, as a lobe does.
vec4 blurred_behind(vec2 place, float radius, float noise) {
    const int TAPS = 16;
    if (radius < 0.5) return textureLod(behind, place / view.size, 0.0);
    vec2 turn = turn_by(2.0 * PI * noise);
    vec4 sum = vec4(0.0);
    for (int tap = 0; tap < TAPS; tap++) {
        float reach = 1.5 * min(radius, 0.2 * view.size.y) * (float(tap) + 0.5) / float(TAPS);
        sum += textureLod(behind, (place + reach * turn) / view.size, 0.0);
        turn = turned(turn, GOLDEN_TURN);
    }
    return sum / float(TAPS);
}

// The radius in pixels of a cone that starts at `origin`, where it meets a depth.
float cone_radius(vec3 origin, vec3 hit, float angle) {
    if (hit.z <= 0.0) return view.perspective * angle / view_pixel_size(view, 1.0);
    vec3 position = view_position(view, hit.xy, hit.z);
    return angle * distance(origin, position) / view_pixel_size(view, -position.z);
}

// For a ray that meets nothing before `end`, where it vanishes or leaves the picture. Indoors, the picture there is a
// better guess than the environment, which walls would hide.
vec4 light_beyond(vec3 origin, vec3 direction, vec2 end, float angle, float noise) {
    vec2 margin = min(end, view.size - end) / (0.05 * view.size.y);
    float shown = direction.z > 0.0 ? 0.0 : saturate(min(margin.x, margin.y) - 0.1);
    if (depth_under(view, opaque_depth, end) > 0.0) {
        shown = float(direction.z < 0.0 || (!ENVIRONMENT_MAP && min(margin.x, margin.y) < 0.2));
    }
    vec4 pictured = blurred_behind(end, cone_radius(origin, vec3(end, 0.0), angle), noise);
    vec3 around = environment.ambient + environment_radiance(direction, sqrt(min(angle, 1.0)));
    return mix(vec4(around, 1.0), pictured, shown);
}

vec4 light_along(vec3 origin, vec3 direction, float angle, float noise) {
    vec3 hit;
    if (!trace(view, opaque_depth, origin, direction, noise, THIN, hit)) {
        return light_beyond(origin, direction, hit.xy, angle, noise);
    }
    return blurred_behind(hit.xy, cone_radius(origin, hit, angle), noise);
}

// Where a ray inside a solid comes out (Wyman 2005): its length, which `longest` bounds, and the inward normal
// there. With no face to leave by, the solid is a slab.
float find_exit(vec3 entry, vec3 direction, float longest, inout vec3 normal) {
    float length = 0.0;
    float path = longest;
    for (int guess = 0; guess < 3; guess++) {
        vec2 place = picture_point(view, view.clip_from_view * vec4(entry + length * direction, 1.0)).xy;
        float face_depth = depth_under(view, exit_depth, place);
        if (face_depth == 0.0) {
            length *= 0.5;
            continue;
        }
        vec3 face_normal = unpack_normal(texelFetch(exit_core, view_pixel(view, place), 0).x);
        float approach = -dot(face_normal, direction);
        vec3 to_face = view_position(view, floor(place) + 0.5, face_depth) - entry;
        // A face that the ray runs along or away from says nothing of the way out, but that it is further on.
        if (approach > 0.05) {
            normal = face_normal;
            path = clamp(-dot(to_face, face_normal) / approach, 0.0, longest);
        }
        length = path;
    }
    return path;
}

// The light that comes through a solid, by Snell's law at both faces and Beer's between them.
vec4 through_solid(MaterialRecord record, vec3 position, vec3 towards_eye, vec3 normal, float angle, float noise,
                   out vec3 tint) {
    vec3 inside = refract(-towards_eye, normal, 1.0 / record.ior);
    float path = find_exit(position, inside, record.thickness / max(-dot(inside, normal), 0.05), normal);
    tint = attenuation(record, path);
    vec3 exit = position + path * inside;
    vec3 outside = refract(inside, normal, record.ior);

    // What the far face reflects, which past the critical angle is everything, crosses once more and then leaves
    // unbent and untraced.
    float reflected = outside == vec3(0.0)
        ? 1.0 : schlick_fresnel(largest(record.factors.specular_color), saturate(-dot(outside, normal)));
    vec3 back = reflect(inside, normal);
    vec3 start;
    vec3 span;
    ray_in_picture(view, exit, back, start, span);
    vec4 light = reflected * vec4(tint, 1.0) * light_beyond(exit, back, start.xy + span.xy, angle, noise);
    if (reflected < 1.0) light += (1.0 - reflected) * light_along(exit, outside, angle, noise);
    return light;
}

vec4 over(ivec2 pixel, float pixel_depth, vec4 unbent) {
    Identity id = unpack_identity(texelFetch(identity, pixel, 0).xy);
    vec3 share = texelFetch(transmittance, pixel, 0).rgb;
    vec4 light = vec4(texelFetch(layer, pixel, 0).rgb, 1.0);
    if (largest(share) > 0.0) {
        vec2 center = vec2(pixel) + 0.5;
        vec3 position = view_position(view, center, pixel_depth);
        vec3 towards_eye = towards_viewer(view, center);
        Surface surface = unpack_core(texelFetch(core, pixel, 0), false);
        float noise = sample_noise(view, center);
        // A facet turns a ray by its slope times ior - 1, at each of two faces.
        float angle = 1.4 * square(surface.material.roughness) * (materials[id.material].ior - 1.0);
        vec4 seen;
        if (SOLIDS && materials[id.material].thickness > 0.0) {
            vec3 normal = unit(surface.normal + max(0.01 - dot(surface.normal, towards_eye), 0.0) * towards_eye);
            vec3 tint;
            seen = through_solid(materials[id.material], position, towards_eye, normal, angle, noise, tint);
            share *= tint;
        } else {
            vec3 straight_on = vec3(center, depth_under(view, opaque_depth, center));
            seen = blurred_behind(center, cone_radius(position, straight_on, angle), noise);
        }
        light = in_front_of(light.rgb, share, seen);
    }
    return min(mix(unbent, light, id.opacity), view.largest_radiance);
}

void main() {
    uint tile;
    if (!find_tile(band, PLAIN_TILES, tile)) return;
    ivec2 corner = ivec2(band_tile(band, tile) * TILE_SIZE);
    for (uint first = 0u; first < TILE_SIZE * TILE_SIZE; first += gl_WorkGroupSize.x) {
        ivec2 pixel = corner + place_in_tile(first + gl_LocalInvocationID.x);
        if (any(greaterThanEqual(vec2(pixel), view.size))) continue;
        float pixel_depth = texelFetch(depth, pixel, 0).r;
        if (pixel_depth > 0.0) imageStore(combined, pixel, over(pixel, pixel_depth, texelFetch(behind, pixel, 0)));
    }
}
