//! The command line. Each command has a file of its own.

mod bench;
mod completions;
mod destination;
mod devices;
mod examples;
mod figure;
mod graph;
mod host_memory;
mod info;
mod list;
mod lobe;
mod options;
mod output;
mod pipelines;
mod render;
mod view;

use anyhow::Result;
use clap::{Parser, Subcommand};
use options::SceneOptions;

/// A deferred, physically based Vulkan renderer: view scenes, benchmark GPUs, study PBR
#[derive(Parser)]
#[command(version, after_help = examples::VIEWER, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    view: view::View,
}

#[derive(Subcommand)]
enum Command {
    /// Render a picture to a file, with no window or display
    #[command(after_help = examples::RENDER)]
    Render(render::Render),
    /// Time frames, pass by pass
    #[command(after_help = examples::BENCH)]
    Bench(bench::Bench),
    /// Say what a file holds; needs no GPU
    #[command(after_help = examples::INFO, mut_arg("inputs", |inputs| inputs.required(true)))]
    Info {
        #[command(flatten)]
        scene: SceneOptions,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// List the Vulkan devices, and why any is unusable
    #[command(after_help = examples::DEVICES)]
    Devices,
    /// Print the names of presets, channels and so on, one a line
    #[command(after_help = examples::LIST)]
    List { what: list::What },
    /// Print the frame as it ran: passes, targets, formats, bytes and barriers
    #[command(after_help = examples::GRAPH)]
    Graph(graph::Graph),
    /// Print the registers and occupancy of every pipeline that a scene needs
    #[command(after_help = examples::PIPELINES)]
    Pipelines(pipelines::Pipelines),
    /// Plot or tabulate materials' BRDFs, from the shaders that light the picture
    #[command(after_help = examples::LOBE)]
    Lobe(lobe::Lobe),
    /// Print a shell's completion script
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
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
            Some(Command::Graph(graph)) => graph.run(),
            Some(Command::Pipelines(pipelines)) => pipelines.run(),
            Some(Command::Lobe(lobe)) => lobe.run(),
            Some(Command::Completions { shell }) => completions::run(shell),
        }
    }
}
