//! Faces as OBJ, PLY and STL have them: each corner names its own position, texture coordinates and normal.
//!
//! That is all `info` needs. For drawing, `normals` fills the gaps and `weld` makes a mesh.

mod builder;
mod even_normals;
mod flat_regions;
mod large_faces;
mod loose;
mod normals;
mod triangulate;
mod uvs;
mod weld;

use std::{collections::BTreeSet, ops::Range, path::Path};

use glam::{DMat3, DVec3, Vec2, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{Geometry, Measures, ModelPart, TriangleCounts};
use crate::scene::data::{Bounds, Map, Mesh, limits, messages::Warnings};
pub use builder::{Builder, check_triangle_count};
pub use loose::Loose;
pub use triangulate::Triangulator;

/// Indices from 0 into the file's positions, texture coordinates and normals.
pub type Corner = [u32; 3];
pub const POSITION: usize = 0;
pub const UV: usize = 1;
pub const NORMAL: usize = 2;
pub const ABSENT: u32 = u32::MAX;

/// A file's triangles, still indexed as the file has them.
#[derive(Default)]
pub struct Polygons {
    /// NaN for one that couldn't be read.
    pub positions: Vec<DVec3>,
    /// Empty, or one for each position, NaN where it has none.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub normals: Vec<Vec3>,
    pub batches: Vec<Batch>,
    pub loose: Vec<Loose>,
    pub has_smoothing_groups: bool,
    /// How many of the positions only give another colour to one of the file's.
    pub copied_positions: usize,
    /// Each material that has triangles, in order of first use.
    pub parts: Vec<PartSummary>,
}

#[derive(Default)]
pub struct PartSummary {
    pub triangles: usize,
    pub has_colors: bool,
}

/// Triangles that one thread works on. Batches are never joined up, which would cost a copy of the largest array.
#[derive(Default)]
pub struct Batch {
    pub triangles: Vec<[Corner; 3]>,
    pub runs: Vec<Run>,
}

/// Consecutive triangles of one part and smoothing group. Group 0 is flat.
pub struct Run {
    pub triangles: Range<usize>,
    pub part: usize,
    pub smoothing_group: u32,
}

/// As `Polygons::positions` holds it.
pub fn usable_position(position: DVec3) -> DVec3 {
    if position.abs().cmple(DVec3::splat(limits::COORDINATE)).all() { position } else { DVec3::NAN }
}

impl Polygons {
    /// The runs have the numbers of the file's materials. This makes a part of each that has triangles, and points the
    /// runs at those. It returns each part's material.
    fn number_parts(&mut self) -> Vec<usize> {
        let Self { batches, parts, colors, .. } = self;
        let mut materials = Vec::new();
        let mut part_of = FxHashMap::default();
        for Batch { triangles, runs } in batches {
            for run in runs {
                run.part = *part_of.entry(run.part).or_insert_with(|| {
                    materials.push(run.part);
                    parts.push(PartSummary::default());
                    parts.len() - 1
                });
                let part = &mut parts[run.part];
                part.triangles += run.triangles.len();
                let mut corners = triangles[run.triangles.clone()].as_flattened().iter();
                part.has_colors = part.has_colors
                    || (!colors.is_empty() && corners.any(|corner| colors[corner[POSITION] as usize].is_finite()));
            }
        }
        materials
    }

    /// `None` for a material that nothing has.
    pub fn triangles_by_material(&self, material_count: usize) -> Vec<Option<usize>> {
        let mut counts = vec![None; material_count];
        self.loose.iter().for_each(|loose| counts[loose.material] = Some(0));
        self.runs().for_each(|(material, triangles)| *counts[material].get_or_insert(0) += triangles.len());
        counts
    }

    /// What has a material whose new number is `None` is dropped.
    pub fn renumber_materials(&mut self, numbers: &[Option<usize>]) {
        self.loose.retain_mut(|loose| numbers[loose.material].map(|number| loose.material = number).is_some());
        for Batch { triangles, runs } in &mut self.batches {
            let mut end = 0;
            runs.retain_mut(|run| {
                let Some(number) = numbers[run.part] else { return false };
                if run.triangles.start != end {
                    triangles.copy_within(run.triangles.clone(), end);
                }
                run.triangles = end..end + run.triangles.len();
                run.part = number;
                end = run.triangles.end;
                true
            });
            triangles.truncate(end);
        }
    }

    pub fn warn_if_empty(&self, path: &Path, warnings: &mut Warnings) {
        if self.runs().next().is_none() && self.loose.iter().all(|loose| loose.indices.is_empty()) {
            warnings.add("no faces", format!("{}: has vertices but no usable faces, lines or points", path.display()));
        }
    }

    /// Each run's part and triangles.
    fn runs(&self) -> impl Iterator<Item = (usize, &[[Corner; 3]])> {
        let batches = self.batches.iter();
        batches.flat_map(|batch| batch.runs.iter().map(|run| (run.part, &batch.triangles[run.triangles.clone()])))
    }
}

impl Geometry for Polygons {
    fn part_bounds(&self) -> Vec<Bounds> {
        let mut bounds = vec![Bounds::EMPTY; self.parts.len()];
        for (part, triangles) in self.runs() {
            let positions = triangles.as_flattened().iter().map(|corner| self.positions[corner[POSITION] as usize]);
            bounds[part] = bounds[part].union(Bounds::of(positions));
        }
        bounds
    }

    fn measure(&self, transform: DMat3) -> Measures {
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

    fn has_uvs(&self) -> bool {
        !self.uvs.is_empty()
    }

    fn count_uvs(&self) -> Vec<TriangleCounts> {
        uvs::count(self)
    }

    fn project_uvs(&mut self, parts: &FxHashSet<usize>) {
        uvs::project(self, parts);
    }

    fn udim_tiles(&self, part: usize, sampling: &Map) -> BTreeSet<u32> {
        uvs::udim_tiles(self, part, sampling)
    }

    fn into_mesh(self: Box<Self>, parts: Vec<ModelPart>, _: f64) -> Mesh {
        self.weld(parts)
    }
}
