//! A decoded image in the format that its use calls for, and what its texels say of that use.

use glam::FloatExt;
use half::f16;
use image::{DynamicImage, GenericImageView, GrayImage};

use super::images;
use crate::scene::data::{TextureFormat, linear_from_srgb};

/// An opacity below this is clear, and one as near to 255 is solid.
pub const CLEAR: u8 = 16;

/// Which of an image's values a texture holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    SrgbColor,
    LinearColor,
    Grey,
    /// One of red, green, blue and alpha, as a share of the way from the first value to the second.
    Channel {
        index: usize,
        at_zero: f32,
        at_one: f32,
    },
    SquaredAlpha,
    /// The alpha channel if there is one, else the grey.
    Opacity,
    /// Opacity that is compared with this threshold.
    CutOut(f32),
}

/// The format and the full-size level.
pub fn convert(image: &DynamicImage, content: Content) -> (TextureFormat, Vec<u8>) {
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
        (Content::Channel { index, at_zero, at_one }, true) => {
            let codes: [u8; 256] =
                std::array::from_fn(|code| (255.0 * at_zero.lerp(at_one, code as f32 / 255.0)).round() as u8);
            (TextureFormat::R8, one_channel(image, |pixel| codes[usize::from(pixel[index])]).into_raw())
        }
        (Content::Channel { index, at_zero, at_one }, false) => {
            let code = |pixel: &image::Rgba<f32>| (65535.0 * at_zero.lerp(at_one, pixel[index])).round() as u16;
            (TextureFormat::R16, bytes(&Vec::from_iter(image.to_rgba32f().pixels().map(code))))
        }
        (Content::SquaredAlpha, _) => {
            let code = |pixel: &image::Rgba<f32>| (65535.0 * pixel[3] * pixel[3]).round() as u16;
            (TextureFormat::R16, bytes(&Vec::from_iter(image.to_rgba32f().pixels().map(code))))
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
    let values = match image {
        DynamicImage::ImageRgb8(rgb) => {
            rgb.as_chunks().0.iter().map(|&[r, g, b]| channel([r, g, b, u8::MAX])).collect()
        }
        DynamicImage::ImageRgba8(rgba) => rgba.as_chunks().0.iter().map(|pixel| channel(*pixel)).collect(),
        _ => image.to_rgba8().as_chunks().0.iter().map(|pixel| channel(*pixel)).collect(),
    };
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

pub fn is_opaque(image: &DynamicImage) -> bool {
    !image.color().has_alpha() || opacity(image).iter().all(|&value| value == u8::MAX)
}

/// Whether an image is a height map rather than a normal map, allowing for the tints that JPEG leaves.
pub fn is_grey(image: &DynamicImage) -> bool {
    let step = |size: u32| (0..size).step_by((size as usize / 128) | 1);
    let spreads = step(image.height()).flat_map(|y| step(image.width()).map(move |x| (x, y))).map(|(x, y)| {
        let [r, g, b, _] = image.get_pixel(x, y).0;
        usize::from(r.max(g).max(b) - r.min(g).min(b))
    });
    let (sum, count) = spreads.fold((0, 0), |(sum, count), spread| (sum + spread, count + 1));
    sum <= 6 * count
}

/// What an image is like as an opacity map.
pub struct Mask {
    /// But for anti-aliased edges.
    pub is_clear_or_solid: bool,
    /// It is an outline: some of it is clear, some solid, and little in between.
    pub is_outline: bool,
}

impl Mask {
    pub fn of(image: &DynamicImage) -> Self {
        let opacity = opacity(image);
        let (width, height) = opacity.dimensions();
        let is_partial = |value: u8| (CLEAR..=u8::MAX - CLEAR).contains(&value);
        let mut partial = 0;
        let mut away_from_edges = 0;
        for (x, y, _) in opacity.enumerate_pixels().filter(|(_, _, pixel)| is_partial(pixel[0])) {
            let around = [(x, y), (x.saturating_sub(2), y), (x + 2, y), (x, y.saturating_sub(2)), (x, y + 2)];
            let around = around.map(|(x, y)| opacity.get_pixel(x.min(width - 1), y.min(height - 1))[0]);
            let span = around.into_iter().fold(0, u8::max) - around.into_iter().fold(u8::MAX, u8::min);
            partial += 1;
            away_from_edges += usize::from(span < 128);
        }
        let clear = opacity.iter().filter(|&&value| value < CLEAR).count();
        let solid = opacity.len() - clear - partial;
        // Grass is much of it edge, and an edge that is blurred over many texels is still one, if it takes little room.
        let has_soft_edges =
            partial * 2 <= opacity.len() && away_from_edges * 6 <= opacity.len() && away_from_edges <= clear.min(solid);
        let is_clear_or_solid = partial * 4 <= opacity.len() && away_from_edges * 200 <= opacity.len();
        Self { is_clear_or_solid, is_outline: clear > 0 && solid > 0 && (is_clear_or_solid || has_soft_edges) }
    }
}
