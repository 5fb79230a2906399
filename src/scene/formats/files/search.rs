//! Finding the files that other files name.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{Files, folder_of};
use crate::scene::formats::{builtin, kinds::folded};

/// Each stands for a tile's number in the name of a tiled map, in any letter case.
const UDIM: [&str; 3] = ["<udim>", "{udim}", "%(udim)d"];

impl Files {
    /// The file that a scene names, with either kind of slash and in any letter case.
    pub fn locate(&self, written: &str, folder: &Path) -> Option<PathBuf> {
        let written = written.replace('\\', "/");
        if builtin::file(written.as_ref()).is_some() {
            return Some(written.into());
        }
        let exact = folder.join(&written);
        if self.is_file_or_tiles(&exact) { Some(exact) } else { self.in_any_case(folder, &steps(&written)) }
    }

    /// The file that a model or library names. Such paths often come from another computer, so ever shorter tails
    /// count.
    pub fn search(&self, written: &str, folders: &[&Path]) -> Option<PathBuf> {
        const LONGEST_TAIL: usize = 32;
        let written = written.trim().trim_matches('"').replace('\\', "/");
        // Merely testing a `//host/share` path makes Windows log in to that host.
        let is_whole = Path::new(&written).is_absolute() && !written.starts_with("//");
        if is_whole && self.is_file_or_tiles(written.as_ref()) {
            return Some(written.into());
        }
        let steps = steps(&written);
        let name = *steps.last()?;
        let in_textures = ["textures", name];
        let tails = (steps.len().saturating_sub(LONGEST_TAIL)..steps.len()).map(|first| &steps[first..]);
        let tails = tails.chain([&in_textures[..]]);
        let mut places = tails.flat_map(|tail| folders.iter().map(move |folder| (*folder, tail)));
        let mut exact_paths = places.clone().map(|(folder, tail)| folder.join(tail.join("/")));
        (exact_paths.find(|path| self.is_file_or_tiles(path)))
            .or_else(|| places.find_map(|(folder, tail)| self.in_any_case(folder, tail)))
            .or_else(|| self.anywhere_in_archives(&folders.first()?.join(name), name))
    }

    /// The tiles that a name with `<UDIM>` in it stands for, by their numbers. `None` for any other name.
    pub fn tiles(&self, path: &Path) -> Option<BTreeMap<u32, PathBuf>> {
        let pattern = folded(&path.file_name()?.to_string_lossy());
        let (before, after) = UDIM.iter().find_map(|token| pattern.split_once(token))?;
        let folder = folder_of(path);
        let number = |name: &str| {
            let digits = name.strip_prefix(before)?.strip_suffix(after)?;
            digits.parse().ok().filter(|number| digits.len() == 4 && (1001..=2000).contains(number))
        };
        let listing = self.listing(folder);
        Some(listing.iter().filter_map(|(name, spellings)| Some((number(name)?, folder.join(&spellings[0])))).collect())
    }

    fn is_file_or_tiles(&self, path: &Path) -> bool {
        self.tiles(path).map_or_else(|| self.is_file(path), |tiles| !tiles.is_empty())
    }

    /// The file may also have been gzipped since it was named.
    fn in_any_case(&self, folder: &Path, steps: &[&str]) -> Option<PathBuf> {
        let mut path = folder.to_owned();
        for &step in steps {
            let listing = self.listing(&path);
            let lower_case = folded(step);
            match listing.get(&lower_case).or_else(|| listing.get(&format!("{lower_case}.gz"))) {
                Some(spellings) if spellings.iter().all(|spelling| spelling != step) => path.push(&spellings[0]),
                _ => path.push(step),
            }
        }
        self.is_file_or_tiles(&path).then_some(path)
    }

    /// Model sites sort a download's maps into folders of their own, and leave the library as it was.
    fn anywhere_in_archives(&self, near: &Path, name: &str) -> Option<PathBuf> {
        let (path, _) = self.split(near)?;
        match self.archive(path).ok()?.find(name) {
            Some(found) => Some(path.join(found)),
            None => self.anywhere_in_archives(path, name),
        }
    }
}

fn steps(path: &str) -> Vec<&str> {
    path.split('/').filter(|step| !matches!(*step, "" | ".")).collect()
}
