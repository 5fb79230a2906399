//! The files of `shaders/inputs/`. Each declares bindings or vertex inputs that several programs take, and that Rust
//! passes as one struct: `GbufferInput` for `gbuffer.glsl`.

use anyhow::Result;
use heck::ToUpperCamelCase;
use std::{collections::BTreeMap, fs, path::PathBuf};

pub const INPUTS: &str = "inputs";

/// Where a program takes one of its fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Binding(u32),
    Location(u32),
}

pub struct Input {
    /// The file's stem.
    pub name: String,
    pub places: Vec<Place>,
}

impl Input {
    /// The inputs that are among a program's included files.
    pub fn among<'a>(includes: impl Iterator<Item = &'a PathBuf>) -> Result<Vec<Self>> {
        let read = |path: &PathBuf| {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            Ok(Self { name, places: fs::read_to_string(path)?.lines().filter_map(place).collect() })
        };
        let inputs = includes.filter(|path| path.parent().is_some_and(|folder| folder.ends_with(INPUTS)));
        // Two stages may include the same one.
        BTreeMap::from_iter(inputs.map(|path| (path.file_name(), path))).into_values().map(read).collect()
    }

    pub fn rust_type(&self) -> String {
        format!("{}Input", self.name.to_upper_camel_case())
    }
}

/// For a line that starts as `layout(binding = 3` does.
fn place(line: &str) -> Option<Place> {
    let (qualifier, rest) = line.strip_prefix("layout(")?.split_once(" = ")?;
    let number = rest.split([',', ')']).next()?.parse().ok()?;
    match qualifier {
        "binding" => Some(Place::Binding(number)),
        "location" => Some(Place::Location(number)),
        _ => None,
    }
}
