//! The `[render]` table of a scene file.

use glam::Vec3;
use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// The BRDF that lights every surface. `docs/materials.md` has the formulas.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Shading {
    /// Layered, and conserving energy. The others are there to compare it with.
    #[default]
    Pbr,
    /// Matte.
    Lambert,
    /// Phong 1975.
    Phong,
    /// Blinn 1977.
    BlinnPhong,
    /// Cook and Torrance 1982.
    CookTorrance,
    /// Ward 1992.
    Ward,
    /// Oren and Nayar 1994.
    OrenNayar,
    /// Unreal Engine 4's (Karis 2013).
    Karis,
    /// The Wolfram Language's MaterialShading.
    Wolfram,
    /// Hanrahan and Krueger 1993.
    HanrahanKrueger,
}

/// The curve from radiance to the display's range.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ToneMap {
    /// Khronos PBR Neutral, which keeps base colours and compresses only highlights.
    #[default]
    PbrNeutral,
    /// Sobotka's AgX.
    Agx,
    /// Hill's fit to ACES 1.
    Aces,
    /// Reinhard et al. 2002.
    Reinhard,
    /// Clips at 1.
    None,
}

/// How bright the picture is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Exposure {
    /// Metered from the picture.
    Auto,
    /// Each stop doubles the light.
    #[serde(untagged)]
    Stops(f32),
}

/// What shows where there is no surface.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Background {
    /// The environment, the studio's paper, or else black.
    Environment,
    /// Nothing: alpha is 0.
    Transparent,
    /// Linear, and neither exposed nor tone-mapped.
    #[serde(untagged)]
    Color(Vec3),
}

/// Serialises to the keys and values that a scene file uses.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Settings {
    /// The BRDF.
    pub shading: Shading,
    /// The display's curve.
    pub tone_map: ToneMap,
    /// Applied before that curve.
    pub exposure: Exposure,
    /// Kelvin.
    pub white_balance: f32,
    /// What shows behind the models.
    pub background: Background,
    /// From 0 to 1. It blurs the environment where it shows, and not its light.
    pub background_blur: f32,
    /// False turns off every light's.
    pub shadows: bool,
    /// Whether nearby surfaces hide ambient and environment light.
    pub ambient_occlusion: bool,
    /// Whether glossy surfaces reflect what is in the picture.
    pub reflections: bool,
    /// Whether a picture averages several samples by default.
    pub anti_aliasing: bool,
    /// False leaves out faces that point away.
    pub back_faces: bool,
    /// False turns off culling and simplified meshes, to check against.
    pub optimize: bool,
    /// The share of the light that the lens spreads as a glow.
    pub bloom: f32,
    /// At 1, the red picture is 1% larger than the green.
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
