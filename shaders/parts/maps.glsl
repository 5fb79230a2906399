// A material's maps, for a program with `MAPS`, `materials`, `material`, `maps` and `mesh_uv`. These are macros
// because an array of samplers may only be indexed by a constant.
#define MATERIAL materials[material]
#define HAS_MAP(map) ((MAPS & (1u << map)) != 0u)
// Mesa 22 reads zeros from a storage buffer for the helper pixels outside a triangle, and so would pick the wrong mip
// level along its edges. The broadcast gives them the real value.
#define PLACEMENT(map) subgroupBroadcastFirst(MATERIAL.map_placements[map])
#define MAP_UV(map) (mesh_uv * PLACEMENT(map).xy + PLACEMENT(map).zw)
#define TEXEL(map) (HAS_MAP(map) ? texture(maps[map], MAP_UV(map)) : vec4(1.0))
