#version 460
// Lights each pixel of the G-buffer with one batch of lights. A workgroup is one tile, so its list is uniform.
#extension GL_KHR_shader_subgroup_vote : require

#include "lib/gbuffer_planes.glsl"
#include "lib/brdf.glsl"
#include "lib/display.glsl"
#include "lib/lights.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

// What the scene's materials have. Code for the rest is never compiled.
layout(constant_id = 0) const bool ANY_METAL = false;
layout(constant_id = 1) const bool ANY_ANISOTROPY = false;
layout(constant_id = 2) const bool ANY_COAT = false;
layout(constant_id = 3) const bool ANY_COAT_ANISOTROPY = false;
layout(constant_id = 4) const bool ANY_EXTRAS = false;
layout(constant_id = 5) const bool CULLED = false;
layout(constant_id = 6) const bool AMBIENT = false;
// A later batch adds to `earlier`, and leaves ambient light and emission to the first.
layout(constant_id = 7) const bool LATER_BATCH = false;
// With no pass between this and tone mapping, `target` is the display, and radiance is never stored.
layout(constant_id = 8) const bool TO_DISPLAY = false;
layout(constant_id = 9) const uint CURVE = 0u;

const bool ALL_PLAIN = !ANY_METAL && !ANY_ANISOTROPY && !ANY_COAT && !ANY_EXTRAS;

layout(binding = 5, std430) readonly buffer Lights { Light lights[]; };
layout(binding = 6, std430) readonly buffer Tiles { uvec2 tiles[]; };
layout(binding = 7, std430) readonly buffer Lists { uint light_lists[]; };
layout(binding = 8) uniform texture2D earlier;
layout(binding = 9) writeonly uniform image2D target;

layout(push_constant) uniform Batch {
    vec4 backdrop;
    vec3 ambient;
    uint light_count;
    uint first_tile_row;
    uint tiles_per_row;
};

// The least cosine between a shading normal and the view. One that faces further away is bent to this.
const float MIN_FACING = 0.004;

vec3 shade(Surface surface, vec3 position, vec3 towards_eye, Lobes lobes) {
    vec3 normal = normalize(surface.normal + max(MIN_FACING - dot(surface.normal, towards_eye), 0.0) * towards_eye);
    vec3 tangent = normalize(surface.tangent - normal * dot(normal, surface.tangent));
    mat3 frame = mat3(tangent, cross(normal, tangent), normal);
    Brdf brdf = prepare_brdf(surface.keys, towards_eye * frame, normalize((surface.coat_tangent * frame).xy), lobes);

    vec3 radiance = vec3(0.0);
    if (!LATER_BATCH) {
        radiance = surface.keys.emission_color * view.exposure;
        if (AMBIENT) radiance += surface.keys.ambient_exposure * ambient * total(brdf_albedo(brdf));
    }
    uvec2 list = CULLED ? tiles[gl_WorkGroupID.y * tiles_per_row + gl_WorkGroupID.x] : uvec2(0u, light_count);
    for (uint i = list.x; i < list.x + list.y; i++) {
        Light light = lights[CULLED ? light_lists[i] : i];
        vec3 direction;
        float received = light_falloff(light, position, direction) * dot(direction, normal);
        if (received > 0.0) radiance += light.color * received * total(evaluate_brdf(brdf, lobes, direction * frame));
    }
    return radiance;
}

vec3 light_pixel(ivec2 pixel, float pixel_depth) {
    vec2 center = vec2(pixel) + 0.5;
    vec3 position = view_position(view, center, pixel_depth), towards_eye = towards_viewer(view, center);
    uvec4 packed = texelFetch(core, pixel, 0);
    Surface surface = unpack_core(packed, false);

    // The choice is made for a whole subgroup and outside the loop over lights, so plain pixels pay for nothing else.
    bool has_coat = ANY_COAT && (packed.w & HAS_COAT) != 0u, has_extras = ANY_EXTRAS && (packed.w & HAS_EXTRAS) != 0u;
    bool is_metal = ANY_METAL && surface.keys.metallic > 0.0;
    bool is_anisotropic = ANY_ANISOTROPY && surface.keys.anisotropy > 0.0;
    if (ALL_PLAIN || !subgroupAny(has_coat || has_extras || is_metal || is_anisotropic)) {
        return shade(surface, position, towards_eye, Lobes(false, false, false, false, false));
    }

    surface = unpack_core(packed, ANY_ANISOTROPY);
    if (has_coat) unpack_coat(texelFetch(coat, pixel, 0).xy, ANY_COAT_ANISOTROPY, surface);
    if (has_extras) unpack_extras(texelFetch(extras, pixel, 0), surface.keys);
    Lobes lobes = Lobes(ANY_METAL && subgroupAny(is_metal), ANY_ANISOTROPY && subgroupAny(is_anisotropic),
                        ANY_COAT && subgroupAny(has_coat),
                        ANY_COAT_ANISOTROPY && subgroupAny(surface.keys.coat_anisotropy > 0.0),
                        ANY_EXTRAS && subgroupAny(largest(surface.keys.sheen_color) > 0.0));
    return shade(surface, position, towards_eye, lobes);
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy + uvec2(0u, first_tile_row * TILE_SIZE));
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;

    float pixel_depth = texelFetch(depth, pixel, 0).r;
    vec4 radiance = vec4(0.0);
    if (pixel_depth > 0.0) radiance = vec4(light_pixel(pixel, pixel_depth), 1.0);
    if (LATER_BATCH) radiance.rgb += texelFetch(earlier, pixel, 0).rgb;
    radiance = min(radiance, LARGEST_HALF);
    imageStore(target, pixel, TO_DISPLAY ? display_codes(CURVE, radiance, backdrop, vec2(pixel)) : radiance);
}
