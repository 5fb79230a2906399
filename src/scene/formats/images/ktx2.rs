//! KTX2 files that hold Basis Universal, as glTF's `KHR_texture_basisu` has them.

use std::io::Read;

use anyhow::{Context, Result, anyhow};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, RgbaImage};

pub const SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

/// Only its largest level.
pub fn decode(mut stream: impl Read) -> Result<DynamicImage> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    let explain = |error| anyhow!("it is damaged, or a KTX2 that isn't Basis Universal ({error:?}); save it as PNG");
    let transcoder = Transcoder::new(&bytes).map_err(explain)?;
    let (width, height) = transcoder.base_dimensions();
    super::check_size(width as usize, height as usize)?;
    let texels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(explain)?;
    Ok(RgbaImage::from_raw(width, height, texels).context("it has too few texels")?.into())
}
