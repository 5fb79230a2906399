//! The camera: its lens, exposure and white balance, and then the display's range.

use super::{
    channel::Channel,
    radiance::{Destination, Display, Radiance},
    request::Output,
    view::View,
};
use crate::{
    gpu::{Image, Recorder},
    gpu_scene::GpuScene,
    scene::{Background, Settings, ToneMap, blackbody},
    shaders,
};
use anyhow::Result;
use glam::{Mat3, Mat4, Vec3, Vec4};

/// A chromatic aberration of 1 makes the red picture this much larger than the green.
const FULL_FRINGE: f32 = 0.01;

pub fn run(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    radiance: Radiance,
    metered: &Image,
    glow: &Image,
) -> Result<Display> {
    let radiance = match radiance {
        Radiance::Pending(pass) if view.plan.plain_camera => return Ok(Display(pass(rec, Destination::Display)?)),
        radiance => radiance.into_image(rec)?,
    };
    let settings = &scene.settings;
    let is_picture = view.channel.is_none();
    let variant = shaders::ToneMapVariant {
        to_display: true,
        curve: curve(scene, view),
        has_backdrop: has_backdrop(scene),
        dithered: view.channel.is_none_or(Channel::is_light),
        bloom: view.plan.bloom && is_picture,
        fringes: settings.chromatic_aberration > 0.0 && is_picture,
        metered: view.plan.metered && view.channel != Some(Channel::Exposure),
    };
    let push = shaders::ToneMapPush {
        white_balance: Mat4::from_mat3(if is_picture { white_balance(settings.white_balance) } else { Mat3::IDENTITY }),
        backdrop: backdrop(settings, view.output),
        size: view.size.as_vec2(),
        bloom: settings.bloom.min(1.0),
        fringe: FULL_FRINGE * settings.chromatic_aberration,
    };
    let mut display = rec.image("display", Display::FORMAT, view.size)?;
    let shader = shaders::ToneMap { radiance: &radiance, glow, metered, display: &mut display };
    rec.dispatch(view.size.extend(1), variant, push, shader)?;
    Ok(Display(display))
}

/// Scales the eye's three responses so that a lamp of this temperature is white (von Kries, in Bradford's space).
fn white_balance(kelvin: f32) -> Mat3 {
    const XYZ_FROM_RGB: [f32; 9] =
        [0.412_456, 0.212_673, 0.019_334, 0.357_576, 0.715_152, 0.119_192, 0.180_438, 0.072_175, 0.950_304];
    const CONES_FROM_XYZ: [f32; 9] = [0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296];
    let cones_from_rgb = Mat3::from_cols_array(&CONES_FROM_XYZ) * Mat3::from_cols_array(&XYZ_FROM_RGB);
    // The default is daylight, which is a little greener than a black body. The two meet within a few mireds.
    let mireds = 1e6 / kelvin - 1e6 / Settings::default().white_balance;
    let white = blackbody(kelvin).lerp(Vec3::ONE, (-(mireds / 8.0).powi(2)).exp());
    cones_from_rgb.inverse()
        * Mat3::from_diagonal(cones_from_rgb * Vec3::ONE / (cones_from_rgb * white))
        * cones_from_rgb
}

pub fn curve(scene: &GpuScene, view: &View) -> u32 {
    match if view.channel.is_none_or(Channel::is_light) { scene.settings.tone_map } else { ToneMap::None } {
        ToneMap::PbrNeutral => shaders::TONE_MAP_PBR_NEUTRAL,
        ToneMap::Agx => shaders::TONE_MAP_AGX,
        ToneMap::Aces => shaders::TONE_MAP_ACES,
        ToneMap::Reinhard => shaders::TONE_MAP_REINHARD,
        ToneMap::None => shaders::TONE_MAP_NONE,
    }
}

pub fn has_backdrop(scene: &GpuScene) -> bool {
    scene.settings.background != Background::Environment
}

/// The colour and opacity that show where the picture isn't covered. A transparent one is made to look right on white.
pub fn backdrop(settings: &Settings, output: Output) -> Vec4 {
    match settings.background {
        Background::Environment => Vec4::W,
        Background::Color(color) => color.extend(1.0),
        Background::Transparent if output == Output::Display => Vec3::ONE.extend(0.0),
        Background::Transparent => Vec4::ZERO,
    }
}
