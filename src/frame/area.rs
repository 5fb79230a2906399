//! The part of the picture that a pass works on, and how that is shared among the cores of a software driver.

use crate::shaders::TILE_SIZE;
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

    /// The tiles under a rectangle, in a picture that runs from -1 to 1.
    pub fn under(low: Vec2, high: Vec2, size: UVec2) -> Self {
        let tile = |clip: Vec2| ((clip + 1.0) / 2.0 * size.as_vec2()).as_uvec2().min(size - 1) / TILE_SIZE;
        Self { first_tile: tile(low), end_tile: tile(high) + 1 }
    }

    pub fn tiles(self) -> UVec2 {
        self.end_tile - self.first_tile
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.first_tile.max(other.first_tile).cmplt(self.end_tile.min(other.end_tile)).all()
    }

    /// Its corner and size, within a picture of `size`.
    pub fn pixels(self, size: UVec2) -> (UVec2, UVec2) {
        let corner = self.first_tile * TILE_SIZE;
        (corner, size.min(self.end_tile * TILE_SIZE) - corner)
    }
}

/// The invocations that cover `size`, for a shader that includes `parts/dealt.glsl`.
pub fn dealt(size: UVec2) -> UVec3 {
    const RUNS: u32 = 8;
    UVec3::new(size.x, size.y.div_ceil(RUNS), RUNS)
}
