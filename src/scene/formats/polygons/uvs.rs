//! A model's texture coordinates: which it lacks, and making some for the faces that need them.

use std::collections::BTreeSet;

use glam::{DVec2, Vec2};

use super::{ABSENT, Batch, Corner, POSITION, Polygons, UV};
use crate::scene::data::{Bounds, Map};
use crate::scene::formats::{
    model::{Geometry, TriangleCounts},
    udim,
};

fn lacks_uvs(triangle: &[Corner; 3]) -> bool {
    triangle.iter().all(|corner| corner[UV] == ABSENT)
}

impl Polygons {
    /// For each part.
    pub fn count_uvs(&self) -> Vec<TriangleCounts> {
        let mut counts = vec![TriangleCounts::default(); self.parts.len()];
        for (part, triangles) in self.runs() {
            let without_uvs = triangles.iter().filter(|triangle| lacks_uvs(triangle)).count();
            counts[part].without_uvs += without_uvs;
            counts[part].with_uvs += triangles.len() - without_uvs;
        }
        counts
    }

    /// Box mapping: a triangle with no texture coordinates is projected along the axis that it faces most. The map
    /// spans the model's longest side once.
    pub fn project_uvs(&mut self, is_wanted: impl Fn(usize) -> bool) {
        let bounds = self.part_bounds().into_iter().fold(Bounds::EMPTY, Bounds::union);
        let side = (bounds.max - bounds.min).max_element().max(f64::MIN_POSITIVE);
        let Self { positions, uvs, batches, .. } = self;
        // Corners at one position share the coordinates of each axis, so that they are still welded.
        let mut projections = vec![[ABSENT; 3]; positions.len()];
        for Batch { triangles, runs } in batches {
            for run in runs.iter().filter(|run| is_wanted(run.part)) {
                for triangle in triangles[run.triangles.clone()].iter_mut().filter(|triangle| lacks_uvs(triangle)) {
                    let [a, b, c] = triangle.map(|corner| positions[corner[POSITION] as usize]);
                    let axis = (b - a).cross(c - a).abs().max_position();
                    for corner in triangle {
                        let index = &mut projections[corner[POSITION] as usize][axis];
                        if *index == ABSENT {
                            let at = (positions[corner[POSITION] as usize] - bounds.min) / side;
                            let uv = [DVec2::new(-at.z, at.y), DVec2::new(at.x, -at.z), DVec2::new(at.x, at.y)][axis];
                            *index = uvs.len() as u32;
                            uvs.push(uv.as_vec2());
                        }
                        corner[UV] = *index;
                    }
                }
            }
        }
    }

    /// The UDIM tiles that the middles of a part's triangles lie in.
    pub fn udim_tiles(&self, part: usize, sampling: &Map) -> BTreeSet<u32> {
        let triangles = self.runs().filter(|(own, _)| *own == part).flat_map(|(_, triangles)| triangles);
        let tile = |triangle: &[Corner; 3]| {
            let sum: Vec2 = triangle.iter().map(|corner| self.uvs.get(corner[UV] as usize)).sum::<Option<_>>()?;
            udim::number_at(sum / 3.0 * sampling.scale + sampling.offset)
        };
        let mut tiles = BTreeSet::new();
        tiles.extend(triangles.filter_map(tile));
        tiles
    }
}
