//! DirectDraw surfaces. Only the first is read: its mip levels are made again, as any other image's are.

use std::io::{Read, Seek};

use anyhow::{Context, Result, ensure};
use dds::{Channels, ColorFormat, Decoder, Format, ImageViewMut, Precision, header::ParseOptions};
use image::{ColorType, DynamicImage};

pub fn decode(file: impl Read + Seek) -> Result<DynamicImage> {
    let mut decoder = Decoder::new_with_options(file, &ParseOptions::new_permissive(None))?;
    ensure!(!decoder.header().is_cube_map(), "it is a cube map; save it as a 2:1 panorama or as a cross");
    let size = decoder.main_size();
    super::check_size(size.width as usize, size.height as usize)?;

    let native = decoder.native_color();
    let has_alpha = matches!(native.channels, Channels::Rgba | Channels::Alpha);
    let color_type = match (native.precision, has_alpha) {
        (Precision::U8, false) => ColorType::Rgb8,
        (Precision::U8, true) => ColorType::Rgba8,
        (Precision::U16, false) => ColorType::Rgb16,
        (Precision::U16, true) => ColorType::Rgba16,
        (Precision::F32, false) => ColorType::Rgb32F,
        (Precision::F32, true) => ColorType::Rgba32F,
    };
    let mut image = DynamicImage::new(size.width, size.height, color_type);
    let color = ColorFormat::new(if has_alpha { Channels::Rgba } else { Channels::Rgb }, native.precision);
    decoder.read_surface(ImageViewMut::new(bytes_of(&mut image), size, color).context("its size is not valid")?)?;

    if let (Format::BC5_UNORM | Format::BC5_SNORM, Some(normals)) = (decoder.format(), image.as_mut_rgb8()) {
        normals.pixels_mut().for_each(|normal| normal[2] = missing_z(normal[0], normal[1]));
    }
    Ok(image)
}

fn bytes_of(image: &mut DynamicImage) -> &mut [u8] {
    match image {
        DynamicImage::ImageRgb8(image) => image,
        DynamicImage::ImageRgba8(image) => image,
        DynamicImage::ImageRgb16(image) => bytemuck::cast_slice_mut(image),
        DynamicImage::ImageRgba16(image) => bytemuck::cast_slice_mut(image),
        DynamicImage::ImageRgb32F(image) => bytemuck::cast_slice_mut(image),
        DynamicImage::ImageRgba32F(image) => bytemuck::cast_slice_mut(image),
        _ => unreachable!("`decode` makes no other kind"),
    }
}

/// BC5 is the format for normal maps, and keeps only x and y of each unit vector.
fn missing_z(x: u8, y: u8) -> u8 {
    let across = glam::vec2(x.into(), y.into()) / 127.5 - 1.0;
    let z = (1.0 - across.length_squared()).max(0.0).sqrt();
    (127.5 * (z + 1.0)).round() as u8
}
