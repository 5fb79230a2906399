//! `burnish pipelines`.

use super::{
    destination::protect,
    options::{DeviceOptions, SceneOptions},
    output,
};
use anyhow::Result;
use burnish::{Shot, StageStatistics, pipeline_statistics, scene::printable, writing::say};
use std::io::{self, Write};

/// A driver's figure is shown in the table if its name has one of these. `--json` has them all.
const SHOWN: [&str; 7] = ["gpr", "register", "spill", "subgroups per", "wave", "occupancy", "scratch"];

#[derive(clap::Args)]
pub struct Pipelines {
    #[command(flatten)]
    scene: SceneOptions,
    /// Print a JSON list, with all that the driver reports
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Pipelines {
    pub fn run(self) -> Result<()> {
        let scene = self.scene.loader().load()?;
        output::clear_progress();
        output::warn(&scene.warnings);
        protect(&scene.files, &[])?;
        // Two samples take the same pipelines as more do.
        let shot =
            Shot { size: self.device.size(), samples: scene.settings.anti_aliasing.then_some(2), ..Shot::default() };
        let stages = pipeline_statistics(&self.device.gpu(), &scene, &shot)?;
        if stages.iter().all(|stage| stage.statistics.is_empty()) {
            say("note: this device's driver reports no figures, so the pipelines are only listed");
        }
        let out = &mut io::stdout().lock();
        if self.json {
            return Ok(writeln!(out, "{}", serde_json::to_string_pretty(&stages)?)?);
        }
        Ok(stages.iter().try_for_each(|stage| write_stage(out, stage))?)
    }
}

fn write_stage(out: &mut impl Write, stage: &StageStatistics) -> io::Result<()> {
    let is_shown =
        |name: &str| SHOWN.iter().any(|word| name.to_lowercase().contains(word)) && !name.starts_with("Pre-");
    let figures = stage.statistics.iter().filter(|(name, _)| is_shown(name));
    let figures = Vec::from_iter(figures.map(|(name, value)| format!("{} {value}", printable(name))));
    writeln!(out, "{}, {}: {}", stage.program, printable(&stage.stage), figures.join(", "))?;
    let constants = Vec::from_iter(stage.constants.iter().map(|(name, value)| format!("{name}={value}")));
    if constants.is_empty() { Ok(()) } else { writeln!(out, "    {}", constants.join(" ")) }
}
