//! The normals of the vertices that need no deliberation, as nearly all of a scan's are: a closed ring of triangles, of
//! about one size, that all face much the same way. `normals` would find no sharp edge and no wide face there.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::{Corner, NORMAL, POSITION, Polygons};

/// How many times larger than the mean of its ring a triangle may be, or smaller.
const MOST_AREA_RATIO: f32 = 2.0;

/// Sums over the triangles around a vertex.
#[derive(Clone, Copy, Default)]
struct Ring {
    normal: Vec3,
    area: f32,
    count: u32,
    /// Each neighbour is added as an edge leaves for it, and taken away as one comes from it. That leaves 0 if the ring
    /// is closed.
    loose_ends: u32,
}

/// `most_bend` is in degrees, between any two of a ring's triangles. There must be no normals yet.
pub fn add(polygons: &mut Polygons, most_bend: f32) {
    let Polygons { positions, batches, normals, .. } = polygons;
    let mut rings = vec![Ring::default(); positions.len()];
    batches
        .iter()
        .flat_map(|batch| &batch.triangles)
        .for_each(|triangle| add_to_rings(triangle, positions, &mut rings));
    rings.par_iter_mut().for_each(|ring| ring.normal = ring.normal.normalize_or_zero());

    let least_cosine = (most_bend / 2.0).to_radians().cos();
    let is_even = Vec::from_par_iter(rings.par_iter().map(|ring| AtomicBool::new(ring.loose_ends == 0)));
    batches.par_iter().flat_map_iter(|batch| &batch.triangles).for_each(|triangle| {
        let [first, second, _] = edges(triangle, positions);
        let facing = first.cross(second);
        let area = facing.length();
        for corner in triangle {
            let ring = &rings[corner[POSITION] as usize];
            let ratio = area * ring.count as f32 / ring.area;
            let is_alike = (1.0 / MOST_AREA_RATIO..=MOST_AREA_RATIO).contains(&ratio);
            if !(is_alike && facing.dot(ring.normal) > least_cosine * area) {
                is_even[corner[POSITION] as usize].store(false, Relaxed);
            }
        }
    });

    *normals = rings.par_iter().map(|ring| ring.normal).collect();
    batches.par_iter_mut().flat_map_iter(|batch| batch.triangles.as_flattened_mut()).for_each(|corner| {
        if is_even[corner[POSITION] as usize].load(Relaxed) {
            corner[NORMAL] = corner[POSITION];
        }
    });
}

/// From each corner to the next.
fn edges(triangle: &[Corner; 3], positions: &[DVec3]) -> [Vec3; 3] {
    let [a, b, c] = triangle.map(|corner| positions[corner[POSITION] as usize]);
    [(b - a).as_vec3(), (c - b).as_vec3(), (a - c).as_vec3()]
}

/// The weights are exact for vertices on a sphere (Max 1999), and unlike angles take no arc cosine.
fn add_to_rings(triangle: &[Corner; 3], positions: &[DVec3], rings: &mut [Ring]) {
    let edges = edges(triangle, positions);
    let facing = edges[0].cross(edges[1]);
    let area = facing.length();
    let nearness = edges.map(|edge| edge.length_squared().recip());
    let marks = triangle.map(|corner| scrambled(corner[POSITION]));
    for corner in 0..3 {
        let next = (corner + 1) % 3;
        let previous = (corner + 2) % 3;
        let ring = &mut rings[triangle[corner][POSITION] as usize];
        ring.normal += facing * nearness[corner] * nearness[previous];
        ring.area += area;
        ring.count += 1;
        ring.loose_ends = ring.loose_ends.wrapping_add(marks[next]).wrapping_sub(marks[previous]);
    }
}

/// So that the loose ends of two gaps don't cancel, as in a grid they would.
fn scrambled(vertex: u32) -> u32 {
    let product = vertex.wrapping_mul(0x9e37_79b1);
    product ^ product >> 15
}
