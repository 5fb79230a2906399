//! Finds out whether a mesh has twins: faces that lie back to back, as SketchUp writes to give each side a material.

use crate::scene::Mesh;
use glam::Vec3;
use rayon::prelude::*;
use std::hash::BuildHasher;

/// Normals are rounded to steps of the inverse of this. The odd size keeps usual ones away from the edge of a step.
const STEPS: f32 = 3.37;

/// However two twins are cut into triangles, the least corner of their outline is the least of a triangle of each.
/// So it looks for two triangles that have the same least corner and opposite normals.
pub fn has_twins(mesh: &Mesh) -> bool {
    let key = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize]);
        let normal = (STEPS * (b - a).cross(c - a).try_normalize()?).round().as_ivec3();
        let least = [b, c]
            .into_iter()
            .fold(a, |least: Vec3, other| if other.to_array() < least.to_array() { other } else { least });
        let is_reversed = normal.to_array() < [0; 3];
        let plane = if is_reversed { -normal } else { normal };
        let hash = rustc_hash::FxBuildHasher.hash_one((least.to_array().map(f32::to_bits), plane));
        Some(hash << 1 | u64::from(is_reversed))
    };
    let mut keys: Vec<u64> = mesh.indices.as_chunks().0.par_iter().map(|triangle| key(triangle).unwrap_or(0)).collect();
    keys.par_sort_unstable();
    keys.windows(2).any(|pair| pair[0] ^ pair[1] == 1)
}
