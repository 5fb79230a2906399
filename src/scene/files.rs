//! Opening files, and finding the ones that other files name.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Cursor, Seek},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};

use super::builtin;

pub trait Source: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Source for T {}

/// Opens a regular or built-in file, and gives its size. A device or a pipe could block for ever, so is refused.
pub fn open(path: &Path, max_bytes: u64) -> Result<(Box<dyn Source>, u64)> {
    if let Some(bytes) = builtin::file(path) {
        return Ok((Box::new(Cursor::new(bytes)), bytes.len() as u64));
    }
    let name = path.display();
    let metadata = fs::metadata(path).with_context(|| format!("cannot open {name}"))?;
    ensure!(metadata.is_file(), "{name} is a folder, a device or a pipe; name a regular file");
    let size = metadata.len();
    ensure!(size <= max_bytes, "{name} has {size} bytes, and the limit is {max_bytes}; split it into several files");
    let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
    Ok((Box::new(BufReader::new(file)), size))
}

pub fn is_file(path: &Path) -> bool {
    builtin::file(path).is_some() || path.is_file()
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// One name for all the paths that lead to a file.
pub fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// The file that a scene names, with either kind of slash and in any letter case.
pub fn locate(written: &str, folder: &Path) -> Option<PathBuf> {
    let written = written.replace('\\', "/");
    if builtin::file(written.as_ref()).is_some() {
        return Some(written.into());
    }
    Some(folder.join(&written)).filter(|path| is_file(path)).or_else(|| in_any_case(folder, &steps(&written)))
}

/// The file that a model or library names. Such paths often come from another computer, so ever shorter tails count.
pub fn search(written: &str, folders: &[&Path]) -> Option<PathBuf> {
    const LONGEST_TAIL: usize = 32;
    let written = written.trim().trim_matches('"').replace('\\', "/");
    // Merely testing a `//host/share` path makes Windows log in to that host.
    if Path::new(&written).is_absolute() && !written.starts_with("//") && is_file(Path::new(&written)) {
        return Some(written.into());
    }
    let steps = steps(&written);
    let in_textures = ["textures", steps.last()?];
    let tails = (steps.len().saturating_sub(LONGEST_TAIL)..steps.len()).map(|first| &steps[first..]);
    let mut places = tails.chain([&in_textures[..]]).flat_map(|tail| folders.iter().map(move |folder| (*folder, tail)));
    let exact = places.clone().map(|(folder, tail)| folder.join(tail.join("/"))).find(|path| is_file(path));
    exact.or_else(|| places.find_map(|(folder, tail)| in_any_case(folder, tail)))
}

fn steps(path: &str) -> Vec<&str> {
    path.split('/').filter(|step| !matches!(*step, "" | ".")).collect()
}

fn in_any_case(folder: &Path, steps: &[&str]) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    for step in steps {
        if path.join(step).exists() {
            path.push(step);
        } else {
            let wanted = step.to_lowercase();
            let names = fs::read_dir(Path::new(".").join(&path)).ok()?.flatten().map(|entry| entry.file_name());
            path.push(names.filter(|name| name.to_string_lossy().to_lowercase() == wanted).min()?);
        }
    }
    path.is_file().then_some(path)
}
