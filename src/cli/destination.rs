//! Where `-o` leads. It is checked before the work starts, so that no long run ends in a typing error.

use anyhow::{Result, bail, ensure};
use burnish::scene::{UsageError, printable};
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
        let name = printable(&path.display().to_string());
        let folder = path.parent().filter(|folder| *folder != "");
        ensure!(folder.is_none_or(Path::is_dir), "could not write {name}: its folder does not exist");
        ensure!(!path.is_dir(), "could not write {name}: it is a folder");
        Ok(Self::File(path.into()))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        match self {
            Self::File(path) => burnish::write_atomically(path, bytes),
            Self::Stdout => {
                let mut out = io::stdout().lock();
                out.write_all(bytes)?;
                Ok(out.flush()?)
            }
        }
    }
}
