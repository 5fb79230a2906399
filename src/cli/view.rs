//! `burnish` with no command: the viewer.

use super::{
    host_memory,
    options::{DeviceOptions, SceneOptions},
};
use anyhow::Result;
use burnish::Viewer;

#[derive(clap::Args)]
pub struct View {
    #[command(flatten)]
    scene: SceneOptions,
    /// Exit after presenting the scene this many times
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    #[command(flatten)]
    device: DeviceOptions,
}

impl View {
    pub fn run(self) -> Result<()> {
        let viewer =
            Viewer { loader: self.scene.loader(), gpu: self.device.gpu(), size: self.device.size, frames: self.frames };
        viewer.run_with(|device| self.device.opened(device), host_memory::handing_back_freed)
    }
}
