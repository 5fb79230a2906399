//! Finds a mesh's twins: faces that lie back to back, as SketchUp writes to give each side a material.

use crate::scene::Mesh;
use glam::Vec3;
use rayon::prelude::*;
use std::hash::BuildHasher;

/// Normals are rounded to steps of the inverse of this. The odd size keeps usual ones away from the edge of a step.
const STEPS: f32 = 3.37;

#[derive(Clone, Copy)]
struct Face {
    /// A hash of its least corner and its plane.
    place: u64,
    is_reversed: bool,
    part: u32,
}

/// For each part, whether a face of it has a twin.
///
/// However two twins are cut into triangles, the least corner of their outline is the least of a triangle of each.
/// So it looks for two triangles that have the same least corner and opposite normals.
pub fn parts_with_twins(mesh: &Mesh) -> Vec<bool> {
    let mut faces = Vec::new();
    for (index, part) in (0..).zip(&mesh.parts) {
        let triangles = mesh.indices_of(part).as_chunks().0;
        faces.par_extend(triangles.par_iter().filter_map(|triangle| Face::new(mesh, triangle, index)));
    }
    faces.par_sort_unstable_by_key(|face| face.place);

    let mut has_twins = vec![false; mesh.parts.len()];
    for together in faces.chunk_by(|a, b| a.place == b.place) {
        if together.iter().any(|face| face.is_reversed != together[0].is_reversed) {
            together.iter().for_each(|face| has_twins[face.part as usize] = true);
        }
    }
    has_twins
}

impl Face {
    fn new(mesh: &Mesh, triangle: &[u32; 3], part: u32) -> Option<Self> {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        let normal = (STEPS * (b - a).cross(c - a).try_normalize()?).round().as_ivec3();
        let lesser = |one: Vec3, other: Vec3| if other.to_array() < one.to_array() { other } else { one };
        let least = lesser(lesser(a, b), c);
        let is_reversed = normal.to_array() < [0; 3];
        let plane = if is_reversed { -normal } else { normal };
        let place = rustc_hash::FxBuildHasher.hash_one((least.to_array().map(f32::to_bits), plane));
        Some(Self { place, is_reversed, part })
    }
}
