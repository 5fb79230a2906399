//! Decoding image files.

mod dds;
mod exr;
mod ktx2;
mod tiff;

use std::{io::BufRead, path::Path};

use anyhow::{Result, anyhow, ensure};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, codecs::hdr::HdrDecoder};

use super::{
    files::{Files, Opened, Stream},
    kinds,
};
use crate::scene::data::limits;

/// Room for the largest image at four `f32` a pixel.
const MAX_BYTES: u64 = limits::IMAGE_PIXELS * 16;

pub fn decode(files: &Files, path: &Path) -> Result<DynamicImage> {
    let Opened { stream, size } = files.open(path, MAX_BYTES)?;
    ensure!(size > 0, "{} is empty", path.display());
    // A decoder's error spells out its own causes, so its chain of them is left out.
    decode_stream(stream, path).map_err(|error| anyhow!("cannot read the image {}: {error}", path.display()))
}

fn decode_stream(mut stream: Box<dyn Stream>, path: &Path) -> Result<DynamicImage> {
    let start = stream.fill_buf()?;
    if start.starts_with(ktx2::SIGNATURE) {
        return ktx2::decode(stream);
    }
    // Radiance files start with `#?` and the name of any program. TGA has no signature to be told by.
    let by_signature = if start.starts_with(b"#?") { Some(ImageFormat::Hdr) } else { image::guess_format(start).ok() };
    match by_signature.or(ImageFormat::from_extension(kinds::extension(path))) {
        Some(ImageFormat::Dds) => dds::decode(stream),
        Some(ImageFormat::OpenExr) => exr::decode(stream),
        Some(ImageFormat::Hdr) => decode_with(HdrDecoder::new_nonstrict(stream)?),
        Some(ImageFormat::Tiff) => match decode_as(&mut stream, ImageFormat::Tiff) {
            Err(error) if matches!(error.downcast_ref(), Some(ImageError::Unsupported(_))) => tiff::decode(stream),
            decoded => decoded,
        },
        Some(format) => decode_as(&mut stream, format),
        None => Err(anyhow!("it is in no known format; save it as PNG, JPEG or EXR")),
    }
}

fn decode_as(stream: &mut Box<dyn Stream>, format: ImageFormat) -> Result<DynamicImage> {
    let mut reader = ImageReader::with_format(stream, format);
    let mut allowed = Limits::default();
    allowed.max_alloc = Some(MAX_BYTES);
    reader.limits(allowed);
    decode_with(reader.into_decoder()?)
}

fn decode_with(decoder: impl ImageDecoder) -> Result<DynamicImage> {
    let (width, height) = decoder.dimensions();
    check_size(width as usize, height as usize)?;
    Ok(DynamicImage::from_decoder(decoder)?)
}

fn check_size(width: usize, height: usize) -> Result<()> {
    ensure!(width > 0 && height > 0, "it has no pixels");
    ensure!(
        width.max(height) <= limits::IMAGE_SIDE as usize && (width * height) as u64 <= limits::IMAGE_PIXELS,
        "it is {width} x {height}, past the limit of {} a side and {} pixels; scale it down",
        limits::IMAGE_SIDE,
        limits::IMAGE_PIXELS
    );
    Ok(())
}

pub fn is_float(image: &DynamicImage) -> bool {
    matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_))
}

pub fn is_8_bit(image: &DynamicImage) -> bool {
    image.color().bytes_per_pixel() == image.color().channel_count()
}
