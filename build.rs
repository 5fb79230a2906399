//! Compiles every program in `shaders/` and generates its Rust interface, which `src/shaders.rs` includes.

#[path = "src/build/compile.rs"]
mod compile;
#[path = "src/build/interface.rs"]
mod interface;
#[path = "src/build/layout.rs"]
mod layout;

use anyhow::{Context, Result};
use std::{collections::BTreeMap, env, fs, path::PathBuf, process::ExitCode};

// A static shaderc found through pkg-config doesn't bring the C++ runtime that it needs.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
#[link(name = "stdc++")]
unsafe extern "C" {}

fn main() -> ExitCode {
    // Cargo watches a folder's whole tree, so this covers every include.
    println!("cargo::rerun-if-changed=shaders");
    match generate() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            format!("{error:#}").lines().for_each(|line| println!("cargo::error={line}"));
            ExitCode::FAILURE
        }
    }
}

fn generate() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut programs: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    let mut generated = interface::Generator::default();

    let mut files = [fs::read_dir("shaders")?, fs::read_dir("shaders/lib")?]
        .into_iter()
        .flatten()
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<_>>>()?;
    files.sort();
    for path in files.into_iter().filter(|path| path.is_file()) {
        generated.add_constants(&fs::read_to_string(&path)?);
        if compile::stage(&path).is_some() {
            let name = path.file_stem().context("a shader has no name")?.to_string_lossy().into_owned();
            programs.entry(name).or_default().push(path);
        }
    }

    for (name, paths) in programs {
        let mut stages = Vec::new();
        for path in paths {
            let file_name = path.file_name().context("a shader has no name")?.to_string_lossy().into_owned();
            let spirv = compile::compile(&path)?;
            fs::write(
                out.join(format!("{file_name}.spv")),
                Vec::from_iter(spirv.iter().flat_map(|w| w.to_le_bytes())),
            )?;
            stages.push((file_name, spirv));
        }
        generated.add_program(&name, &stages).with_context(|| format!("shaders/{name}"))?;
    }
    Ok(fs::write(out.join("shaders.rs"), generated.finish())?)
}
