// The whole scene as the input of a compute shader, which can ask what is at any point of any triangle. It takes
// bindings 40 to 51, with no sampler and no descriptor indexing.
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_samplerless_texture_functions : require

#include "../lib/material.glsl"
#include "../lib/vertex.glsl"

// A bit for each map and trait that any material has, and whether any needs tangents or vertex colours.
layout(constant_id = 61) const uint SCENE_MAPS = 0u;
layout(constant_id = 62) const bool SCENE_TANGENTS = false;
layout(constant_id = 63) const bool SCENE_COLORS = false;
const bool ADJUSTS_LOOKUPS = (SCENE_MAPS & (1u << TRAIT_ADJUSTED_LOOKUPS)) != 0u;
const bool HAS_SECOND_UVS = (SCENE_MAPS & (1u << TRAIT_SECOND_UVS)) != 0u;

struct InstanceRecord {
    uint placement;
    uint first_vertex;
    uint first_index;
    uint first_part;
    uint part_count;
};

// A run of an instance's triangles. An instance's parts are in order.
struct PartRecord {
    uint first_triangle;
    uint material;
    uint has_vertex_colors;
};

// Where one of a material's maps lies in the atlas.
struct AtlasTile {
    ivec2 corner;
    ivec2 size;  // zero if there is no such map
    uint flags;  // those of its placement
    uint material_maps;  // a bit for each map and trait of its material
};

// Three floats each. An attribute that no mesh has is one value for all.
layout(binding = 40, std430) readonly buffer Positions { float positions[]; };
layout(binding = 41, std430) readonly buffer Normals { float normals[]; };
// If there is a second set, it takes the second half.
layout(binding = 42, std430) readonly buffer AllUvs { vec2 uvs[]; };
layout(binding = 43, std430) readonly buffer Tangents { vec4 tangents[]; };
layout(binding = 44, std430) readonly buffer Colors { uint colors[]; };
layout(binding = 45, std430) readonly buffer Indices { uint indices[]; };
layout(binding = 46, std430) readonly buffer Placements { Placement placements[]; };
layout(binding = 47, std430) readonly buffer Instances { InstanceRecord instances[]; };
layout(binding = 48, std430) readonly buffer Parts { PartRecord parts[]; };
layout(binding = 49, std430) readonly buffer Materials { MaterialRecord materials[]; };
// MAP_COUNT for each material.
layout(binding = 50, std430) readonly buffer AtlasTiles { AtlasTile atlas_tiles[]; };
layout(binding = 51) uniform texture2D map_atlas;

// The material that parts/surface.glsl is working on.
uint current_material;

AtlasTile atlas_tile(uint map) { return atlas_tiles[current_material * MAP_COUNT + map]; }

vec4 atlas_texel(AtlasTile tile, vec2 texel) {
    vec2 size = vec2(tile.size);
    vec2 wrapped = mix(texel - size * floor((texel + 0.5) / size), texel, clamped_axes(tile.flags));
    return texelFetch(map_atlas, tile.corner + ivec2(clamp(wrapped, vec2(0.0), size - 1.0)), 0);
}

// Bilinear. A sampler would blend in the neighbouring tiles.
vec4 sample_atlas(AtlasTile tile, vec2 uv) {
    vec2 place = uv * vec2(tile.size) - 0.5;
    if (ADJUSTS_LOOKUPS) {
        place = mirrored_place(uv, tile.flags) * vec2(tile.size) - 0.5;
        if ((tile.flags & IS_NEAREST) != 0u) place = round(place);
    }
    vec2 first = floor(place);
    vec2 between = place - first;
    vec4 upper = mix(atlas_texel(tile, first), atlas_texel(tile, first + vec2(1.0, 0.0)), between.x);
    vec4 lower = mix(atlas_texel(tile, first + vec2(0.0, 1.0)), atlas_texel(tile, first + 1.0), between.x);
    return mix(upper, lower, between.y);
}

// A bit for each map that the material has.
uint maps_of(uint material) {
    return SCENE_MAPS != 0u ? atlas_tiles[material * MAP_COUNT].material_maps & SCENE_MAPS : 0u;
}

// Its maps at the point being worked on. One loop fetches them, since a copy of the filter for each map would double
// the time that a program takes to compile.
uint current_maps;
vec4 map_values[MAP_HEIGHT];  // that is the last, and is fetched at several places

#define RECORD materials[current_material]
#define HAS_MAP(map) ((SCENE_MAPS & current_maps & (1u << map)) != 0u)
#define MAP_SIZE(map) vec2(atlas_tile(map).size)
#define UV_FOOTPRINT(uv) vec2(0.0)
#define SAMPLE_MAP(map, uv) (map == MAP_HEIGHT ? sample_atlas(atlas_tile(map), uv) : map_values[map % MAP_HEIGHT])
#include "../parts/surface.glsl"

// A point of a triangle, as a ray finds it.
struct Hit {
    uint instance;  // as the scene counts them
    uint triangle;  // as the mesh does
    vec2 barycentrics;  // the weights of the second and third corners
};

// Where that is, in view space. It takes far fewer loads than what is there.
struct Face {
    uvec3 vertices;
    vec3 weights;
    uint placement;
    PartRecord part;
    mat3 corners;
    vec3 position;
    vec3 normal;  // on the side that it is seen from
    bool is_wound_away;
};

// What is there.
struct ScenePoint {
    Surface surface;
    vec3 position;
    vec3 face_normal;  // on the side that the point is seen from
    uint material_index;
    uint is_inner_side;  // whether the mesh's normals point away from that side
    float bulge;  // how far the smooth surface that they describe lies above the triangle
};

vec3 mesh_position(uint index) {
    return vec3(positions[3u * index], positions[3u * index + 1u], positions[3u * index + 2u]);
}

MeshVertex mesh_vertex(uint index) {
    MeshVertex vertex = MeshVertex(vec3(0.0), vec3(0.0), Uvs(vec2(0.0), vec2(0.0)), vec4(0.0), vec4(1.0));
    vertex.normal = vec3(normals[3u * index], normals[3u * index + 1u], normals[3u * index + 2u]);
    if (SCENE_MAPS != 0u) vertex.uv.first = uvs[min(index, uint(uvs.length()) - 1u)];
    if (HAS_SECOND_UVS) vertex.uv.second = uvs[min(uint(uvs.length()) / 2u + index, uint(uvs.length()) - 1u)];
    if (SCENE_COLORS) vertex.color = unpackUnorm4x8(colors[min(index, uint(colors.length()) - 1u)]);
    if (SCENE_TANGENTS) {
        vertex.position = mesh_position(index);
        vertex.tangent = tangents[min(index, uint(tangents.length()) - 1u)];
    }
    return vertex;
}

// A binary search.
PartRecord part_of(InstanceRecord instance, uint triangle) {
    uint first = instance.first_part;
    uint end = first + instance.part_count;
    while (end - first > 1u) {
        uint middle = (first + end) / 2u;
        if (parts[middle].first_triangle <= triangle) first = middle; else end = middle;
    }
    return parts[first];
}

// `eye` is any point on the side that it is seen from.
Face face_at(Hit hit, vec3 eye) {
    InstanceRecord instance = instances[hit.instance];
    Placement placement = placements[instance.placement];
    Face face;
    face.weights = vec3(1.0 - hit.barycentrics.x - hit.barycentrics.y, hit.barycentrics);
    face.placement = instance.placement;
    face.part = part_of(instance, hit.triangle);
    [[unroll]] for (uint corner = 0u; corner < 3u; corner++) {
        face.vertices[corner] = instance.first_vertex + indices[instance.first_index + 3u * hit.triangle + corner];
        vec3 in_mesh = mesh_position(face.vertices[corner]);
        face.corners[corner] = placed_position(in_mesh, placement.view_x, placement.view_y, placement.view_z);
    }
    face.position = face.corners * face.weights;
    face.normal = unit(cross(unit(face.corners[1] - face.corners[0]), unit(face.corners[2] - face.corners[0])));
    bool is_turned = dot(face.normal, eye - face.position) < 0.0;
    if (is_turned) face.normal = -face.normal;
    face.is_wound_away = is_turned != is_mirrored(placement);
    return face;
}

ScenePoint scene_point(Face face) {
    // The tangent planes at the corners lie over a convex surface, and bound it (Hanika 2021).
    float height_of_planes = 0.0;
    Placement placement = placements[face.placement];
    current_material = face.part.material;
    Vertex inside = Vertex(vec3(0.0), Uvs(vec2(0.0), vec2(0.0)), vec4(0.0), vec4(0.0));
    [[unroll]] for (uint corner = 0u; corner < 3u; corner++) {
        Vertex placed = placed_vertex(mesh_vertex(face.vertices[corner]), placement, RECORD.tangent_axis);
        float weight = face.weights[corner];
        inside.normal += weight * placed.normal;
        inside.uv.first += weight * placed.uv.first;
        inside.uv.second += weight * placed.uv.second;
        inside.tangent += weight * placed.tangent;
        inside.color += weight * placed.color;
        height_of_planes += weight * dot(face.corners[corner] - face.position, unit(placed.normal));
    }
    if (face.part.has_vertex_colors == 0u) inside.color = vec4(1.0);

    current_maps = maps_of(current_material);
    for (uint left = SCENE_MAPS & ((1u << MAP_HEIGHT) - 1u); left != 0u; left &= left - 1u) {
        uint map = uint(findLSB(left));
        if (HAS_MAP(map)) map_values[map] = sample_atlas(atlas_tile(map), MAP_UV(map, inside.uv));
    }

    float alignment = dot(unit(inside.normal), face.normal);
    ScenePoint point;
    point.surface = surface_at(inside, alignment < 0.0);
    if (HAS_MAP(TRAIT_UNLIT)) make_unlit(point.surface.material);
    point.position = face.position;
    point.face_normal = face.normal;
    point.material_index = face.part.material;
    point.is_inner_side = uint(alignment < 0.0);
    point.bulge = max(0.5 * sign(alignment) * height_of_planes, 0.0);
    return point;
}
