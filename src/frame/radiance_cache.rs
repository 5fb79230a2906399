//! Fills the radiance cache, which `shaders/parts/radiance_cache.glsl` describes.

use super::{
    area::interleaved_rows,
    gbuffer::Gbuffer,
    photons,
    tracer::{Tracer, traced_variant},
};
use crate::{
    gpu::{Buffer, Image, Recorder},
    shaders::{self, CACHE_SLOTS, CacheCell, CacheInput, MOST_CACHED_PATHS, Openness, ROW_RUNS, TILE_SIZE},
};
use anyhow::Result;
use glam::UVec2;

pub struct RadianceCache {
    cells: Buffer<CacheCell>,
    openness: Buffer<Openness>,
}

impl RadianceCache {
    pub fn empty(rec: &mut Recorder) -> Result<Self> {
        let mut cells = rec.buffer("cache_cells", CACHE_SLOTS as usize)?;
        let mut openness = rec.buffer("openness", 1)?;
        rec.clear_buffer("cache_paths", &mut cells)?;
        rec.clear_buffer("cache_paths", &mut openness)?;
        Ok(Self { cells, openness })
    }

    pub fn fill(&mut self, rec: &mut Recorder, tracer: &Tracer, gbuffer: &Gbuffer, ground_map: &Image) -> Result<()> {
        let view = tracer.lights.view;
        let shader = shaders::CachePaths {
            gbuffer: gbuffer.input(view),
            environment: tracer.lights.environment(),
            scene: tracer.scene(),
            rays: tracer.rays(),
            sources: tracer.sources(),
            identity: &gbuffer.identity,
            ground_map,
            cells: &mut self.cells,
            openness: &mut self.openness,
        };
        // A thumbnail has too few rays to need them all, but it has as many cells.
        let paths = view.size.element_product().clamp(MOST_CACHED_PATHS / 16, MOST_CACHED_PATHS);
        let rows = paths.isqrt().next_multiple_of(ROW_RUNS * TILE_SIZE);
        let grid = UVec2::new(paths / rows, rows);
        rec.dispatch(interleaved_rows(grid), traced_variant!(CachePathsVariant, tracer), (), shader)
    }

    pub fn add_caustics(&mut self, rec: &mut Recorder, tracer: &Tracer, ground_map: &Image) -> Result<()> {
        photons::shoot(rec, tracer, ground_map, &mut self.cells)
    }

    pub fn input(&self) -> CacheInput<'_> {
        CacheInput { cells: &self.cells, openness: &self.openness }
    }
}
