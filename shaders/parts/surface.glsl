// Turns a place on a triangle into a surface: the material's factors times its maps, and the shading normal and
// tangents. The G-buffer pass and rays share it. inputs/maps.glsl or inputs/scene.glsl comes first, and defines
//
//   RECORD                the material's record
//   HAS_MAP(map)          whether it has that map, or that trait
//   SAMPLE_MAP(map, uv)   the map's value
//   MAP_SIZE(map)         in texels
//   UV_FOOTPRINT(uv)      how far uv reaches over the area that one sample stands for
#include "../lib/microfacet.glsl"
#include "../lib/vertex.glsl"

// The height that white stands for in a height map, as a share of the image's width.
const float HEIGHT_RANGE = 0.02;

#define PLACEMENT(map) RECORD.map_placements[map]
#define MAP_UV(map, uv) place_in_map(PLACEMENT(map), uv)
#define TEXEL(map, uv) (HAS_MAP(map) ? SAMPLE_MAP(map, MAP_UV(map, uv)) : vec4(1.0))

vec2 place_in_map(MapPlacement placement, Uvs uvs) {
    bool may_be_second = HAS_MAP(TRAIT_SECOND_UVS);
    vec2 uv = may_be_second && (placement.flags & TAKES_SECOND_UVS) != 0u ? uvs.second : uvs.first;
    return placement.u_axis * uv.x + placement.v_axis * uv.y + placement.offset;
}

// Takes a slope in an image, whose rows run downwards, to the mesh's u and v.
vec2 slope_on_mesh(MapPlacement placement, vec2 slope) {
    return vec2(dot(slope, placement.u_axis) * inversesqrt(dot(placement.u_axis, placement.u_axis) + TINY),
                dot(slope, placement.v_axis) * inversesqrt(dot(placement.v_axis, placement.v_axis) + TINY));
}

// KHR_materials_anisotropy widens a lobe along its tangent, and leaves it as it is across. This finds the roughness and
// the anisotropy that give our lobe that area and, up to its limit of 10 to 1, that shape.
void widen_along_tangent(inout Material material) {
    float across = square(max(material.roughness, MIN_ROUGHNESS));
    float along = mix(across, 1.0, square(material.anisotropy));
    material.roughness = sqrt(sqrt(along * across));
    material.anisotropy = saturate((1.0 - across / along) / 0.9);
}

Material material_at(Uvs uv, vec4 vertex_color) {
    Material material = RECORD.factors;
    material.base_color *= TEXEL(MAP_BASE_COLOR, uv).rgb * vertex_color.rgb;
    material.metallic *= TEXEL(MAP_METALLIC, uv).r;
    material.roughness *= TEXEL(MAP_ROUGHNESS, uv).r;
    material.specular_color *= TEXEL(MAP_SPECULAR_COLOR, uv).rgb * TEXEL(MAP_SPECULAR, uv).r;
    material.edge_tint *= TEXEL(MAP_EDGE_TINT, uv).rgb;
    material.anisotropy *= TEXEL(MAP_ANISOTROPY, uv).r;
    material.coat *= TEXEL(MAP_COAT, uv).r;
    material.coat_color *= TEXEL(MAP_COAT_COLOR, uv).rgb;
    material.coat_roughness *= TEXEL(MAP_COAT_ROUGHNESS, uv).r;
    material.coat_anisotropy *= TEXEL(MAP_COAT_ANISOTROPY, uv).r;
    material.sheen_color *= TEXEL(MAP_SHEEN_COLOR, uv).rgb;
    material.sheen_roughness *= TEXEL(MAP_SHEEN_ROUGHNESS, uv).r;
    material.emission_color *= TEXEL(MAP_EMISSION_COLOR, uv).rgb;
    material.ambient_exposure *= TEXEL(MAP_AMBIENT_EXPOSURE, uv).r;
    material.opacity *= TEXEL(MAP_OPACITY, uv).r;
    material.transmission *= TEXEL(MAP_TRANSMISSION, uv).r;
    material.iridescence *= TEXEL(MAP_IRIDESCENCE, uv).r;
    material.iridescence_thickness *= TEXEL(MAP_IRIDESCENCE_THICKNESS, uv).r;
    if (HAS_MAP(TRAIT_VERTEX_OPACITY)) material.opacity *= vertex_color.a;
    if (HAS_MAP(TRAIT_ANISOTROPY_WIDENS)) widen_along_tangent(material);
    return material;
}

// The base's and the coat's, in radians.
vec2 anisotropy_angles(Uvs uv) {
    vec2 texel = TEXEL(MAP_ANISOTROPY_ANGLE, uv).rg;
    float base = RECORD.anisotropy_angle * texel.r;
    // The arc tangent of 0 over 0 is undefined.
    if (HAS_MAP(TRAIT_DIRECTION_MAP)) base = RECORD.anisotropy_angle + atan(texel.g - 0.5, texel.r - 0.499999);
    return vec2(base, RECORD.coat_anisotropy_angle * TEXEL(MAP_COAT_ANISOTROPY_ANGLE, uv).r);
}

// The height map's slope along the mesh's u and v, over a texel or a sample, whichever is larger.
vec2 height_slope(Uvs mesh_uv) {
    vec2 uv = MAP_UV(MAP_HEIGHT, mesh_uv);
    vec2 reach = 0.5 * max(1.0 / MAP_SIZE(MAP_HEIGHT), UV_FOOTPRINT(uv));
    vec2 du = vec2(reach.x, 0.0);
    vec2 dv = vec2(0.0, reach.y);
    vec2 rise = vec2(SAMPLE_MAP(MAP_HEIGHT, uv + du).r - SAMPLE_MAP(MAP_HEIGHT, uv - du).r,
                     SAMPLE_MAP(MAP_HEIGHT, uv + dv).r - SAMPLE_MAP(MAP_HEIGHT, uv - dv).r);
    return HEIGHT_RANGE * PLACEMENT(MAP_HEIGHT).strength * slope_on_mesh(PLACEMENT(MAP_HEIGHT), rise / (2.0 * reach));
}

// What a normal map's texel stands for, along the mesh's tangent, bitangent and normal. Its green points up the image.
vec3 mapped_normal(MapPlacement placement, vec3 texel) {
    vec3 local = 2.0 * texel - 1.0;
    bool points_down = (placement.flags & GREEN_POINTS_DOWN) != 0u;
    vec2 slope = vec2(local.x, points_down ? local.y : -local.y);
    return vec3(placement.strength * slope_on_mesh(placement, slope), max(local.z, 1e-3));
}

// As MikkTSpace asks, this uses the interpolated vectors without making them perpendicular again.
vec3 from_tangent_space(Vertex vertex, vec3 local) {
    vec3 normal = unit(vertex.normal);
    // It is 0 where the mesh has no texture coordinates.
    float handedness = sign(vertex.tangent.w);
    vec3 tangent = abs(handedness) * unit(vertex.tangent.xyz);
    return normalize(mat3(tangent, handedness * cross(normal, tangent), normal) * local);
}

vec3 shading_normal(Vertex vertex) {
    bool has_normal_map = HAS_MAP(MAP_NORMAL);
    bool has_height_map = HAS_MAP(MAP_HEIGHT);
    if (!has_normal_map && !has_height_map) return unit(vertex.normal);

    vec3 local = vec3(0.0, 0.0, 1.0);
    if (has_normal_map) local = mapped_normal(PLACEMENT(MAP_NORMAL), TEXEL(MAP_NORMAL, vertex.uv).xyz);
    if (has_height_map) local.xy -= local.z * height_slope(vertex.uv);
    return from_tangent_space(vertex, local);
}

vec3 coat_normal(Vertex vertex, vec3 base_normal) {
    if (!HAS_MAP(MAP_COAT_NORMAL)) return HAS_MAP(TRAIT_SMOOTH_COAT) ? unit(vertex.normal) : base_normal;
    return from_tangent_space(vertex, mapped_normal(PLACEMENT(MAP_COAT_NORMAL), TEXEL(MAP_COAT_NORMAL, vertex.uv).xyz));
}

// The mesh's tangent made perpendicular to the normal, or else the direction that is horizontal to the viewer.
vec3 tangent_across(vec3 normal, vec3 mesh_tangent) {
    vec3 tangent = mesh_tangent - normal * dot(normal, mesh_tangent);
    if (dot(tangent, tangent) <= 1e-8 * dot(mesh_tangent, mesh_tangent) + TINY) {
        tangent = abs(normal.y) < 0.99999 ? cross(vec3(0.0, 1.0, 0.0), normal) : vec3(1.0, 0.0, 0.0);
    }
    return unit(tangent);
}

// `is_back` says that the triangle is seen from the side that its normals point away from.
Surface surface_at(Vertex vertex, bool is_back) {
    Surface surface;
    surface.material = material_at(vertex.uv, vertex.color);
    surface.normal = shading_normal(vertex);
    surface.coat_normal = coat_normal(vertex, surface.normal);
    if (is_back) {
        surface.normal = -surface.normal;
        surface.coat_normal = -surface.coat_normal;
    }

    vec3 tangent = tangent_across(surface.normal, vertex.tangent.xyz);
    mat2x3 axes = mat2x3(tangent, cross(surface.normal, tangent));
    // glTF's angle turns towards the mesh's own bitangent, whichever side that is on.
    if (HAS_MAP(TRAIT_ANISOTROPY_WIDENS) && (vertex.tangent.w < 0.0) != is_back) axes[1] = -axes[1];
    vec2 angles = anisotropy_angles(vertex.uv);
    surface.tangent = axes * (HAS_MAP(MAP_ANISOTROPY_ANGLE) ? turn_by(angles.x) : RECORD.turn);
    surface.coat_tangent = axes * (HAS_MAP(MAP_COAT_ANISOTROPY_ANGLE) ? turn_by(angles.y) : RECORD.coat_turn);
    return surface;
}
