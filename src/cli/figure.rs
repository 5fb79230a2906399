//! What plots and labelled sheets share: paper, ink and a font that is part of the binary.

use anyhow::Result;
use glam::UVec2;
use image::{RgbImage, imageops};
use plotters::{coord::Shift, prelude::*};
use std::sync::Once;

pub const PAPER: RGBColor = WHITE;
pub const INK: RGBColor = RGBColor(16, 18, 24);

pub type Area<'a> = DrawingArea<BitMapBackend<'a>, Shift>;

pub fn text(size: u32) -> TextStyle<'static> {
    // plotters looks this family up for any text that is given no style.
    const FAMILY: &str = "sans-serif";
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| {
        let font = plotters::style::register_font(FAMILY, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT);
        assert!(font.is_ok(), "the built-in font is valid");
    });
    (FAMILY, size).into_font().color(&INK)
}

/// Lets `paint` draw on blank paper.
pub fn draw(size: UVec2, paint: impl FnOnce(&Area) -> Result<()>) -> Result<RgbImage> {
    let mut image = RgbImage::from_pixel(size.x, size.y, [PAPER.0, PAPER.1, PAPER.2].into());
    paint(&BitMapBackend::with_buffer(&mut image, size.into()).into_drawing_area())?;
    Ok(image)
}

/// One line of text. It is drawn large and scaled down, since plotters puts each letter on a whole pixel.
pub fn label(line: &str, size: u32) -> Result<RgbImage> {
    const SCALE: u32 = 4;
    let style = text(SCALE * size);
    let width = style.font.box_size(line)?.0 / SCALE + 2;
    let height = size + size / 4;
    let large = draw(SCALE * UVec2::new(width, height), |paper| {
        Ok(paper.draw_text(line, &style, (SCALE as i32, size as i32))?)
    })?;
    Ok(imageops::resize(&large, width, height, imageops::FilterType::Lanczos3))
}
