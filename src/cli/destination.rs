//! Where `-o` leads. It is checked before the work starts, so that no long run ends in a typing error.

use anyhow::{Result, bail};
use burnish::{scene::UsageError, writing};
use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
};

pub enum Destination {
    Stdout,
    File(PathBuf),
}

impl Destination {
    pub fn new(path: &Path) -> Result<Self> {
        if path.as_os_str() == "-" {
            if io::stdout().is_terminal() {
                bail!(UsageError("-o - would write a PNG to the terminal; pipe it, or name a file".into()));
            }
            return Ok(Self::Stdout);
        }
        Self::file(path)
    }

    /// One for each of the pictures that `option` asks for, with its number where `pattern` has `{frame}`.
    pub fn numbered(pattern: &Path, count: usize, option: &str) -> Result<Vec<Self>> {
        const PLACEHOLDER: &str = "{frame}";
        let Some(pattern) = pattern.to_str().filter(|pattern| pattern.contains(PLACEHOLDER)) else {
            bail!(UsageError(format!("{option} needs {PLACEHOLDER} in the file's name, as in shot-{PLACEHOLDER}.png")));
        };
        (0..count).map(|frame| Self::new(pattern.replace(PLACEHOLDER, &format!("{frame:04}")).as_ref())).collect()
    }

    pub fn file(path: &Path) -> Result<Self> {
        writing::check_writable(path)?;
        Ok(Self::File(path.into()))
    }

    /// Whether writing to it could replace anything.
    pub fn is_existing_file(&self) -> bool {
        self.path().is_file()
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::File(path) => writing::write_atomically(path, bytes),
            Self::Stdout => {
                let mut out = io::stdout().lock();
                out.write_all(bytes)?;
                Ok(out.flush()?)
            }
        }
    }

    fn path(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Stdout => Path::new("/dev/stdout"),
        }
    }
}

/// Fails if one of the destinations is an input. So may stdout be, after a shell's `>>`.
pub fn protect(inputs: &[PathBuf], destinations: &[Destination]) -> Result<()> {
    writing::check_no_clash(destinations.iter().chain([&Destination::Stdout]).map(Destination::path), inputs)
}
