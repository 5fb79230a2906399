// A material's maps, for a program with `MAPS`, `materials`, `material`, `maps` and `mesh_uv`. These are macros
// because an array of samplers may only be indexed by a constant.
#define MATERIAL materials[material]
#define HAS_MAP(map) ((MAPS & (1u << map)) != 0u)
#define MAP_UV(map) (mesh_uv * MATERIAL.map_placements[map].xy + MATERIAL.map_placements[map].zw)
#define TEXEL(map) (HAS_MAP(map) ? texture(maps[map], MAP_UV(map)) : vec4(1.0))
