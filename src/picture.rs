//! Finished pictures and their files.

use crate::{scene::printable, writing::write_atomically};
use anyhow::{Result, bail};
use image::{
    DynamicImage, ImageFormat, RgbImage, Rgba32FImage, RgbaImage,
    buffer::ConvertBuffer,
    codecs::{jpeg::JpegEncoder, png::PngEncoder},
};
use std::{io::Cursor, path::Path};

const JPEG_QUALITY: u8 = 95;

/// A rendered picture.
pub enum Picture {
    /// Tone-mapped, with straight alpha.
    Srgb(RgbaImage),
    /// Radiance or a channel's raw values, with premultiplied alpha.
    Linear(Rgba32FImage),
}

/// A kind of file that a picture can be saved as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileFormat {
    /// For an sRGB picture.
    Png,
    /// For an sRGB picture. It has no alpha, so what is transparent comes out white.
    Jpeg,
    /// For a linear picture.
    Exr,
}

impl FileFormat {
    /// By the file's extension.
    pub fn of(path: &Path) -> Result<Self> {
        match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => Ok(Self::Png),
            Ok(ImageFormat::Jpeg) => Ok(Self::Jpeg),
            Ok(ImageFormat::OpenExr) => Ok(Self::Exr),
            _ => bail!("{} must end in .png, .jpg or .exr", printable(&path.display().to_string())),
        }
    }
}

impl Picture {
    /// The bytes of a file.
    pub fn encode(&self, format: FileFormat) -> Result<Vec<u8>> {
        let mut file = Cursor::new(Vec::new());
        match (self, format) {
            (Self::Srgb(image), FileFormat::Png) if image.pixels().all(|pixel| pixel[3] == u8::MAX) => {
                ConvertBuffer::<RgbImage>::convert(image).write_with_encoder(PngEncoder::new(&mut file))?
            }
            (Self::Srgb(image), FileFormat::Png) => image.write_with_encoder(PngEncoder::new(&mut file))?,
            (Self::Srgb(image), FileFormat::Jpeg) => {
                let mut paper = RgbaImage::from_pixel(image.width(), image.height(), [u8::MAX; 4].into());
                image::imageops::overlay(&mut paper, image, 0, 0);
                let encoder = JpegEncoder::new_with_quality(&mut file, JPEG_QUALITY);
                DynamicImage::from(paper).into_rgb8().write_with_encoder(encoder)?
            }
            (Self::Linear(image), FileFormat::Exr) => image.write_to(&mut file, ImageFormat::OpenExr)?,
            _ => bail!("a linear picture is saved as .exr, and an sRGB one as .png or .jpg"),
        }
        Ok(file.into_inner())
    }

    /// Saves in the format that the extension names. If that fails, a file already there is left as it was.
    pub fn save(&self, path: &Path) -> Result<()> {
        write_atomically(path, &self.encode(FileFormat::of(path)?)?)
    }
}
