//! Bytes into text, for every kind of text file. The libraries decide; nothing here second-guesses them.

use std::{io::Read, path::Path};

use anyhow::{Context, Result};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{
    files::{Files, Opened},
    limits,
};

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

/// The encoding that some lines of one file are in.
#[derive(Clone, Copy)]
pub struct Decoder(&'static Encoding);

impl Decoder {
    pub fn for_lines<'a>(lines: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        // The detector is slow, and ASCII tells it nothing.
        for line in lines.into_iter().filter(|line| !line.is_ascii()) {
            detector.feed(line, false);
            detector.feed(b"\n", false);
        }
        Self(detector.guess(None, Utf8Detection::Allow))
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        self.0.decode_without_bom_handling(bytes).0.into_owned()
    }
}
