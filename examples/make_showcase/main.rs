//! Writes the OBJ files of the built-in scenes to `assets/forms`. Run it with `cargo run --example make_showcase`.

mod forms;
mod mesh;

use anyhow::{Context, Result};
use std::path::Path;

fn main() -> Result<()> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/forms");
    let meshes = [
        ("bowl", forms::bowl()),
        ("checkers", forms::checkers()),
        ("drape", forms::drape()),
        ("gem", forms::gem()),
        ("knot", forms::knot()),
        ("plinth", forms::plinth()),
        ("ring", forms::ring()),
        ("sphere", forms::sphere()),
        ("vase", forms::vase()),
    ];
    for (name, mesh) in meshes {
        let path = folder.join(format!("{name}.obj"));
        std::fs::write(&path, mesh.to_obj()).with_context(|| format!("cannot write {}", path.display()))?;
        println!("Wrote {}", path.display());
    }
    Ok(())
}
