//! Channels: one thing that the frame holds, shown in place of the lit picture.

use super::{Output, View, gbuffer::Gbuffer, shadows::Shadows};
use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::GpuScene,
    shaders,
};
use anyhow::Result;
use glam::IVec2;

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
    Change,
    Camera,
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
    SheenColor = CHANNEL_SHEEN_COLOR, Shown::Color;
    SheenRoughness = CHANNEL_SHEEN_ROUGHNESS, FRACTION;
    EmissionColor = CHANNEL_EMISSION_COLOR, Shown::Color;
    AmbientExposure = CHANNEL_AMBIENT_EXPOSURE, FRACTION;
    Opacity = CHANNEL_OPACITY, FRACTION;
    AlphaCutoff = CHANNEL_ALPHA_CUTOFF, FRACTION;
    Transmission = CHANNEL_TRANSMISSION, FRACTION;
    Ior = CHANNEL_IOR, Shown::Between(1.0, 3.0);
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
    SubsurfaceLight = Source::Change;
    Bounce = Source::Change;
    Reflections = Source::Change;
    Transparency = Source::Change;
    AntiAliasing = Source::Change;
    Exposure = Source::Camera;
    Bloom = Source::Camera;
}

const FORMAT: Format = Format::R32G32B32A32_SFLOAT;

impl Channel {
    /// Whether it is radiance, to be exposed and tone-mapped as the picture is.
    pub(super) fn is_light(self) -> bool {
        self >= Self::DiffuseLight && self != Self::Exposure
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

/// Hands on `radiance` unless the channel is to be made here.
pub fn run(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    gbuffer: &Gbuffer,
    shadows: &Shadows,
    radiance: Image,
) -> Result<Image> {
    let for_display = view.output == Output::Display;
    match view.channel.map(Channel::source) {
        Some(Source::Gbuffer(channel, shown)) => {
            let range = if for_display { shown.range(scene, view) } else { None };
            let (black, white) = range.unwrap_or((0.0, 1.0));
            let (scale, is_code) = (1.0 / (white - black), range.is_some().into());
            let push =
                shaders::ChannelPush { probed_pixel: IVec2::NEG_ONE, channel, scale, offset: -black * scale, is_code };
            let values = rec.image("channel", FORMAT, view.size)?;
            decode(rec, scene, view, gbuffer, push, values)
        }
        Some(Source::ShadowMaps) if view.plan.shadows => {
            let style = if for_display { shaders::AS_SHADOW_DEPTH } else { shaders::AS_GREY };
            show(rec, view, style, &shadows.depth, &radiance)
        }
        Some(Source::Change) if view.channel != Some(Channel::AntiAliasing) => {
            let before = before(rec, view)?;
            show(rec, view, shaders::AS_CHANGE, &radiance, &before)
        }
        Some(Source::ShadowMaps) => show(rec, view, shaders::AS_CHANGE, &radiance, &radiance),
        Some(Source::Lighting(shaders::SHOW_LIGHT_COUNT)) if for_display => {
            show(rec, view, shaders::AS_HEAT, &radiance, &radiance)
        }
        _ => Ok(radiance),
    }
}

/// If the channel is the change that `pass` is about to make, keeps a copy for `run` to compare with.
pub fn keep_before(rec: &mut Recorder, view: &View, pass: Channel, radiance: &Image) -> Result<()> {
    if view.channel != Some(pass) {
        return Ok(());
    }
    let mut copy = before(rec, view)?;
    rec.copy_image(radiance, &mut copy)
}

fn before(rec: &mut Recorder, view: &View) -> Result<Image> {
    rec.image("before", view.radiance_format(), view.size)
}

pub fn show(rec: &mut Recorder, view: &View, style: u32, after: &Image, before: &Image) -> Result<Image> {
    let mut shown = rec.image("channel", FORMAT, view.size)?;
    let push = shaders::ShowPush { size: view.size.as_vec2(), style, ..Default::default() };
    rec.dispatch(view.size.extend(1), (), push, shaders::Show { after, before, shown: &mut shown })?;
    Ok(shown)
}

/// Fills `values` from the G-buffer.
pub fn decode(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    gbuffer: &Gbuffer,
    push: shaders::ChannelPush,
    mut values: Image,
) -> Result<Image> {
    let threads = values.size().extend(1);
    let shader = shaders::Channel {
        gbuffer: gbuffer.input(view),
        identity: &gbuffer.identity,
        materials: &scene.materials.buffer,
        values: &mut values,
    };
    rec.dispatch(threads, (), push, shader)?;
    Ok(values)
}

impl Shown {
    /// The values that are black and white.
    fn range(self, scene: &GpuScene, view: &View) -> Option<(f32, f32)> {
        let bounds = view.bounds.transformed(&view.view_from_world);
        match self {
            Self::Color => None,
            Self::Between(black, white) => Some((black, white)),
            Self::Distance => {
                Some(((0.1 * view.bounds.radius() - bounds.min.z) as f32, (-bounds.max.z as f32).max(0.0)))
            }
            Self::Length => Some((0.0, bounds.radius() as f32)),
            Self::Index => Some((-1.0, scene.materials.sources.len() as f32 - 1.0)),
        }
    }
}
