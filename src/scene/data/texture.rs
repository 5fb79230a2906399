//! Textures: images in a format that a device takes, with their mip levels.

use super::color::linear_from_srgb;
use glam::Vec3;
use half::f16;
use std::path::PathBuf;

/// How a texture's texels are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureFormat {
    /// Linear grey.
    R8,
    /// Linear grey.
    R16,
    /// Linear.
    Rgba8,
    /// sRGB colour and linear alpha.
    Rgba8Srgb,
    /// Linear.
    Rgba16,
    /// Linear. For float images, and for 16-bit sRGB, which no GPU decodes.
    Rgba16Float,
}

impl TextureFormat {
    pub(crate) fn bytes_per_texel(self) -> usize {
        match self {
            Self::R8 => 1,
            Self::R16 => 2,
            Self::Rgba8 | Self::Rgba8Srgb => 4,
            Self::Rgba16 | Self::Rgba16Float => 8,
        }
    }
}

/// An image, ready for the device.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// The file that it came from.
    pub path: PathBuf,
    /// Of every level.
    pub format: TextureFormat,
    /// Of level 0.
    pub width: u32,
    /// Of level 0.
    pub height: u32,
    /// The full mip chain, top row first, in native byte order. Level `n` measures `max(1, size >> n)`.
    pub levels: Vec<Vec<u8>>,
}

impl Texture {
    /// In linear light. It is the last level's one texel.
    pub(crate) fn mean_color(&self) -> Vec3 {
        let Some(bytes) = self.levels.last() else { return Vec3::ONE };
        let byte = |index: usize| f32::from(bytes[index]) / 255.0;
        let word = |index: usize| u16::from_ne_bytes(bytes.as_chunks().0[index]);
        Vec3::from_array(std::array::from_fn(|channel| match self.format {
            TextureFormat::R8 => byte(0),
            TextureFormat::R16 => f32::from(word(0)) / 65535.0,
            TextureFormat::Rgba8 => byte(channel),
            TextureFormat::Rgba8Srgb => linear_from_srgb(byte(channel)),
            TextureFormat::Rgba16 => f32::from(word(channel)) / 65535.0,
            TextureFormat::Rgba16Float => f16::from_bits(word(channel)).into(),
        }))
    }
}
