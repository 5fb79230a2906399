//! Scenes that are part of the binary.

use std::path::{Path, PathBuf};

/// The scene that is shown when there is no input.
pub(crate) const DEFAULT: &str = "showcase";

macro_rules! assets {
    ($($name:literal),* $(,)?) => { &[$(($name, include_bytes!(concat!("../../../assets/", $name)))),*] };
}

/// Files of `assets/`. Each `.toml` is a scene, named without its extension, whose paths lead to the others.
const FILES: &[(&str, &[u8])] = assets![
    "showcase.toml",
    "translucent.toml",
    "forms/bowl.obj",
    "forms/checkers.obj",
    "forms/drape.obj",
    "forms/gem.obj",
    "forms/knot.obj",
    "forms/plinth.obj",
    "forms/ring.obj",
    "forms/sphere.obj",
    "forms/vase.obj"
];

/// Stands for `assets/` in paths, so that these files go through the same code as those on disk.
const FOLDER: &str = "<built-in>";

/// What [`super::Loader::inputs`] takes in place of a file.
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter_map(|(name, _)| name.strip_suffix(".toml"))
}

pub(super) fn scene_path(name: &Path) -> Option<PathBuf> {
    names().find(|known| Path::new(known) == name).map(|name| Path::new(FOLDER).join(format!("{name}.toml")))
}

pub(super) fn file(path: &Path) -> Option<&'static [u8]> {
    let inside = path.strip_prefix(FOLDER).ok()?;
    FILES.iter().find(|(name, _)| Path::new(name) == inside).map(|(_, bytes)| *bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::{Loader, Material, Scene};

    fn load(name: &str) -> Scene {
        Loader { inputs: vec![name.into()], ..Loader::default() }.load().unwrap()
    }

    #[test]
    fn every_scene_loads_without_a_warning() {
        for name in names() {
            assert_eq!(load(name).warnings, [""; 0], "{name}");
        }
    }

    #[test]
    fn the_showcase_has_every_lobe() {
        let materials = load(DEFAULT).materials;
        let shows = |lobe: fn(&Material) -> bool| materials.iter().any(lobe);
        assert!(shows(|material| material.metallic == 0.0));
        assert!(shows(|material| material.metallic == 1.0 && material.edge_tint.min_element() < 0.9));
        assert!(shows(|material| material.anisotropy > 0.0));
        assert!(shows(|material| material.coat > 0.0));
        assert!(shows(|material| material.sheen_color.max_element() > 0.0));
        assert!(shows(|material| material.emission_color.max_element() > 0.0));
    }
}
