//! Textures: a decoded image in the format that its use calls for.

use std::path::PathBuf;

use half::f16;
use image::{DynamicImage, GenericImageView, GrayImage};

use super::{images, linear_from_srgb};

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
    /// A texture from its full-size texels, with the smaller levels made from them.
    pub fn from_texels(format: TextureFormat, width: u32, height: u32, texels: Vec<u8>) -> Self {
        assert_eq!(texels.len(), width as usize * height as usize * format.bytes_per_texel());
        let mut texture = Self { path: PathBuf::new(), format, width, height, levels: vec![texels] };
        super::mipmaps::complete(&mut texture, None);
        texture
    }
}

/// Which of an image's values a texture holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    SrgbColor,
    LinearColor,
    Grey,
    /// The alpha channel if there is one, else the grey.
    Opacity,
    /// Opacity that is compared with this threshold.
    CutOut(f32),
}

/// The format and the full-size level.
pub(super) fn texels(image: &DynamicImage, content: Content) -> (TextureFormat, Vec<u8>) {
    let bytes = |words: &[u16]| bytemuck::cast_slice(words).to_vec();
    match (content, images::is_8_bit(image)) {
        (Content::SrgbColor, true) => (TextureFormat::Rgba8Srgb, image.to_rgba8().into_raw()),
        (Content::LinearColor, true) => (TextureFormat::Rgba8, image.to_rgba8().into_raw()),
        (Content::LinearColor, false) if !images::is_float(image) => (TextureFormat::Rgba16, bytes(&image.to_rgba16())),
        (Content::SrgbColor | Content::LinearColor, false) => {
            let is_linear = images::is_float(image);
            let half = |(index, &value): (usize, &f32)| {
                let linear = if is_linear || index % 4 == 3 { value } else { linear_from_srgb(value) };
                f16::from_f32(if linear > 0.0 { linear.min(f16::MAX.into()) } else { 0.0 }).to_bits()
            };
            (TextureFormat::Rgba16Float, bytes(&Vec::from_iter(image.to_rgba32f().iter().enumerate().map(half))))
        }
        (Content::Opacity, true) | (Content::CutOut(_), _) => (TextureFormat::R8, opacity(image).into_raw()),
        (Content::Opacity, false) if image.color().has_alpha() => {
            (TextureFormat::R16, bytes(&Vec::from_iter(image.to_rgba16().pixels().map(|pixel| pixel[3]))))
        }
        (Content::Grey, true) => (TextureFormat::R8, grey(image).into_raw()),
        (Content::Grey | Content::Opacity, false) => {
            let values = Vec::from_iter(image.to_rgb16().pixels().map(|pixel| luma(pixel.0.map(u32::from)) as u16));
            (TextureFormat::R16, bytes(&values))
        }
    }
}

/// Rec. 709 weights on the values as stored, since a data map has no colour space. A grey keeps its value exactly.
fn luma([r, g, b]: [u32; 3]) -> u32 {
    (54 * r + 183 * g + 19 * b + 128) / 256
}

fn one_channel(image: &DynamicImage, channel: impl Fn([u8; 4]) -> u8) -> GrayImage {
    let values = image.to_rgba8().as_chunks().0.iter().map(|pixel| channel(*pixel)).collect();
    GrayImage::from_raw(image.width(), image.height(), values).expect("there is a value for each pixel")
}

fn grey(image: &DynamicImage) -> GrayImage {
    match image.as_luma8() {
        Some(grey) => grey.clone(),
        None => one_channel(image, |[r, g, b, _]| luma([r, g, b].map(u32::from)) as u8),
    }
}

fn opacity(image: &DynamicImage) -> GrayImage {
    if image.color().has_alpha() { one_channel(image, |pixel| pixel[3]) } else { grey(image) }
}

/// Whether an image is a height map rather than a normal map, allowing for the tints that JPEG leaves.
pub(super) fn is_grey(image: &DynamicImage) -> bool {
    let step = |size: u32| (0..size).step_by((size as usize / 128) | 1);
    let spreads = step(image.height()).flat_map(|y| step(image.width()).map(move |x| (x, y))).map(|(x, y)| {
        let [r, g, b, _] = image.get_pixel(x, y).0;
        usize::from(r.max(g).max(b) - r.min(g).min(b))
    });
    let (sum, count) = spreads.fold((0, 0), |(sum, count), spread| (sum + spread, count + 1));
    sum <= 6 * count
}

/// Whether an opacity map is only clear or solid, but for anti-aliased edges.
pub(super) fn is_cut_out(image: &DynamicImage) -> bool {
    let opacity = opacity(image);
    let (width, height) = opacity.dimensions();
    let (mut partial, mut away_from_edges) = (0, 0);
    for (x, y, pixel) in opacity.enumerate_pixels().filter(|(_, _, pixel)| (16..240).contains(&pixel[0])) {
        let around = [(x.saturating_sub(2), y), (x + 2, y), (x, y.saturating_sub(2)), (x, y + 2)];
        let around = around.map(|(x, y)| opacity.get_pixel(x.min(width - 1), y.min(height - 1))[0]);
        let (least, most) = around.iter().fold((pixel[0], pixel[0]), |(least, most), &v| (least.min(v), most.max(v)));
        partial += 1;
        away_from_edges += usize::from(most - least < 128);
    }
    partial * 4 <= opacity.len() && away_from_edges * 200 <= opacity.len()
}
