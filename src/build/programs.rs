//! Compiles a folder of shaders. The files that share a stem are the stages of one program.

use super::{
    compile::{self, Compiled, Flavor},
    inputs::INPUTS,
    interface::Generator,
};
use anyhow::{Context, Result};
use rayon::prelude::*;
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

/// One source file, in every form that is needed of it.
struct Stage {
    program: String,
    /// With every binding, and with names.
    reflected: Compiled,
    optimized: Vec<(String, Vec<u32>)>,
}

impl Stage {
    fn compile(path: &Path) -> Result<Self> {
        let reflected = compile::compile(path, Flavor { optimized: false, ray_query: true })?;
        let optimize = |ray_query| compile::compile(path, Flavor { optimized: true, ray_query });
        let mut optimized = vec![(reflected.file_name.clone(), optimize(false)?.spirv)];
        if reflected.traces_rays() {
            optimized.push((compile::ray_query_name(&reflected.file_name), optimize(true)?.spirv));
        }
        let program = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { program, reflected, optimized })
    }
}

pub fn build(folder: &Path) -> Result<Built> {
    let mut files = files(folder)?;
    let mut generated = Generator::default();
    for path in &files {
        generated.add_constants(&fs::read_to_string(path)?);
    }
    files.retain(|path| compile::stage(path).is_some());
    let stages: Vec<_> = files.par_iter().with_max_len(1).map(|path| Stage::compile(path)).collect::<Result<_>>()?;

    let mut programs: BTreeMap<String, Vec<_>> = BTreeMap::new();
    let mut optimized = Vec::new();
    for stage in stages {
        programs.entry(stage.program).or_default().push(stage.reflected);
        optimized.extend(stage.optimized);
    }
    for (name, stages) in &programs {
        generated.add_program(name, stages).with_context(|| folder.join(name).display().to_string())?;
    }
    Ok(Built { stages: optimized, interface: generated.finish() })
}
