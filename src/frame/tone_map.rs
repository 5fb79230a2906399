//! Compresses scene radiance into the display's range.

use super::{Output, View};
use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::GpuScene,
    scene::{Background, Settings, ToneMap},
    shaders,
};
use anyhow::Result;
use glam::Vec4;

/// sRGB codes. The shader encodes them itself, as it must to dither.
const DISPLAY_FORMAT: Format = Format::R8G8B8A8_UNORM;

pub fn run(rec: &mut Recorder, scene: &GpuScene, view: &View, radiance: Image) -> Result<Image> {
    if view.output == Output::Linear || radiance.spec().format == DISPLAY_FORMAT {
        return Ok(radiance);
    }
    let mut display = display(rec, view)?;
    let variant = shaders::ToneMapVariant { curve: curve(scene, view) };
    let push =
        shaders::ToneMapPush { backdrop: backdrop(&scene.settings), size: view.size.as_ivec2(), ..Default::default() };
    rec.dispatch(view.size.extend(1), variant, push, shaders::ToneMap { radiance: &radiance, display: &mut display })?;
    Ok(display)
}

pub fn display(rec: &mut Recorder, view: &View) -> Result<Image> {
    rec.image("display", DISPLAY_FORMAT, view.size)
}

pub fn curve(scene: &GpuScene, view: &View) -> u32 {
    match if view.channel.is_some() { ToneMap::None } else { scene.settings.tone_map } {
        ToneMap::PbrNeutral => shaders::TONE_MAP_PBR_NEUTRAL,
        ToneMap::Agx => shaders::TONE_MAP_AGX,
        ToneMap::Aces => shaders::TONE_MAP_ACES,
        ToneMap::Reinhard => shaders::TONE_MAP_REINHARD,
        ToneMap::None => shaders::TONE_MAP_NONE,
    }
}

/// The colour and opacity that show where the picture isn't covered.
pub fn backdrop(settings: &Settings) -> Vec4 {
    match settings.background {
        Background::Environment => Vec4::W,
        Background::Color(color) => color.extend(1.0),
        Background::Transparent => Vec4::ZERO,
    }
}
