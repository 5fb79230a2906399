//! KTX2 files that hold Basis Universal, as glTF's `KHR_texture_basisu` has them.

use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};
use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, RgbaImage};
use ktx2::{Header, LevelIndex};

pub const SIGNATURE: &[u8] = b"\xabKTX 20\xbb";

/// Only its largest level.
pub fn decode(mut stream: impl Read) -> Result<DynamicImage> {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes)?;
    let explain = |error| anyhow!("it is damaged, or a KTX2 that isn't Basis Universal ({error:?}); save it as PNG");
    let transcoder = Transcoder::new(&bytes).map_err(explain)?;
    let (width, height) = transcoder.base_dimensions();
    super::check_size(width as usize, height as usize)?;
    // The transcoder trusts this with memory. No level takes more than 16 bytes for each block of 4 x 4 texels.
    let most_bytes = 16 * u64::from(width.div_ceil(4) * height.div_ceil(4));
    let first_level = bytes.get(Header::LENGTH..).and_then(<[u8]>::first_chunk).map(LevelIndex::from_bytes);
    ensure!(
        first_level.is_some_and(|level| level.uncompressed_byte_length <= most_bytes),
        "it is damaged, or no plain image"
    );
    let texels = transcoder.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(explain)?;
    Ok(RgbaImage::from_raw(width, height, texels).context("it has too few texels")?.into())
}
