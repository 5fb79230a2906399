//! `burnish list`.

use anyhow::Result;
use burnish::scene::{Shading, ToneMap, builtin, presets};
use std::io::{self, Write};
use strum::VariantArray;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum What {
    Presets,
    Channels,
    Shading,
    ToneMaps,
    Scenes,
}

pub fn run(what: What) -> Result<()> {
    let names: Vec<&str> = match what {
        What::Presets => presets::names().collect(),
        What::Channels => super::render::channel_names().collect(),
        What::Shading => Shading::VARIANTS.iter().map(Into::into).collect(),
        What::ToneMaps => ToneMap::VARIANTS.iter().map(Into::into).collect(),
        What::Scenes => builtin::names().collect(),
    };
    Ok(writeln!(io::stdout(), "{}", names.join("\n"))?)
}
