//! Which parts of the shaders and the frame a material needs.

use crate::{
    scene::{Map, MapKey, Material, Wrap},
    shaders,
};
use glam::Vec3;

/// What a material has, or any of a scene's materials.
#[derive(Clone, Copy, Default)]
pub struct Features {
    /// A bit for each [`MapKey`], and for each of the shaders' traits.
    pub maps: u32,
    /// The maps that repeat along neither axis.
    pub clamped_maps: u32,
    pub vertex_colors: bool,
    pub cut_out: bool,
    /// It is drawn as a cut-out whose cutoff is random, in place of being translucent. See `foliage.rs`.
    pub dithered: bool,
    pub metal: bool,
    /// Of the base or of the coat.
    pub anisotropy: bool,
    pub coat: bool,
    pub coat_anisotropy: bool,
    /// The coat has a normal of its own.
    pub coat_normal: bool,
    pub film: bool,
    pub unlit: bool,
    /// The camera sees only the fronts of its faces.
    pub one_sided: bool,
    /// Any key of the G-buffer's plane of that name.
    pub extras: bool,
    pub subsurface: bool,
    /// It may show the scene in reflection.
    pub glossy: bool,
    /// It can't be drawn into the one opaque G-buffer.
    pub translucent: bool,
    /// It refracts, and is no thin wall.
    pub solid: bool,
    /// It is a solid that parts light into its colours.
    pub dispersion: bool,
}

impl Features {
    /// Whether nothing shows through any part of it.
    pub fn is_opaque(self) -> bool {
        !(self.cut_out || self.dithered || self.translucent)
    }

    /// As the shaders' bits.
    pub fn lobes(self) -> u32 {
        bit(self.metal, shaders::METAL_LOBE)
            | bit(self.anisotropy, shaders::ANISOTROPIC_LOBE)
            | bit(self.coat, shaders::COAT_LOBE)
            | bit(self.coat_anisotropy, shaders::ANISOTROPIC_COAT_LOBE)
            | bit(self.extras, shaders::EXTRA_LOBES)
            | self.rare_lobes()
    }

    /// Those that no shader has unless the scene does.
    pub fn rare_lobes(self) -> u32 {
        bit(self.coat_normal, shaders::COAT_NORMAL_LOBE) | bit(self.film, shaders::FILM_LOBE)
    }

    /// For a shader that many scenes, or all the edits of one, are to share.
    pub fn with_common_lobes(self) -> u32 {
        !(shaders::COAT_NORMAL_LOBE | shaders::FILM_LOBE) | self.rare_lobes()
    }

    pub fn has_map(self, key: MapKey) -> bool {
        self.maps & 1 << key as u32 != 0
    }

    /// Whether a normal or height map turns a shading normal.
    pub fn is_bumpy(self) -> bool {
        [MapKey::Normal, MapKey::CoatNormal, MapKey::Height].into_iter().any(|key| self.has_map(key))
    }

    pub fn of(materials: &[Material]) -> Self {
        let any = |has: fn(&Material) -> bool| materials.iter().any(has);
        let coat_anisotropy = any(|material| material.coat > 0.0 && material.coat_anisotropy > 0.0);
        let is_tinted =
            |material: &Material| material.edge_tint != Vec3::ONE || material.maps.contains_key(&MapKey::EdgeTint);
        let map_bits = |is_wanted: fn(&Map) -> bool| {
            let maps = materials.iter().flat_map(|material| &material.maps);
            maps.filter(|(_, map)| is_wanted(map)).fold(0, |bits, (&key, _)| bits | 1 << key as u32)
        };
        Self {
            maps: materials.iter().map(traits).fold(map_bits(|_| true), |all, one| all | one),
            clamped_maps: map_bits(|map| !map.wrap.contains(&Wrap::Repeat)),
            vertex_colors: any(|material| material.vertex_colors),
            cut_out: any(|material| material.alpha_cutoff.is_some()),
            dithered: false,
            metal: any(|material| material.metallic > 0.0),
            anisotropy: coat_anisotropy || any(|material| material.anisotropy > 0.0),
            coat: any(|material| material.coat > 0.0),
            coat_anisotropy,
            coat_normal: any(|material| {
                has_smooth_coat(material) || (material.coat > 0.0 && material.maps.contains_key(&MapKey::CoatNormal))
            }),
            film: any(|material| material.iridescence > 0.0),
            unlit: any(|material| material.unlit),
            one_sided: any(is_one_sided),
            extras: materials.iter().any(|material| material.metallic > 0.0 && is_tinted(material))
                || any(|material| material.sheen_color != Vec3::ZERO || material.emission_color != Vec3::ZERO)
                || any(|material| material.subsurface > 0.0 || material.unlit),
            subsurface: any(|material| material.subsurface > 0.0),
            glossy: any(|material| {
                let is_smooth = material.roughness < 0.5 || material.maps.contains_key(&MapKey::Roughness);
                is_smooth
                    || material.metallic > 0.0
                    || material.coat > 0.0
                    || material.iridescence > 0.0
                    || material.specular_color.max_element() > 0.05
            }),
            translucent: any(|material| {
                material.transmission > 0.0 || (is_partial(material) && material.alpha_cutoff.is_none())
            }),
            solid: any(is_solid),
            dispersion: materials.iter().any(|material| is_solid(material) && material.dispersion > 0.0),
        }
    }
}

fn is_solid(material: &Material) -> bool {
    material.transmission > 0.0 && material.thickness > 0.0
}

/// Light must find its way out of a solid, so that has both sides.
pub fn is_one_sided(material: &Material) -> bool {
    material.one_sided && !is_solid(material)
}

/// Whether its opacity may be below 1.
pub fn is_partial(material: &Material) -> bool {
    material.opacity < 1.0 || material.maps.contains_key(&MapKey::Opacity) || has_vertex_opacity(material)
}

fn has_vertex_opacity(material: &Material) -> bool {
    material.vertex_colors && material.vertex_opacity
}

fn has_smooth_coat(material: &Material) -> bool {
    let is_bumpy = material.maps.contains_key(&MapKey::Normal) || material.maps.contains_key(&MapKey::Height);
    material.coat > 0.0 && material.coat_is_smooth && is_bumpy
}

fn traits(material: &Material) -> u32 {
    let any_map = |has: &dyn Fn(&Map) -> bool| material.maps.values().any(has);
    let has_own_sampler = |map: &Map| matches!(map.wrap, [Wrap::Repeat, Wrap::Repeat] | [Wrap::Clamp, Wrap::Clamp]);
    let is_adjusted = |map: &Map| map.nearest || material.nearest_filter || !has_own_sampler(map);
    bit(any_map(&|map| map.second_uvs), 1 << shaders::TRAIT_SECOND_UVS)
        | bit(any_map(&is_adjusted), 1 << shaders::TRAIT_ADJUSTED_LOOKUPS)
        | bit(any_map(&|map| map.holds_directions), 1 << shaders::TRAIT_DIRECTION_MAP)
        | bit(material.anisotropy_widens && material.anisotropy > 0.0, 1 << shaders::TRAIT_ANISOTROPY_WIDENS)
        | bit(has_smooth_coat(material), 1 << shaders::TRAIT_SMOOTH_COAT)
        | bit(has_vertex_opacity(material), 1 << shaders::TRAIT_VERTEX_OPACITY)
        | bit(material.unlit, 1 << shaders::TRAIT_UNLIT)
}

pub fn bit(is_set: bool, bit: u32) -> u32 {
    if is_set { bit } else { 0 }
}
