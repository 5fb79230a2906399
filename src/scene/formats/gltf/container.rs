//! The JSON of a `.gltf` or `.glb` file, and the bytes that it refers to.

use std::{
    io::Read,
    path::{Path, PathBuf},
    sync::{
        OnceLock,
        atomic::{AtomicU64, Ordering},
    },
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytes::Bytes;
use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use super::schema::{Preamble, Root, Whole};
use crate::scene::data::{limits, messages::excerpt};
use crate::scene::formats::{
    files::{self, Files, Opened},
    text,
};

pub struct Asset {
    pub path: PathBuf,
    pub root: Root,
    pub buffer_files: Vec<PathBuf>,
    buffers: Vec<Bytes>,
    /// For each buffer view that is compressed.
    unpacked_views: Vec<OnceLock<Result<Bytes, String>>>,
    /// A few bytes of JSON can ask for any amount of memory, so all that is decoded counts against this.
    allowed_bytes: u64,
    spent_bytes: AtomicU64,
}

/// Where a URI leads.
pub enum Resource {
    Inline(Bytes),
    File(PathBuf),
    /// With the name that it was looked for under.
    Missing(String),
}

impl Asset {
    pub fn read(files: &Files, path: &Path, opened: Opened) -> Result<Self> {
        let mut size = opened.size;
        let bytes = read_whole(opened)?;
        let Glb { json, mut binary } = if bytes.starts_with(b"glTF") { Glb::split(bytes)? } else { Glb::bare(bytes) };
        let root = parse(&json)?;

        let mut buffer_files = Vec::new();
        let mut buffers = Vec::new();
        for buffer in &root.buffers {
            let is_unneeded = buffer.extensions.meshopt.as_ref().is_some_and(|meshopt| meshopt.fallback);
            let uri = buffer.uri.as_deref().filter(|_| !is_unneeded);
            buffers.push(match uri.map(|uri| resolve(files, path, uri)).transpose()? {
                None if is_unneeded => Bytes::new(),
                None => binary.take().unwrap_or_default(),
                Some(Resource::Inline(bytes)) => bytes,
                Some(Resource::Missing(name)) => {
                    bail!("cannot find its buffer `{}`; keep the two together", excerpt(&name))
                }
                Some(Resource::File(file)) => {
                    let opened = files.open(&file, limits::MODEL_BYTES.saturating_sub(size))?;
                    size += opened.size;
                    buffer_files.push(file);
                    read_whole(opened)?
                }
            });
        }
        Ok(Self {
            path: path.into(),
            unpacked_views: root.buffer_views.iter().map(|_| OnceLock::new()).collect(),
            root,
            buffer_files,
            buffers,
            allowed_bytes: (limits::UNPACKED_RATIO * size)
                .clamp(limits::UNPACKED_BYTES_OF_ANY_FILE, limits::MODEL_BYTES),
            spent_bytes: AtomicU64::new(0),
        })
    }

    /// This must come before the memory is taken.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.check_total(self.spent_bytes.fetch_add(bytes as u64, Ordering::Relaxed) + bytes as u64)
    }

    /// The same for memory that is soon given back.
    pub fn borrow(&self, bytes: usize) -> Result<()> {
        self.check_total(self.spent_bytes.load(Ordering::Relaxed) + bytes as u64)
    }

    fn check_total(&self, total: u64) -> Result<()> {
        let most = self.allowed_bytes;
        ensure!(total <= most, "it decodes to more than {most} bytes, the limit for a file of its size");
        Ok(())
    }

    pub fn bytes_left(&self) -> u64 {
        self.allowed_bytes.saturating_sub(self.spent_bytes.load(Ordering::Relaxed))
    }

    pub fn view(&self, index: Whole) -> Result<Bytes> {
        let view = index.of(&self.root.buffer_views, "buffer view")?;
        let bytes = match &view.extensions.meshopt {
            None => self.slice(view.buffer, view.byte_offset, view.byte_length),
            Some(meshopt) => {
                let unpack = || meshopt.decode(self).map_err(|error| format!("{error:#}"));
                self.unpacked_views[index.0].get_or_init(unpack).clone().map_err(anyhow::Error::msg)
            }
        };
        bytes.with_context(|| format!("buffer view {}", index.0))
    }

    pub fn slice(&self, buffer: Whole, offset: Whole, length: Whole) -> Result<Bytes> {
        let bytes = buffer.of(&self.buffers, "buffer")?;
        let end = offset.0 + length.0;
        let held = bytes.len();
        ensure!(end <= held, "it ends at byte {end} of buffer {}, which has {held}; is the file cut short?", buffer.0);
        Ok(bytes.slice(offset.0..end))
    }
}

/// Nothing is fetched: a URI is data, or a local file.
pub fn resolve(files: &Files, model: &Path, uri: &str) -> Result<Resource> {
    if let Ok(data) = DataUrl::process(uri) {
        let (bytes, _) = data.decode_to_vec().context("a data URI is damaged")?;
        return Ok(Resource::Inline(bytes.into()));
    }
    let local = uri.strip_prefix("file://").unwrap_or(uri);
    if local.contains("://") || uri.starts_with("//") {
        bail!("`{}` is no local file, and nothing is fetched; download it, and put its name there", excerpt(uri));
    }
    // Many programs leave a name unescaped, `%` and all.
    let name = percent_decode_str(local).decode_utf8_lossy();
    let folders = [files::folder_of(model)];
    let found = files.search(&name, &folders).or_else(|| files.search(local, &folders));
    Ok(found.map_or_else(|| Resource::Missing(name.into()), Resource::File))
}

fn read_whole(Opened { stream, size }: Opened) -> Result<Bytes> {
    let mut bytes = Vec::with_capacity(size as usize);
    stream.take(size).read_to_end(&mut bytes)?;
    Ok(bytes.into())
}

fn parse(json: &[u8]) -> Result<Root> {
    let mut bytes = Vec::new();
    text::reader(json).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    // Some programs pad the JSON with zeros.
    let text = text.trim_end_matches('\0');
    let explain = |error: serde_json::Error| anyhow!("its JSON is not glTF's: {}", excerpt_keeping_place(&error));
    let Preamble { asset, extensions_required } = serde_json::from_str(text).map_err(explain)?;
    let version = asset.version.to_string().replace('"', "");
    ensure!(version.split('.').next() == Some("2"), "it is glTF {}; export it as glTF 2.0", excerpt(&version));
    if let Some(name) = extensions_required.iter().find(|name| !super::is_known(name)) {
        bail!("it requires the extension {}, which burnish lacks; export it without", excerpt(name));
    }
    serde_json::from_str(text).map_err(explain)
}

/// The message may quote a string of any length.
fn excerpt_keeping_place(error: &serde_json::Error) -> String {
    let whole = error.to_string();
    let short = excerpt(&whole);
    if short == whole { whole } else { format!("{short} at line {} column {}", error.line(), error.column()) }
}

struct Glb {
    json: Bytes,
    binary: Option<Bytes>,
}

impl Glb {
    fn bare(json: Bytes) -> Self {
        Self { json, binary: None }
    }

    /// A header of three words, and then chunks: each a length, a type and its bytes.
    fn split(bytes: Bytes) -> Result<Self> {
        const CUT_SHORT: &str = "it is cut short; export or download it again";
        let word = |at: usize| bytes.get(at..)?.first_chunk().map(|word| u32::from_le_bytes(*word) as usize);
        let version = word(4).context(CUT_SHORT)?;
        ensure!(version == 2, "it is a GLB of version {version}; export it as glTF 2.0");
        let end = word(8).context(CUT_SHORT)?.min(bytes.len());
        let mut json = None;
        let mut binary = None;
        let mut start = 12;
        while start + 8 <= end {
            let chunk = start + 8..start + 8 + word(start).context(CUT_SHORT)?;
            ensure!(chunk.end <= bytes.len(), CUT_SHORT);
            match &bytes[start + 4..start + 8] {
                b"JSON" => json = json.or(Some(bytes.slice(chunk.clone()))),
                b"BIN\0" => binary = binary.or(Some(bytes.slice(chunk.clone()))),
                _ => {}
            }
            start = chunk.end;
        }
        Ok(Self { json: json.context("it has no chunk of JSON; export or download it again")?, binary })
    }
}
