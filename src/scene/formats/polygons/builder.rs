//! Collects the faces of a file that is read from start to end.

use std::path::Path;

use anyhow::{Result, ensure};
use glam::{U8Vec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Batch, Corner, POSITION, Polygons, Run, Triangulator};
use crate::scene::data::{
    limits,
    messages::{Warnings, with_count},
};

const BATCH_TRIANGLES: usize = 1 << 16;

#[derive(Default)]
pub struct Builder {
    /// A face's vertices must be added to these before it is.
    pub polygons: Polygons,
    /// Looking each corner's vertex up is a cache miss, which a sound file can skip.
    pub has_unusable_positions: bool,
    batch: Batch,
    triangulator: Triangulator,
    /// For a position and a colour, the copy of that position that has it.
    colored: FxHashMap<(u32, U8Vec3), u32>,
    faces: usize,
    triangles: usize,
    left_out: usize,
    first_left_out: usize,
}

impl Builder {
    /// A face that can't be drawn is left out, and counted for a warning. `color` is sRGB.
    pub fn add_face(&mut self, outline: &mut [Corner], material: usize, color: Option<U8Vec3>) -> Result<()> {
        self.faces += 1;
        if outline.len() < 3 || !outline.iter().all(|corner| self.is_usable(corner[POSITION])) {
            self.left_out += 1;
            if self.left_out == 1 {
                self.first_left_out = self.faces;
            }
            return Ok(());
        }
        self.triangles += outline.len() - 2;
        check_triangle_count(self.triangles as u64)?;
        if let Some(color) = color {
            outline.iter_mut().for_each(|corner| corner[POSITION] = self.with_color(corner[POSITION], color));
        }

        let Batch { triangles, runs } = &mut self.batch;
        let start = triangles.len();
        self.triangulator.add(outline, &self.polygons.positions, triangles);
        match runs.last_mut().filter(|run| run.part == material) {
            Some(run) => run.triangles.end = triangles.len(),
            None if start == triangles.len() => {}
            None => runs.push(Run { triangles: start..triangles.len(), part: material, smoothing_group: 0 }),
        }
        if triangles.len() >= BATCH_TRIANGLES {
            self.polygons.batches.push(std::mem::take(&mut self.batch));
        }
        Ok(())
    }

    /// Many at once, of material 0, that can all be drawn.
    pub fn add_triangles<T: Sync>(
        &mut self,
        rows: &[T],
        corners: impl Fn(&T, &Polygons) -> [Corner; 3] + Sync,
    ) -> Result<()> {
        self.faces += rows.len();
        self.triangles += rows.len();
        check_triangle_count(self.triangles as u64)?;
        let batch = |rows: &[T]| Batch {
            triangles: rows.iter().map(|row| corners(row, &self.polygons)).collect(),
            runs: vec![Run { triangles: 0..rows.len(), part: 0, smoothing_group: 0 }],
        };
        let batches: Vec<Batch> = rows.par_chunks(BATCH_TRIANGLES).map(batch).collect();
        self.polygons.batches.extend(batches);
        Ok(())
    }

    fn is_usable(&self, position: u32) -> bool {
        let position = self.polygons.positions.get(position as usize);
        position.is_some_and(|position| !self.has_unusable_positions || !position.is_nan())
    }

    /// Colours belong to vertices, so faces of two colours can't share one.
    fn with_color(&mut self, position: u32, color: U8Vec3) -> u32 {
        let Polygons { positions, colors, .. } = &mut self.polygons;
        *self.colored.entry((position, color)).or_insert_with(|| {
            colors.resize(positions.len(), Vec3::NAN);
            colors.push(color.as_vec3() / 255.0);
            positions.push(positions[position as usize]);
            positions.len() as u32 - 1
        })
    }

    /// Whether the file has listed any, sound or not.
    pub fn has_faces(&self) -> bool {
        self.faces > 0
    }

    pub fn finish(mut self, path: &Path, warnings: &mut Warnings) -> Polygons {
        if self.left_out > 0 {
            let message = format!(
                "{}: face {} has fewer than three corners, or a vertex that is missing or not three finite numbers \
                 within 1e15; it is left out",
                path.display(),
                self.first_left_out
            );
            warnings.add("unusable face", with_count(&message, self.left_out));
        }
        if !self.polygons.colors.is_empty() {
            self.polygons.colors.resize(self.polygons.positions.len(), Vec3::NAN);
        }
        self.polygons.copied_positions = self.colored.len();
        self.polygons.batches.push(self.batch);
        self.polygons
    }
}

pub fn check_triangle_count(count: u64) -> Result<()> {
    let most = limits::TRIANGLES;
    ensure!(count <= most as u64, "it is past the limit of {most} triangles; simplify it or split it");
    Ok(())
}
