#version 460
// Lights each pixel of the G-buffer with one batch of lights. A workgroup is one tile, so its list is uniform.
#extension GL_KHR_shader_subgroup_vote : require

#include "lib/gbuffer_planes.glsl"
#include "lib/brdf.glsl"
#include "lib/display.glsl"
#include "lib/lights.glsl"

// A software driver runs a tile quickest as one vector that steps through it, and a GPU with a thread for each pixel.
layout(local_size_x_id = 10) in;

// How many of the scene's materials have each lobe. Code for a lobe that none has is never compiled, and one that all
// have needs no test.
const uint IN_NONE = 0u;
const uint IN_SOME = 1u;
const uint IN_ALL = 2u;
layout(constant_id = 0) const uint METAL = IN_NONE;
layout(constant_id = 1) const uint ANISOTROPY = IN_NONE;
layout(constant_id = 2) const uint COAT = IN_NONE;
layout(constant_id = 3) const uint COAT_ANISOTROPY = IN_NONE;
layout(constant_id = 4) const uint EXTRAS = IN_NONE;
layout(constant_id = 5) const bool CULLED = false;
layout(constant_id = 6) const bool AMBIENT = false;
// A later batch adds to `earlier`, and leaves ambient light and emission to the first.
layout(constant_id = 7) const bool LATER_BATCH = false;
// With no pass between this and tone mapping, `target` is the display, and radiance is never stored.
layout(constant_id = 8) const bool TO_DISPLAY = false;
layout(constant_id = 9) const uint CURVE = 0u;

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

// A software driver gives each core one run of workgroups. Taking the rows in turn evens out their work.
uvec2 tile_in_band() { return uvec2(gl_WorkGroupID.x, gl_WorkGroupID.y * BLOCK_SIZE + gl_WorkGroupID.z); }

vec3 shade(Surface surface, vec3 position, vec3 towards_eye, Lobes lobes) {
    vec3 normal = surface.normal, tangent = surface.tangent;
    float facing = fused_dot(normal, towards_eye);
    if (facing < MIN_FACING) {
        normal = unit(normal + (MIN_FACING - facing) * towards_eye);
        tangent = unit(tangent - normal * dot(normal, tangent));
    }
    mat3 frame = mat3(tangent, cross(normal, tangent), normal);
    Brdf brdf = prepare_brdf(surface.keys, towards_eye * frame, normalize((surface.coat_tangent * frame).xy), lobes);

    vec3 radiance = vec3(0.0);
    if (!LATER_BATCH) {
        radiance = surface.keys.emission_color * view.exposure;
        if (AMBIENT) radiance += surface.keys.ambient_exposure * ambient * total(brdf_albedo(brdf));
    }
    uvec2 list = CULLED ? tiles[tile_in_band().y * tiles_per_row + tile_in_band().x] : uvec2(0u, light_count);
    for (uint i = list.x; i < list.x + list.y; i++) {
        Light light = lights[CULLED ? light_lists[i] : i];
        vec3 offset = light_offset(light, position), direction;
        // This test needs no square root, so the branch is decided early.
        if (min(fused_dot(offset, normal), light_window(light, offset)) > 0.0) {
            float falloff = light_falloff(light, offset, direction);
            vec3 l = direction * frame;
            radiance = fma(total(evaluate_brdf(brdf, lobes, l)), light.color * (falloff * l.z), radiance);
        }
    }
    return radiance;
}

bool is_present(uint presence, bool at_pixel) { return presence == IN_ALL || (presence == IN_SOME && at_pixel); }
bool is_needed(uint presence, bool at_pixel) { return is_present(presence, subgroupAny(at_pixel)); }

vec3 light_pixel(ivec2 pixel, float pixel_depth) {
    vec2 center = vec2(pixel) + 0.5;
    vec3 position = view_position(view, center, pixel_depth), towards_eye = towards_viewer(view, center);
    uvec4 words = texelFetch(core, pixel, 0);
    Surface surface = unpack_core(words, false);
    bool has_coat = is_present(COAT, (words.w & HAS_COAT) != 0u);
    bool has_extras = is_present(EXTRAS, (words.w & HAS_EXTRAS) != 0u);
    bool is_metal = is_present(METAL, surface.keys.metallic > 0.0);
    bool is_anisotropic = is_present(ANISOTROPY, surface.keys.anisotropy > 0.0);

    // The choice is made for a whole subgroup and outside the loop over lights, so plain pixels pay for nothing else.
    uint layered = max(max(METAL, ANISOTROPY), max(COAT, EXTRAS));
    if (!is_needed(layered, has_coat || has_extras || is_metal || is_anisotropic)) {
        return shade(surface, position, towards_eye, Lobes(false, false, false, false, false));
    }

    surface = unpack_core(words, ANISOTROPY != IN_NONE);
    if (has_coat) unpack_coat(texelFetch(coat, pixel, 0).xy, COAT_ANISOTROPY != IN_NONE, surface);
    if (has_extras) unpack_extras(texelFetch(extras, pixel, 0), surface.keys);
    Lobes lobes = Lobes(is_needed(METAL, is_metal), is_needed(ANISOTROPY, is_anisotropic), is_needed(COAT, has_coat),
                        is_needed(COAT_ANISOTROPY, surface.keys.coat_anisotropy > 0.0),
                        is_needed(min(EXTRAS, IN_SOME), largest(surface.keys.sheen_color) > 0.0));
    return shade(surface, position, towards_eye, lobes);
}

void light_and_store(ivec2 pixel) {
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    vec4 result = TO_DISPLAY ? vec4(srgb_from_linear(backdrop.rgb), backdrop.a) : vec4(0.0);
    if (pixel_depth > 0.0) {
        vec3 radiance = light_pixel(pixel, pixel_depth);
        if (LATER_BATCH) radiance += texelFetch(earlier, pixel, 0).rgb;
        result = vec4(min(radiance, LARGEST_HALF), 1.0);
        if (TO_DISPLAY) result = display_codes(CURVE, result, vec4(0.0), vec2(pixel));
    }
    imageStore(target, pixel, result);
}

void main() {
    ivec2 corner = ivec2((tile_in_band() + uvec2(0u, first_tile_row)) * TILE_SIZE);
    for (uint first = 0u; first < TILE_SIZE * TILE_SIZE; first += gl_WorkGroupSize.x) {
        // Eight threads in a row take 4 x 2 pixels, which are more alike than 8 x 1.
        int index = int(first + gl_LocalInvocationID.x);
        ivec2 pixel = corner + ivec2((index & 3) | (index >> 1 & 4), (index >> 2 & 1) | (index >> 3 & 6));
        if (all(lessThan(vec2(pixel), view.size))) light_and_store(pixel);
    }
}
