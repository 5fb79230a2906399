// One batch of lights, and those of them that reach each tile. It takes bindings 5 to 7.
#include "../lib/light_lists.glsl"
#include "../lib/lights.glsl"

layout(constant_id = 6) const bool CULLED = false;

layout(binding = 5, std430) readonly buffer Lights { Light lights[]; };
// For each tile, where its list starts and how long it is.
layout(binding = 6, std430) readonly buffer Tiles { uvec2 tiles[]; };
layout(binding = 7, std430) readonly buffer Lists { uint light_lists[]; };

struct LightList {
    uint first;
    uint end;
};

LightList tile_lights(uint tile, uint light_count) {
    if (CULLED) return LightList(tiles[tile].x, tiles[tile].x + tiles[tile].y);
    return LightList(0u, light_count);
}

// The index of the light at a place in a list. They rise along it.
uint listed_light(uint place) { return CULLED ? light_lists[place] : place; }

// The place past a list's last light that casts shadows.
uint shadowed_end(LightList list, uint shadow_count) {
    if (!CULLED) return shadow_count;
    uint place = list.first;
    while (place < list.end && light_lists[place] < shadow_count) place++;
    return place;
}
