//! Draws a scene as the viewer does in orbit after it has rested, for `benches/cycles/compare.py`.
//!
//! usage: orbit SCENE PICTURE.exr
//!
//! The camera rests to one side of the scene's own, and then orbits to that. The last frame is written to the picture,
//! and the median frame's milliseconds to stdout.

use anyhow::{Result, bail};
use burnish::{
    GpuOptions, Renderer, Shot,
    scene::{Camera, Loader},
};
use glam::{DQuat, UVec2};
use std::{env, path::PathBuf};

const SIZE: UVec2 = UVec2::new(640, 360);
/// Any further would take the camera through the wall of a room.
const DEGREES: f64 = 5.0;
const FRAMES: u32 = 30;

fn main() -> Result<()> {
    let Ok([input, output]) = <[PathBuf; 2]>::try_from(Vec::from_iter(env::args_os().skip(1).map(PathBuf::from)))
    else {
        bail!("usage: orbit SCENE PICTURE.exr");
    };
    let scene = Loader { inputs: vec![input], ..Loader::default() }.load()?;
    let end = scene.camera(f64::from(SIZE.x) / f64::from(SIZE.y));
    let cameras = Vec::from_iter((0..=FRAMES).rev().map(|frames_left| {
        let turn = DQuat::from_rotation_y(DEGREES.to_radians() * f64::from(frames_left) / f64::from(FRAMES));
        Camera { position: end.target + turn * (end.position - end.target), ..end }
    }));
    let mut renderer = Renderer::new(&GpuOptions::default())?;
    let shot = Shot { size: SIZE, ..Shot::default() };
    renderer.orbit(&scene, &Shot { linear: true, ..shot }, &cameras)?.last_picture.save(&output)?;
    let mut orbit = renderer.orbit(&scene, &shot, &cameras)?;
    orbit.frame_times.sort();
    println!("{:.1}", orbit.frame_times[orbit.frame_times.len() / 2].as_secs_f64() * 1e3);
    Ok(())
}
