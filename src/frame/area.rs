//! The part of the picture that a pass works on, and how that is shared among the cores of a software driver.

use super::clip_box::Footprint;
use crate::shaders::{Band, ROW_RUNS, TILE_SIZE};
use glam::{UVec2, UVec3, Vec2};

/// A rectangle of whole tiles.
#[derive(Clone, Copy)]
pub struct Area {
    pub first_tile: UVec2,
    /// Past the last.
    pub end_tile: UVec2,
}

impl Area {
    pub fn whole(size: UVec2) -> Self {
        Self { first_tile: UVec2::ZERO, end_tile: (size + TILE_SIZE - 1) / TILE_SIZE }
    }

    /// The tiles under a box, in a picture of `size`.
    pub fn under(Footprint { low, high, .. }: Footprint, size: UVec2) -> Self {
        let tile = |clip: Vec2| ((clip + 1.0) / 2.0 * size.as_vec2()).as_uvec2().min(size - 1) / TILE_SIZE;
        Self { first_tile: tile(low), end_tile: tile(high) + 1 }
    }

    pub fn tiles(self) -> UVec2 {
        self.end_tile - self.first_tile
    }

    pub fn union(self, other: Self) -> Self {
        Self { first_tile: self.first_tile.min(other.first_tile), end_tile: self.end_tile.max(other.end_tile) }
    }

    pub fn pixel_count(self) -> u64 {
        (self.tiles() * TILE_SIZE).as_u64vec2().element_product()
    }

    /// Its first pixel.
    pub fn corner(self) -> UVec2 {
        self.first_tile * TILE_SIZE
    }

    /// In pixels, as far as it lies within a picture.
    pub fn size_within(self, picture: UVec2) -> UVec2 {
        picture.min(self.end_tile * TILE_SIZE) - self.corner()
    }

    /// Cuts it into strips of up to about this many pixels, which `interleaved_rows` covers without overlap.
    pub fn strips(self, most_pixels: u64) -> impl Iterator<Item = Self> {
        let rows = (most_pixels / u64::from(self.tiles().x * TILE_SIZE * TILE_SIZE)).min(1 << 16) as u32;
        let rows = (rows / ROW_RUNS).max(1) * ROW_RUNS;
        (self.first_tile.y..self.end_tile.y).step_by(rows as usize).map(move |first| Self {
            first_tile: self.first_tile.with_y(first),
            end_tile: self.end_tile.with_y(self.end_tile.y.min(first + rows)),
        })
    }

    pub fn band(self) -> Band {
        Band { first_tile: self.first_tile, tiles_per_row: self.tiles().x, tile_count: self.tiles().element_product() }
    }
}

/// The invocations that cover `size`, for a shader that includes `parts/interleaved_rows.glsl`.
pub fn interleaved_rows(size: UVec2) -> UVec3 {
    UVec3::new(size.x, size.y.div_ceil(ROW_RUNS), ROW_RUNS)
}
