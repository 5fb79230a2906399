// Light is measured in rounds. A tile of 8 x 8 pixels takes further ones only while it has more noise than the denoiser
// can take out. It takes bindings 70 to 77.
#include "../lib/traced_light.glsl"

layout(binding = 70) writeonly uniform uimage2D guides;
layout(binding = 71) writeonly uniform image2D direct;
layout(binding = 72) writeonly uniform image2D indirect;
// The mean `direct_weight`, and then the fields of `Scales`.
layout(binding = 73) writeonly uniform image2D scales;
// The same images.
layout(binding = 74) uniform texture2D earlier_direct;
layout(binding = 75) uniform texture2D earlier_indirect;
layout(binding = 76) uniform texture2D earlier_scales;
// From noisy_tiles.comp.
layout(binding = 77, std430) readonly buffer Needs { uint tile_needs[]; };

struct Round {
    ivec2 size;  // of a layer
    ivec2 first_pixel;  // of the dispatch
    int first_row;  // of this one in the images
    int stride;  // how many of the G-buffer's pixels lie along one of its own
    uint number;
    uint stream;
    uint is_for_all;  // whether every tile takes it
};

// What half of a round found at a pixel.
struct Measure {
    vec3 direct;
    float direct_weight;  // how much unshadowed light its samples met, and so how much the share counts
    vec3 indirect;
};

// How much light the picture gets from each unit of the two, and what share of the pixel's light that is.
struct Scales {
    float direct;
    float indirect;
    float importance;
};

// The two halves of a round. Alpha is the difference of their values.
struct Halves {
    vec4 direct;  // each by its weight
    float weights;
    float squared_weights;
    vec4 indirect;
};

Halves no_halves() { return Halves(vec4(0.0), 0.0, 0.0, vec4(0.0)); }

void add_half(inout Halves halves, Measure measure, uint which) {
    float sign = which == 0u ? 1.0 : -1.0;
    halves.direct += vec4(measure.direct_weight * measure.direct, sign * average(measure.direct));
    halves.weights += measure.direct_weight;
    halves.squared_weights += square(measure.direct_weight);
    halves.indirect += vec4(measure.indirect, sign * average(measure.indirect));
}

uint needs_at(Round round, ivec2 pixel) {
    return round.is_for_all != 0u ? NEEDS_DIRECT | NEEDS_INDIRECT : tile_needs[tile_number(round.size, pixel / 8)];
}

void store_nothing(Round round, ivec2 pixel) {
    ivec2 texel = pixel + ivec2(0, round.first_row);
    imageStore(guides, texel, uvec4(0u));
    imageStore(scales, texel, vec4(0.0));
}

void store_halves(Round round, ivec2 pixel, Guide guide, Halves halves, Scales scale) {
    ivec2 texel = pixel + ivec2(0, round.first_row);
    // It leaves a half float room for differences.
    float most = 0.25 * view.largest_radiance;
    float weight = finite(vec4(0.5 * halves.weights), most).x;
    // A mean that one half outweighs is as noisy as that half alone.
    vec4 direct_light = vec4(halves.direct.rgb, halves.direct.a * sqrt(0.5 * halves.squared_weights));
    direct_light = finite(direct_light / max(halves.weights, TINY), most);
    vec4 indirect_light = finite(0.5 * halves.indirect, most);
    if (round.number == 0u) {
        imageStore(guides, texel, pack_guide(guide));
    } else {
        float share = 1.0 / float(round.number + 1u);
        float mean_weight = mix(texelFetch(earlier_scales, texel, 0).x, weight, share);
        direct_light = mix(texelFetch(earlier_direct, texel, 0), direct_light, share * weight / max(mean_weight, TINY));
        indirect_light = mix(texelFetch(earlier_indirect, texel, 0), indirect_light, share);
        weight = mean_weight;
    }
    imageStore(direct, texel, direct_light);
    imageStore(indirect, texel, indirect_light);
    imageStore(scales, texel, finite(vec4(weight, scale.direct, scale.indirect, scale.importance), most));
}
