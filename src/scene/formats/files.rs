//! The files that a load can see: those on disk, the built-in ones, and those inside archives.
//!
//! An archive counts as a folder, as in `download.zip/chair.obj`. It is unpacked in memory, so no name in it can
//! lead to anything being written.

mod archive;
mod search;

use std::{
    ffi::OsString,
    fs::{self, File},
    io::{BufRead, BufReader, Cursor, Seek},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result, anyhow, ensure};
use bytes::Bytes;
use rustc_hash::FxHashMap;

use super::{
    builtin,
    kinds::{self, FileKind, ModelFormat},
};
use archive::{Allowance, Archive};

pub trait Stream: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Stream for T {}

pub struct Opened {
    pub stream: Box<dyn Stream>,
    /// In bytes.
    pub size: u64,
}

impl Opened {
    fn in_memory(bytes: impl AsRef<[u8]> + Send + 'static) -> Self {
        Self { size: bytes.as_ref().len() as u64, stream: Box::new(Cursor::new(bytes)) }
    }
}

/// A folder's names, under their folded forms. Those that differ only in case are sorted.
type Listing = FxHashMap<String, Vec<OsString>>;

/// It lists each folder and unpacks each archive once, so it is for one load only.
#[derive(Default)]
pub struct Files {
    listings: Mutex<FxHashMap<PathBuf, Arc<Listing>>>,
    archives: Mutex<FxHashMap<PathBuf, Result<Arc<Archive>, String>>>,
    /// The images inside models, which count as folders too.
    embedded: Mutex<FxHashMap<PathBuf, Bytes>>,
    allowance: Allowance,
}

impl Files {
    /// A gzipped file is unpacked.
    pub fn open(&self, path: &Path, max_bytes: u64) -> Result<Opened> {
        let name = path.display();
        let mut opened = self.open_as_stored(path)?;
        if kinds::is_gzipped(path) {
            let bytes = archive::gunzip(opened, &self.allowance).with_context(|| format!("cannot unpack {name}"))?;
            opened = Opened::in_memory(bytes);
        }
        let size = opened.size;
        ensure!(
            size <= max_bytes,
            "{name} has {size} bytes, and the limit is {max_bytes}; split it into several files"
        );
        Ok(opened)
    }

    /// Makes a file of some of a model's bytes, and returns its path.
    pub fn embed(&self, model: &Path, name: &str, bytes: Bytes) -> PathBuf {
        let path = model.join(name);
        self.embedded.lock().expect("no reader panics").insert(identity(&path), bytes);
        path
    }

    fn embedded(&self, path: &Path) -> Option<Bytes> {
        let is_in_model = matches!(FileKind::of(path.parent()?), FileKind::Model(_));
        is_in_model.then(|| self.embedded.lock().expect("no reader panics").get(&identity(path)).cloned())?
    }

    /// A device or a pipe could block for ever, so is refused.
    fn open_as_stored(&self, path: &Path) -> Result<Opened> {
        let name = path.display();
        if let Some(bytes) = builtin::file(path).map(Bytes::from_static).or_else(|| self.embedded(path)) {
            return Ok(Opened::in_memory(bytes));
        }
        if let Some((archive, inside)) = self.split(path) {
            let bytes = self.archive(archive)?.file(inside);
            return Ok(Opened::in_memory(bytes.with_context(|| format!("cannot open {name}: its archive lacks it"))?));
        }
        let metadata = fs::metadata(path).with_context(|| format!("cannot open {name}"))?;
        ensure!(metadata.is_file(), "{name} is a folder, a device or a pipe; name a regular file");
        let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
        Ok(Opened { stream: Box::new(BufReader::new(file)), size: metadata.len() })
    }

    pub fn is_file(&self, path: &Path) -> bool {
        match self.split(path) {
            Some((archive, inside)) => self.archive(archive).is_ok_and(|archive| archive.file(inside).is_some()),
            None => builtin::file(path).is_some() || path.is_file(),
        }
    }

    /// The files on disk that reading a path reads: itself, its archive, or its UDIM tiles.
    pub fn on_disk(&self, path: &Path) -> Vec<PathBuf> {
        if let Some((archive, _)) = self.split(path) {
            return self.on_disk(archive);
        }
        match self.tiles(path) {
            Some(tiles) => tiles.into_values().collect(),
            None if builtin::file(path).is_some() || self.embedded(path).is_some() => Vec::new(),
            None => vec![path.to_owned()],
        }
    }

    /// The one model in an archive. Some sites put it in a second archive inside the first.
    pub fn model_in(&self, path: &Path) -> Result<PathBuf> {
        let archive = self.archive(path)?;
        // A download often has its model in several formats.
        let of_format = |format| archive.paths_of(|kind| kind == FileKind::Model(format));
        let mut by_format =
            [ModelFormat::Obj, ModelFormat::Gltf, ModelFormat::Ply, ModelFormat::Stl].into_iter().map(of_format);
        let models = by_format.find(|models| !models.is_empty()).unwrap_or_default();
        let inner_archives = archive.paths_of(FileKind::is_archive);
        let foreign = archive.paths_of(|kind| matches!(kind, FileKind::ForeignModel(_)));
        let name = path.display();
        match (&models[..], &inner_archives[..]) {
            ([model], _) => Ok(path.join(model)),
            ([], [inner]) if self.split(path).is_none() => self.model_in(&path.join(inner)),
            ([], _) => Err(match foreign.first() {
                Some(model) => {
                    anyhow!(
                        "{name} holds no .obj, .gltf, .glb, .ply or .stl model; export its {} as one",
                        model.display()
                    )
                }
                None => anyhow!("{name} holds no .obj, .gltf, .glb, .ply or .stl model"),
            }),
            ([first, ..], _) => {
                let names = Vec::from_iter(models.iter().take(20).map(|model| model.display().to_string())).join(", ");
                let example = path.join(first);
                Err(anyhow!("{name} holds {} models: {names}; name one, as in {}", models.len(), example.display()))
            }
        }
    }

    /// The innermost archive that a path leads through, and the rest of the path.
    fn split<'a>(&self, path: &'a Path) -> Option<(&'a Path, &'a Path)> {
        let candidate = path.ancestors().skip(1).find(|above| FileKind::of(above).is_archive())?;
        let archive = if self.is_file(candidate) { candidate } else { self.split(candidate)?.0 };
        Some((archive, path.strip_prefix(archive).ok()?))
    }

    fn archive(&self, path: &Path) -> Result<Arc<Archive>> {
        let archives = || self.archives.lock().expect("no reader panics");
        let known = archives().get(path).cloned();
        let archive = known.unwrap_or_else(|| {
            let unpacked = self.unpack(path).map(Arc::new).map_err(|error| format!("{error:#}"));
            archives().entry(path.to_owned()).or_insert(unpacked).clone()
        });
        archive.map_err(anyhow::Error::msg)
    }

    fn unpack(&self, path: &Path) -> Result<Archive> {
        let opened = self.open(path, u64::MAX)?;
        let archive = match FileKind::of(path) {
            FileKind::Zip => Archive::from_zip(opened, &self.allowance),
            _ => Archive::from_tar(opened),
        };
        archive.with_context(|| format!("cannot unpack {}", path.display()))
    }

    /// Empty for a folder that can't be read.
    fn listing(&self, folder: &Path) -> Arc<Listing> {
        let mut listings = self.listings.lock().expect("no reader panics");
        let list = || {
            let mut names = self.names_in(folder).unwrap_or_default();
            names.sort();
            let mut listing = Listing::default();
            for name in names {
                listing.entry(kinds::folded(&name.to_string_lossy())).or_default().push(name);
            }
            Arc::new(listing)
        };
        listings.entry(folder.to_owned()).or_insert_with(list).clone()
    }

    fn names_in(&self, folder: &Path) -> Result<Vec<OsString>> {
        match self.split(&folder.join("any")) {
            Some((archive, inside)) => Ok(self.archive(archive)?.names_in(folder_of(inside))),
            None => Ok(fs::read_dir(Path::new(".").join(folder))?.flatten().map(|entry| entry.file_name()).collect()),
        }
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// One name for all the paths that lead to a file. Links are followed as far as the path is on disk.
pub fn identity(path: &Path) -> PathBuf {
    let through = |above: &Path| {
        let real = fs::canonicalize(above).ok()?;
        Some(real.components().chain(path.strip_prefix(above).ok()?.components()).collect())
    };
    path.ancestors().find_map(through).unwrap_or_else(|| path.to_owned())
}
