//! Finished pictures and their files.

use crate::scene::printable;
use anyhow::{Context, Result, bail};
use image::{
    DynamicImage, ImageFormat, RgbImage, Rgba32FImage, RgbaImage,
    buffer::ConvertBuffer,
    codecs::{jpeg::JpegEncoder, png::PngEncoder},
};
use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
};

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

/// Replaces a file whole or not at all. It follows a link, and keeps the permissions of the file that it replaces.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let existing = fs::metadata(&target).ok();
        // A pipe or a device, such as /dev/null, is written to and not replaced.
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return fs::write(&target, bytes);
        }
        let folder = target.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref());
        let mut draft =
            tempfile::Builder::new().prefix(".burnish").make_in(folder, |path| fs::File::create_new(path))?;
        draft.write_all(bytes)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("could not write {}", printable(&path.display().to_string())))
}
