// Unpacks only the lobes that a tile can have. Code for the others is never compiled.
#extension GL_KHR_shader_subgroup_vote : require

// Those that some pixel may have, and those that all have, which need no test. A plain tile has none.
layout(constant_id = 0) const uint POSSIBLE_LOBES = 0u;
layout(constant_id = 1) const uint CERTAIN_LOBES = 0u;

bool has_lobe(uint lobe, bool at_pixel) {
    bool is_certain = (CERTAIN_LOBES & lobe) != 0u;
    bool is_possible = (POSSIBLE_LOBES & lobe) != 0u;
    return is_certain || (is_possible && at_pixel);
}

// The choice is made for a whole subgroup, so that its threads take the same branches.
bool needs_lobe(uint lobe, bool at_pixel) { return has_lobe(lobe, subgroupAny(at_pixel)); }

Shading tile_shading(Point point, uvec4 words) {
    bool has_coat = has_lobe(COAT_PLANE_LOBES, (words.w & HAS_COAT) != 0u);
    bool has_extras = has_lobe(EXTRA_LOBES, (words.w & HAS_EXTRAS) != 0u);
    Surface surface = unpack_core(words, has_lobe(ANISOTROPIC_LOBE, true));
    if (has_coat) unpack_coat(texelFetch(coat, point.pixel, 0), has_lobe(ANISOTROPIC_COAT_LOBE, true), surface);
    if (has_extras) unpack_extras(texelFetch(extras, point.pixel, 0), surface.material);

    Lobes lobes;
    lobes.metal = needs_lobe(METAL_LOBE, surface.material.metallic > 0.0);
    lobes.anisotropic = needs_lobe(ANISOTROPIC_LOBE, surface.material.anisotropy > 0.0);
    lobes.coat = needs_lobe(COAT_LOBE, has_coat);
    lobes.anisotropic_coat = needs_lobe(ANISOTROPIC_COAT_LOBE, surface.material.coat_anisotropy > 0.0);
    lobes.sheen = needs_lobe(EXTRA_LOBES, largest(surface.material.sheen_color) > 0.0);
    lobes.coat_normal = needs_lobe(COAT_NORMAL_LOBE, surface.coat_normal != surface.normal);
    lobes.film = needs_lobe(FILM_LOBE, surface.material.iridescence > 0.0);
    return prepare_shading(point, surface, lobes);
}
