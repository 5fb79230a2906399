// Samples one of a draw's maps. It follows inputs/maps.glsl, in a fragment shader.

// Where to sample, and how far that moves from pixel to pixel.
struct Lookup {
    vec2 uv;
    vec2 across;
    vec2 down;
};

// This does what more samplers would.
Lookup adjusted(Lookup lookup, uint flags, vec2 size) {
    vec2 reach = max(abs(lookup.across), abs(lookup.down));
    lookup.uv = mirrored_place(lookup.uv, flags);
    // A map that repeats along one axis has the repeating sampler, which must not reach over the other's edges.
    bvec2 is_clamped = clamped_axes(flags);
    vec2 margin = min(max(0.5 / size, reach), 0.5);
    if (!all(is_clamped)) lookup.uv = mix(lookup.uv, clamp(lookup.uv, margin, 1.0 - margin), is_clamped);
    // Texels that are smaller than a pixel would only flicker.
    bool is_sharp = (flags & IS_NEAREST) != 0u && all(lessThan(reach * size, vec2(1.0)));
    if (is_sharp) lookup = Lookup((floor(lookup.uv * size) + 0.5) / size, vec2(0.0), vec2(0.0));
    return lookup;
}

vec4 filtered(texture2D image, sampler wrap, vec2 uv, uint flags) {
    const bool IS_ADJUSTED = (MAPS & (1u << TRAIT_ADJUSTED_LOOKUPS)) != 0u;
    const bool IS_PLAIN = PIXEL_STRIDE == 1u && !IS_ADJUSTED;
    if (IS_PLAIN) return texture(sampler2D(image, wrap), uv);
    Lookup lookup = Lookup(uv, dFdx(uv) / float(PIXEL_STRIDE), dFdy(uv) / float(PIXEL_STRIDE));
    if (IS_ADJUSTED) lookup = adjusted(lookup, flags, vec2(textureSize(sampler2D(image, wrap), 0)));
    return textureGrad(sampler2D(image, wrap), lookup.uv, lookup.across, lookup.down);
}
