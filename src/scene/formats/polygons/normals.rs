//! Computes the normals that a file leaves out.
//!
//! Around each vertex, triangles that meet at smooth edges form a fan. A fan shares one normal, weighted by the
//! triangles' angles at the vertex (Thürmer and Wüthrich 1998). An edge is smooth within a smoothing group or, in a
//! file with no groups, where it bends by less than the crease angle.
//!
//! In such a file a wide, flat face stays flat beside a narrow one. A chamfer meets it at a sharp edge, and a fillet
//! takes on its normal.

use std::ops::Range;

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{
    ABSENT, Batch, Corner, NORMAL, POSITION, Polygons, even_normals,
    flat_regions::{self, COPLANAR_COSINE, Seam, Triangle},
};

/// Keeps a hexagonal nut (60 degrees) sharp, and a coarse scan smooth.
const CREASE_DEGREES: f32 = 50.0;
/// A narrow face that bends from a wide one by more than this is a chamfer, and not the first step of a fillet.
const CHAMFER_DEGREES: f32 = 25.0;
/// A flat face is wide if it reaches this many times as far from an edge as the face on its other side.
const WIDE: f32 = 3.0;
/// A lone triangle must reach this many times as far, since a scan's differ much in size by chance.
const WIDE_ALONE: f32 = 12.0;
/// How much more a wide face weighs in its fan.
const WIDE_WEIGHT: f32 = 1000.0;
const VERTICES_PER_TASK: usize = 4096;

/// The triangles that lack normals, and which of them meet at each vertex.
struct Surface<'a> {
    positions: &'a [DVec3],
    triangles: Vec<Triangle>,
    /// Corners, numbered three to a triangle, sorted by vertex.
    corners: Vec<u32>,
    /// Where each vertex's corners start.
    starts: Vec<u32>,
    /// For each triangle, from `flat_regions`. It is empty where smoothing groups decide.
    inradii: Vec<f32>,
}

/// An edge of one triangle, seen from one of its ends.
#[derive(Clone, Copy)]
struct Spoke {
    far_vertex: u32,
    triangle: u32,
    /// The triangle's place among those at the near vertex.
    wedge: usize,
    /// Whether the triangle's winding leads to the far vertex.
    leads_outwards: bool,
}

/// An edge that two triangles share.
struct Hinge {
    sides: [Spoke; 2],
    /// Whether the two are wound against each other.
    flipped: bool,
    /// Of the angle that it bends by.
    cosine: f32,
}

/// Gives a normal to every corner that has none.
pub fn complete(polygons: &mut Polygons) {
    if polygons.normals.is_empty() && !polygons.has_smoothing_groups {
        even_normals::add(polygons, CHAMFER_DEGREES);
    }
    let mut triangles = triangles_lacking_normals(polygons);
    if triangles.is_empty() {
        return;
    }
    let positions = &polygons.positions;
    if !polygons.has_smoothing_groups {
        merge_coincident(&mut triangles, positions);
    }
    let (starts, corners) = corners_by_vertex(&triangles, positions.len());
    let mut surface = Surface { positions, triangles, corners, starts, inradii: Vec::new() };
    if !polygons.has_smoothing_groups {
        surface.inradii = flat_regions::inradii(&surface.triangles, positions, &surface.seams());
    }
    let fans_of = |vertices: Range<u32>| {
        let mut fans = Fans::default();
        vertices.for_each(|vertex| fans.add_vertex(&surface, vertex));
        fans
    };
    let tasks: Vec<Fans> = surface.tasks().map(fans_of).collect();

    let corners = surface.corners;
    let mut normal_of_corner = vec![0; corners.len()];
    let mut corners = corners.iter();
    for fans in tasks {
        for (normal, &corner) in fans.normal_of_corner.iter().zip(&mut corners) {
            normal_of_corner[corner as usize] = polygons.normals.len() as u32 + normal;
        }
        polygons.normals.extend(fans.normals);
    }
    let all = polygons.batches.iter_mut().flat_map(|batch| &mut batch.triangles);
    for (corner, normal) in all.filter(|triangle| lacks_normal(triangle)).flatten().zip(normal_of_corner) {
        if corner[NORMAL] == ABSENT {
            corner[NORMAL] = normal;
        }
    }
}

fn lacks_normal(triangle: &[Corner; 3]) -> bool {
    triangle.iter().any(|corner| corner[NORMAL] == ABSENT)
}

fn triangles_lacking_normals(polygons: &Polygons) -> Vec<Triangle> {
    let of_batch = |batch: &Batch| {
        let mut found = Vec::new();
        for run in &batch.runs {
            for triangle in batch.triangles[run.triangles.clone()].iter().filter(|triangle| lacks_normal(triangle)) {
                let vertices = triangle.map(|corner| corner[POSITION]);
                let [a, b, c] = vertices.map(|vertex| polygons.positions[vertex as usize]);
                let normal = (b - a).cross(c - a).normalize_or_zero().as_vec3();
                found.push(Triangle { vertices, smoothing_group: run.smoothing_group, normal });
            }
        }
        found
    };
    polygons.batches.par_iter().flat_map_iter(of_batch).collect()
}

/// Files that came from STL, or that were split at texture seams, repeat vertices where the surface is whole.
fn merge_coincident(triangles: &mut [Triangle], positions: &[DVec3]) {
    let mut first_at = FxHashMap::default();
    let mut first = vec![ABSENT; positions.len()];
    // Adding zero makes -0 and 0 the same bits.
    let key = |position: DVec3| (position + 0.0).to_array().map(f64::to_bits);
    for vertex in triangles.iter_mut().flat_map(|triangle| &mut triangle.vertices) {
        let first = &mut first[*vertex as usize];
        if *first == ABSENT {
            *first = *first_at.entry(key(positions[*vertex as usize])).or_insert(*vertex);
        }
        *vertex = *first;
    }
}

/// Corners, numbered three to a triangle, sorted by vertex; and where each vertex's corners start.
fn corners_by_vertex(triangles: &[Triangle], vertex_count: usize) -> (Vec<u32>, Vec<u32>) {
    let vertices = || triangles.iter().flat_map(|triangle| triangle.vertices).map(|vertex| vertex as usize);
    let mut starts = vec![0; vertex_count + 1];
    vertices().for_each(|vertex| starts[vertex + 1] += 1);
    (1..starts.len()).for_each(|vertex| starts[vertex] += starts[vertex - 1]);
    let mut next = starts.clone();
    let mut corners = vec![0; triangles.len() * 3];
    vertices().enumerate().for_each(|(corner, vertex)| {
        corners[next[vertex] as usize] = corner as u32;
        next[vertex] += 1;
    });
    (starts, corners)
}

impl Surface<'_> {
    fn tasks(&self) -> impl IndexedParallelIterator<Item = Range<u32>> + use<> {
        let count = self.positions.len() as u32;
        (0..count)
            .into_par_iter()
            .step_by(VERTICES_PER_TASK)
            .map(move |first| first..count.min(first + VERTICES_PER_TASK as u32))
    }

    fn corners_at(&self, vertex: u32) -> &[u32] {
        &self.corners[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    /// The vertices after and before a corner.
    fn beside(&self, corner: u32) -> [u32; 2] {
        let vertices = self.triangles[corner as usize / 3].vertices;
        [1, 2].map(|step| vertices[(corner as usize + step) % 3])
    }

    /// Calls `visit` for each edge at a vertex that two triangles share. `spokes` is memory to work in.
    fn for_each_hinge(&self, vertex: u32, spokes: &mut Vec<Spoke>, mut visit: impl FnMut(Hinge)) {
        spokes.clear();
        for (wedge, &corner) in self.corners_at(vertex).iter().enumerate() {
            let triangle = corner / 3;
            let [next, previous] = self.beside(corner);
            if self.triangles[triangle as usize].normal != Vec3::ZERO {
                spokes.push(Spoke { far_vertex: next, triangle, wedge, leads_outwards: true });
                spokes.push(Spoke { far_vertex: previous, triangle, wedge, leads_outwards: false });
            }
        }
        spokes.sort_unstable_by_key(|spoke| spoke.far_vertex);
        for (index, &one) in spokes.iter().enumerate() {
            // Up to four triangles on one edge, as in a sheet with a face for each side, all get compared.
            for &other in spokes[index + 1..].iter().take(3).take_while(|other| other.far_vertex == one.far_vertex) {
                // Neighbours that are wound alike run along their edge in opposite directions.
                let flipped = one.leads_outwards == other.leads_outwards;
                let [a, b] = [one, other].map(|side| self.triangles[side.triangle as usize].normal);
                visit(Hinge { sides: [one, other], flipped, cosine: a.dot(b) * if flipped { -1.0 } else { 1.0 } });
            }
        }
    }

    fn seams(&self) -> Vec<Seam> {
        let seams_at = |vertices: Range<u32>| {
            let mut seams = Vec::new();
            let mut spokes = Vec::new();
            for vertex in vertices {
                self.for_each_hinge(vertex, &mut spokes, |Hinge { sides, flipped, cosine }| {
                    let far_vertex = sides[0].far_vertex;
                    if far_vertex > vertex && !flipped && cosine >= COPLANAR_COSINE {
                        let length = self.positions[vertex as usize].distance(self.positions[far_vertex as usize]);
                        seams.push(Seam { triangles: sides.map(|side| side.triangle), length: length as f32 });
                    }
                });
            }
            seams
        };
        self.tasks().flat_map_iter(seams_at).collect()
    }

    /// The side of a hinge that is a flat face and much wider than the other, if either is.
    fn wide_side(&self, vertex: u32, hinge: &Hinge) -> Option<Spoke> {
        let length = self.positions[vertex as usize].distance(self.positions[hinge.sides[0].far_vertex as usize]);
        let reach = |side: Spoke| {
            let [a, b, c] = self.triangles[side.triangle as usize].vertices.map(|it| self.positions[it as usize]);
            let height = ((b - a).cross(c - a).length() / length) as f32;
            height.max(self.inradii[side.triangle as usize])
        };
        let [one, other] = hinge.sides;
        let ratio = reach(one) / reach(other);
        let (wider, ratio) = if ratio > 1.0 { (one, ratio) } else { (other, ratio.recip()) };
        (ratio > if self.inradii[wider.triangle as usize] > 0.0 { WIDE } else { WIDE_ALONE }).then_some(wider)
    }
}

#[derive(Default)]
struct Fans {
    normals: Vec<Vec3>,
    normal_of_corner: Vec<u32>,
    /// Those of the current vertex.
    spokes: Vec<Spoke>,
    wedges: Vec<Wedge>,
}

/// One triangle at one vertex, as a node of a union-find forest whose trees are the fans.
#[derive(Default)]
struct Wedge {
    normal: Vec3,
    angle: f32,
    is_wide: bool,
    parent: usize,
    /// Whether it is wound against its parent.
    flipped: bool,
    /// Of a root: the fan's size, its sum, and its normal's index for each winding.
    size: usize,
    sum: Vec3,
    indices: [Option<u32>; 2],
}

impl Fans {
    fn add_vertex(&mut self, surface: &Surface, vertex: u32) {
        let corners = surface.corners_at(vertex);
        let here = surface.positions[vertex as usize];
        self.wedges.clear();
        for (wedge, &corner) in corners.iter().enumerate() {
            let [next, previous] =
                surface.beside(corner).map(|far| (surface.positions[far as usize] - here).normalize_or_zero());
            let angle = (next.dot(previous) as f32).clamp(-1.0, 1.0).acos();
            let normal = surface.triangles[corner as usize / 3].normal;
            self.wedges.push(Wedge { normal, angle, parent: wedge, size: 1, ..Wedge::default() });
        }
        let mut spokes = std::mem::take(&mut self.spokes);
        surface.for_each_hinge(vertex, &mut spokes, |hinge| self.join_if_smooth(surface, vertex, &hinge));
        self.spokes = spokes;

        for wedge in 0..corners.len() {
            let (root, flipped) = self.root(wedge);
            let Wedge { normal, angle, is_wide, .. } = self.wedges[wedge];
            let share = normal * angle * if is_wide { WIDE_WEIGHT } else { 1.0 };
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

    fn join_if_smooth(&mut self, surface: &Surface, vertex: u32, hinge: &Hinge) {
        let bends_less_than = |degrees: f32| hinge.cosine >= degrees.to_radians().cos();
        let is_smooth = if surface.inradii.is_empty() {
            let [one, other] = hinge.sides.map(|side| surface.triangles[side.triangle as usize].smoothing_group);
            one != 0 && one == other && hinge.cosine > -0.999
        } else if hinge.cosine < COPLANAR_COSINE
            && bends_less_than(CREASE_DEGREES)
            && let Some(wide) = surface.wide_side(vertex, hinge)
        {
            self.wedges[wide.wedge].is_wide |= bends_less_than(CHAMFER_DEGREES);
            bends_less_than(CHAMFER_DEGREES)
        } else {
            bends_less_than(CREASE_DEGREES)
        };
        if is_smooth {
            self.join(hinge.sides[0].wedge, hinge.sides[1].wedge, hinge.flipped);
        }
    }

    fn join(&mut self, a: usize, b: usize, flipped: bool) {
        let (a, a_flipped) = self.root(a);
        let (b, b_flipped) = self.root(b);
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
