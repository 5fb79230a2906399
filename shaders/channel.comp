#version 460
// Shows one thing that the G-buffer holds, in place of the lit picture.

#include "inputs/gbuffer.glsl"
#include "lib/display.glsl"

layout(local_size_x = 16, local_size_y = 4) in;

layout(binding = 5) uniform utexture2D identity;
layout(binding = 6, std430) readonly buffer Materials { MaterialRecord materials[]; };
layout(binding = 7) writeonly uniform image2D values;

layout(push_constant) uniform Choice {
    ivec2 probed_pixel;  // if it isn't negative, texel x gets channel x of this pixel
    uint channel;
    // A value is shown as offset + scale * value. Where `is_code` is set, that is an sRGB code and not a colour.
    float scale;
    float offset;
    uint is_code;
};

const uint CHANNEL_NORMAL = 0u;
const uint CHANNEL_TANGENT = 1u;
const uint CHANNEL_COAT_TANGENT = 2u;
const uint CHANNEL_DEPTH = 3u;
const uint CHANNEL_BASE_COLOR = 4u;
const uint CHANNEL_METALLIC = 5u;
const uint CHANNEL_ROUGHNESS = 6u;
const uint CHANNEL_SPECULAR_COLOR = 7u;
const uint CHANNEL_EDGE_TINT = 8u;
const uint CHANNEL_ANISOTROPY = 9u;
const uint CHANNEL_ANISOTROPY_ANGLE = 10u;
const uint CHANNEL_COAT = 11u;
const uint CHANNEL_COAT_COLOR = 12u;
const uint CHANNEL_COAT_ROUGHNESS = 13u;
const uint CHANNEL_COAT_ANISOTROPY = 14u;
const uint CHANNEL_COAT_ANISOTROPY_ANGLE = 15u;
const uint CHANNEL_SHEEN_COLOR = 16u;
const uint CHANNEL_SHEEN_ROUGHNESS = 17u;
const uint CHANNEL_EMISSION_COLOR = 18u;
const uint CHANNEL_AMBIENT_EXPOSURE = 19u;
const uint CHANNEL_OPACITY = 20u;
const uint CHANNEL_ALPHA_CUTOFF = 21u;
const uint CHANNEL_TRANSMISSION = 22u;
const uint CHANNEL_IOR = 23u;
const uint CHANNEL_DISPERSION = 24u;
const uint CHANNEL_THICKNESS = 25u;
const uint CHANNEL_ATTENUATION_COLOR = 26u;
const uint CHANNEL_ATTENUATION_DISTANCE = 27u;
const uint CHANNEL_SUBSURFACE = 28u;
const uint CHANNEL_SUBSURFACE_RADIUS = 29u;
const uint CHANNEL_TANGENT_AXIS = 30u;
const uint CHANNEL_MATERIAL = 31u;
const uint CHANNEL_IRIDESCENCE = 32u;
const uint CHANNEL_IRIDESCENCE_THICKNESS = 33u;
const uint CHANNEL_IRIDESCENCE_IOR = 34u;
const uint CHANNEL_COUNT = 35u;

vec3 channel_value(uint channel, ivec2 pixel, float pixel_depth) {
    Surface surface = unpack_core(texelFetch(core, pixel, 0), true);
    unpack_coat(texelFetch(coat, pixel, 0), true, surface);
    unpack_extras(texelFetch(extras, pixel, 0), surface.material);
    Material material = surface.material;
    uvec4 identity_words = texelFetch(identity, pixel, 0);
    Identity id = unpack_identity(identity_words.xy);
    switch (channel) {
        case CHANNEL_NORMAL: return mat3(view.world_from_view) * surface.normal;
        case CHANNEL_TANGENT: return mat3(view.world_from_view) * surface.tangent;
        case CHANNEL_COAT_TANGENT: return mat3(view.world_from_view) * surface.coat_tangent;
        case CHANNEL_DEPTH: return vec3(view_distance(view, pixel_depth));
        case CHANNEL_BASE_COLOR: return material.base_color;
        case CHANNEL_METALLIC: return vec3(material.metallic);
        case CHANNEL_ROUGHNESS: return vec3(material.roughness);
        case CHANNEL_SPECULAR_COLOR: return material.specular_color;
        case CHANNEL_EDGE_TINT: return material.edge_tint;
        case CHANNEL_ANISOTROPY: return vec3(material.anisotropy);
        case CHANNEL_ANISOTROPY_ANGLE: return vec3(degrees(id.angles.x));
        case CHANNEL_COAT: return vec3(material.coat);
        case CHANNEL_COAT_COLOR: return material.coat_color;
        case CHANNEL_COAT_ROUGHNESS: return vec3(material.coat_roughness);
        case CHANNEL_COAT_ANISOTROPY: return vec3(material.coat_anisotropy);
        case CHANNEL_COAT_ANISOTROPY_ANGLE: return vec3(degrees(id.angles.y));
        case CHANNEL_IRIDESCENCE: return vec3(material.iridescence);
        case CHANNEL_IRIDESCENCE_THICKNESS: return vec3(material.iridescence_thickness);
        case CHANNEL_IRIDESCENCE_IOR: return vec3(material.iridescence_ior);
        case CHANNEL_SHEEN_COLOR: return material.sheen_color;
        case CHANNEL_SHEEN_ROUGHNESS: return vec3(material.sheen_roughness);
        case CHANNEL_EMISSION_COLOR: return material.emission_color * view.emission_scale;
        case CHANNEL_AMBIENT_EXPOSURE: return vec3(material.ambient_exposure);
        case CHANNEL_OPACITY: return vec3(id.opacity);
        case CHANNEL_ALPHA_CUTOFF: return vec3(materials[id.material].alpha_cutoff);
        case CHANNEL_TRANSMISSION:
            return vec3(mapped_transmission(materials[id.material].factors.transmission, identity_words));
        case CHANNEL_IOR: return vec3(materials[id.material].ior);
        case CHANNEL_DISPERSION: return vec3(materials[id.material].factors.dispersion);
        case CHANNEL_THICKNESS: return vec3(materials[id.material].thickness);
        case CHANNEL_ATTENUATION_COLOR: return materials[id.material].attenuation_color;
        case CHANNEL_ATTENUATION_DISTANCE: return vec3(materials[id.material].attenuation_distance);
        case CHANNEL_SUBSURFACE: return vec3(material.subsurface);
        case CHANNEL_SUBSURFACE_RADIUS: return material.subsurface_radius;
        case CHANNEL_TANGENT_AXIS: return materials[id.material].tangent_axis;
        default: return vec3(id.material);
    }
}

void main() {
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, imageSize(values)))) return;
    ivec2 pixel = probed_pixel.x < 0 ? texel : probed_pixel;
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    vec4 value = vec4(0.0);
    if (pixel_depth > 0.0) {
        value = vec4(offset + scale * channel_value(probed_pixel.x < 0 ? channel : texel.x, pixel, pixel_depth), 1.0);
        if (is_code != 0u) value.rgb = linear_from_srgb(saturate(value.rgb));
    }
    imageStore(values, texel, value);
}
