//! Anti-aliasing: the mean of a still picture's jittered samples, or for a moving one a blend with the frames before.

use super::{
    channel::Channel,
    gbuffer::Gbuffer,
    inspect,
    radiance::{Destination, Display, Radiance},
    tone_map,
    view::View,
};
use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::GpuScene,
    shaders,
};
use anyhow::Result;
use glam::{DAffine3, DMat4, UVec2};

/// The least weight of the latest frame.
const LEAST_WEIGHT: f32 = 0.125;

pub struct EarlierFrame {
    /// The next frame must follow this one, with the same size and exposure, or start afresh.
    number: u64,
    size: UVec2,
    exposure: f32,
    projection: DMat4,
    view_from_world: DAffine3,
    blended: u32,
}

pub fn run<'a>(
    rec: &mut Recorder,
    scene: &'a GpuScene,
    view: &'a View,
    gbuffer: Option<&'a Gbuffer>,
    mut latest: Radiance<'a>,
    earlier: &mut Option<EarlierFrame>,
) -> Result<Radiance<'a>> {
    let is_shown = view.channel == Some(Channel::AntiAliasing);
    if !(view.plan.temporal || view.plan.accumulate || is_shown) {
        return Ok(latest);
    }
    let latest = latest.image(rec)?;
    let mut smooth = if let Some(gbuffer) = gbuffer.filter(|_| view.plan.temporal) {
        let motion = follow(rec, scene, view, earlier);
        let latest = latest.clone();
        Radiance::Pending(Box::new(move |rec, destination| {
            blend(rec, scene, view, gbuffer, &latest, motion, destination)
        }))
    } else {
        Radiance::Stored(accumulate(rec, scene, view, latest, Destination::Radiance)?)
    };
    if is_shown {
        let after = smooth.image(rec)?;
        return Ok(Radiance::Stored(inspect::show(rec, view, shaders::AS_CHANGE, after, latest)?));
    }
    Ok(smooth)
}

/// Were the samples averaged as radiance, one of a lamp would turn its whole pixel white, and leave a jagged edge.
pub fn mean_after_tone_mapping(rec: &mut Recorder, scene: &GpuScene, view: &View, latest: Radiance) -> Result<Display> {
    let latest = latest.into_image(rec)?;
    Ok(Display(accumulate(rec, scene, view, &latest, Destination::Display)?))
}

fn accumulate(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    latest: &Image,
    destination: Destination,
) -> Result<Image> {
    let to_display = destination == Destination::Display;
    let mut mean = rec.kept_image("mean", 0, Format::R32G32B32A32_SFLOAT, view.size)?;
    let mut display = rec.image_if(to_display, "display", Display::FORMAT, view.size)?;
    let push = shaders::AccumulatePush {
        backdrop: tone_map::backdrop(&scene.settings, view.output),
        size: view.size.as_ivec2(),
        weight: 1.0 / (view.sample.index + 1) as f32,
        ..Default::default()
    };
    let variant = shaders::AccumulateVariant {
        to_display,
        curve: tone_map::curve(scene, view),
        has_backdrop: tone_map::has_backdrop(scene),
    };
    let shader = shaders::Accumulate { latest, mean: &mut mean, display: &mut display };
    rec.dispatch(view.size.extend(1), variant, push, shader)?;
    Ok(if to_display { display } else { mean })
}

/// Finds how the camera has moved since the `earlier` frame, and makes this one the earlier.
fn follow(rec: &Recorder, scene: &GpuScene, view: &View, earlier: &mut Option<EarlierFrame>) -> shaders::TemporalPush {
    let number = rec.frame();
    let exposure = view.parameters.exposure;
    let projection = view.steady_projection.as_dmat4();
    let before = earlier.take().filter(|it| it.number + 1 == number && it.size == view.size && it.exposure == exposure);
    let blended = before.as_ref().map_or(1, |before| before.blended + 1);
    let earlier_from_now = before.map_or(DMat4::IDENTITY, |before| {
        before.projection * DMat4::from(before.view_from_world * view.view_from_world.inverse()) * projection.inverse()
    });
    let view_from_world = view.view_from_world;
    *earlier = Some(EarlierFrame { number, size: view.size, exposure, projection, view_from_world, blended });
    shaders::TemporalPush {
        earlier_from_now: earlier_from_now.as_mat4(),
        backdrop: tone_map::backdrop(&scene.settings, view.output),
        size: view.size.as_vec2(),
        weight: (blended as f32).recip().max(LEAST_WEIGHT),
        ..Default::default()
    }
}

fn blend(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    gbuffer: &Gbuffer,
    latest: &Image,
    motion: shaders::TemporalPush,
    destination: Destination,
) -> Result<Image> {
    let to_display = destination == Destination::Display;
    let turn = rec.frame() as usize % 2;
    let history = rec.kept_image("history", 1 - turn, view.radiance_format(), view.size)?;
    let mut blended = rec.kept_image("history", turn, view.radiance_format(), view.size)?;
    let mut display = rec.image_if(to_display, "display", Display::FORMAT, view.size)?;
    let variant = shaders::TemporalVariant {
        to_display,
        curve: tone_map::curve(scene, view),
        has_backdrop: tone_map::has_backdrop(scene),
    };
    let shader = shaders::Temporal {
        latest,
        depth: &gbuffer.depth,
        history: &history,
        blended: &mut blended,
        display: &mut display,
    };
    rec.dispatch(view.size.extend(1), variant, motion, shader)?;
    Ok(if to_display { display } else { blended })
}
