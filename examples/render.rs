//! Renders a model with the library: `cargo run --example render -- model.obj picture.png`

use anyhow::{Context, Result};
use burnish::{GpuOptions, Renderer, Shot, scene::Loader};
use std::{env, path::PathBuf};

fn main() -> Result<()> {
    let mut arguments = env::args_os().skip(1).map(PathBuf::from);
    let (model, output) = arguments.next().zip(arguments.next()).context("usage: render MODEL.obj PICTURE.png")?;

    // A scene is plain data. This one has no lights and no camera, so the studio lights it and it is framed.
    let mut scene = Loader { inputs: vec![model], ..Loader::default() }.load()?;
    scene.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    scene.camera.elevation = Some(15.0);
    scene.materials.iter_mut().for_each(|material| material.coat = 1.0);

    let mut renderer = Renderer::new(&GpuOptions::default())?;
    let picture = renderer.render(&scene, &Shot { size: [640, 480].into(), ..Shot::default() })?;
    picture.save(&output)
}
