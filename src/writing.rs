//! Writing files so that nothing is lost: each whole or not at all, and never over an input.

use crate::scene::printable;
use anyhow::{Context, Result, bail, ensure};
use atomic_write_file::AtomicWriteFile;
use file_id::get_file_id;
use std::{
    collections::HashMap,
    fmt, fs,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{PoisonError, RwLock, RwLockWriteGuard},
};

/// Each write holds this for reading while its draft exists.
static DRAFTS: RwLock<()> = RwLock::new(());

/// Waits for the files that are being written, and keeps others from being begun until the result is dropped.
pub fn pause_writing() -> RwLockWriteGuard<'static, ()> {
    DRAFTS.write().unwrap_or_else(PoisonError::into_inner)
}

/// Replaces a file whole or not at all. It follows a link, and keeps the permissions of the file that it replaces.
/// On Linux the draft has no name until it is whole, so that nothing is left of it if the process is killed.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    if is_special(path) {
        return fs::write(path, bytes).with_context(|| could_not_write(path));
    }
    with_draft(path, |mut draft| {
        draft.write_all(bytes)?;
        draft.commit()
    })
}

/// Fails now if `write_atomically` would be sure to fail later.
pub fn check_writable(path: &Path) -> Result<()> {
    let problem = could_not_write(path);
    let folder = path.parent().filter(|folder| *folder != "");
    ensure!(folder.is_none_or(Path::is_dir), "{problem}: its folder does not exist");
    ensure!(!path.is_dir(), "{problem}: it is a folder");
    // This fails for a name that is too long.
    path.try_exists().context(problem)?;
    if is_special(path) { Ok(()) } else { with_draft(path, AtomicWriteFile::discard) }
}

/// A pipe or a device, such as /dev/null, is written to and not replaced.
fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|existing| !existing.is_file())
}

fn with_draft(path: &Path, finish: impl FnOnce(AtomicWriteFile) -> io::Result<()>) -> Result<()> {
    let _drafting = DRAFTS.read().unwrap_or_else(PoisonError::into_inner);
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    AtomicWriteFile::open(target).and_then(finish).with_context(|| could_not_write(path))
}

fn could_not_write(path: &Path) -> String {
    format!("could not write {}", shown(path))
}

fn shown(path: &Path) -> String {
    printable(&path.display().to_string())
}

/// Fails if an output is one of the inputs, by whatever path or link.
pub fn check_no_clash<'a>(outputs: impl IntoIterator<Item = &'a Path>, inputs: &[PathBuf]) -> Result<()> {
    let existing = outputs.into_iter().filter_map(|output| Some((get_file_id(output).ok()?, output)));
    let existing: HashMap<_, _> = existing.collect();
    for input in inputs.iter().filter(|input| !existing.is_empty() && input.is_file()) {
        if let Some(&output) = get_file_id(input).ok().and_then(|id| existing.get(&id)) {
            let output = shown(output);
            let input = shown(input);
            bail!("writing {output} would destroy {input}, which is one of the inputs; choose another name");
        }
    }
    Ok(())
}

/// Writes a line to stderr. Unlike `eprintln!`, it doesn't panic if that is full or closed: the work matters more
/// than what is said of it.
pub fn say(line: impl fmt::Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
