//! `--fps`: the pictures of an animation.

use crate::cli::{destination::Destination, output};
use anyhow::{Result, bail, ensure};
use burnish::{
    FileFormat, Renderer, Shot,
    scene::{Scene, UsageError},
};

/// Their numbers have four digits.
const MOST_FRAMES: f64 = 10_000.0;

/// From the scene's time, or else from 0, to the animation's end.
pub fn times(scene: &Scene, fps: f64) -> Result<Vec<f64>> {
    let Some(motion) = &scene.motion else { bail!("--fps draws an animation, and no model has one") };
    let start = scene.time.unwrap_or(0.0);
    // Keys are stored as 32-bit floats, so the last may fall just short of its frame.
    let count = ((motion.duration() - start).max(0.0) * fps + 1e-3).floor() + 1.0;
    ensure!(
        count <= MOST_FRAMES,
        UsageError(format!("--fps {fps} makes {count} pictures, and the limit is {MOST_FRAMES}"))
    );
    Ok((0..count as u32).map(|frame| start + f64::from(frame) / fps).collect())
}

pub fn render(
    renderer: &mut Renderer,
    mut scene: Scene,
    shot: &Shot,
    times: &[f64],
    destinations: &[Destination],
    format: FileFormat,
) -> Result<()> {
    let progress = output::progress();
    for (frame, (&time, destination)) in times.iter().zip(destinations).enumerate() {
        progress.iter().for_each(|progress| progress("animation", frame as f32 / times.len() as f32));
        scene.pose(Some(time));
        destination.write(&renderer.render(&scene, shot)?.encode(format)?)?;
    }
    Ok(())
}

pub fn parse_fps(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|fps: &f64| *fps > 0.0 && fps.is_finite()).ok_or("expected a number above 0, such as 24")
}
