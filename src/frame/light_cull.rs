//! Finds the lights that reach each tile of the picture.

use super::{area::Area, gbuffer::Gbuffer, lights::Batch, view::View};
use crate::{
    gpu::{Buffer, Recorder},
    gpu_scene::GpuScene,
    shaders::{self, BLOCK_SIZE, LightsInput, TILE_CAPACITY, TILE_SIZE},
};
use anyhow::Result;
use glam::UVec2;

/// With no more lights than this, testing each at every pixel is quicker than culling.
const FEW_LIGHTS: u32 = 6;
/// This bounds the lists at 64 MB, and some devices take no buffer over 128 MB.
const PIXELS_PER_BAND: u64 = 1 << 23;

pub fn is_worthwhile(scene: &GpuScene, batch: &Batch) -> bool {
    scene.settings.optimize && batch.count > FEW_LIGHTS
}

/// Cuts an area into the rows that are culled and shaded together. The sides of each are whole blocks. Were every
/// light to reach every pixel, a band would still fit in one submission.
pub fn bands(rec: &Recorder, area: Area, light_count: u32) -> Vec<Area> {
    let blocks = (area.tiles() + BLOCK_SIZE - 1) / BLOCK_SIZE;
    let pixels_per_row = u64::from(blocks.x * (BLOCK_SIZE * TILE_SIZE).pow(2));
    let pixels = PIXELS_PER_BAND.min(rec.gpu().tuning.work_per_submission / u64::from(light_count.max(1)));
    let rows = (pixels / pixels_per_row).max(1) as u32;
    let tile = |x: u32, y: u32| area.first_tile + UVec2::new(x, y) * BLOCK_SIZE;
    let band = |row: u32| Area { first_tile: tile(0, row), end_tile: tile(blocks.x, blocks.y.min(row + rows)) };
    (0..blocks.y).step_by(rows as usize).map(band).collect()
}

pub struct TileLists {
    /// Otherwise there are none, and every tile takes every light.
    pub are_culled: bool,
    tiles: Buffer<UVec2>,
    lists: Buffer<u32>,
}

impl TileLists {
    pub fn of(
        rec: &mut Recorder,
        view: &View,
        gbuffer: &Gbuffer,
        batch: &Batch,
        band: Area,
        are_culled: bool,
    ) -> Result<Self> {
        let tile_count = if are_culled { band.tiles().element_product() as usize } else { 0 };
        let block_count = tile_count / BLOCK_SIZE.pow(2) as usize;
        let mut tiles = rec.buffer("tiles", tile_count)?;
        let mut lists =
            rec.buffer("light_lists", tile_count * TILE_CAPACITY as usize + block_count * batch.count as usize)?;
        if are_culled {
            let push =
                shaders::LightCullPush { first_tile: band.first_tile, light_count: batch.count, ..Default::default() };
            let shader = shaders::LightCull {
                view: &view.uniform,
                depth: &gbuffer.depth,
                volumes: &batch.volumes,
                tiles: &mut tiles,
                light_lists: &mut lists,
            };
            rec.dispatch(band.tiles().extend(1), (), push, shader)?;
        }
        Ok(Self { are_culled, tiles, lists })
    }

    pub fn input<'a>(&'a self, batch: &'a Batch) -> LightsInput<'a> {
        LightsInput { lights: &batch.lights, tiles: &self.tiles, light_lists: &self.lists }
    }
}
