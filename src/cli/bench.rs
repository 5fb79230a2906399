//! `burnish bench`.

use super::options::{DeviceOptions, SceneOptions};
use anyhow::Result;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Bench {
    #[command(flatten)]
    scene: SceneOptions,
    #[arg(long, default_value_t = 15)]
    frames: u32,
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let (mut renderer, scene) = self.device.open_with(&self.scene.loader())?;
        let (report, picture) = burnish::bench::run(&mut renderer, &scene, self.device.size, 3, self.frames)?;
        println!("{:.1} cpu {:.2} {:.1?}", report.frame_ms, report.cpu_ms, report.passes);
        self.output.map_or(Ok(()), |path| picture.save(&path))
    }
}
