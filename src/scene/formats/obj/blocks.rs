//! Cuts a stream of text into blocks of whole statements.

use std::io::Read;

use anyhow::{Result, ensure};

use crate::scene::data::limits;

pub struct Blocks<R> {
    reader: R,
    block_bytes: usize,
    /// What was read past the end of the last block.
    leftover: Vec<u8>,
    bytes_read: u64,
    finished: bool,
}

impl<R: Read> Blocks<R> {
    pub fn new(reader: R, block_bytes: usize) -> Self {
        Self { reader, block_bytes, leftover: Vec::new(), bytes_read: 0, finished: false }
    }

    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }

    /// Reads the next block into `buffer`. After an error there are no more.
    pub fn next<'a>(&mut self, buffer: &'a mut Vec<u8>) -> Result<Option<&'a [u8]>> {
        if self.finished {
            return Ok(None);
        }
        self.finished = true;
        let mut filled = self.leftover.len();
        buffer.resize(buffer.len().max(filled), 0);
        buffer[..filled].copy_from_slice(&self.leftover);
        loop {
            ensure!(
                filled <= limits::STATEMENT_BYTES,
                "a line is longer than the limit of {} bytes; is it an OBJ file?",
                limits::STATEMENT_BYTES
            );
            // Doubling keeps a very long line linear in time.
            let wanted = filled + self.block_bytes.max(filled);
            buffer.resize(buffer.len().max(wanted), 0);
            while filled < wanted {
                let count = self.reader.read(&mut buffer[filled..wanted])?;
                if count == 0 {
                    return Ok(Some(&buffer[..filled]));
                }
                filled += count;
                self.bytes_read += count as u64;
            }
            if let Some(end) = last_statement_end(&buffer[..filled]) {
                buffer[end..filled].clone_into(&mut self.leftover);
                self.finished = false;
                return Ok(Some(&buffer[..end]));
            }
        }
    }
}

/// Just past the last line end that is neither half of a CRLF nor continued by a backslash.
fn last_statement_end(text: &[u8]) -> Option<usize> {
    let ends_statement = |&at: &usize| {
        let may_be_half = text[at] == b'\r' && text.get(at + 1).is_none_or(|&next| next == b'\n');
        let line = if text[at] == b'\n' { text[..at].strip_suffix(b"\r") } else { None }.unwrap_or(&text[..at]);
        let last_mark = line.iter().rev().find(|&&byte| byte > b' ' || byte == b'\n' || byte == b'\r');
        !may_be_half && last_mark != Some(&b'\\')
    };
    memchr::memrchr2_iter(b'\n', b'\r', text).find(ends_statement).map(|at| at + 1)
}
