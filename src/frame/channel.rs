//! Channels: one thing that the frame holds, shown in place of the lit picture.

use crate::shaders;

/// How values become a picture. An EXR file holds them as they are.
#[derive(Clone, Copy, PartialEq)]
pub enum Shown {
    Color,
    /// Black to white over this range, in even steps of the sRGB code.
    Between(f32, f32),
    Distance,
    Length,
    Index,
}

/// Where in the frame a channel comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Gbuffer(u32, Shown),
    /// One part of what the lighting pass works out.
    Lighting(u32),
    ShadowMaps,
    /// The difference that a pass makes to the picture.
    Change(Stage),
    /// The light that has bounced at most once, or the rest.
    Transport,
    Camera,
}

/// The steps of a frame, in order. A channel's frame stops at the one that makes it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Stage {
    Gbuffer,
    Shadows,
    Lighting,
    Subsurface,
    Reflections,
    Transparency,
    AntiAliasing,
    Camera,
}

impl Source {
    pub fn stage(self) -> Stage {
        match self {
            Self::Gbuffer(..) => Stage::Gbuffer,
            Self::ShadowMaps => Stage::Shadows,
            Self::Lighting(_) => Stage::Lighting,
            Self::Change(stage) => stage,
            Self::Transport => Stage::AntiAliasing,
            Self::Camera => Stage::Camera,
        }
    }
}

const FRACTION: Shown = Shown::Between(0.0, 1.0);
const DIRECTION: Shown = Shown::Between(-1.0, 1.0);
const DEGREES: Shown = Shown::Between(-180.0, 180.0);

macro_rules! channels {
    ($($name:ident = $constant:ident, $shown:expr;)* @ $($other:ident = $source:expr;)*) => {
        /// Something to show in place of the lit picture. Directions are in world space, and `Depth` is the
        /// distance along the camera's axis. Then come the material keys, and what each pass makes:
        /// `docs/usage.md` lists them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[strum(serialize_all = "snake_case")]
        #[allow(missing_docs, reason = "docs/usage.md has a table of them")]
        pub enum Channel { $($name,)* $($other,)* }

        impl Channel {
            pub(super) fn source(self) -> Source {
                match self {
                    $(Self::$name => Source::Gbuffer(shaders::$constant, $shown),)*
                    $(Self::$other => $source,)*
                }
            }
        }
    };
}

channels! {
    Normal = CHANNEL_NORMAL, DIRECTION;
    Tangent = CHANNEL_TANGENT, DIRECTION;
    CoatTangent = CHANNEL_COAT_TANGENT, DIRECTION;
    Depth = CHANNEL_DEPTH, Shown::Distance;
    Material = CHANNEL_MATERIAL, Shown::Index;
    BaseColor = CHANNEL_BASE_COLOR, Shown::Color;
    Metallic = CHANNEL_METALLIC, FRACTION;
    Roughness = CHANNEL_ROUGHNESS, FRACTION;
    SpecularColor = CHANNEL_SPECULAR_COLOR, Shown::Color;
    EdgeTint = CHANNEL_EDGE_TINT, Shown::Color;
    Anisotropy = CHANNEL_ANISOTROPY, FRACTION;
    AnisotropyAngle = CHANNEL_ANISOTROPY_ANGLE, DEGREES;
    Coat = CHANNEL_COAT, FRACTION;
    CoatColor = CHANNEL_COAT_COLOR, Shown::Color;
    CoatRoughness = CHANNEL_COAT_ROUGHNESS, FRACTION;
    CoatAnisotropy = CHANNEL_COAT_ANISOTROPY, FRACTION;
    CoatAnisotropyAngle = CHANNEL_COAT_ANISOTROPY_ANGLE, DEGREES;
    Iridescence = CHANNEL_IRIDESCENCE, FRACTION;
    IridescenceThickness = CHANNEL_IRIDESCENCE_THICKNESS, Shown::Between(0.0, 1200.0);
    IridescenceIor = CHANNEL_IRIDESCENCE_IOR, Shown::Between(1.0, 3.0);
    SheenColor = CHANNEL_SHEEN_COLOR, Shown::Color;
    SheenRoughness = CHANNEL_SHEEN_ROUGHNESS, FRACTION;
    EmissionColor = CHANNEL_EMISSION_COLOR, Shown::Color;
    AmbientExposure = CHANNEL_AMBIENT_EXPOSURE, FRACTION;
    Opacity = CHANNEL_OPACITY, FRACTION;
    AlphaCutoff = CHANNEL_ALPHA_CUTOFF, FRACTION;
    Transmission = CHANNEL_TRANSMISSION, FRACTION;
    Ior = CHANNEL_IOR, Shown::Between(1.0, 3.0);
    Dispersion = CHANNEL_DISPERSION, FRACTION;
    Thickness = CHANNEL_THICKNESS, Shown::Length;
    AttenuationColor = CHANNEL_ATTENUATION_COLOR, Shown::Color;
    AttenuationDistance = CHANNEL_ATTENUATION_DISTANCE, Shown::Length;
    Subsurface = CHANNEL_SUBSURFACE, FRACTION;
    SubsurfaceRadius = CHANNEL_SUBSURFACE_RADIUS, Shown::Length;
    TangentAxis = CHANNEL_TANGENT_AXIS, DIRECTION;
    @
    ShadowMaps = Source::ShadowMaps;
    Shadows = Source::Lighting(shaders::SHOW_SHADOWS);
    AmbientOcclusion = Source::Lighting(shaders::SHOW_OCCLUSION);
    LightCount = Source::Lighting(shaders::SHOW_LIGHT_COUNT);
    DiffuseLight = Source::Lighting(shaders::SHOW_DIFFUSE);
    SpecularLight = Source::Lighting(shaders::SHOW_SPECULAR);
    CoatLight = Source::Lighting(shaders::SHOW_COAT);
    SheenLight = Source::Lighting(shaders::SHOW_SHEEN);
    Environment = Source::Lighting(shaders::SHOW_ENVIRONMENT);
    SubsurfaceLight = Source::Change(Stage::Subsurface);
    Bounce = Source::Transport;
    Reflections = Source::Change(Stage::Reflections);
    Transparency = Source::Change(Stage::Transparency);
    AntiAliasing = Source::Change(Stage::AntiAliasing);
    Exposure = Source::Camera;
    Bloom = Source::Camera;
    DirectLight = Source::Transport;
    IndirectLight = Source::Transport;
}

impl Channel {
    /// Whether it is radiance, to be exposed and tone-mapped as the picture is.
    pub(super) fn is_light(self) -> bool {
        match self.source() {
            Source::Gbuffer(..) | Source::ShadowMaps => false,
            Source::Lighting(_) => !matches!(self, Self::Shadows | Self::AmbientOcclusion | Self::LightCount),
            Source::Change(_) | Source::Transport => true,
            Source::Camera => self == Self::Bloom,
        }
    }

    /// Whether each pixel is to hold a value of one surface, with no other surface, background or dither mixed in.
    pub(super) fn is_data(self) -> bool {
        !self.is_light() && self != Self::Exposure
    }

    /// Whether its samples differ at all.
    pub(crate) fn varies(self) -> bool {
        !self.is_data() || matches!(self, Self::Shadows | Self::AmbientOcclusion)
    }
}
