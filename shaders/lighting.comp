#version 460
// Lights each pixel of the G-buffer with one batch of lights. A workgroup is one tile, so its list is uniform.
#extension GL_KHR_shader_subgroup_vote : require

#include "inputs/gbuffer.glsl"
#include "inputs/shadows.glsl"
#include "inputs/surroundings.glsl"
#include "lib/ground.glsl"
#include "lib/lights.glsl"
#include "lib/occlusion.glsl"
#include "lib/shading_models.glsl"
#include "parts/display.glsl"
#include "parts/lighting_variant.glsl"

// A software driver runs a tile quickest as one vector that steps through it, and a GPU with a thread for each pixel.
layout(local_size_x_id = 30) in;

layout(binding = 5, std430) readonly buffer Lights { Light lights[]; };
layout(binding = 6, std430) readonly buffer Tiles { uvec2 tiles[]; };
layout(binding = 7, std430) readonly buffer Lists { uint light_lists[]; };
layout(binding = 8) uniform sampler2D occlusion;
layout(binding = 9) uniform texture2D earlier;
layout(binding = 20) uniform utexture2D identity;
layout(binding = 21, std430) readonly buffer Materials { Material materials[]; };

layout(binding = 22) writeonly uniform image2D target;
// The light that goes under the surface, without the diffuse albedo. For a translucent layer, the share that goes
// through.
layout(binding = 23) writeonly uniform image2D beneath;
layout(binding = 27) uniform texture2D earlier_beneath;  // the same image
// See inputs/mirror.glsl.
layout(binding = 24) writeonly uniform image2D mirror_lobe;
layout(binding = 25) writeonly uniform image2D mirror_light;
layout(binding = 26, std430) writeonly buffer Probed { vec4 contributions[]; };

layout(push_constant) uniform Batch {
    ivec2 probed_pixel;
    uvec2 first_tile;
    uint light_count;
    uint tiles_per_row;
};

// The point being lit.
struct Point {
    ivec2 pixel;
    vec3 position;
    vec3 towards_eye;
    float visibility;  // of the surroundings
    float bulge;  // how far the smooth surface lies above it
    mat3 frame;  // tangent, bitangent and normal
};

#include "parts/shade.glsl"

bool is_present(uint presence, bool at_pixel) { return presence == IN_ALL || (presence == IN_SOME && at_pixel); }
bool is_needed(uint presence, bool at_pixel) { return is_present(presence, subgroupAny(at_pixel)); }

Point point_at(ivec2 pixel, float distance) {
    vec2 center = vec2(pixel) + 0.5;
    float visibility = OCCLUDED ? upsampled_occlusion(occlusion, view.size, pixel, distance) : 1.0;
    return Point(pixel, view_point(view, center, distance), towards_viewer(view, center), visibility, 0.0, mat3(1.0));
}

vec3 light_surface(Point point) {
    uvec4 words = texelFetch(core, point.pixel, 0);
    Surface surface = unpack_core(words, false);
    if (SHADOWS && (words.w & HAS_BULGE) != 0u) {
        float pixels = unpack_identity(texelFetch(identity, point.pixel, 0).xy).bulge;
        point.bulge = pixels * view_pixel_size(view, -point.position.z);
    }
    bool has_coat = is_present(COAT, (words.w & HAS_COAT) != 0u);
    bool has_extras = is_present(EXTRAS, (words.w & HAS_EXTRAS) != 0u);
    bool is_metal = is_present(METAL, surface.keys.metallic > 0.0);
    bool is_anisotropic = is_present(ANISOTROPY, surface.keys.anisotropy > 0.0);

    // The choice is made for a whole subgroup and outside the loop over lights, so plain pixels pay for nothing else.
    uint layered = max(max(METAL, ANISOTROPY), max(COAT, EXTRAS));
    if (!is_needed(layered, has_coat || has_extras || is_metal || is_anisotropic)) {
        return shade(surface, point, Lobes(false, false, false, false, false));
    }

    surface = unpack_core(words, ANISOTROPY != IN_NONE);
    if (has_coat) unpack_coat(texelFetch(coat, point.pixel, 0).xy, COAT_ANISOTROPY != IN_NONE, surface);
    if (has_extras) unpack_extras(texelFetch(extras, point.pixel, 0), surface.keys);
    Lobes lobes = Lobes(is_needed(METAL, is_metal), is_needed(ANISOTROPY, is_anisotropic), is_needed(COAT, has_coat),
                        is_needed(COAT_ANISOTROPY, surface.keys.coat_anisotropy > 0.0),
                        is_needed(min(EXTRAS, IN_SOME), largest(surface.keys.sheen_color) > 0.0));
    return shade(surface, point, lobes);
}

// The share of its light that the studio's floor keeps. The key light is the first and only one.
vec3 ground_brightness(ivec2 pixel) {
    const float KEY_SHARE = 0.5;
    float distance = ground_distance(view, vec2(pixel) + 0.5);
    if (distance == 0.0) return vec3(1.0);
    Point point = point_at(pixel, distance);
    vec3 key = SHADOWS ? shadow_at(0u, point, view.ground.xyz, 1.0) : vec3(1.0);
    return mix(vec3(1.0), key, KEY_SHARE) * mix(1.0, point.visibility, 0.9);
}

// A picture on a plain backdrop is set on a page, where the cut edge of a shadow would show as a box.
float edge_fade(vec2 pixel) {
    const float WIDTH = 0.14;  // of the picture's shorter side
    vec2 from_edge = min(pixel, view.size - pixel) - 0.5;
    vec2 fade = smoothstep(0.0, WIDTH * min(view.size.x, view.size.y), from_edge);
    return fade.x * fade.y;
}

// Premultiplied by its coverage, which is short of 1 where the backdrop shows.
vec4 background(ivec2 pixel) {
    vec2 center = vec2(pixel) + 0.5;
    vec4 radiance = vec4(0.0, 0.0, 0.0, BACKGROUND == BACKGROUND_BACKDROP ? 0.0 : 1.0);
    if (BACKGROUND == BACKGROUND_ENVIRONMENT) {
        radiance.rgb = environment_radiance(-towards_viewer(view, center), surroundings.background_roughness);
    }
    if (BACKGROUND == BACKGROUND_STUDIO) {
        vec2 outwards = center / view.size - vec2(0.5, 0.45);
        radiance.rgb = surroundings.studio_backdrop * (1.0 - 0.75 * dot(outwards, outwards));
    }
    if (!GROUND) return radiance;
    vec3 kept = ground_brightness(pixel);
    if (BACKGROUND == BACKGROUND_BACKDROP) kept = mix(vec3(1.0), kept, edge_fade(center));
    return vec4(radiance.rgb * kept, 1.0 - (1.0 - radiance.a) * luminance(kept));
}

void light_pixel(ivec2 pixel) {
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    vec4 result;
    if (pixel_depth > 0.0) {
        result = vec4(light_surface(point_at(pixel, view_distance(view, pixel_depth))), 1.0);
        if (LATER_BATCH) result.rgb += texelFetch(earlier, pixel, 0).rgb;
        result = clamp(result, 0.0, view.largest_radiance);
        if (TO_DISPLAY) result = displayed(vec4(result.rgb, 1.0), vec4(0.0), pixel);
    } else if (TRANSLUCENT || STARTS_BLACK) {
        return;
    } else {
        result = min(background(pixel), view.largest_radiance);
        if (TO_DISPLAY) result = displayed(result, surroundings.backdrop, pixel);
    }
    imageStore(target, pixel, result);
}

void main() {
    ivec2 corner = ivec2((tile_in_band() + first_tile) * TILE_SIZE);
    for (uint first = 0u; first < TILE_SIZE * TILE_SIZE; first += gl_WorkGroupSize.x) {
        // Eight threads in a row take 4 x 2 pixels, which are more alike than 8 x 1.
        int index = int(first + gl_LocalInvocationID.x);
        ivec2 pixel = corner + ivec2((index & 3) | (index >> 1 & 4), (index >> 2 & 1) | (index >> 3 & 6));
        if (all(lessThan(vec2(pixel), view.size))) light_pixel(pixel);
    }
}
