//! Scenes that are part of the binary.

use std::path::{Path, PathBuf};

/// The scene that is shown when there is no input.
pub const DEFAULT: &str = "showcase";

macro_rules! assets {
    ($($name:literal),* $(,)?) => { &[$(($name, include_bytes!(concat!("../../assets/", $name)))),*] };
}

/// Files of `assets/`. Each `.toml` is a scene, named without its extension, whose paths lead to the others.
const FILES: &[(&str, &[u8])] = assets!["showcase.toml", "showcase.obj"];

/// Stands for `assets/` in paths, so that these files go through the same code as those on disk.
const FOLDER: &str = "<built-in>";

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
