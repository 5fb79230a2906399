//! Makes one shape of many pieces, with a part for each material.

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::{Elements, Indexed, Topology};
use crate::scene::data::{Bounds, Mesh, Patch};
use crate::scene::formats::model::{ModelPart, Shape};

/// Triangles, lines or points of one material, with vertices of their own.
#[derive(Clone)]
pub struct Piece {
    pub vertices: Mesh,
    pub topology: Topology,
    pub indices: Vec<u32>,
    /// Its counts are filled in later.
    pub part: ModelPart,
}

impl Piece {
    pub fn transform(&mut self, transform: &DAffine3) {
        if *transform == DAffine3::IDENTITY {
            return;
        }
        let vertices = &mut self.vertices;
        move_origin(vertices, vertices.vertex_bounds().center());
        vertices.origin = transform.transform_point3(vertices.origin);
        let matrix = transform.matrix3.as_mat3();
        let for_normals = transform.matrix3.inverse().transpose();
        let for_normals = (for_normals / for_normals.x_axis.length()).as_mat3();
        let handedness = transform.matrix3.determinant().signum() as f32;
        vertices.positions.iter_mut().for_each(|position| *position = matrix * *position);
        vertices.normals.iter_mut().for_each(|normal| *normal = (for_normals * *normal).normalize_or_zero());
        for tangent in &mut vertices.tangents {
            *tangent = (matrix * tangent.truncate()).normalize_or_zero().extend(handedness * tangent.w);
        }
        if handedness < 0.0 && self.topology == Topology::Triangles {
            self.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
    }
}

pub fn join(pieces: Vec<Piece>) -> Shape {
    let bounds = pieces.iter().map(|piece| piece.vertices.vertex_bounds()).fold(Bounds::EMPTY, Bounds::union);
    let mut joined = Indexed { vertices: Mesh { origin: bounds.center(), ..Mesh::default() }, elements: Vec::new() };
    let mut parts = Vec::new();
    let mut numbers = FxHashMap::default();
    for Piece { mut vertices, topology, mut indices, part } in pieces {
        let has_uvs = !vertices.uvs.is_empty();
        // Tangents are made for a whole part or for none of it.
        let has_tangents = !vertices.tangents.is_empty();
        let number = *numbers.entry((part, topology, has_uvs, has_tangents)).or_insert_with_key(|(part, ..)| {
            parts.push(part.clone());
            joined.elements.push(Elements { topology, indices: Vec::new(), has_uvs });
            parts.len() - 1
        });
        match topology {
            Topology::Triangles => parts[number].triangles += indices.len() / 3,
            Topology::Lines => parts[number].lines += indices.len() / 2,
            Topology::Points => parts[number].points += indices.len(),
        }
        let first_vertex = joined.vertices.positions.len() as u32;
        indices.iter_mut().for_each(|index| *index += first_vertex);
        append(&mut joined.elements[number].indices, indices);
        move_origin(&mut vertices, joined.vertices.origin);
        append_vertices(&mut joined.vertices, vertices);
    }
    Shape { geometry: Box::new(joined), parts, deformer: None }
}

/// The two have the same origin.
pub fn append_cloud(mesh: &mut Mesh, mut cloud: Mesh) {
    let first = mesh.positions.len() as u32;
    let moved = |Patch { part, vertices }| Patch { part, vertices: first + vertices.start..first + vertices.end };
    mesh.patches.extend(cloud.patches.drain(..).map(moved));
    append_vertices(mesh, cloud);
}

fn move_origin(vertices: &mut Mesh, origin: DVec3) {
    let shift = vertices.origin - origin;
    vertices.positions.iter_mut().for_each(|position| *position = (position.as_dvec3() + shift).as_vec3());
    vertices.origin = origin;
}

/// An attribute that only one of the two has is filled in for the other.
fn append_vertices(all: &mut Mesh, more: Mesh) {
    fn append_filled<T: Clone>(all: &mut Vec<T>, more: Vec<T>, span: &std::ops::Range<usize>, absent: T) {
        if !(all.is_empty() && more.is_empty()) {
            all.resize(span.start, absent.clone());
            append(all, more);
            all.resize(span.end, absent);
        }
    }
    let span = all.positions.len()..all.positions.len() + more.positions.len();
    append(&mut all.positions, more.positions);
    append_filled(&mut all.normals, more.normals, &span, Vec3::ZERO);
    append_filled(&mut all.uvs, more.uvs, &span, Vec2::ZERO);
    append_filled(&mut all.second_uvs, more.second_uvs, &span, Vec2::ZERO);
    append_filled(&mut all.colors, more.colors, &span, [u8::MAX; 4]);
    append_filled(&mut all.tangents, more.tangents, &span, Vec4::ZERO);
    append_filled(&mut all.radii, more.radii, &span, 0.0);
    append_filled(&mut all.sources, more.sources, &span, 0);
}

/// Most shapes are of one large piece, which this doesn't copy.
fn append<T>(all: &mut Vec<T>, more: Vec<T>) {
    if all.is_empty() {
        *all = more;
    } else {
        all.extend(more);
    }
}
