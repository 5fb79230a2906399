//! The flat faces of a mesh, however they were cut into triangles, and how wide each is.

use glam::{DVec3, Vec3};

/// Neighbours that bend by less than half a degree are in one plane.
pub const COPLANAR_COSINE: f32 = 0.999_96;

pub struct Triangle {
    pub vertices: [u32; 3],
    pub smoothing_group: u32,
    /// Zero if it has no area.
    pub normal: Vec3,
}

/// Two triangles in one plane that share an edge.
pub struct Seam {
    pub triangles: [u32; 2],
    pub length: f32,
}

#[derive(Clone, Copy, Default)]
struct Region {
    area: f32,
    perimeter: f32,
    /// The sum of its triangles' normals, each times its area.
    facing: Vec3,
}

/// For each triangle, the radius of about the largest circle that fits the flat face that it is part of. It is 0 for
/// one that has a plane to itself, as nearly all of a scan's have.
pub fn inradii(triangles: &[Triangle], positions: &[DVec3], seams: &[Seam]) -> Vec<f32> {
    let mut parents = Vec::from_iter(0..triangles.len() as u32);
    let mut is_joined = vec![false; triangles.len()];
    for seam in seams {
        let [a, b] = seam.triangles.map(|triangle| root(&mut parents, triangle));
        parents[a.max(b)] = a.min(b) as u32;
        seam.triangles.into_iter().for_each(|triangle| is_joined[triangle as usize] = true);
    }

    let mut regions = vec![Region::default(); triangles.len()];
    for (index, triangle) in triangles.iter().enumerate().filter(|(index, _)| is_joined[*index]) {
        let [a, b, c] = triangle.vertices.map(|vertex| positions[vertex as usize]);
        let area = ((b - a).cross(c - a).length() / 2.0) as f32;
        let region = &mut regions[root(&mut parents, index as u32)];
        region.area += area;
        region.perimeter += (a.distance(b) + b.distance(c) + c.distance(a)) as f32;
        region.facing += area * triangle.normal * triangle.normal.dot(region.facing).signum();
    }
    for seam in seams {
        regions[root(&mut parents, seam.triangles[0])].perimeter -= 2.0 * seam.length;
    }

    let inradius = |index: u32| {
        let Region { area, perimeter, facing } = regions[root(&mut parents, index)];
        // Many slight bends make a curved surface.
        let is_flat = facing.length() >= COPLANAR_COSINE * area;
        if is_flat && area > 0.0 && perimeter > 0.0 { 2.0 * area / perimeter } else { 0.0 }
    };
    (0..triangles.len() as u32).map(inradius).collect()
}

fn root(parents: &mut [u32], triangle: u32) -> usize {
    let mut at = triangle as usize;
    while parents[at] as usize != at {
        parents[at] = parents[parents[at] as usize];
        at = parents[at] as usize;
    }
    at
}
