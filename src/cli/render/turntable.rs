//! `--turntable`: the camera goes once around the up axis.

use crate::cli::{destination::Destination, output};
use anyhow::Result;
use burnish::{
    FileFormat, Renderer, Shot,
    scene::{Camera, Scene},
};
use glam::{DQuat, DVec3};
use std::f64::consts::TAU;

/// A framed camera's distance is the largest that it would have at this many azimuths.
const FRAMING_STEPS: u32 = 24;

pub fn render(
    renderer: &mut Renderer,
    scene: &Scene,
    shot: &Shot,
    destinations: &[Destination],
    format: FileFormat,
) -> Result<()> {
    let first = first_camera(scene, f64::from(shot.size.x) / f64::from(shot.size.y));
    let axis = scene.camera.up.and_then(DVec3::try_normalize).unwrap_or(DVec3::Y);
    let progress = output::progress();
    for (frame, destination) in destinations.iter().enumerate() {
        let share = frame as f64 / destinations.len() as f64;
        progress.iter().for_each(|progress| progress("turntable", share as f32));
        let turn = DQuat::from_axis_angle(axis, TAU * share);
        let position = first.target + turn * (first.position - first.target);
        let camera = Some(Camera { position, up: turn * first.up, ..first });
        destination.write(&renderer.render(scene, &Shot { camera, ..shot.clone() })?.encode(format)?)?;
    }
    Ok(())
}

/// A camera that the scene places stays as it is. One that frames the models stands back to do so from every side.
fn first_camera(scene: &Scene, aspect: f64) -> Camera {
    if scene.camera.position.is_some() {
        return scene.camera(aspect);
    }
    let mut scene = scene.clone();
    scene.camera.target = scene.camera.target.or(Some(scene.subject_bounds().center()));
    let first = scene.camera(aspect);
    let distances = (0..FRAMING_STEPS).map(|step| {
        scene.camera.azimuth = Some(f64::from(360 * step / FRAMING_STEPS));
        scene.camera(aspect).position.distance(first.target)
    });
    let offset = first.position - first.target;
    Camera { position: first.target + offset.normalize() * distances.fold(offset.length(), f64::max), ..first }
}
