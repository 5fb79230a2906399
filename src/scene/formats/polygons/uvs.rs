//! A model's texture coordinates: which it lacks, and making some for the faces that need them.

use std::collections::BTreeSet;

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::{ABSENT, Batch, Corner, POSITION, Polygons, UV};
use crate::scene::data::{Bounds, Map};
use crate::scene::formats::{
    box_mapping::BoxMapping,
    model::{Geometry, TriangleCounts},
    udim,
};

fn lacks_uvs(triangle: &[Corner; 3]) -> bool {
    triangle.iter().all(|corner| corner[UV] == ABSENT)
}

/// For each part.
pub fn count(polygons: &Polygons) -> Vec<TriangleCounts> {
    let mut counts = vec![TriangleCounts::default(); polygons.parts.len()];
    for (part, triangles) in polygons.runs() {
        let without_uvs = triangles.iter().filter(|triangle| lacks_uvs(triangle)).count();
        counts[part].without_uvs += without_uvs;
        counts[part].with_uvs += triangles.len() - without_uvs;
    }
    counts
}

pub fn project(polygons: &mut Polygons, parts: &FxHashSet<usize>) {
    let mapping = BoxMapping::around(polygons.part_bounds().into_iter().fold(Bounds::EMPTY, Bounds::union));
    let Polygons { positions, uvs, batches, .. } = polygons;
    // Corners at one position share the coordinates of each axis, so that they are still welded.
    let mut projections = vec![[ABSENT; 3]; positions.len()];
    for Batch { triangles, runs } in batches {
        for run in runs.iter().filter(|run| parts.contains(&run.part)) {
            for triangle in triangles[run.triangles.clone()].iter_mut().filter(|triangle| lacks_uvs(triangle)) {
                let axis = BoxMapping::axis(triangle.map(|corner| positions[corner[POSITION] as usize]));
                for corner in triangle {
                    let index = &mut projections[corner[POSITION] as usize][axis];
                    if *index == ABSENT {
                        *index = uvs.len() as u32;
                        uvs.push(mapping.uv(positions[corner[POSITION] as usize], axis));
                    }
                    corner[UV] = *index;
                }
            }
        }
    }
}

/// The UDIM tiles that the middles of a part's triangles lie in.
pub fn udim_tiles(polygons: &Polygons, part: usize, sampling: &Map) -> BTreeSet<u32> {
    let triangles = polygons.runs().filter(|(own, _)| *own == part).flat_map(|(_, triangles)| triangles);
    let tile = |triangle: &[Corner; 3]| {
        let sum: Vec2 = triangle.iter().map(|corner| polygons.uvs.get(corner[UV] as usize)).sum::<Option<_>>()?;
        udim::number_at(sampling.image_from_uv().transform_point2(sum / 3.0))
    };
    let mut tiles = BTreeSet::new();
    tiles.extend(triangles.filter_map(tile));
    tiles
}
