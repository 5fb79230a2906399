//! The OBJ geometry reader. `docs/obj-and-mtl.md` says why it is our own.
//!
//! `blocks` cuts the file between statements, `parse` reads the blocks in parallel, and `faces` then resolves their
//! indices and triangulates. That is all `info` needs. For drawing, `normals` fills the gaps and `weld` makes a mesh.

mod blocks;
mod faces;
mod flat_regions;
mod large_faces;
mod normals;
mod parse;
mod problems;
pub mod statement;
mod triangulate;
mod uvs;
mod weld;

use std::{io::Read, ops::Range, path::Path, sync::Mutex};

use anyhow::{Context, Result, ensure};
use glam::{DMat3, DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::{
    files::{Files, Opened},
    model::Measures,
    text,
};
use crate::scene::data::{Bounds, limits, messages::Warnings};
use blocks::Blocks;
use parse::Chunk;

/// Small enough that a block and what it parses to stay in a core's own cache.
pub const CHUNK_BYTES: usize = 256 << 10;

/// Indices from 0 into the file's positions, texture coordinates and normals.
type Corner = [u32; 3];
const POSITION: usize = 0;
const UV: usize = 1;
const NORMAL: usize = 2;
const ABSENT: u32 = u32::MAX;

/// A file's triangles, still indexed as the file has them.
#[derive(Default)]
pub struct Geometry {
    positions: Vec<DVec3>,
    /// Empty, or one for each position, NaN where it has none.
    colors: Vec<Vec3>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    batches: Vec<Batch>,
    has_smoothing_groups: bool,
    /// Each `usemtl` name that has triangles, in order of first use. The empty name stands for no material.
    pub parts: Vec<PartSummary>,
    pub libraries: Vec<Named>,
}

/// A name as the file's bytes, with the line where it first stands.
#[derive(Clone, Default)]
pub struct Named {
    pub bytes: Vec<u8>,
    pub line: u64,
}

pub struct PartSummary {
    pub material: Named,
    pub triangles: usize,
    pub has_colors: bool,
}

/// The triangles of one chunk. Chunks are never joined up, which would cost a copy of the largest array.
#[derive(Default)]
struct Batch {
    triangles: Vec<[Corner; 3]>,
    runs: Vec<Run>,
}

/// Consecutive triangles of one part and smoothing group. Group 0 is flat.
struct Run {
    triangles: Range<usize>,
    part: usize,
    smoothing_group: u32,
}

impl Geometry {
    pub fn read(
        files: &Files,
        path: &Path,
        chunk_bytes: usize,
        progress: &(dyn Fn(f32) + Sync),
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let name = path.display();
        let Opened { stream, size } = files.open(path, limits::OBJ_BYTES)?;
        ensure!(size > 0, "{name} is empty; export or download it again");
        let blocks = Blocks::new(text::reader(stream.take(size)), chunk_bytes);
        let workers = rayon::current_num_threads().min((size as usize).div_ceil(chunk_bytes));
        let chunks = parse_in_parallel(blocks, workers, &|bytes| progress((bytes as f32 / size as f32).min(1.0)))
            .with_context(|| format!("cannot read {name}"))?;
        let (geometry, problems) = faces::assemble(chunks);
        ensure!(
            geometry.positions.iter().any(|position| position.is_finite()),
            "{name} holds no readable vertex (`v x y z`), so it is not an OBJ model; export or download it again"
        );
        problems.report(path, warnings);
        if geometry.parts.is_empty() {
            let advice = "points and lines are not drawn, so make a mesh of them first";
            warnings.add("no faces", format!("{name}: has vertices but no usable faces; {advice}"));
        }
        Ok(geometry)
    }

    pub fn vertex_count(&self) -> usize {
        self.positions.len()
    }

    /// The box around each part.
    pub fn part_bounds(&self) -> Vec<Bounds> {
        let mut bounds = vec![Bounds::EMPTY; self.parts.len()];
        for (part, triangles) in self.runs() {
            let positions = triangles.as_flattened().iter().map(|corner| self.positions[corner[POSITION] as usize]);
            bounds[part] = bounds[part].union(Bounds::of(positions));
        }
        bounds
    }

    /// Each run's part and triangles.
    fn runs(&self) -> impl Iterator<Item = (usize, &[[Corner; 3]])> {
        let batches = self.batches.iter();
        batches.flat_map(|batch| batch.runs.iter().map(|run| (run.part, &batch.triangles[run.triangles.clone()])))
    }

    /// The area and bounds of the triangles after a linear transform.
    pub fn measure(&self, transform: DMat3) -> Measures {
        let measure_batch = |batch: &Batch| {
            let mut area = 0.0;
            let mut bounds = Bounds::EMPTY;
            for triangle in &batch.triangles {
                let position = |corner: usize| transform * self.positions[triangle[corner][POSITION] as usize];
                let a = position(0);
                let b = position(1);
                let c = position(2);
                area += (b - a).cross(c - a).length() / 2.0;
                bounds = bounds.union(Bounds { min: a.min(b).min(c), max: a.max(b).max(c) });
            }
            Measures { area, bounds }
        };
        // Summed in order, so that the result does not depend on the threads.
        let measures: Vec<_> = self.batches.par_iter().map(measure_batch).collect();
        let add =
            |all: Measures, one: Measures| Measures { area: all.area + one.area, bounds: all.bounds.union(one.bounds) };
        measures.into_iter().fold(Measures::default(), add)
    }
}

/// Workers take turns to read a block, and parse it while the others read theirs.
fn parse_in_parallel(
    blocks: Blocks<impl Read + Send>,
    workers: usize,
    progress: &(dyn Fn(u64) + Sync),
) -> Result<Vec<Chunk>> {
    struct Shared<R> {
        blocks: Blocks<R>,
        chunks: Vec<Chunk>,
        triangles: usize,
        vertices: usize,
    }
    let shared = Mutex::new(Shared { blocks, chunks: Vec::new(), triangles: 0, vertices: 0 });
    let lock = || shared.lock().expect("no worker panics");
    (0..workers).into_par_iter().try_for_each(|_| {
        let mut buffer = Vec::new();
        let mut scratch = Chunk::default();
        loop {
            let mut reading = lock();
            let Some(block) = reading.blocks.next(&mut buffer)? else { return Ok(()) };
            progress(reading.blocks.bytes_read());
            let index = reading.chunks.len();
            reading.chunks.push(Chunk::default());
            drop(reading);

            scratch.parse(block);
            // A clone has no spare capacity, and the scratch chunk's memory stays warm.
            let chunk = scratch.clone();
            let mut done = lock();
            done.triangles += chunk.corners.len() - 2 * chunk.faces.len();
            done.vertices += chunk.counts().iter().sum::<usize>();
            done.chunks[index] = chunk;
            ensure!(
                done.triangles <= limits::TRIANGLES && done.vertices <= limits::VERTICES,
                "it is past the limit of {} triangles and {} vertex lines; simplify it or split it",
                limits::TRIANGLES,
                limits::VERTICES
            );
        }
    })?;
    Ok(std::mem::take(&mut lock().chunks))
}
