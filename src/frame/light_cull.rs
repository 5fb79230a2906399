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
/// This bounds the lists at 64 MB, and the shadow masks too. Some devices take no buffer over 128 MB.
const PIXELS_PER_BAND: u64 = 1 << 23;

pub fn is_worthwhile(scene: &GpuScene, batch: &Batch) -> bool {
    scene.settings.optimize && batch.count > FEW_LIGHTS
}

/// Cuts an area into the rectangles that are culled and shaded together. The sides of each are whole blocks. Were
/// every light to reach every pixel, a band would still fit in one submission.
pub fn bands(rec: &Recorder, area: Area, batches: &[Batch]) -> Vec<Area> {
    let light_count = batches.iter().map(|batch| batch.count).fold(1, u32::max);
    let mask_count = batches.iter().map(|batch| batch.mask_count).fold(1, u32::max);
    let pixels_in_memory = PIXELS_PER_BAND / u64::from(mask_count);
    let pixels_in_time = rec.gpu().tuning.work_per_submission / u64::from(light_count);
    let most_blocks = (pixels_in_memory.min(pixels_in_time) as u32 / (BLOCK_SIZE * TILE_SIZE).pow(2)).max(1);

    let blocks = (area.tiles() + BLOCK_SIZE - 1) / BLOCK_SIZE;
    let columns = blocks.x.min(most_blocks);
    let band_size = UVec2::new(columns, most_blocks / columns);
    let tile = |block: UVec2| area.first_tile + block.min(blocks) * BLOCK_SIZE;
    let mut bands = Vec::new();
    for y in (0..blocks.y).step_by(band_size.y as usize) {
        for x in (0..blocks.x).step_by(band_size.x as usize) {
            let first = UVec2::new(x, y);
            bands.push(Area { first_tile: tile(first), end_tile: tile(first + band_size) });
        }
    }
    bands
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
