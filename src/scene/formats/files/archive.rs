//! Unpacking zip, tar and gzip files in memory, within limits that are checked before that memory is spent.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    io::{self, Read, Seek},
    path::{Component, Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use anyhow::{Result, anyhow, ensure};
use flate2::bufread::MultiGzDecoder;

use super::Opened;
use crate::scene::data::limits;
use crate::scene::formats::{
    encoding::Decoder,
    kinds::{FileKind, folded},
};

/// Counts what one load has unpacked.
#[derive(Default)]
pub struct Allowance(AtomicU64);

impl Allowance {
    /// The most that a file of this size may still unpack to.
    fn left_for(&self, packed_bytes: u64) -> u64 {
        let own = packed_bytes.saturating_mul(limits::UNPACKED_RATIO).max(limits::UNPACKED_BYTES_OF_ANY_FILE);
        own.min(limits::UNPACKED_BYTES.saturating_sub(self.0.load(Ordering::Relaxed)))
    }

    fn spend(&self, packed_bytes: u64, bytes: u64) -> Result<()> {
        let most = self.left_for(packed_bytes);
        ensure!(
            bytes <= most,
            "it unpacks to more than the limit of {most} bytes; if you trust it, unpack it yourself"
        );
        self.0.fetch_add(bytes, Ordering::Relaxed);
        Ok(())
    }
}

/// A gzip file states its size only modulo 4 GiB, and may lie, so a first pass counts the bytes and keeps none.
pub fn gunzip(mut file: Opened, allowance: &Allowance) -> Result<Vec<u8>> {
    let most = allowance.left_for(file.size);
    let size = io::copy(&mut MultiGzDecoder::new(&mut file.stream).take(most + 1), &mut io::sink())?;
    allowance.spend(file.size, size)?;
    file.stream.rewind()?;
    read_whole(MultiGzDecoder::new(file.stream), size)
}

/// Reading on to the end makes a decoder test its checksum.
fn read_whole(reader: impl Read, size: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size as usize + 1);
    reader.take(size + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 == size, "a file in it is not of the size that it states; download it again");
    Ok(bytes)
}

#[derive(Clone, Default)]
pub struct Bytes(Arc<Vec<u8>>);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[derive(Default)]
pub struct Archive {
    files: BTreeMap<PathBuf, Bytes>,
    /// The first path of each folded file name.
    by_name: BTreeMap<String, PathBuf>,
}

impl Archive {
    pub fn from_zip(file: Opened, allowance: &Allowance) -> Result<Self> {
        let explain = |error| anyhow!("{error}; download it again, or unpack it yourself");
        let mut zip = zip::ZipArchive::new(file.stream).map_err(explain)?;
        check_count(zip.len())?;
        let mut total = 0u64;
        let mut names = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(explain)?;
            total = total.saturating_add(entry.size());
            names.push(entry.name_raw().to_vec());
        }
        allowance.spend(file.size, total)?;

        // Windows writes the names in its own language's code page, and doesn't say which that is.
        let decoder = Decoder::for_lines(names.iter().map(Vec::as_slice));
        let mut archive = Self::default();
        for (index, name) in names.iter().enumerate() {
            let entry = zip.by_index(index).map_err(explain)?;
            if entry.is_file() {
                archive.add(&decoder.decode(name), entry.size(), entry)?;
            }
        }
        Ok(archive)
    }

    pub fn from_tar(file: Opened) -> Result<Self> {
        let mut archive = Self::default();
        let mut tar = tar::Archive::new(file.stream);
        for (index, entry) in tar.entries()?.enumerate() {
            let entry = entry?;
            check_count(index + 1)?;
            if entry.header().entry_type().is_file() {
                ensure!(entry.size() <= file.size, "it is cut short; download it again");
                let name = entry.path()?.to_string_lossy().into_owned();
                archive.add(&name, entry.size(), entry)?;
            }
        }
        Ok(archive)
    }

    fn add(&mut self, name: &str, size: u64, contents: impl Read) -> Result<()> {
        let path = plain(name.replace('\\', "/").as_ref());
        // macOS stores each file's attributes in a second file of nearly the same name.
        let is_attributes = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
        // A download often has its model in several formats, and the names of the others are enough.
        let is_foreign = matches!(FileKind::of(&path), FileKind::ForeignModel(_));
        if !is_attributes {
            let bytes = if is_foreign { Vec::new() } else { read_whole(contents, size)? };
            let name = folded(&path.file_name().unwrap_or_default().to_string_lossy());
            self.by_name.entry(name).or_insert_with(|| path.clone());
            self.files.insert(path, Bytes(Arc::new(bytes)));
        }
        Ok(())
    }

    pub fn file(&self, path: &Path) -> Option<Bytes> {
        self.files.get(&plain(path)).cloned()
    }

    pub fn paths_of(&self, is_wanted: impl Fn(FileKind) -> bool) -> Vec<&PathBuf> {
        self.files.keys().filter(|path| is_wanted(FileKind::of(path))).collect()
    }

    /// The first file of this name, in any folder and any letter case.
    pub fn find(&self, name: &str) -> Option<&PathBuf> {
        self.by_name.get(&folded(name))
    }

    pub fn names_in(&self, folder: &Path) -> Vec<OsString> {
        let folder = plain(folder);
        let first_steps = self.files.keys().filter_map(|path| path.strip_prefix(&folder).ok()?.iter().next());
        BTreeSet::from_iter(first_steps).into_iter().map(OsString::from).collect()
    }
}

fn check_count(count: usize) -> Result<()> {
    let most = limits::ARCHIVED_FILES;
    ensure!(count <= most, "it holds more than the limit of {most} files; unpack it yourself");
    Ok(())
}

/// With no root, `.` or `..`. Nothing leads above the archive's top.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in path.components() {
        match step {
            Component::Normal(name) => plain.push(name),
            Component::ParentDir => _ = plain.pop(),
            _ => {}
        }
    }
    plain
}
