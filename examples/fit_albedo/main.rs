//! Fits the albedos of docs/materials.md with polynomials and writes them to `shaders/lib/albedo_fit.glsl`.
//!
//! Run it with `cargo run --example fit_albedo`. `shaders/lib/albedo.glsl` computes the polynomials' variables and
//! must define them as `ggx.rs`, `sheen.rs` and `conductor.rs` do.

mod conductor;
mod ggx;
mod ggx_terms;
mod glsl;
mod integrals;
mod mean_directions;
mod minimax;
mod polynomial;
mod sheen;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result};

const OUTPUT_PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/lib/albedo_fit.glsl");

struct Fits {
    ggx: ggx::Fits,
    sheen: sheen::Fit,
    conductor: conductor::Fit,
}

impl Fits {
    fn new() -> Self {
        Self { ggx: ggx::Fits::new(), sheen: sheen::Fit::new(), conductor: conductor::Fit::new() }
    }
}

fn main() -> Result<()> {
    std::fs::write(OUTPUT_PATH, glsl::file(&Fits::new())).with_context(|| format!("cannot write {OUTPUT_PATH}"))?;
    println!("Wrote {OUTPUT_PATH}");
    Ok(())
}
