//! The path method: one sample of the reference.

use super::{
    area::Area,
    lights::LightingInputs,
    radiance::Radiance,
    shadows::Shadows,
    tracer::{Tracer, in_strips, traced_variant},
    view::View,
};
use crate::{
    gpu::{Format, Recorder},
    gpu_scene::GpuScene,
    shaders::{self, CameraInput, PathPush},
};
use anyhow::Result;

pub fn run<'a>(rec: &mut Recorder, scene: &GpuScene, view: &View, no_shadow_maps: &Shadows) -> Result<Radiance<'a>> {
    let no_occlusion = rec.stand_in(Format::R32G32_SFLOAT)?;
    let lights = LightingInputs::new(rec, scene, view, no_shadow_maps, &no_occlusion)?;
    let tracer = Tracer::new(rec, &lights)?;
    let mut radiance = rec.image("radiance", view.radiance_format(), view.size)?;
    in_strips(rec, Area::whole(view.size), |rec, strip| {
        let push = PathPush {
            first_pixel: strip.first_pixel,
            sample_index: view.sample.index,
            sample_count: view.sample.count,
            stream: view.tile.offset.y * view.tile.stride + view.tile.offset.x,
            least_bounces: if view.plan.shows_direct { 0 } else { 2 },
            most_bounces: if view.plan.shows_indirect { u32::MAX } else { 1 },
            ..Default::default()
        };
        let shader = shaders::Path {
            camera: CameraInput { view: &view.uniform },
            environment: lights.environment(),
            scene: tracer.scene(),
            rays: tracer.rays(),
            sources: tracer.sources(),
            radiance: &mut radiance,
        };
        rec.dispatch(strip.threads, traced_variant!(PathVariant, tracer), push, shader)
    })?;
    Ok(Radiance::Stored(radiance))
}
