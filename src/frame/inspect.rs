//! Puts a channel in place of the lit picture.

use super::{
    channel::{Channel, Shown, Source, Stage},
    gbuffer::Gbuffer,
    radiance::Radiance,
    request::Output,
    shadows::Shadows,
    view::View,
};
use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::GpuScene,
    shaders,
};
use anyhow::Result;
use glam::IVec2;

const FORMAT: Format = Format::R32G32B32A32_SFLOAT;

/// For the channels that come before anti-aliasing.
pub fn run(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    gbuffer: &Gbuffer,
    shadows: &Shadows,
    radiance: &mut Radiance,
) -> Result<()> {
    let for_display = view.output == Output::Display;
    let shown = match view.channel.map(Channel::source) {
        Some(Source::Gbuffer(channel, shown)) => {
            let range = if for_display { display_range(shown, scene, view) } else { None };
            let Range { black, white } = range.unwrap_or(Range { black: 0.0, white: 1.0 });
            let scale = 1.0 / (white - black);
            let is_code = range.is_some().into();
            let push =
                shaders::ChannelPush { probed_pixel: IVec2::NEG_ONE, channel, scale, offset: -black * scale, is_code };
            let values = rec.image("channel", FORMAT, view.size)?;
            decode(rec, scene, view, gbuffer, push, values)?
        }
        Some(Source::ShadowMaps) => {
            let style = if for_display { shaders::AS_SHADOW_DEPTH } else { shaders::AS_GREY };
            show(rec, view, if view.plan.shadows { style } else { shaders::AS_BLACK }, &shadows.depth, &shadows.depth)?
        }
        Some(Source::Change(stage)) if stage != Stage::AntiAliasing => {
            let after = radiance.image(rec)?;
            let before = before(rec, view)?;
            show(rec, view, shaders::AS_CHANGE, after, &before)?
        }
        // All that the raster method has of it is what its reflections change.
        Some(Source::Transport) if !view.plan.shows_direct && !view.plan.traced() => {
            let after = radiance.image(rec)?;
            let before = before(rec, view)?;
            show(rec, view, shaders::AS_CHANGE, after, &before)?
        }
        Some(Source::Lighting(shaders::SHOW_LIGHT_COUNT)) if for_display => {
            let counts = radiance.image(rec)?;
            show(rec, view, shaders::AS_HEAT, counts, counts)?
        }
        _ => return Ok(()),
    };
    *radiance = Radiance::Stored(shown);
    Ok(())
}

/// For the channels that come after it.
pub fn show_camera(
    rec: &mut Recorder,
    view: &View,
    metered: &Image,
    glow: &Image,
    radiance: &mut Radiance,
) -> Result<()> {
    *radiance = Radiance::Stored(match view.channel {
        Some(Channel::Bloom) => show(rec, view, shaders::AS_IT_IS, glow, glow)?,
        Some(Channel::Exposure) => show(rec, view, shaders::AS_GREY, metered, metered)?,
        _ => return Ok(()),
    });
    Ok(())
}

/// If the channel is the change that `stage` is about to make, keeps a copy for `run` to compare with.
pub fn keep_before(rec: &mut Recorder, view: &View, stage: Stage, radiance: &mut Radiance) -> Result<()> {
    let stands_for_indirect = stage == Stage::Reflections && !view.plan.shows_direct && !view.plan.traced();
    if view.channel.map(Channel::source) != Some(Source::Change(stage)) && !stands_for_indirect {
        return Ok(());
    }
    let radiance = radiance.image(rec)?;
    let mut copy = before(rec, view)?;
    rec.copy_image(radiance, &mut copy)
}

fn before(rec: &mut Recorder, view: &View) -> Result<Image> {
    rec.kept_image("before", 0, view.radiance_format(), view.size)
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

/// The values that a display shows as black and as white.
#[derive(Clone, Copy)]
struct Range {
    black: f32,
    white: f32,
}

fn display_range(shown: Shown, scene: &GpuScene, view: &View) -> Option<Range> {
    let bounds = view.bounds.transformed(&view.view_from_world);
    Some(match shown {
        Shown::Color => return None,
        Shown::Between(black, white) => Range { black, white },
        Shown::Distance => {
            let behind_the_scene = 0.1 * view.bounds.radius() - bounds.min.z;
            Range { black: behind_the_scene as f32, white: (-bounds.max.z as f32).max(0.0) }
        }
        Shown::Length => Range { black: 0.0, white: bounds.radius() as f32 },
        Shown::Index => Range { black: -1.0, white: scene.materials.sources.len() as f32 - 1.0 },
    })
}
