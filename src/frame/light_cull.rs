//! Finds the lights that reach each tile of the picture.

use super::{View, area::Area, gbuffer::Gbuffer};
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

/// Cuts an area into the rows that are culled and shaded together. The sides of each are whole blocks.
pub fn bands(area: Area, light_count: usize) -> Vec<Area> {
    let (blocks, side) = ((area.tiles() + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE * TILE_SIZE);
    let pixels = PIXELS_PER_BAND.min(PAIRS_PER_BAND / light_count.max(1) as u64);
    let rows = (pixels / u64::from(blocks.x * side * side)).max(1) as u32;
    let tile = |x: u32, y: u32| area.first_tile + UVec2::new(x, y) * BLOCK_SIZE;
    let band = |row: u32| Area { first_tile: tile(0, row), end_tile: tile(blocks.x, blocks.y.min(row + rows)) };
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
    band: Area,
) -> Result<TileLists> {
    let tile_count = band.tiles().element_product() as usize;
    let block_count = tile_count / BLOCK_SIZE.pow(2) as usize;
    let mut tiles = rec.buffer("tiles", tile_count)?;
    let mut lists = rec.buffer("light_lists", tile_count * TILE_CAPACITY as usize + block_count * volumes.len())?;
    let push =
        shaders::LightCullPush { first_tile: band.first_tile, light_count: volumes.len() as u32, ..Default::default() };
    let shader = shaders::LightCull {
        view: &view.uniform,
        depth: &gbuffer.depth,
        volumes: &rec.upload("light_volumes", volumes)?,
        tiles: &mut tiles,
        light_lists: &mut lists,
    };
    rec.dispatch(band.tiles().extend(1), (), push, shader)?;
    Ok(TileLists { tiles, lists })
}
