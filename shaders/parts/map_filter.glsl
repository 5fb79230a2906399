// Samples one of a draw's maps. It follows inputs/maps.glsl, in a fragment shader.

const bool ADJUSTS_LOOKUPS = (MAPS & (1u << TRAIT_ADJUSTED_LOOKUPS)) != 0u;
const bool HAS_PLAIN_LOOKUPS = PIXEL_STRIDE == 1u && !ADJUSTS_LOOKUPS;

// Does what more samplers would. `reach` is how far the place moves from pixel to pixel.
vec2 wrapped_place(vec2 place, vec2 reach, uint flags, vec2 size) {
    place = mirrored_place(place, flags);
    // A map that repeats along one axis has the repeating sampler, which must not reach over the other's edges.
    vec2 margin = min(max(0.5 / size, reach), 0.5);
    return mix(place, clamp(place, margin, 1.0 - margin), clamped_axes(flags));
}

vec4 filtered(texture2D image, sampler wrap, vec2 place, uint flags) {
    if (HAS_PLAIN_LOOKUPS) return texture(sampler2D(image, wrap), place);
    vec2 across = dFdx(place) / float(PIXEL_STRIDE);
    vec2 down = dFdy(place) / float(PIXEL_STRIDE);
    if (ADJUSTS_LOOKUPS) {
        vec2 size = vec2(textureSize(sampler2D(image, wrap), 0));
        vec2 reach = max(abs(across), abs(down));
        place = wrapped_place(place, reach, flags, size);
        // Texels that are smaller than a pixel would only flicker.
        bool is_sharp = (flags & IS_NEAREST) != 0u && all(lessThan(reach * size, vec2(1.0)));
        if (is_sharp) return texelFetch(sampler2D(image, wrap), ivec2(min(fract(place) * size, size - 1.0)), 0);
    }
    return textureGrad(sampler2D(image, wrap), place, across, down);
}
