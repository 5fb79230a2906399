//! The OBJ geometry reader. `docs/obj-and-mtl.md` says why it is our own.
//!
//! `blocks` cuts the file between statements, `parse` reads the blocks in parallel, and `faces` then resolves their
//! indices and triangulates.

mod blocks;
mod faces;
mod labels;
mod parse;
mod problems;

use std::{io::Read, path::Path, sync::Mutex};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::{
    files::{Files, Opened},
    model,
    polygons::Polygons,
    text,
};
use crate::scene::data::{limits, messages::Warnings};
use blocks::Blocks;
pub use labels::{Dress, Labels};
use parse::Chunk;

/// Small enough that a block and what it parses to stay in a core's own cache.
pub const CHUNK_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Obj {
    pub polygons: Polygons,
    /// What the polygons' materials are numbers of, at first. The empty name stands for no material.
    pub labels: Labels,
    pub libraries: Vec<Named>,
    /// Whether it holds nothing but vertices.
    is_bare: bool,
}

/// A name as the file's bytes, with the line where it first stands.
#[derive(Clone, Default)]
pub struct Named {
    pub bytes: Vec<u8>,
    pub line: u64,
}

impl Obj {
    pub fn read(
        files: &Files,
        path: &Path,
        chunk_bytes: usize,
        progress: &(dyn Fn(f32) + Sync),
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let name = path.display();
        let Opened { stream, size } = model::open(files, path)?;
        let blocks = Blocks::new(text::reader(stream.take(size)), chunk_bytes);
        let workers = rayon::current_num_threads().min((size as usize).div_ceil(chunk_bytes));
        let chunks = parse_in_parallel(blocks, workers, &|bytes| progress((bytes as f32 / size as f32).min(1.0)))
            .with_context(|| format!("cannot read {name}"))?;
        let (obj, problems) = faces::assemble(chunks);
        ensure!(
            obj.polygons.has_vertices(),
            "{name} holds no readable vertex (`v x y z`), so it is not an OBJ model; export or download it again"
        );
        problems.report(path, warnings);
        if obj.is_bare {
            // A download that was cut short looks just the same.
            warnings.add("bare vertices", format!("{name}: has vertices but no faces, so they are drawn as points"));
        }
        obj.polygons.warn_if_empty(path, warnings);
        Ok(obj)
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
