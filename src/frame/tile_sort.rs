//! Sorts the tiles by what their pixels need, so that a plain tile runs a plain shader whatever else the scene holds.

use super::{area::Area, gbuffer::Gbuffer, view::View};
use crate::{
    gpu::{Buffer, Recorder, Shader},
    shaders::{self, TILE_KINDS, TILE_RUNS, TILES_PER_TURN, TileQueue, TilesInput},
};
use anyhow::Result;
use glam::UVec3;

/// The tiles of a band, in a queue for each kind or else all together.
pub struct Tiles {
    pub band: shaders::Band,
    pub are_sorted: bool,
    queues: Buffer<TileQueue>,
    queued_tiles: Buffer<u32>,
}

impl Tiles {
    pub fn unsorted(rec: &mut Recorder, band: Area) -> Result<Self> {
        let queues = rec.buffer("no_tile_queues", 0)?;
        Ok(Self { band: band.band(), are_sorted: false, queued_tiles: queues.cast(), queues })
    }

    /// Unless it `tells_layered`, every tile with a surface counts as plain.
    pub fn sorted(rec: &mut Recorder, view: &View, gbuffer: &Gbuffer, band: Area, tells_layered: bool) -> Result<Self> {
        let band = band.band();
        let empty = TileQueue { groups_x: 0, groups_y: TILE_RUNS, groups_z: 1, count: 0 };
        let mut queues = rec.buffer("tile_queues", TILE_KINDS as usize)?;
        rec.reset_buffer("tile_sort", &mut queues, &[empty; TILE_KINDS as usize])?;
        let mut queued_tiles = rec.buffer("queued_tiles", (TILE_KINDS * band.tile_count) as usize)?;

        let variant = shaders::TileSortVariant { tells_layered };
        let push = shaders::TileSortPush { band, size: view.size.as_vec2() };
        let Gbuffer { depth, core, .. } = gbuffer;
        let shader = shaders::TileSort { depth, core, queues: &mut queues, queued_tiles: &mut queued_tiles };
        rec.dispatch(UVec3::new(band.tile_count, 1, 1), variant, push, shader)?;
        Ok(Self { band, are_sorted: true, queues, queued_tiles })
    }

    pub fn input(&self) -> TilesInput<'_> {
        TilesInput { queues: &self.queues, queued_tiles: &self.queued_tiles }
    }

    /// Runs a workgroup for each tile of a kind, or for every tile if they aren't sorted.
    pub fn dispatch<S: Shader>(
        &self,
        rec: &mut Recorder,
        kind: u32,
        variant: S::Variant,
        push: S::Push,
        shader: S,
    ) -> Result<()> {
        if self.are_sorted {
            let queue = self.queues.slice(kind as usize..kind as usize + 1);
            return rec.dispatch_indirect(&queue, variant, push, shader);
        }
        let turns = self.band.tile_count.div_ceil(TILE_RUNS * TILES_PER_TURN);
        rec.dispatch(UVec3::new(turns * TILES_PER_TURN, TILE_RUNS, 1), variant, push, shader)
    }
}
