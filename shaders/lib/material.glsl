// A material as a scene describes it, and a point of a surface as it is lit. docs/materials.md explains the keys.
#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL

// A material's parameters at one point, after its maps. The G-buffer holds them for each pixel.
struct Material {
    vec3 base_color;
    float metallic;
    vec3 specular_color;
    float roughness;
    vec3 edge_tint;
    float anisotropy;
    vec3 coat_color;
    float coat;
    vec3 sheen_color;
    float sheen_roughness;
    vec3 emission_color;
    float ambient_exposure;
    vec3 subsurface_radius;
    float subsurface;
    float coat_roughness;
    float coat_anisotropy;
    float opacity;
    float dispersion;  // only rays use it, so the G-buffer leaves it out
    float transmission;
    float iridescence;
    float iridescence_thickness;  // nanometres
    float iridescence_ior;
    float unlit;  // 0 or 1
};

// Black, with no lobe but the base.
Material plain_material() {
    Material material;
    material.base_color = vec3(0.0);
    material.metallic = 0.0;
    material.specular_color = vec3(0.0);
    material.roughness = 0.0;
    material.edge_tint = vec3(1.0);
    material.anisotropy = 0.0;
    material.coat_color = vec3(1.0);
    material.coat = 0.0;
    material.coat_roughness = 0.1;
    material.coat_anisotropy = 0.0;
    material.sheen_color = vec3(0.0);
    material.sheen_roughness = 0.3;
    material.emission_color = vec3(0.0);
    material.ambient_exposure = 1.0;
    material.subsurface_radius = vec3(0.0);
    material.subsurface = 0.0;
    material.opacity = 1.0;
    material.dispersion = 0.0;
    material.transmission = 0.0;
    material.iridescence = 0.0;
    material.iridescence_thickness = 0.0;
    material.iridescence_ior = 1.0;
    material.unlit = 0.0;
    return material;
}

// An unlit surface emits its base colour, and reflects nothing. `emission_color` comes in as that of a white one.
void make_unlit(inout Material material) {
    material.emission_color *= material.base_color;
    material.base_color = vec3(0.0);
    material.unlit = 1.0;
}

// A material's maps, in the order of its textures.
const uint MAP_BASE_COLOR = 0u;
const uint MAP_METALLIC = 1u;
const uint MAP_ROUGHNESS = 2u;
const uint MAP_SPECULAR_COLOR = 3u;
const uint MAP_EDGE_TINT = 4u;
const uint MAP_ANISOTROPY = 5u;
const uint MAP_ANISOTROPY_ANGLE = 6u;
const uint MAP_COAT = 7u;
const uint MAP_COAT_COLOR = 8u;
const uint MAP_COAT_ROUGHNESS = 9u;
const uint MAP_COAT_ANISOTROPY = 10u;
const uint MAP_COAT_ANISOTROPY_ANGLE = 11u;
const uint MAP_SHEEN_COLOR = 12u;
const uint MAP_SHEEN_ROUGHNESS = 13u;
const uint MAP_EMISSION_COLOR = 14u;
const uint MAP_AMBIENT_EXPOSURE = 15u;
const uint MAP_OPACITY = 16u;
const uint MAP_SPECULAR = 17u;
const uint MAP_TRANSMISSION = 18u;
const uint MAP_IRIDESCENCE = 19u;
const uint MAP_IRIDESCENCE_THICKNESS = 20u;
const uint MAP_NORMAL = 21u;
const uint MAP_COAT_NORMAL = 22u;
const uint MAP_HEIGHT = 23u;
const uint MAP_COUNT = 24u;

// A mask has a bit for each map, and above those one for each of these traits, which few materials have.
const uint TRAIT_SECOND_UVS = 24u;
const uint TRAIT_ADJUSTED_LOOKUPS = 25u;  // a map is mirrored, unfiltered, or repeats along one axis alone
const uint TRAIT_DIRECTION_MAP = 26u;  // that of anisotropy_angle holds vectors
const uint TRAIT_ANISOTROPY_WIDENS = 27u;
const uint TRAIT_SMOOTH_COAT = 28u;
const uint TRAIT_VERTEX_OPACITY = 29u;
const uint TRAIT_UNLIT = 30u;

// How a map is laid on. One that is mirrored along an axis is also clamped along it.
const uint CLAMPS_U = 1u;
const uint CLAMPS_V = 2u;
const uint MIRRORS_U = 4u;
const uint MIRRORS_V = 8u;
const uint IS_NEAREST = 16u;
const uint TAKES_SECOND_UVS = 32u;
const uint GREEN_POINTS_DOWN = 64u;  // of a normal map

// Takes a mesh's texture coordinates to a place in an image.
struct MapPlacement {
    vec2 u_axis;
    vec2 v_axis;
    vec2 offset;
    uint flags;
    float strength;  // of a normal or height map
};

// Folds a place back into the image, along the axes that are mirrored.
vec2 mirrored_place(vec2 place, uint flags) {
    bvec2 is_mirrored = bvec2((flags & MIRRORS_U) != 0u, (flags & MIRRORS_V) != 0u);
    return mix(place, 1.0 - abs(mod(place, 2.0) - 1.0), is_mirrored);
}

bvec2 clamped_axes(uint flags) { return bvec2((flags & CLAMPS_U) != 0u, (flags & CLAMPS_V) != 0u); }

// One of the scene's materials. Its 1024 bytes keep the alignment of any device's uniform buffers.
struct MaterialRecord {
    Material factors;  // which the maps multiply
    vec3 tangent_axis;  // zero if there is none
    float anisotropy_angle;  // radians
    vec3 attenuation_color;
    float coat_anisotropy_angle;
    vec2 turn;  // the cosine and sine of anisotropy_angle
    vec2 coat_turn;
    uint diffusion_profile;  // the first material that scatters alike under the surface
    float alpha_cutoff;  // zero if there is none
    float ior;
    float thickness;
    float attenuation_distance;
    uint is_one_sided;
    vec4 spare;
    MapPlacement map_placements[MAP_COUNT];
};

// With a cutoff, a surface is either there or not.
float coverage(float opacity, float alpha_cutoff) { return alpha_cutoff > 0.0 ? step(alpha_cutoff, opacity) : opacity; }

// What is left of white light after a distance inside (Beer and Lambert).
vec3 attenuation(MaterialRecord record, float distance) {
    return pow(max(record.attenuation_color, 1e-30), vec3(distance / record.attenuation_distance));
}

// The share of a light that comes through a thin part: what Burley's (2015) profile holds beyond that distance, half of
// which goes on and half back.
vec3 share_through(Material material, float thickness) {
    vec3 fading = exp(-thickness / (3.0 * max(material.subsurface_radius, 1e-18)));
    return 0.5 * material.subsurface * (0.25 * fading * fading * fading + 0.75 * fading);
}

// f(l, v) or an albedo, lobe by lobe.
struct Reflection {
    vec3 sheen;
    vec3 coat;
    vec3 gloss;  // with the further bounces between its facets
    vec3 diffuse;
};

vec3 total(Reflection f) { return f.sheen + f.coat + f.gloss + f.diffuse; }

struct Surface {
    Material material;
    vec3 normal;
    vec3 tangent;  // turned by anisotropy_angle
    vec3 coat_tangent;  // turned by coat_anisotropy_angle
    vec3 coat_normal;
};

#endif
