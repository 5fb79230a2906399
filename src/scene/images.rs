//! Decoding image files.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, Rgb32FImage};

use super::{files, limits};

/// Room for the largest image at four `f32` a pixel.
const MAX_BYTES: u64 = limits::IMAGE_PIXELS * 16;

pub fn decode(path: &Path) -> Result<DynamicImage> {
    let (file, size) = files::open(path, MAX_BYTES)?;
    ensure!(size > 0, "{} is empty", path.display());
    let decoded = || {
        // As `ImageReader::open` does. TGA has no signature to be told by.
        let mut reader = ImageReader::new(file);
        ImageFormat::from_path(path).into_iter().for_each(|format| reader.set_format(format));
        let mut allowed = Limits::default();
        allowed.max_alloc = Some(MAX_BYTES);
        reader.limits(allowed);
        let decoder = reader.with_guessed_format()?.into_decoder()?;
        let (width, height) = decoder.dimensions();
        ensure!(width > 0 && height > 0, "it has no pixels");
        ensure!(
            width.max(height) <= limits::IMAGE_SIDE && u64::from(width) * u64::from(height) <= limits::IMAGE_PIXELS,
            "it is {width} x {height}, past the limit of {} a side and {} pixels; scale it down",
            limits::IMAGE_SIDE,
            limits::IMAGE_PIXELS
        );
        Ok(DynamicImage::from_decoder(decoder)?)
    };
    decoded().with_context(|| format!("cannot read the image {}", path.display()))
}

/// An environment's radiance, finite and not negative.
pub fn environment(path: &Path) -> Result<Rgb32FImage> {
    let image = decode(path)?;
    let is_linear = is_float(&image);
    let mut radiance = image.into_rgb32f();
    for value in radiance.iter_mut() {
        *value = match *value {
            encoded if !is_linear => super::linear_from_srgb(encoded),
            // A sun that overflowed a half-float file is as bright as such a file can say.
            f32::INFINITY => half::f16::MAX.into(),
            linear => linear.max(0.0),
        };
    }
    Ok(radiance)
}

pub fn is_float(image: &DynamicImage) -> bool {
    matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_))
}

pub fn is_8_bit(image: &DynamicImage) -> bool {
    image.color().bytes_per_pixel() == image.color().channel_count()
}
