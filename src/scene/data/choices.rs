//! The settings and light keys whose values are names.

use glam::Vec3;
use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// Which of a light's fields count, and how it falls off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
pub enum LightKind {
    /// Parallel rays, as from the sun.
    Directional,
    /// Falls off with the square of the distance.
    #[default]
    Point,
    /// A point light within a cone.
    Spot,
    /// The same radiance from every direction.
    Ambient,
    /// An area light of a `width` and a `height`, which shines along its direction.
    Rectangle,
    /// A round area light of a `radius`, which must be above 0.
    Disc,
}

impl LightKind {
    pub(crate) fn is_area(self) -> bool {
        matches!(self, Self::Rectangle | Self::Disc)
    }

    pub(crate) fn has_position(self) -> bool {
        !matches!(self, Self::Directional | Self::Ambient)
    }

    pub(crate) fn has_direction(self) -> bool {
        !matches!(self, Self::Point | Self::Ambient)
    }
}

/// How light gets from its sources to the picture.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Method {
    /// The deferred frame, with rays for what it can't know.
    #[default]
    Hybrid,
    /// The Monte Carlo reference: slow and noisy, but unbiased.
    Path,
    /// The deferred frame alone, as in a moving view.
    Raster,
}

/// When an unseen ground under the models catches their shadows and bounces light.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Ground {
    /// Only while the built-in studio lights the scene.
    #[default]
    Studio,
    /// Under any light.
    Always,
    /// The same, and what the environment has below its horizon lies on it.
    Projected,
    /// Not even in the studio.
    Never,
}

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
    /// So that a white surface is about white when it faces the brightest part of the environment's image.
    Environment,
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
