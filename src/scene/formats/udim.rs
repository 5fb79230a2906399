//! Tiled maps, as one image. Tile `1001 + floor(u) + 10 floor(v)` serves each unit square of texture coordinates.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::Result;
use glam::{UVec2, Vec2};
use image::{
    ColorType, DynamicImage, GenericImageView, ImageBuffer, Pixel,
    imageops::{self, FilterType},
};
use rayon::prelude::*;

use super::{files::Files, images};
use crate::scene::data::Map;

/// Filtering blends half a texel of each tile into the next, so smaller tiles are enlarged until that doesn't show.
const LEAST_TILE_SIDE: u32 = 512;
/// Tiles shrink to keep the whole within what most devices take.
const MOST_SIDE: u32 = 16_384;

/// The unit squares that an image covers.
#[derive(Clone, Copy)]
pub struct Grid {
    first: UVec2,
    count: UVec2,
}

impl Grid {
    /// That of an ordinary image.
    pub const UNIT: Self = Self { first: UVec2::ZERO, count: UVec2::ONE };

    /// How to sample the whole image, given how a map samples the tiles.
    pub fn place(self, map: Map) -> Map {
        let count = self.count.as_vec2();
        Map { scale: map.scale / count, offset: (map.offset - self.first.as_vec2()) / count, ..map }
    }
}

pub struct Joined {
    pub image: DynamicImage,
    pub grid: Grid,
    /// The size of a tile, if that is less than the files have.
    pub shrunk_to: Option<UVec2>,
}

/// `None` outside the squares that have numbers.
pub fn number_at(uv: Vec2) -> Option<u32> {
    ((0.0..10.0).contains(&uv.x) && (0.0..100.0).contains(&uv.y)).then(|| 1001 + uv.x as u32 + 10 * uv.y as u32)
}

/// There must be a tile.
pub fn join(files: &Files, paths: &BTreeMap<u32, PathBuf>) -> Result<Joined> {
    let squares = Vec::from_iter(paths.keys().map(|number| UVec2::new((number - 1001) % 10, (number - 1001) / 10)));
    let first = squares.iter().fold(UVec2::MAX, |least, square| least.min(*square));
    let last = squares.iter().fold(UVec2::ZERO, |most, square| most.max(*square));
    let grid = Grid { first, count: last - first + 1 };
    let most = UVec2::splat(MOST_SIDE) / grid.count;

    // Each tile shrinks as soon as it is read, which bounds the memory that they take together.
    let read = |path: &PathBuf| {
        let tile = images::decode(files, path)?;
        let size = UVec2::from(tile.dimensions());
        anyhow::Ok((resized(tile, size.min(most)), size))
    };
    let (tiles, sizes): (Vec<_>, Vec<_>) = paths.par_iter().map(|(_, path)| read(path)).collect::<Result<_>>()?;
    let largest = sizes.into_iter().fold(UVec2::ONE, UVec2::max);
    let size = largest.max(UVec2::splat(LEAST_TILE_SIDE)).min(most);

    let has_alpha = tiles.iter().any(|tile| tile.color().has_alpha());
    let color = match (tiles.iter().any(images::is_float), tiles.iter().all(images::is_8_bit)) {
        (true, _) => ColorType::Rgba32F,
        (false, true) => ColorType::Rgba8,
        (false, false) => ColorType::Rgba16,
    };
    let layout = Layout { grid, size, squares };
    let image: DynamicImage = match color {
        ColorType::Rgba32F => layout.paste(tiles, DynamicImage::into_rgba32f).into(),
        ColorType::Rgba8 => layout.paste(tiles, DynamicImage::into_rgba8).into(),
        _ => layout.paste(tiles, DynamicImage::into_rgba16).into(),
    };
    // An opacity map goes by its alpha only if it has one.
    let image = match color {
        _ if has_alpha => image,
        ColorType::Rgba32F => image.into_rgb32f().into(),
        ColorType::Rgba8 => image.into_rgb8().into(),
        _ => image.into_rgb16().into(),
    };
    Ok(Joined { image, grid, shrunk_to: largest.cmpgt(size).any().then_some(size) })
}

struct Layout {
    grid: Grid,
    /// Of each tile.
    size: UVec2,
    squares: Vec<UVec2>,
}

type Buffer<P> = ImageBuffer<P, Vec<<P as Pixel>::Subpixel>>;

impl Layout {
    fn paste<P: Pixel>(&self, tiles: Vec<DynamicImage>, convert: fn(DynamicImage) -> Buffer<P>) -> Buffer<P> {
        let whole = self.grid.count * self.size;
        let grey = convert(image::GrayImage::from_pixel(1, 1, [128].into()).into())[(0, 0)];
        let mut image = Buffer::from_pixel(whole.x, whole.y, grey);
        for (tile, square) in tiles.into_iter().zip(&self.squares) {
            let place = square - self.grid.first;
            // An image's rows run down, and v runs up.
            let corner = UVec2::new(place.x, self.grid.count.y - 1 - place.y) * self.size;
            imageops::replace(&mut image, &convert(resized(tile, self.size)), corner.x.into(), corner.y.into());
        }
        image
    }
}

fn resized(image: DynamicImage, size: UVec2) -> DynamicImage {
    if size == image.dimensions().into() { image } else { image.resize_exact(size.x, size.y, FilterType::Triangle) }
}
