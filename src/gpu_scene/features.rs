//! Which parts of the shaders and the frame a material needs.

use crate::{
    scene::{Map, MapKey, Material},
    shaders,
};
use glam::Vec3;

/// What a material has, or any of a scene's materials.
#[derive(Clone, Copy, Default)]
pub struct Features {
    /// A bit for each [`MapKey`].
    pub maps: u32,
    /// Those of them that don't repeat.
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
        let bit = |has: bool, lobe: u32| if has { lobe } else { 0 };
        bit(self.metal, shaders::METAL_LOBE)
            | bit(self.anisotropy, shaders::ANISOTROPIC_LOBE)
            | bit(self.coat, shaders::COAT_LOBE)
            | bit(self.coat_anisotropy, shaders::ANISOTROPIC_COAT_LOBE)
            | bit(self.extras, shaders::EXTRA_LOBES)
    }

    /// Whether a normal or height map turns its shading normal.
    pub fn is_bumpy(self) -> bool {
        self.maps & (1 << MapKey::Normal as u32 | 1 << MapKey::Height as u32) != 0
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
            maps: map_bits(|_| true),
            clamped_maps: map_bits(|map| map.clamp),
            vertex_colors: any(|material| material.vertex_colors),
            cut_out: any(|material| material.alpha_cutoff.is_some()),
            dithered: false,
            metal: any(|material| material.metallic > 0.0),
            anisotropy: coat_anisotropy || any(|material| material.anisotropy > 0.0),
            coat: any(|material| material.coat > 0.0),
            coat_anisotropy,
            extras: materials.iter().any(|material| material.metallic > 0.0 && is_tinted(material))
                || any(|material| material.sheen_color != Vec3::ZERO || material.emission_color != Vec3::ZERO)
                || any(|material| material.subsurface > 0.0),
            subsurface: any(|material| material.subsurface > 0.0),
            glossy: any(|material| {
                let is_smooth = material.roughness < 0.5 || material.maps.contains_key(&MapKey::Roughness);
                is_smooth
                    || material.metallic > 0.0
                    || material.coat > 0.0
                    || material.specular_color.max_element() > 0.05
            }),
            translucent: any(|material| {
                let is_partial = material.opacity < 1.0 || material.maps.contains_key(&MapKey::Opacity);
                material.transmission > 0.0 || (is_partial && material.alpha_cutoff.is_none())
            }),
            solid: any(is_solid),
            dispersion: materials.iter().any(|material| is_solid(material) && material.dispersion > 0.0),
        }
    }
}

fn is_solid(material: &Material) -> bool {
    material.transmission > 0.0 && material.thickness > 0.0
}
