//! Compiles a folder of shaders. The files that share a stem are the stages of one program.

use super::{
    compile::{self, Compiled},
    inputs::INPUTS,
    interface::Generator,
};
use anyhow::{Context, Result};
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

pub struct Built {
    /// Each file's name and its SPIR-V.
    pub stages: Vec<(String, Vec<u32>)>,
    /// Rust source.
    pub interface: String,
}

/// The programs' files and those that they include.
pub fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for subfolder in ["", INPUTS, "lib", "parts"] {
        for entry in fs::read_dir(folder.join(subfolder))? {
            files.push(entry?.path());
        }
    }
    // An editor's swap and backup files are neither.
    files.retain(|path| compile::stage(path).is_some() || path.extension().is_some_and(|kind| kind == "glsl"));
    files.sort();
    Ok(files)
}

pub fn build(folder: &Path) -> Result<Built> {
    let mut programs: BTreeMap<String, Vec<_>> = BTreeMap::new();
    let mut generated = Generator::default();
    let mut optimized = Vec::new();
    for path in files(folder)? {
        generated.add_constants(&fs::read_to_string(&path)?);
        if compile::stage(&path).is_some() {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            programs.entry(name).or_default().push(compile::compile(&path, false)?);
            let Compiled { file_name, spirv, .. } = compile::compile(&path, true)?;
            optimized.push((file_name, spirv));
        }
    }
    for (name, stages) in &programs {
        generated.add_program(name, stages).with_context(|| folder.join(name).display().to_string())?;
    }
    Ok(Built { stages: optimized, interface: generated.finish() })
}
