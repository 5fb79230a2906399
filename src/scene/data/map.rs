//! Maps: what a texture varies in a material, and how it is laid on.

use glam::Vec2;
use serde::Serialize;
use strum::{Display, IntoStaticStr, VariantArray};

/// What a map varies: the material key of that name, or the shading normal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Display, IntoStaticStr, VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs)]
pub enum MapKey {
    BaseColor,
    Metallic,
    Roughness,
    SpecularColor,
    EdgeTint,
    Anisotropy,
    AnisotropyAngle,
    Coat,
    CoatColor,
    CoatRoughness,
    CoatAnisotropy,
    CoatAnisotropyAngle,
    SheenColor,
    SheenRoughness,
    EmissionColor,
    AmbientExposure,
    Opacity,
    Normal,
    Height,
}

impl MapKey {
    #[doc(hidden)]
    pub const ALL: [Self; Self::VARIANTS.len()] = *Self::VARIANTS.first_chunk().unwrap();
}

/// A texture as one material uses it. It is sampled at `uv * scale + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Map {
    /// An index into the scene's textures.
    pub texture: usize,
    /// How often it repeats along `u` and `v`.
    pub scale: Vec2,
    /// Added after the scale.
    pub offset: Vec2,
    /// Otherwise it repeats.
    pub clamp: bool,
    /// Of a normal or height map.
    pub strength: f32,
}

impl Default for Map {
    fn default() -> Self {
        Self { texture: 0, scale: Vec2::ONE, offset: Vec2::ZERO, clamp: false, strength: 1.0 }
    }
}
