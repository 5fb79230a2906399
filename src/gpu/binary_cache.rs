//! Compiled shaders on disk, for the next run. It only saves time, so a failure to read or write it is no error.

use crate::writing::write_atomically;
use std::{
    cmp::Reverse,
    env, fs, io,
    path::{Path, PathBuf},
};

/// Beyond this, the oldest files go. A traced picture's shaders take about 2 MB.
const MOST_BYTES: u64 = 128 << 20;

pub struct BinaryCache {
    folder: PathBuf,
    most_bytes: u64,
}

impl BinaryCache {
    /// It fills a gap in Mesa's cache, and so goes by the same two variables. `None` if it is switched off.
    pub fn of_user() -> Option<Self> {
        if env::var("MESA_SHADER_CACHE_DISABLE").is_ok_and(|value| value == "true" || value == "1") {
            return None;
        }
        let root = env::var_os("MESA_SHADER_CACHE_DIR").map(PathBuf::from).or_else(dirs::cache_dir)?;
        Some(Self { folder: root.join("burnish").join("shaders"), most_bytes: MOST_BYTES })
    }

    /// `None` if there is no such file, or it has been damaged. A driver needn't check what it is given.
    pub fn read(&self, key: u64) -> Option<Vec<u8>> {
        let file = fs::read(self.path(key)).ok()?;
        let (sum, binary) = file.split_first_chunk()?;
        (*sum == checksum(binary)).then(|| binary.into())
    }

    pub fn write(&self, key: u64, binary: &[u8]) {
        let _ = fs::create_dir_all(&self.folder);
        let _ = write_atomically(&self.path(key), &[&checksum(binary), binary].concat());
        let _ = trim(&self.folder, self.most_bytes);
    }

    fn path(&self, key: u64) -> PathBuf {
        self.folder.join(format!("{key:016x}"))
    }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}

fn trim(folder: &Path, most_bytes: u64) -> io::Result<()> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        files.push((entry.path(), entry.metadata()?));
    }
    files.sort_by_key(|(_, metadata)| Reverse(metadata.modified().ok()));
    let mut bytes = 0;
    for (path, metadata) in files {
        bytes += metadata.len();
        if bytes > most_bytes {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::time::{Duration, SystemTime};

    #[test]
    fn it_forgets_the_oldest_and_the_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let cache = BinaryCache { folder: folder.path().join("new"), most_bytes: 350 };
        for key in 0..5 {
            cache.write(key, &[key as u8; 100]);
            let file = fs::File::options().write(true).open(cache.path(key)).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(key)).unwrap();
        }
        let mut damaged = fs::read(cache.path(3)).unwrap();
        damaged[50] ^= 1;
        fs::write(cache.path(3), damaged).unwrap();
        let found = Vec::from_iter((0..5).map(|key| cache.read(key)));
        assert_eq!(found, [None, None, Some(vec![2; 100]), None, Some(vec![4; 100])]);
    }
}
