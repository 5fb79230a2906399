//! `burnish render`.

use super::{
    options::{DeviceOptions, SceneOptions, one_of},
    output,
};
use anyhow::Result;
use burnish::{Channel, FileFormat, Shot, scene::UsageError};
use std::{
    io::{self, Write},
    path::PathBuf,
};

#[derive(clap::Args)]
pub struct Render {
    #[command(flatten)]
    scene: SceneOptions,
    /// A .png or .jpg for the tone-mapped picture, an .exr for linear radiance, or - for a PNG on stdout
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Jittered frames to average [default: 8, or 1 if render.anti_aliasing is false]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=65_536))]
    samples: Option<u32>,
    /// Show this in place of the lit picture; see `burnish list channels`
    #[arg(long, value_name = "NAME", value_parser = one_of::<Channel>(), hide_possible_values = true)]
    channel: Option<Channel>,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let to_stdout = self.output.as_os_str() == "-";
        let format = if to_stdout { Ok(FileFormat::Png) } else { FileFormat::of(&self.output) };
        let format = format.map_err(|error| UsageError(error.to_string()))?;
        let (mut renderer, scene) = self.device.open_with(&self.scene.loader())?;
        let linear = format == FileFormat::Exr;
        let shot =
            Shot { size: self.device.size(), samples: self.samples, channel: self.channel, camera: None, linear };
        let picture = renderer.render(&scene, &shot)?;
        output::warn(&renderer.take_warnings());
        renderer.close()?;
        if to_stdout {
            let mut out = io::stdout().lock();
            out.write_all(&picture.encode(format)?)?;
            return Ok(out.flush()?);
        }
        picture.save(&self.output)
    }
}
