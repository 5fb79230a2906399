// A solid whose index of refraction depends on the wavelength parts white light into its colours. So a path that meets
// one is followed three times, with a wavelength from each of the bands of red, green and blue. It follows path.glsl.

struct Spectrum {
    uint channel;
    float place;  // within the channel's band, from 0 to 1
    bool is_parted;  // whether the path has met such a solid
};

Spectrum first_color(inout Sampler random) {
    return Spectrum(0u, has_feature(DISPERSION_FEATURE) ? next_number(random) : 0.0, false);
}

bvec3 own_channel(Spectrum spectrum) { return equal(uvec3(spectrum.channel), uvec3(0u, 1u, 2u)); }

// Gives a vertex its index for the colour that is being followed. This is Cauchy's equation, for a `dispersion` of 20
// over the Abbe number and an `ior` at 587.6 nm (glTF's KHR_materials_dispersion).
void disperse(inout PathVertex vertex, inout Spectrum spectrum) {
    const vec3 SHORTEST_NM = vec3(580.0, 495.0, 425.0);
    const vec3 LONGEST_NM = vec3(660.0, 580.0, 495.0);
    if (!has_feature(DISPERSION_FEATURE) || !vertex.bsdf.interior.is_solid) return;
    float wavelength = mix(SHORTEST_NM[spectrum.channel], LONGEST_NM[spectrum.channel], spectrum.place);
    float ior = vertex.bsdf.interior.ior;
    float spread = (ior - 1.0) * materials[vertex.material_index].factors.dispersion / 20.0;
    vertex.bsdf.interior.ior = max(ior + spread * (523655.0 / square(wavelength) - 1.5168), 1.0);
    spectrum.is_parted = spectrum.is_parted || spread > 0.0;
}

// Takes into `whole` its channel of what one colour's path has `found`, and returns whether another is to follow. The
// two are premultiplied. Alpha has no colour, so a channel that leaves more of the backdrop open shows that as light.
bool next_color(inout Spectrum spectrum, inout vec4 whole, vec4 found) {
    if (spectrum.channel == 0u) whole = found;
    if (!has_feature(DISPERSION_FEATURE) || !spectrum.is_parted) return false;
    vec3 backdrop = environment.backdrop.rgb * view.display_white;
    float coverage = max(whole.a, found.a);
    vec3 earlier = whole.rgb + (coverage - whole.a) * backdrop;
    whole = vec4(mix(earlier, found.rgb + (coverage - found.a) * backdrop, own_channel(spectrum)), coverage);
    spectrum.channel++;
    return spectrum.channel < 3u;
}
