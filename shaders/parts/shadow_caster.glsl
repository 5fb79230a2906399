// What the stages of both shadow programs share.
#include "../inputs/maps.glsl"

layout(push_constant) uniform Caster {
    mat4 clip_from_view;
    vec4 light;  // a position, or with w = 0 the direction to it
    uint material_index;
    float pixels_per_unit;  // of the map, at a distance of 1
};
