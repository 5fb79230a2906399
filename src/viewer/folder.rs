//! The files of a folder that the viewer can open, and free names for those that it writes.

use crate::scene::{FileKind, printable};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

pub fn is_environment(path: &Path) -> bool {
    FileKind::of(path) == FileKind::Image
}

/// One that can be saved to, so not a gzipped one.
pub fn is_scene_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn is_model_or_scene(path: &Path) -> bool {
    matches!(FileKind::of(path), FileKind::Model(_) | FileKind::SceneFile | FileKind::Zip | FileKind::Tar)
}

pub fn name_of(path: &Path) -> String {
    printable(&path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
}

/// The folder that holds a file, as a whole path.
pub fn containing(file: &Path) -> PathBuf {
    let whole = std::path::absolute(file).unwrap_or_else(|_| file.into());
    whole.parent().map_or_else(|| ".".into(), Path::to_owned)
}

/// Subfolders and then inputs, each by name and with whether it is a folder. Hidden ones are left out.
pub fn list(folder: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
    let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let entries = paths.filter(|path| !name_of(path).starts_with('.')).map(|path| (path.clone(), path.is_dir()));
    let mut entries = Vec::from_iter(
        entries.filter(|(path, is_folder)| *is_folder || is_model_or_scene(path) || is_environment(path)),
    );
    entries.sort_by_cached_key(|(path, is_folder)| (!is_folder, name_of(path).to_lowercase(), path.clone()));
    Ok(entries)
}

/// The model or scene that is `step` places after `current`, going round its folder or the built-in scenes.
pub fn neighbour(current: &Path, step: isize) -> Option<PathBuf> {
    let mut all = Vec::from_iter(crate::scene::builtin::names().map(PathBuf::from));
    if !all.iter().any(|name| name == current) {
        let entries = list(&containing(current)).ok()?.into_iter();
        all = entries.filter(|(path, is_folder)| !is_folder && is_model_or_scene(path)).map(|(path, _)| path).collect();
    }
    let Some(place) = all.iter().position(|path| path.file_name() == current.file_name()) else {
        return all.into_iter().next();
    };
    let next = (place as isize + step).rem_euclid(all.len() as isize) as usize;
    (next != place).then(|| all.swap_remove(next))
}

/// `STEM-1.EXTENSION` in the working folder, with the first number that no file has.
pub fn free_name(stem: &str, extension: &str) -> PathBuf {
    let names = (1..).map(|number| PathBuf::from(format!("{stem}-{number}.{extension}")));
    names.into_iter().find(|name| fs::symlink_metadata(name).is_err()).expect("the numbers never run out")
}
