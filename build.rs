//! Compiles every program in `shaders/` and generates its Rust interface, which `src/shaders.rs` includes.

#[path = "src/build/compile.rs"]
mod compile;
#[path = "src/build/inputs.rs"]
mod inputs;
#[path = "src/build/interface.rs"]
mod interface;
#[path = "src/build/layout.rs"]
mod layout;
#[path = "src/build/programs.rs"]
mod programs;

use anyhow::Result;
use std::{env, fs, path::PathBuf, process::ExitCode};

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
    let built = programs::build("shaders".as_ref())?;
    for (file_name, spirv) in built.stages {
        let bytes = Vec::from_iter(spirv.iter().flat_map(|word| word.to_le_bytes()));
        fs::write(out.join(format!("{file_name}.spv")), bytes)?;
    }
    Ok(fs::write(out.join("shaders.rs"), built.interface)?)
}
