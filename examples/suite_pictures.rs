//! Writes `assets/suite.png`, which the benchmark suite checks its pictures against. Look at the full-size
//! pictures, which go to the folder named on the command line, before trusting it.

use anyhow::{Context, Result};
use burnish::{
    GpuOptions, Renderer,
    bench::{SuiteScene, Timing, thumbnail},
};
use std::{env, path::PathBuf};
use strum::VariantArray;

fn main() -> Result<()> {
    let folder = PathBuf::from(env::args().nth(1).context("usage: suite_pictures FOLDER")?);
    let mut renderer = Renderer::new(&GpuOptions::default())?;
    let timing = Timing { size: (1280, 720).into(), warmup: 0, frames: 1, progress: None };
    let mut rows = Vec::new();
    let mut width = 0;
    let mut height = 0;
    for scene in SuiteScene::VARIANTS {
        let (_, picture) = scene.run(&mut renderer, &timing, |_| true)?;
        picture.save(&folder.join(format!("{scene}.png")))?;
        let small = thumbnail(&picture)?;
        width = small.width();
        height += small.height();
        rows.extend(small.into_raw());
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/suite.png");
    Ok(image::save_buffer(path, &rows, width, height, image::ColorType::Rgb8)?)
}
