//! The `[render]` table of a scene file.

use glam::Vec3;
use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Shading {
    #[default]
    Pbr,
    Lambert,
    Phong,
    BlinnPhong,
    CookTorrance,
    Ward,
    OrenNayar,
    Karis,
    Wolfram,
    HanrahanKrueger,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ToneMap {
    #[default]
    PbrNeutral,
    Agx,
    Aces,
    Reinhard,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Exposure {
    Auto,
    #[serde(untagged)]
    Stops(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Background {
    Environment,
    Transparent,
    #[serde(untagged)]
    Color(Vec3),
}

/// Serialises to the keys and values that a scene file uses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Settings {
    pub shading: Shading,
    pub tone_map: ToneMap,
    pub exposure: Exposure,
    /// Kelvin.
    pub white_balance: f32,
    pub background: Background,
    pub background_blur: f32,
    pub shadows: bool,
    pub ambient_occlusion: bool,
    pub reflections: bool,
    pub anti_aliasing: bool,
    pub back_faces: bool,
    pub optimize: bool,
    pub bloom: f32,
    pub chromatic_aberration: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            shading: Shading::Pbr,
            tone_map: ToneMap::PbrNeutral,
            exposure: Exposure::Stops(0.0),
            white_balance: 6504.0,
            background: Background::Environment,
            background_blur: 0.0,
            shadows: true,
            ambient_occlusion: true,
            reflections: true,
            anti_aliasing: true,
            back_faces: true,
            optimize: true,
            bloom: 0.0,
            chromatic_aberration: 0.0,
        }
    }
}
