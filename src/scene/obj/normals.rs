//! Computes the normals that a file leaves out.
//!
//! Around each vertex, triangles that meet at smooth edges form a fan. A fan shares one normal, weighted by the
//! triangles' angles at the vertex (Thürmer and Wüthrich 1998). An edge is smooth within a smoothing group or, in a
//! file with no groups, where it bends by less than the crease angle.

use std::ops::Range;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{ABSENT, Batch, Corner, Geometry, NORMAL, POSITION};

/// Keeps a hexagonal nut (60 degrees) sharp, and a coarse scan smooth.
const CREASE_DEGREES: f32 = 50.0;
const VERTICES_PER_TASK: usize = 4096;

struct Triangle {
    vertices: [u32; 3],
    smoothing_group: u32,
    /// Zero if it has no area.
    normal: Vec3,
}

/// Gives a normal to every corner that has none.
pub fn complete(geometry: &mut Geometry) {
    let mut triangles = triangles_lacking_normals(geometry);
    if triangles.is_empty() {
        return;
    }
    let positions = &geometry.positions;
    let min_cosine = (!geometry.has_smoothing_groups).then(|| CREASE_DEGREES.to_radians().cos());
    if min_cosine.is_some() {
        merge_coincident(&mut triangles, positions);
    }
    let (starts, corners) = corners_by_vertex(&triangles, positions.len());
    let tasks: Vec<Fans> = (0..positions.len().div_ceil(VERTICES_PER_TASK))
        .into_par_iter()
        .map(|task| {
            let mut fans = Fans::default();
            for vertex in (task * VERTICES_PER_TASK..positions.len()).take(VERTICES_PER_TASK) {
                let around: Range<usize> = starts[vertex] as usize..starts[vertex + 1] as usize;
                fans.add_vertex(&corners[around], &triangles, positions, min_cosine);
            }
            fans
        })
        .collect();

    let mut normal_of_corner = vec![0; corners.len()];
    let mut corners = corners.iter();
    for fans in tasks {
        for (normal, &corner) in fans.normal_of_corner.iter().zip(&mut corners) {
            normal_of_corner[corner as usize] = geometry.normals.len() as u32 + normal;
        }
        geometry.normals.extend(fans.normals);
    }
    let all = geometry.batches.iter_mut().flat_map(|batch| &mut batch.triangles);
    for (corner, normal) in all.filter(|triangle| lacks_normal(triangle)).flatten().zip(normal_of_corner) {
        if corner[NORMAL] == ABSENT {
            corner[NORMAL] = normal;
        }
    }
}

fn lacks_normal(triangle: &[Corner; 3]) -> bool {
    triangle.iter().any(|corner| corner[NORMAL] == ABSENT)
}

fn triangles_lacking_normals(geometry: &Geometry) -> Vec<Triangle> {
    let of_batch = |batch: &Batch| {
        let mut found = Vec::new();
        for run in &batch.runs {
            for triangle in batch.triangles[run.triangles.clone()].iter().filter(|triangle| lacks_normal(triangle)) {
                let vertices = triangle.map(|corner| corner[POSITION]);
                let [a, b, c] = vertices.map(|vertex| geometry.positions[vertex as usize]);
                let normal = (b - a).cross(c - a).normalize_or_zero().as_vec3();
                found.push(Triangle { vertices, smoothing_group: run.smoothing_group, normal });
            }
        }
        found
    };
    geometry.batches.par_iter().flat_map_iter(of_batch).collect()
}

/// Files that came from STL, or that were split at texture seams, repeat vertices where the surface is whole.
fn merge_coincident(triangles: &mut [Triangle], positions: &[DVec3]) {
    let mut first_at = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    // Adding zero makes -0 and 0 the same bits.
    let key = |position: &DVec3| (*position + 0.0).to_array().map(f64::to_bits);
    let first: Vec<u32> =
        positions.iter().zip(0..).map(|(at, vertex)| *first_at.entry(key(at)).or_insert(vertex)).collect();
    triangles.par_iter_mut().for_each(|triangle| triangle.vertices = triangle.vertices.map(|v| first[v as usize]));
}

/// Corners, numbered three to a triangle, sorted by vertex; and where each vertex's corners start.
fn corners_by_vertex(triangles: &[Triangle], vertex_count: usize) -> (Vec<u32>, Vec<u32>) {
    let vertices = || triangles.iter().flat_map(|triangle| triangle.vertices).map(|vertex| vertex as usize);
    let mut starts = vec![0; vertex_count + 1];
    vertices().for_each(|vertex| starts[vertex + 1] += 1);
    (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
    let (mut next, mut corners) = (starts.clone(), vec![0; triangles.len() * 3]);
    vertices().enumerate().for_each(|(corner, vertex)| {
        corners[next[vertex] as usize] = corner as u32;
        next[vertex] += 1;
    });
    (starts, corners)
}

#[derive(Default)]
struct Fans {
    normals: Vec<Vec3>,
    normal_of_corner: Vec<u32>,
    /// The current vertex's edges: the far vertex, the wedge, and whether the wedge's winding leads outwards there.
    edges: Vec<(u32, usize, bool)>,
    wedges: Vec<Wedge>,
}

/// One triangle at one vertex, as a node of a union-find forest whose trees are the fans.
struct Wedge {
    normal: Vec3,
    angle: f32,
    smoothing_group: u32,
    parent: usize,
    /// Whether it is wound against its parent.
    flipped: bool,
    /// Of a root: the fan's size, its sum, and its normal's index for each winding.
    size: usize,
    sum: Vec3,
    indices: [Option<u32>; 2],
}

impl Fans {
    fn add_vertex(&mut self, corners: &[u32], triangles: &[Triangle], positions: &[DVec3], min_cosine: Option<f32>) {
        self.edges.clear();
        self.wedges.clear();
        for (wedge, &corner) in corners.iter().enumerate() {
            let Triangle { vertices, smoothing_group, normal } = triangles[corner as usize / 3];
            let [here, next, previous] = [0, 1, 2].map(|step| vertices[(corner as usize + step) % 3]);
            let towards = |vertex: u32| (positions[vertex as usize] - positions[here as usize]).normalize_or_zero();
            let angle = (towards(next).dot(towards(previous)) as f32).clamp(-1.0, 1.0).acos();
            let (parent, sum, indices) = (wedge, Vec3::ZERO, [None; 2]);
            self.wedges.push(Wedge { normal, angle, smoothing_group, parent, flipped: false, size: 1, sum, indices });
            if normal != Vec3::ZERO {
                self.edges.extend([(next, wedge, true), (previous, wedge, false)]);
            }
        }
        self.join_smooth_edges(min_cosine);

        for wedge in 0..corners.len() {
            let (root, flipped) = self.root(wedge);
            let share = self.wedges[wedge].normal * self.wedges[wedge].angle;
            self.wedges[root].sum += if flipped { -share } else { share };
        }
        for wedge in 0..corners.len() {
            let (root, flipped) = self.root(wedge);
            let Wedge { sum, normal, indices, .. } = &mut self.wedges[root];
            let index = indices[usize::from(flipped)].get_or_insert_with(|| {
                let normal = sum.normalize_or(normal.normalize_or(Vec3::Y));
                self.normals.push(if flipped { -normal } else { normal });
                self.normals.len() as u32 - 1
            });
            self.normal_of_corner.push(*index);
        }
    }

    fn join_smooth_edges(&mut self, min_cosine: Option<f32>) {
        self.edges.sort_unstable_by_key(|edge| edge.0);
        for first in 0..self.edges.len() {
            let (vertex, a, a_outwards) = self.edges[first];
            // Up to four triangles on one edge, as in a sheet with a face for each side, all get compared.
            for second in (first + 1..self.edges.len()).take(3) {
                let (other_vertex, b, b_outwards) = self.edges[second];
                if other_vertex != vertex {
                    break;
                }
                // Neighbours that are wound alike run along their edge in opposite directions.
                let flipped = a_outwards == b_outwards;
                let (one, other) = (&self.wedges[a], &self.wedges[b]);
                let cosine = one.normal.dot(other.normal) * if flipped { -1.0 } else { 1.0 };
                let smooth = match min_cosine {
                    Some(min_cosine) => cosine >= min_cosine,
                    None => one.smoothing_group != 0 && one.smoothing_group == other.smoothing_group && cosine > -0.999,
                };
                if smooth {
                    self.join(a, b, flipped);
                }
            }
        }
    }

    fn join(&mut self, a: usize, b: usize, flipped: bool) {
        let ((a, a_flipped), (b, b_flipped)) = (self.root(a), self.root(b));
        if a != b {
            let (small, large) = if self.wedges[a].size < self.wedges[b].size { (a, b) } else { (b, a) };
            self.wedges[large].size += self.wedges[small].size;
            self.wedges[small].parent = large;
            self.wedges[small].flipped = flipped ^ a_flipped ^ b_flipped;
        }
    }

    /// The root of a wedge's fan, and whether the wedge is wound against it.
    fn root(&self, mut wedge: usize) -> (usize, bool) {
        let mut flipped = false;
        while self.wedges[wedge].parent != wedge {
            flipped ^= self.wedges[wedge].flipped;
            wedge = self.wedges[wedge].parent;
        }
        (wedge, flipped)
    }
}
