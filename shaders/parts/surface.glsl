// Turns a place on a triangle into a surface: the material's factors times its maps, and the shading normal and
// tangents. The G-buffer pass and rays share it. inputs/maps.glsl or inputs/scene.glsl comes first, and defines
//
//   RECORD                the material's record
//   HAS_MAP(map)          whether it has that map
//   SAMPLE_MAP(map, uv)   the map's value
//   MAP_SIZE(map)         in texels
//   UV_FOOTPRINT(uv)      how far uv reaches over the area that one sample stands for
#include "../lib/vertex.glsl"

// The height that white stands for in a height map, as a share of the image's width.
const float HEIGHT_RANGE = 0.02;

#define MAP_UV(map, uv) (uv * RECORD.map_placements[map].xy + RECORD.map_placements[map].zw)
#define TEXEL(map, uv) (HAS_MAP(map) ? SAMPLE_MAP(map, MAP_UV(map, uv)) : vec4(1.0))

Material material_at(vec2 uv) {
    Material material = RECORD.factors;
    material.base_color *= TEXEL(MAP_BASE_COLOR, uv).rgb;
    material.metallic *= TEXEL(MAP_METALLIC, uv).r;
    material.roughness *= TEXEL(MAP_ROUGHNESS, uv).r;
    material.specular_color *= TEXEL(MAP_SPECULAR_COLOR, uv).rgb;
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
    return material;
}

// The base's and the coat's, in radians.
vec2 anisotropy_angles(vec2 uv) {
    return vec2(RECORD.anisotropy_angle * TEXEL(MAP_ANISOTROPY_ANGLE, uv).r,
                RECORD.coat_anisotropy_angle * TEXEL(MAP_COAT_ANISOTROPY_ANGLE, uv).r);
}

// The height map's slope along the mesh's u and v, over a texel or a sample, whichever is larger.
vec2 height_slope(vec2 mesh_uv) {
    vec2 uv = MAP_UV(MAP_HEIGHT, mesh_uv);
    vec2 reach = 0.5 * max(1.0 / MAP_SIZE(MAP_HEIGHT), UV_FOOTPRINT(uv));
    vec2 du = vec2(reach.x, 0.0);
    vec2 dv = vec2(0.0, reach.y);
    vec2 rise = vec2(SAMPLE_MAP(MAP_HEIGHT, uv + du).r - SAMPLE_MAP(MAP_HEIGHT, uv - du).r,
                     SAMPLE_MAP(MAP_HEIGHT, uv + dv).r - SAMPLE_MAP(MAP_HEIGHT, uv - dv).r);
    return HEIGHT_RANGE * rise / (2.0 * reach) * sign(RECORD.map_placements[MAP_HEIGHT].xy);
}

// As MikkTSpace asks, this uses the interpolated vectors without making them perpendicular again.
vec3 shading_normal(Vertex vertex) {
    vec3 normal = unit(vertex.normal);
    bool has_normal_map = HAS_MAP(MAP_NORMAL);
    bool has_height_map = HAS_MAP(MAP_HEIGHT);
    if (!has_normal_map && !has_height_map) return normal;

    vec3 local = vec3(0.0, 0.0, 1.0);
    if (has_normal_map) {
        local = 2.0 * TEXEL(MAP_NORMAL, vertex.uv).xyz - 1.0;
        // Images run downwards, so an upright one has a negative scale in v.
        vec2 mirroring = sign(RECORD.map_placements[MAP_NORMAL].xy) * vec2(1.0, -1.0);
        local = vec3(local.xy * mirroring * RECORD.normal_strength, max(local.z, 1e-3));
    }
    if (has_height_map) local.xy -= local.z * RECORD.height_strength * height_slope(vertex.uv);
    // It is 0 where the mesh has no texture coordinates.
    float handedness = sign(vertex.tangent.w);
    vec3 tangent = abs(handedness) * unit(vertex.tangent.xyz);
    return normalize(mat3(tangent, handedness * cross(normal, tangent), normal) * local);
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
    surface.material = material_at(vertex.uv);
    surface.material.base_color *= vertex.color;
    surface.normal = shading_normal(vertex);
    if (is_back) surface.normal = -surface.normal;

    vec3 tangent = tangent_across(surface.normal, vertex.tangent.xyz);
    mat2x3 axes = mat2x3(tangent, cross(surface.normal, tangent));
    vec2 angles = anisotropy_angles(vertex.uv);
    surface.tangent = axes * (HAS_MAP(MAP_ANISOTROPY_ANGLE) ? turn_by(angles.x) : RECORD.turn);
    surface.coat_tangent = axes * (HAS_MAP(MAP_COAT_ANISOTROPY_ANGLE) ? turn_by(angles.y) : RECORD.coat_turn);
    return surface;
}
