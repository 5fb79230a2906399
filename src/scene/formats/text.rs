//! Bytes into text, for every kind of text file.

use std::{io::Read, path::Path};

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{
    encoding::Decoder,
    files::{Files, Opened},
};
use crate::scene::data::{limits, messages::excerpt};

/// Follows and removes a byte order mark, and passes other bytes through: either way ASCII comes out as ASCII.
pub fn reader(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

/// A whole file, through [`reader`].
pub fn read(files: &Files, path: &Path) -> Result<Vec<u8>> {
    let Opened { stream, size } = files.open(path, limits::TEXT_BYTES)?;
    let mut bytes = Vec::with_capacity(size as usize);
    reader(stream.take(size)).read_to_end(&mut bytes).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

/// A whole file as text.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read(&Files::default(), path)?))
}

pub fn decode(bytes: &[u8]) -> String {
    Decoder::for_lines(bytes.split(|&byte| byte == b'\n')).decode(bytes)
}

/// For a message.
pub fn excerpt_of(bytes: &[u8]) -> String {
    excerpt(&String::from_utf8_lossy(bytes))
}
