//! Lines and a few points, as thin tubes and beads. Made of triangles, they are lit and cast shadows as all else does.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};

use super::cloud;
use crate::scene::data::Mesh;

// As shares of the model's diagonal. In a picture of the whole model, these are about one pixel and four.
const LINE_RADIUS: f64 = 1.0 / 600.0;
const BEAD_RADIUS: f64 = 1.0 / 160.0;
const TUBE_SIDES: u32 = 3;

/// A great many lines, as in a head of hair, are thinner.
pub fn line_radius(model_size: f64, ends: usize) -> f32 {
    (model_size * LINE_RADIUS.min(0.3 / (ends as f64).sqrt())) as f32
}

/// `ends` has two vertices for each line.
pub fn add_tubes(mesh: &mut Mesh, ends: &[u32], radius: f32) {
    for &[from, to] in ends.as_chunks().0 {
        let Some(along) = (mesh.positions[to as usize] - mesh.positions[from as usize]).try_normalize() else {
            continue;
        };
        let across = along.any_orthonormal_vector();
        let first = mesh.positions.len() as u32;
        for side in 0..TUBE_SIDES {
            let outwards = across.rotate_axis(along, TAU * side as f32 / TUBE_SIDES as f32);
            add_vertex(mesh, from, outwards, radius);
            add_vertex(mesh, to, outwards, radius);
            let here = first + 2 * side;
            let next = first + 2 * ((side + 1) % TUBE_SIDES);
            mesh.indices.extend([here, next, next + 1, here, next + 1, here + 1]);
        }
    }
}

pub fn add_beads(mesh: &mut Mesh, points: &[u32], model_size: f64) {
    let corners = icosahedron();
    let faces = faces_of(&corners);
    let most = (model_size * BEAD_RADIUS) as f32;
    for point in cloud::survey(mesh, points.to_vec(), most).points {
        let first = mesh.positions.len() as u32;
        corners.iter().for_each(|&outwards| add_vertex(mesh, point.vertex, outwards, point.radius));
        mesh.indices.extend(faces.iter().map(|corner| first + corner));
    }
}

fn add_vertex(mesh: &mut Mesh, center: u32, outwards: Vec3, radius: f32) {
    let vertex = mesh.copy_vertex(center) as usize;
    mesh.positions[vertex] += radius * outwards;
    mesh.normals[vertex] = outwards;
}

/// The corners of three golden rectangles.
fn icosahedron() -> Vec<Vec3> {
    let golden = (1.0 + 5.0f32.sqrt()) / 2.0;
    let rectangle = [[1.0, golden], [1.0, -golden], [-1.0, golden], [-1.0, -golden]];
    let corners = rectangle.into_iter().flat_map(|[a, b]| [vec3(0.0, a, b), vec3(a, b, 0.0), vec3(b, 0.0, a)]);
    corners.map(Vec3::normalize).collect()
}

/// Every three corners that are each other's neighbours, wound to face outwards.
fn faces_of(corners: &[Vec3]) -> Vec<u32> {
    let count = corners.len() as u32;
    let triples = (0..count).flat_map(|a| (a + 1..count).flat_map(move |b| (a + 1..count).map(move |c| [a, b, c])));
    let is_face = |triple: &[u32; 3]| {
        let [a, b, c] = triple.map(|corner| corners[corner as usize]);
        a.dot(b).min(b.dot(c)).min(c.dot(a)) > 0.0 && a.cross(b).dot(c) > 0.1
    };
    triples.filter(is_face).flatten().collect()
}
