// The nine taps of one step of the denoiser's blur, which are twice as far apart at each (Dammertz et al. 2010). A tap
// counts only if it lies on the same surface. It takes binding 0.
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_samplerless_texture_functions : require

#include "../lib/traced_light.glsl"
#include "interleaved_rows.glsl"

layout(binding = 0) uniform utexture2D guides;

layout(push_constant) uniform Step {
    ivec2 size;  // of a layer
    int first_row;
    int spacing;
    float pixel_angle;
    uint is_last;
    uint has_split_sum;  // the layer's direct light is a share of that
};

const int TAPS = 9;
const int MIDDLE_TAP = 4;

Guide guide_at(ivec2 pixel) { return unpack_guide(texelFetch(guides, pixel + ivec2(0, first_row), 0)); }

struct Tap {
    ivec2 pixel;  // the middle one's, if it has no weight
    float weight;
};

Tap tap_at(ivec2 middle, Guide guide, int number) {
    if (number == MIDDLE_TAP) return Tap(middle, 1.0);
    ivec2 offset = ivec2(number % 3 - 1, number / 3 - 1);
    ivec2 wanted = middle + spacing * offset;
    ivec2 pixel = clamp(wanted, ivec2(0), size - 1);
    Guide other = guide_at(pixel);
    // Near neighbours always count, or a small, curved thing would keep all its noise.
    float tolerance = max(guide.tolerance, 0.2 / float(spacing));
    float weight = (offset.x == 0 ? 1.0 : 0.55) * (offset.y == 0 ? 1.0 : 0.55)
        * nearness_to_plane(guide, other.position, guide.is_bumpy ? 0.7 : 0.35)
        * nearness_of_normals(guide.normal, other.normal, tolerance);
    // On a flat, glossy surface the view turns from pixel to pixel, and the reflection with it.
    weight *= saturate(1.5 * tolerance / (float(spacing) * pixel_angle) - 1.0);
    bool is_there = pixel == wanted && other.tolerance > 0.0 && other.is_ground == guide.is_ground;
    return is_there ? Tap(pixel, weight) : Tap(middle, 0.0);
}
