//! Shows one thing that the G-buffer holds, in place of the lit picture.

use super::{Output, View, gbuffer::Gbuffer};
use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::GpuScene,
    shaders,
};
use anyhow::Result;

/// How values become a picture. An EXR file holds them as they are.
enum Shown {
    Color,
    /// Black to white over this range, in even steps of the sRGB code.
    Between(f32, f32),
    Distance,
    Length,
    Index,
}

const FRACTION: Shown = Shown::Between(0.0, 1.0);
const DIRECTION: Shown = Shown::Between(-1.0, 1.0);
const DEGREES: Shown = Shown::Between(-180.0, 180.0);

macro_rules! channels {
    ($($name:ident = $constant:ident, $shown:expr;)*) => {
        /// Something to show in place of the lit picture. Directions are in world space, and `Depth` is the
        /// distance along the camera's axis. Most of the rest are material keys.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::IntoStaticStr, strum::VariantArray)]
        #[strum(serialize_all = "snake_case")]
        #[allow(missing_docs)]
        pub enum Channel { $($name,)* }

        impl Channel {
            fn describe(self) -> (u32, Shown) {
                match self { $(Self::$name => (shaders::$constant, $shown),)* }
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
}

pub fn run(rec: &mut Recorder, scene: &GpuScene, view: &View, gbuffer: &Gbuffer, channel: Channel) -> Result<Image> {
    let (channel, shown) = channel.describe();
    let bounds = scene.bounds.transformed(&view.view_from_world);
    let range = match shown {
        _ if view.output == Output::Linear => None,
        Shown::Color => None,
        Shown::Between(black, white) => Some((black, white)),
        Shown::Distance => Some((view.parameters.far, (-bounds.max.z as f32).max(0.0))),
        Shown::Length => Some((0.0, bounds.radius() as f32)),
        Shown::Index => Some((-1.0, scene.materials.sources.len() as f32 - 1.0)),
    };
    let (black, white) = range.unwrap_or((0.0, 1.0));
    let scale = 1.0 / (white - black);
    let push = shaders::ChannelPush { channel, scale, offset: -black * scale, is_code: range.is_some().into() };

    let mut values = rec.image("channel", Format::R32G32B32A32_SFLOAT, view.size)?;
    let shader = shaders::Channel {
        view: &view.uniform,
        depth: &gbuffer.depth,
        core: &gbuffer.core,
        coat: &gbuffer.coat,
        extras: &gbuffer.extras,
        identity: &gbuffer.identity,
        materials: &scene.materials.buffer,
        values: &mut values,
    };
    rec.dispatch(view.size.extend(1), (), push, shader)?;
    Ok(values)
}
