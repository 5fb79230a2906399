//! Anti-aliasing: the mean of a still picture's jittered samples, or for a moving one a blend with the frames before.

use super::{Channel, RADIANCE, View, channel, gbuffer::Gbuffer, tone_map};
use crate::{
    gpu::{Format, Image, ImageSpec, Recorder},
    gpu_scene::GpuScene,
    shaders,
};
use anyhow::Result;
use glam::{DAffine3, DMat4, UVec2};

/// The least weight of the latest frame.
const LEAST_WEIGHT: f32 = 0.125;

pub struct EarlierFrame {
    /// The frame's number, size and exposure. The next must follow it with the same, or start afresh.
    identity: (u64, UVec2, f32),
    projection: DMat4,
    view_from_world: DAffine3,
    blended: u32,
}

pub fn run(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    gbuffer: &Gbuffer,
    latest: Image,
    earlier: &mut Option<EarlierFrame>,
) -> Result<Image> {
    let smooth = match view.plan {
        plan if plan.temporal => blend(rec, scene, view, gbuffer, &latest, earlier)?,
        plan if plan.accumulate => accumulate(rec, scene, view, &latest)?,
        _ => latest.clone(),
    };
    match view.channel {
        Some(Channel::AntiAliasing) => channel::show(rec, view, shaders::AS_CHANGE, &smooth, &latest),
        _ => Ok(smooth),
    }
}

fn accumulate(rec: &mut Recorder, scene: &GpuScene, view: &View, latest: &Image) -> Result<Image> {
    let mut mean = rec.image("mean", Format::R32G32B32A32_SFLOAT, view.size)?;
    let weight = 1.0 / (view.sample.index + 1) as f32;
    let push = shaders::AccumulatePush {
        backdrop: tone_map::backdrop(&scene.settings, view.output),
        size: view.size.as_ivec2(),
        weight,
        ..Default::default()
    };
    let variant = shaders::AccumulateVariant {
        curve: tone_map::curve(scene, view),
        has_backdrop: tone_map::has_backdrop(scene),
        developed: view.plan.plain_camera,
    };
    rec.dispatch(view.size.extend(1), variant, push, shaders::Accumulate { latest, mean: &mut mean })?;
    Ok(mean)
}

fn blend(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    gbuffer: &Gbuffer,
    latest: &Image,
    earlier: &mut Option<EarlierFrame>,
) -> Result<Image> {
    let (frame, exposure, projection) = (rec.frame(), view.parameters.exposure, view.steady_projection.as_dmat4());
    let before = earlier.take().filter(|before| before.identity == (frame.wrapping_sub(1), view.size, exposure));
    let blended = before.as_ref().map_or(1, |before| before.blended + 1);
    let earlier_from_now = before.map_or(DMat4::IDENTITY, |before| {
        before.projection * DMat4::from(before.view_from_world * view.view_from_world.inverse()) * projection.inverse()
    });
    *earlier = Some(EarlierFrame {
        identity: (frame, view.size, exposure),
        projection,
        view_from_world: view.view_from_world,
        blended,
    });

    let mut half =
        |frame: u64| rec.numbered_image("history", frame as usize % 2, ImageSpec::target(RADIANCE, view.size));
    let (history, mut result) = (half(frame + 1)?, half(frame)?);
    let to_display = view.plan.plain_camera;
    let mut display =
        if to_display { tone_map::display(rec, view)? } else { rec.image("no_display", RADIANCE, UVec2::ONE)? };
    let push = shaders::TemporalPush {
        earlier_from_now: earlier_from_now.as_mat4(),
        backdrop: tone_map::backdrop(&scene.settings, view.output),
        size: view.size.as_vec2(),
        weight: (blended as f32).recip().max(LEAST_WEIGHT),
        ..Default::default()
    };
    let shader = shaders::Temporal {
        latest,
        depth: &gbuffer.depth,
        history: &history,
        blended: &mut result,
        display: &mut display,
    };
    let variant = shaders::TemporalVariant {
        to_display,
        curve: tone_map::curve(scene, view),
        has_backdrop: tone_map::has_backdrop(scene),
    };
    rec.dispatch(view.size.extend(1), variant, push, shader)?;
    Ok(if to_display { display } else { result })
}
