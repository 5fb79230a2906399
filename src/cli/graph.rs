//! `burnish graph`.

use super::{
    destination::protect,
    options::{DeviceOptions, SceneOptions},
    output,
};
use anyhow::Result;
use burnish::{PassLog, scene::printable};
use std::{
    collections::{BTreeMap, HashMap},
    io::{self, Write},
};

#[derive(clap::Args)]
pub struct Graph {
    #[command(flatten)]
    scene: SceneOptions,
    /// How to print it
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Show a sample of a still picture, as `render` draws it, and not a moving frame
    #[arg(long)]
    still: bool,
    #[command(flatten)]
    device: DeviceOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Each pass with its targets, their formats and bytes, and its barriers
    Text,
    /// A flowchart of what each pass hands to which
    Mermaid,
}

impl Graph {
    pub fn run(self) -> Result<()> {
        let (mut renderer, scene) = self.device.open_with(&self.scene.loader())?;
        protect(&scene.files, &[])?;
        let passes = renderer.graph(&scene, self.device.size(), self.still)?;
        output::warn(&renderer.take_warnings());
        renderer.close()?;
        let out = &mut io::stdout().lock();
        Ok(match self.format {
            Format::Text => write_text(out, &passes),
            Format::Mermaid => write_mermaid(out, &passes),
        }?)
    }
}

fn write_text(out: &mut impl Write, passes: &[PassLog]) -> io::Result<()> {
    for pass in passes {
        writeln!(out, "{}: {}, {}", pass.name, counted(pass.commands, "command"), counted(pass.barriers, "barrier"))?;
        for (verb, list) in [("reads", &pass.reads), ("writes", &pass.writes)] {
            for touched in list {
                let name = printable(&touched.name);
                let format = &touched.format;
                let bytes = touched.bytes;
                writeln!(out, "  {verb:<7}{name:<18} {format:<32}{bytes:>12} bytes")?;
            }
        }
    }
    let barriers = passes.iter().map(|pass| pass.barriers).sum();
    writeln!(out, "total: {} passes, {}", passes.len(), counted(barriers, "barrier"))
}

/// An arrow leads to each pass from the last one that wrote what it reads or writes over.
fn write_mermaid(out: &mut impl Write, passes: &[PassLog]) -> io::Result<()> {
    writeln!(out, "flowchart TD")?;
    let mut last_writer = HashMap::new();
    for (index, pass) in passes.iter().enumerate() {
        writeln!(out, "    p{index}[\"{}\"]", pass.name)?;
        let mut handed = BTreeMap::<usize, Vec<&str>>::new();
        for touched in pass.reads.iter().chain(&pass.writes) {
            if let Some(&writer) = last_writer.get(&touched.name) {
                let names = handed.entry(writer).or_default();
                names.extend((!names.contains(&touched.name.as_str())).then_some(touched.name.as_str()));
            }
        }
        for (writer, names) in handed {
            writeln!(out, "    p{writer} -->|\"{}\"| p{index}", names.join(", "))?;
        }
        last_writer.extend(pass.writes.iter().map(|touched| (&touched.name, index)));
    }
    Ok(())
}

fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
