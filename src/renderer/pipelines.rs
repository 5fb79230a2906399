//! What a device's compiler makes of the pipelines that a scene needs.

use super::{Renderer, Shot, aspect};
use crate::{
    frame::{Request, Reuse},
    gpu::{Gpu, GpuOptions, StageStatistics, devices},
    scene::Scene,
};
use anyhow::Result;
use std::sync::Arc;

/// For a still picture and a moving frame, of `render` and `bench` and of the viewer.
///
/// The frames are drawn to find out which pipelines they use. A device that can compile but not draw, as RADV's
/// stand-in for an AMD GPU is, leaves that to another.
pub fn pipeline_statistics(options: &GpuOptions, scene: &Scene, shot: &Shot) -> Result<Vec<StageStatistics>> {
    let compiler = Gpu::new(options)?;
    let draw_on = |index: usize| {
        let mut gpu = Gpu::new(&GpuOptions { device: Some(index.to_string()), ..options.clone() })?;
        gpu.tuning = compiler.tuning;
        let gpu = Arc::new(gpu);
        for mut renderer in [Renderer::with_gpu(gpu.clone())?, Renderer::for_editing(gpu.clone())?] {
            renderer.render(scene, shot)?;
            renderer.draw(Request::moving(scene.camera(aspect(shot.size)), shot.size, Reuse::Nothing))?;
            renderer.rec.finish()?;
        }
        anyhow::Ok(gpu)
    };
    let drawn = draw_on(compiler.info().index).or_else(|error| {
        let others = devices()?.into_iter().filter(|device| device.index != compiler.info().index);
        others.filter_map(|device| draw_on(device.index).ok()).next().ok_or(error)
    })?;
    compiler.statistics_of(&drawn)
}
