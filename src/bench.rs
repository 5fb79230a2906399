//! Timing frames, pass by pass.

use crate::{
    Picture, Renderer,
    frame::{Output, Request, Sample},
    renderer::{aspect, build_clusters},
    scene::Scene,
};
use anyhow::Result;
use glam::UVec2;
use serde::Serialize;
use std::time::Instant;

#[derive(Serialize)]
pub struct Report {
    pub frame_ms: f64,
    pub cpu_ms: f64,
    pub passes: Vec<(&'static str, f64)>,
}

pub fn run(renderer: &mut Renderer, scene: &Scene, size: UVec2, warmup: u32, frames: u32) -> Result<(Report, Picture)> {
    renderer.update(scene)?;
    renderer.scene.geometry.set_clusters(&mut renderer.rec, build_clusters(scene))?;
    renderer.rec.finish_uploads()?;
    renderer.rec.timing = true;
    let request = Request { camera: scene.camera(aspect(size)), size, sample: Sample::ONLY, channel: None, output: Output::Display };
    let (mut walls, mut cpus, mut last) = (Vec::new(), Vec::new(), None);
    for _ in 0..warmup + frames {
        let start = Instant::now();
        renderer.update(scene)?;
        last = Some(renderer.draw(request)?);
        cpus.push(start.elapsed().as_secs_f64() * 1e3);
        renderer.rec.end_frame()?;
        renderer.rec.wait_until(0)?;
        walls.push(start.elapsed().as_secs_f64() * 1e3);
    }
    let median = |values: &mut [f64]| {
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let mut passes: Vec<(&str, Vec<f64>)> = Vec::new();
    for time in renderer.rec.times.drain(..) {
        if passes.iter().all(|pass| pass.0 != time.name) {
            passes.push((time.name, vec![0.0; (warmup + frames) as usize]));
        }
        passes.iter_mut().find(|pass| pass.0 == time.name).unwrap().1[time.frame as usize] += time.ms;
    }
    let passes = passes.into_iter().map(|(name, mut ms)| (name, median(&mut ms[warmup as usize..]))).collect();
    let (image, view) = last.unwrap();
    let report = Report { frame_ms: median(&mut walls[warmup as usize..]), cpu_ms: median(&mut cpus), passes };
    Ok((report, renderer.read(&image, &view)?))
}
