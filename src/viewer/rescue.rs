//! The rescue copy: a scene file of the unsaved edits, kept current as they are made, so that it needs no orderly exit.
//!
//! Each viewer with edits has a folder of its own, whose lock it holds. The system lets go of a lock however its
//! process ends, so a folder that can be locked was left behind.

use super::document::{Document, Origin};
use crate::{scene::Camera, writing::write_atomically};
use anyhow::{Context, Result};
use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    time::Instant,
};

const LOCK: &str = "lock";
const EDITS: &str = "edits.toml";
const ORIGIN: &str = "origin.json";
/// The edits as they were when they were restored. The open scene is read from this while `EDITS` changes.
const RESTORED: &str = "restored.toml";
/// A huge scene file is slow to write, so writing takes no more than one part in this many of the time.
const PAUSE_RATIO: u32 = 10;

/// A rescue folder, and its lock. Dropping it leaves the files as they are.
pub struct RescueCopy {
    folder: PathBuf,
    _lock: File,
}

impl RescueCopy {
    fn create() -> Result<Self> {
        let root = root().context("there is no home folder")?;
        fs::create_dir_all(&root).with_context(|| format!("could not make {}", root.display()))?;
        let folder = tempfile::Builder::new().prefix("edits-").tempdir_in(root)?.keep();
        let lock = File::create(folder.join(LOCK))?;
        lock.lock()?;
        Ok(Self { folder, _lock: lock })
    }

    /// The edits that another run left behind: those of `input` if there are any, or else the latest.
    pub fn left_behind(input: &Path) -> Option<(Self, Origin)> {
        let claim = |folder: PathBuf| {
            let origin: Origin = serde_json::from_slice(&fs::read(folder.join(ORIGIN)).ok()?).ok()?;
            let lock = File::options().write(true).open(folder.join(LOCK)).ok()?;
            lock.try_lock().ok()?;
            let written = fs::metadata(folder.join(EDITS)).and_then(|edits| edits.modified()).ok()?;
            Some((Self { folder, _lock: lock }, origin, written))
        };
        let input = Origin::whole_path(input);
        let all = fs::read_dir(root()?).ok()?.flatten().filter_map(|entry| claim(entry.path()));
        all.max_by_key(|(_, origin, written)| (origin.input == input, *written)).map(|(copy, origin, _)| (copy, origin))
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(EDITS)
    }

    /// Returns the scene file to open.
    pub fn restore(&self) -> Result<PathBuf> {
        let restored = self.folder.join(RESTORED);
        write_atomically(&restored, &fs::read(self.path())?)?;
        Ok(restored)
    }

    /// If this fails, the edits are only offered once more.
    pub fn discard(self) {
        let _ = fs::remove_dir_all(&self.folder);
    }

    /// The origin goes first: the process may end between the two, and edits without one can't be offered.
    fn write(&self, document: &Document, camera: Camera) -> Result<()> {
        let origin = serde_json::to_vec(&document.origin())?;
        let origin_path = self.folder.join(ORIGIN);
        if !fs::read(&origin_path).is_ok_and(|written| written == origin) {
            write_atomically(&origin_path, &origin)?;
        }
        write_atomically(&self.path(), document.text(&self.path(), camera)?.as_bytes())
    }
}

fn root() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("burnish").join("rescue"))
}

/// Keeps a rescue copy in step with the open scene.
#[derive(Default)]
pub struct Rescue {
    copy: Option<RescueCopy>,
    /// The document's revision when the copy was last written, or when that failed.
    revision: Option<u64>,
    paused_until: Option<Instant>,
    has_failed: bool,
}

impl Rescue {
    /// Goes on with a copy whose edits the document was read from.
    pub fn continuing(copy: RescueCopy) -> Self {
        Self { copy: Some(copy), ..Self::default() }
    }

    /// Of a run of failures, only the first is returned.
    pub fn follow(&mut self, document: &Document, camera: Camera) -> Result<()> {
        if !document.is_edited() {
            self.discard();
            return Ok(());
        }
        let start = Instant::now();
        if self.revision == Some(document.revision()) || self.paused_until.is_some_and(|end| start < end) {
            return Ok(());
        }
        let written = self.write(document, camera);
        self.revision = Some(document.revision());
        self.paused_until = Some(start + PAUSE_RATIO * start.elapsed());
        let had_failed = std::mem::replace(&mut self.has_failed, written.is_err());
        if had_failed {
            Ok(())
        } else {
            written.map(drop).context("there is no rescue copy of your edits, so save them")
        }
    }

    /// Returns where the edits are.
    pub fn write(&mut self, document: &Document, camera: Camera) -> Result<PathBuf> {
        let copy = match &mut self.copy {
            Some(copy) => copy,
            none => none.insert(RescueCopy::create()?),
        };
        copy.write(document, camera)?;
        Ok(copy.path())
    }

    pub fn discard(&mut self) {
        if let Some(copy) = std::mem::take(self).copy {
            copy.discard();
        }
    }
}
