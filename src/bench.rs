//! Timing frames, pass by pass. `docs/performance.md` explains what each figure means.

mod compare;
mod hall;
mod lights;
mod report;
mod suite;

pub use compare::{Change, Comparison, compare};
pub use lights::scatter_lights;
pub use report::{FrameTimes, PassTimes, Record, Report, SCHEMA, Spread, SuiteResult};
pub use suite::{SUITE_SIZE, SUITE_VERSION, SuiteScene, thumbnail};

use crate::{
    gpu::IN_FLIGHT,
    picture::Picture,
    renderer::{Clusters, Renderer, Request, Reuse, aspect},
    scene::{Progress, Scene},
};
use anyhow::{Result, ensure};
use glam::UVec2;
use std::time::{Duration, Instant};

/// How to time a scene.
#[derive(Clone)]
pub struct Timing {
    /// Of the picture.
    pub size: UVec2,
    /// Frames drawn and thrown away first, while pipelines compile and clocks rise.
    pub warmup: u32,
    /// Frames timed.
    pub frames: u32,
    /// Told how far each run has come.
    pub progress: Option<Progress>,
}

/// Draws `scene` as the viewer does while its camera moves, with frames in flight and nothing kept from one frame
/// to the next. `animate` is given a time that reaches 1 at the last frame, whose picture is returned.
pub fn time_scene(
    renderer: &mut Renderer,
    name: &str,
    mut scene: Scene,
    timing: &Timing,
    animate: impl Fn(&mut Scene, f32),
) -> Result<(Report, Picture)> {
    let Timing { size, warmup, frames, .. } = *timing;
    ensure!(frames > 0, "there must be at least one timed frame");
    let start = Instant::now();
    renderer.update(&scene)?;
    renderer.use_clusters(Clusters::build(&scene))?;
    renderer.recorder().finish_uploads()?;
    let prepare_ms = milliseconds(start.elapsed());
    // Framing looks at many vertices, and is no part of a frame.
    scene.camera = scene.camera(aspect(size)).into();

    let pipeline_time = renderer.gpu().pipeline_time();
    renderer.recorder().timing = true;
    let total = warmup + frames + IN_FLIGHT as u32;
    let mut times = Vec::new();
    let mut last = None;
    let mut first_timed = 0;
    let mut warmup_ms = 0.0;
    let mut previous = Instant::now();
    for frame in 0..total {
        if frame == warmup {
            renderer.recorder().finish()?;
            first_timed = renderer.recorder().frame();
            warmup_ms = milliseconds(start.elapsed()) - prepare_ms;
            previous = Instant::now();
        }
        // Warming up runs through the whole animation too, so that it meets every pipeline.
        let time = if frame < warmup {
            (frame + 1) as f32 / warmup as f32
        } else {
            (frame - warmup + 1) as f32 / frames as f32
        };
        animate(&mut scene, time.min(1.0));
        // Letting go of the frame before frees its targets for this one.
        drop(last.take());
        let begun = Instant::now();
        let waited = renderer.recorder().waited;
        renderer.update(&scene)?;
        last = Some(renderer.draw(Request::moving(scene.camera(aspect(size)), size, Reuse::Nothing))?);
        renderer.recorder().end_frame()?;

        let now = Instant::now();
        let cpu_ms = milliseconds((now - begun).saturating_sub(renderer.recorder().waited - waited));
        times.push(FrameTimes { frame_ms: milliseconds(now - previous), cpu_ms, passes: Vec::new() });
        previous = now;
        if let Some(progress) = &timing.progress {
            progress(name, (frame + 1) as f32 / total as f32);
        }
    }
    renderer.recorder().finish()?;
    renderer.recorder().timing = false;

    // Ending a frame waits for the one that is `IN_FLIGHT` before it, which is why that many more were drawn.
    let mut timed = times.split_off(warmup as usize);
    for frame in 0..frames as usize {
        timed[frame].frame_ms = timed[frame + IN_FLIGHT].frame_ms;
    }
    timed.truncate(frames as usize);
    for pass in renderer.recorder().times.drain(..) {
        if let Some(frame) = pass.frame.checked_sub(first_timed).and_then(|index| timed.get_mut(index as usize)) {
            frame.add(pass.name, pass.ms);
        }
    }

    let gpu = renderer.gpu();
    let report = Report {
        prepare_ms,
        warmup_ms,
        pipeline_ms: milliseconds(gpu.pipeline_time() - pipeline_time),
        gpu_memory_bytes: gpu.allocated_bytes(),
        ..Report::new(name, gpu.info(), &scene, timing, timed)?
    };
    Ok((report, renderer.read(&last.expect("at least one frame was drawn"))?))
}

/// For the figures of a [`Report`].
pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}
