//! The command line. Each command has a file of its own.

mod bench;
mod devices;
mod info;
mod list;
mod options;
mod output;
mod render;
mod view;

use anyhow::Result;
use clap::{Parser, Subcommand};
use options::SceneOptions;

const EXAMPLES: &str = "\
Examples:
  burnish                                    open the showcase in a window
  burnish model.obj                          open a model
  burnish render model.obj -o model.png      a picture, with no display
  burnish render model.obj sky.hdr --material gold --set camera.azimuth=60 -o gold.png
  burnish bench                              time this GPU on the built-in suite";

/// A deferred, physically based Vulkan renderer: view OBJ scenes, benchmark GPUs, study PBR
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::View,
}

#[derive(Subcommand)]
enum Command {
    /// Render a picture to a file, with no window or display
    Render(render::Render),
    /// Time frames, pass by pass
    Bench(bench::Bench),
    /// Say what a file holds; needs no GPU
    #[command(mut_arg("inputs", |inputs| inputs.required(true)))]
    Info {
        #[command(flatten)]
        scene: SceneOptions,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// List the Vulkan devices, and why any is unusable
    Devices,
    /// Print the names of presets, channels and so on, one a line
    List { what: list::What },
}

impl Cli {
    pub fn run(self) -> Result<()> {
        match self.command {
            None => self.view.run(),
            Some(Command::Render(render)) => render.run(),
            Some(Command::Bench(bench)) => bench.run(),
            Some(Command::Info { scene, json }) => info::run(&scene.loader(), json),
            Some(Command::Devices) => devices::run(),
            Some(Command::List { what }) => list::run(what),
        }
    }
}
