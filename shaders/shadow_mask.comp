#version 460
// Filters the shadow maps ahead of lighting, which then needn't hold a filter and a BRDF in its registers at once.

#include "inputs/lights.glsl"
#include "lib/shadow_mask.glsl"
#include "parts/shading.glsl"

layout(local_size_x = TILE_SIZE, local_size_y = TILE_SIZE) in;

layout(constant_id = 14) const bool TRANSLUCENT = false;

layout(binding = 19, std430) writeonly buffer Masks { uvec2 shadow_masks[]; };

layout(push_constant) uniform Batch {
    Band band;
    uint shadow_count;
};

void main() {
    ivec2 pixel = ivec2(band.first_tile * TILE_SIZE + gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(vec2(pixel), view.size))) return;
    float pixel_depth = texelFetch(depth, pixel, 0).r;
    if (pixel_depth == 0.0) return;
    Shading shading = whole_shading(pixel, pixel_depth);
    shading.point.is_opaque = !TRANSLUCENT;

    LightList list = tile_lights(gl_WorkGroupID.y * band.tiles_per_row + gl_WorkGroupID.x, shadow_count);
    uint end = shadowed_end(list, shadow_count);
    for (uint place = list.first; place < end; place++) {
        uint index = listed_light(place);
        Light light = lights[index];
        vec3 share = is_lit_by(shading, light) ? shadow_on(shading, index, incident_light(shading, light))
                                               : transmitted_share(shading, index, light);
        shadow_masks[mask_place(band, index, pixel)] = pack_share(share);
    }
}
