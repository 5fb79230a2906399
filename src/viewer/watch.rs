//! Notices files that change on disk. It polls, which also works on network drives and when a file is replaced.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant, SystemTime},
};

const INTERVAL: Duration = Duration::from_millis(250);

/// When a file was last written and how long it is, or `None` if it is gone.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

pub struct Watch {
    files: Vec<PathBuf>,
    reported: Vec<Stamp>,
    latest: Vec<Stamp>,
    next_look: Instant,
}

impl Watch {
    /// A file that was written after `read_at` counts as changed already.
    pub fn new(files: Vec<PathBuf>, read_at: SystemTime) -> Self {
        let latest = Vec::from_iter(files.iter().map(|path| stamp(path)));
        let since = read_at..SystemTime::now();
        let reported = latest.iter().map(|stamp| stamp.filter(|(written, _)| !since.contains(written))).collect();
        Self { files, reported, latest, next_look: Instant::now() + INTERVAL }
    }

    /// True once for each change, when the files have stopped changing: an exporter may take a while to write them.
    pub fn has_changed(&mut self) -> bool {
        let start = Instant::now();
        if start < self.next_look {
            return false;
        }
        let stamps = Vec::from_iter(self.files.iter().map(|path| stamp(path)));
        // Many files on a slow drive are looked at less often, so that the window stays responsive.
        self.next_look = start + INTERVAL.max(20 * start.elapsed()).min(8 * INTERVAL);
        let has_changed = stamps == self.latest && stamps != self.reported;
        if has_changed {
            self.reported.clone_from(&stamps);
        }
        self.latest = stamps;
        has_changed
    }
}
