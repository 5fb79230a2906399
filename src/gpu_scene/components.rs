//! The connected pieces of a mesh, and which of them enclose a volume.

use glam::Vec3;
use std::hash::{BuildHasher, RandomState};

pub type Triangle = [u32; 3];

/// Groups triangles that share a place. `place` maps each vertex to one vertex at the same position.
pub fn split(triangles: &[Triangle], place: &[u32]) -> Vec<Vec<Triangle>> {
    let places = || triangles.as_flattened().iter().map(|&vertex| place[vertex as usize]);
    let (Some(first), Some(last)) = (places().min(), places().max()) else { return Vec::new() };
    let mut parents: Vec<u32> = (0..=last - first).collect();
    let root = |parents: &mut [u32], vertex: u32| {
        let mut at = (place[vertex as usize] - first) as usize;
        while parents[at] as usize != at {
            parents[at] = parents[parents[at] as usize];
            at = parents[at] as usize;
        }
        at
    };
    for triangle in triangles {
        let roots = triangle.map(|vertex| root(&mut parents, vertex));
        let lowest = roots[0].min(roots[1]).min(roots[2]);
        roots.into_iter().for_each(|root| parents[root] = lowest as u32);
    }

    let mut pieces: Vec<Vec<Triangle>> = Vec::new();
    let mut piece_of_root = rustc_hash::FxHashMap::default();
    for triangle in triangles {
        let piece = *piece_of_root.entry(root(&mut parents, triangle[0])).or_insert(pieces.len());
        pieces.resize_with(pieces.len().max(piece + 1), Vec::new);
        pieces[piece].push(*triangle);
    }
    pieces
}

/// Whether a piece is closed and wound outwards, so that from outside its back faces are all hidden.
pub fn is_solid(piece: &[Triangle], place: &[u32], positions: &[Vec3]) -> bool {
    // Each edge must be crossed once each way. Summing hashes checks that without storing the edges.
    let hasher = RandomState::new();
    let mut unmatched = 0u64;
    let mut volume = 0.0;
    let center = positions[piece[0][0] as usize].as_dvec3();
    for triangle in piece {
        let [a, b, c] = triangle.map(|vertex| place[vertex as usize]);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let direction = to.cmp(&from) as i64 as u64;
            unmatched = unmatched.wrapping_add(hasher.hash_one((from.min(to), from.max(to))).wrapping_mul(direction));
        }
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize].as_dvec3() - center);
        volume += a.dot(b.cross(c));
    }
    unmatched == 0 && volume > 0.0
}
