//! Drawing a large picture in tiles, so that the device's memory doesn't grow with it.

use crate::{frame::Tile, picture::Picture};
use anyhow::{Context, Result, ensure};
use glam::UVec2;
use image::{ImageBuffer, Pixel};

/// A picture of up to this many pixels is one frame.
pub const FRAME_PIXELS: u64 = 3840 * 2160;
/// The hybrid method also holds its pictures of light, so its tiles are smaller.
pub const TRACED_TILE_PIXELS: u64 = 2560 * 1440;
const MOST_SIDE: u32 = 32_768;

/// The least that makes a tile fit both limits.
pub fn stride(size: UVec2, most_pixels: u64, most_side: u32) -> Result<u32> {
    ensure!(
        size.min_element() > 0 && size.max_element() <= MOST_SIDE,
        "{}x{} pixels is past the limit: each side must be from 1 to {MOST_SIDE}",
        size.x,
        size.y
    );
    let fits = |stride: &u32| {
        let tile = (size + stride - 1) / stride;
        tile.as_u64vec2().element_product() <= most_pixels && tile.max_element() <= most_side
    };
    Ok((1..MOST_SIDE).find(fits).unwrap_or(MOST_SIDE))
}

/// Puts a tile's pixels in their places in the `whole` picture, which the first tile makes.
pub fn add(whole: Option<Picture>, size: UVec2, tile: Tile, drawn: Picture) -> Result<Picture> {
    Ok(match (whole, drawn) {
        (_, drawn) if tile == Tile::WHOLE => drawn,
        (Some(Picture::Srgb(whole)), Picture::Srgb(drawn)) => Picture::Srgb(interleave(whole, tile, &drawn)),
        (Some(Picture::Linear(whole)), Picture::Linear(drawn)) => Picture::Linear(interleave(whole, tile, &drawn)),
        (_, Picture::Srgb(drawn)) => Picture::Srgb(interleave(blank(size)?, tile, &drawn)),
        (_, Picture::Linear(drawn)) => Picture::Linear(interleave(blank(size)?, tile, &drawn)),
    })
}

type Pixels<P> = ImageBuffer<P, Vec<<P as Pixel>::Subpixel>>;

fn blank<P: Pixel<Subpixel: Default>>(size: UVec2) -> Result<Pixels<P>> {
    let len = size.x as usize * size.y as usize * usize::from(P::CHANNEL_COUNT);
    let mut values = Vec::new();
    values.try_reserve_exact(len).context("there is too little memory for the picture. Try a smaller --size")?;
    values.resize(len, P::Subpixel::default());
    Ok(ImageBuffer::from_raw(size.x, size.y, values).expect("there are values for each pixel"))
}

fn interleave<P: Pixel>(mut whole: Pixels<P>, tile: Tile, drawn: &Pixels<P>) -> Pixels<P> {
    let stride = tile.stride as usize;
    let rows = whole.rows_mut().skip(tile.offset.y as usize).step_by(stride);
    for (row, drawn_row) in rows.zip(drawn.rows()) {
        for (pixel, drawn_pixel) in row.skip(tile.offset.x as usize).step_by(stride).zip(drawn_row) {
            *pixel = *drawn_pixel;
        }
    }
    whole
}
