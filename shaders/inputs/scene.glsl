// The whole scene as the input of a compute shader, which can ask what is at any point of any triangle. It takes
// bindings 40 to 51, with no sampler and no descriptor indexing.
#extension GL_EXT_samplerless_texture_functions : require

#include "../lib/material.glsl"
#include "../lib/vertex.glsl"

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
    uint is_clamped;
};

// Three floats each. An attribute that no mesh has is one value for all.
layout(binding = 40, std430) readonly buffer Positions { float positions[]; };
layout(binding = 41, std430) readonly buffer Normals { float normals[]; };
layout(binding = 42, std430) readonly buffer Uvs { vec2 uvs[]; };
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
    vec2 wrapped = tile.is_clamped != 0u ? texel : texel - size * floor((texel + 0.5) / size);
    return texelFetch(map_atlas, tile.corner + ivec2(clamp(wrapped, vec2(0.0), size - 1.0)), 0);
}

// Bilinear. A sampler would blend in the neighbouring tiles.
vec4 sample_atlas(AtlasTile tile, vec2 uv) {
    vec2 place = uv * vec2(tile.size) - 0.5;
    vec2 first = floor(place);
    vec2 between = place - first;
    vec4 upper = mix(atlas_texel(tile, first), atlas_texel(tile, first + vec2(1.0, 0.0)), between.x);
    vec4 lower = mix(atlas_texel(tile, first + vec2(0.0, 1.0)), atlas_texel(tile, first + 1.0), between.x);
    return mix(upper, lower, between.y);
}

#define RECORD materials[current_material]
#define HAS_MAP(map) (atlas_tile(map).size.x > 0)
#define MAP_SIZE(map) vec2(atlas_tile(map).size)
#define UV_FOOTPRINT(uv) vec2(0.0)
#define SAMPLE_MAP(map, uv) sample_atlas(atlas_tile(map), uv)
#include "../parts/surface.glsl"

// A point of a triangle, as a ray finds it.
struct Hit {
    uint instance;  // as the scene counts them
    uint triangle;  // as the mesh does
    vec2 barycentrics;  // the weights of the second and third corners
};

// What is there, in view space.
struct ScenePoint {
    Surface surface;
    vec3 position;
    vec3 face_normal;  // on the side that the point is seen from
    uint material_index;
};

MeshVertex mesh_vertex(uint index) {
    MeshVertex vertex;
    vertex.position = vec3(positions[3u * index], positions[3u * index + 1u], positions[3u * index + 2u]);
    vertex.normal = vec3(normals[3u * index], normals[3u * index + 1u], normals[3u * index + 2u]);
    vertex.uv = uvs[min(index, uint(uvs.length()) - 1u)];
    vertex.tangent = tangents[min(index, uint(tangents.length()) - 1u)];
    vertex.color = unpackUnorm4x8(colors[min(index, uint(colors.length()) - 1u)]).rgb;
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
ScenePoint scene_point(Hit hit, vec3 eye) {
    InstanceRecord instance = instances[hit.instance];
    Placement placement = placements[instance.placement];
    PartRecord part = part_of(instance, hit.triangle);
    current_material = part.material;

    vec3 weights = vec3(1.0 - hit.barycentrics.x - hit.barycentrics.y, hit.barycentrics);
    mat3 corners;
    Vertex inside = Vertex(vec3(0.0), vec2(0.0), vec4(0.0), vec3(0.0));
    for (uint corner = 0u; corner < 3u; corner++) {
        uint index = indices[instance.first_index + 3u * hit.triangle + corner];
        MeshVertex given = mesh_vertex(instance.first_vertex + index);
        Vertex placed = placed_vertex(given, placement, RECORD.tangent_axis);
        corners[corner] = placed_position(given.position, placement.view_x, placement.view_y, placement.view_z);
        inside.normal += weights[corner] * placed.normal;
        inside.uv += weights[corner] * placed.uv;
        inside.tangent += weights[corner] * placed.tangent;
        inside.color += weights[corner] * placed.color;
    }
    if (part.has_vertex_colors == 0u) inside.color = vec3(1.0);

    ScenePoint point;
    point.position = corners * weights;
    point.face_normal = unit(cross(unit(corners[1] - corners[0]), unit(corners[2] - corners[0])));
    if (dot(point.face_normal, eye - point.position) < 0.0) point.face_normal = -point.face_normal;
    point.surface = surface_at(inside, dot(inside.normal, point.face_normal) < 0.0);
    point.material_index = part.material;
    return point;
}
