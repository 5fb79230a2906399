//! Finds the lights that reach each tile of the picture.

use super::{View, gbuffer::Gbuffer};
use crate::{
    gpu::{Buffer, Recorder},
    shaders::{self, BLOCK_SIZE, LightVolume, TILE_CAPACITY, TILE_SIZE},
};
use anyhow::Result;
use glam::UVec2;

/// At most this many pairs of a pixel and a light go into one submission. Were every pair to need shading, a slow
/// GPU would still finish within its watchdog's two seconds.
const PAIRS_PER_BAND: u64 = 1 << 32;
/// This bounds the lists at 64 MB, and some devices take no buffer over 128 MB.
const PIXELS_PER_BAND: u64 = 1 << 23;

/// Rows of tiles that are culled and shaded together. Both sides are whole blocks.
#[derive(Clone, Copy)]
pub struct Band {
    pub first_tile_row: u32,
    pub tiles: UVec2,
}

pub fn bands(size: UVec2, light_count: usize) -> Vec<Band> {
    let side = BLOCK_SIZE * TILE_SIZE;
    let blocks = (size + side - 1) / side;
    let pixels = PIXELS_PER_BAND.min(PAIRS_PER_BAND / light_count.max(1) as u64);
    let rows = (pixels / u64::from(blocks.x * side * side)).max(1) as u32;
    let band = |row: u32| Band {
        first_tile_row: row * BLOCK_SIZE,
        tiles: UVec2::new(blocks.x, rows.min(blocks.y - row)) * BLOCK_SIZE,
    };
    (0..blocks.y).step_by(rows as usize).map(band).collect()
}

pub struct TileLists {
    pub tiles: Buffer<UVec2>,
    pub lists: Buffer<u32>,
}

impl TileLists {
    /// For a variant that reads none.
    pub fn unused(rec: &mut Recorder) -> Result<Self> {
        Ok(Self { tiles: rec.buffer("tiles", 0)?, lists: rec.buffer("light_lists", 0)? })
    }
}

pub fn run(
    rec: &mut Recorder,
    view: &View,
    gbuffer: &Gbuffer,
    volumes: &[LightVolume],
    band: Band,
) -> Result<TileLists> {
    let tile_count = band.tiles.element_product() as usize;
    let block_count = tile_count / BLOCK_SIZE.pow(2) as usize;
    let mut tiles = rec.buffer("tiles", tile_count)?;
    let mut lists = rec.buffer("light_lists", tile_count * TILE_CAPACITY as usize + block_count * volumes.len())?;
    let push = shaders::LightCullPush { first_tile_row: band.first_tile_row, light_count: volumes.len() as u32 };
    let shader = shaders::LightCull {
        view: &view.uniform,
        depth: &gbuffer.depth,
        volumes: &rec.upload("light_volumes", volumes)?,
        tiles: &mut tiles,
        light_lists: &mut lists,
    };
    rec.dispatch(band.tiles.extend(1), (), push, shader)?;
    Ok(TileLists { tiles, lists })
}
