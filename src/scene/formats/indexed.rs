//! Geometry whose every corner is one index, as glTF's is: triangles, lines and points.

mod cloud;
mod join;
mod wires;

use std::collections::BTreeSet;

use glam::{DMat3, DVec3, Vec2, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    box_mapping::BoxMapping,
    model::{Geometry, Measures, ModelPart, TriangleCounts},
    udim,
};
use crate::scene::data::{Bounds, Map, Mesh, Part};
pub use join::{Piece, join};

/// Up to this many points are drawn as beads, which rays can meet. More are a cloud.
const MOST_BEADS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topology {
    Triangles,
    Lines,
    Points,
}

pub struct Indexed {
    /// With no indices or parts. A line's or a point's normal may be zero, or they may all be missing.
    vertices: Mesh,
    /// One for each part.
    elements: Vec<Elements>,
}

struct Elements {
    topology: Topology,
    /// Three for each triangle, two for each line, or one for each point.
    indices: Vec<u32>,
    has_uvs: bool,
}

impl Elements {
    fn triangles(&self) -> &[[u32; 3]] {
        if self.topology == Topology::Triangles { self.indices.as_chunks().0 } else { &[] }
    }
}

impl Indexed {
    fn position(&self, vertex: u32) -> DVec3 {
        self.vertices.origin + self.vertices.positions[vertex as usize].as_dvec3()
    }

    fn bounds_of(&self, elements: &Elements, transform: DMat3) -> Bounds {
        let of_run = |run: &[u32]| Bounds::of(run.iter().map(|&vertex| transform * self.position(vertex)));
        elements.indices.par_chunks(1 << 16).map(of_run).reduce(Bounds::default, Bounds::union)
    }
}

impl Geometry for Indexed {
    fn part_bounds(&self) -> Vec<Bounds> {
        self.elements.iter().map(|elements| self.bounds_of(elements, DMat3::IDENTITY)).collect()
    }

    fn measure(&self, transform: DMat3) -> Measures {
        let area_of = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|vertex| transform * self.position(vertex));
            (b - a).cross(c - a).length() / 2.0
        };
        let area = self.elements.iter().flat_map(Elements::triangles).map(area_of).fold(0.0, |sum, area| sum + area);
        let bounds = self.elements.iter().map(|elements| self.bounds_of(elements, transform));
        Measures { area, bounds: bounds.fold(Bounds::EMPTY, Bounds::union) }
    }

    fn has_uvs(&self) -> bool {
        !self.vertices.uvs.is_empty()
    }

    fn count_uvs(&self) -> Vec<TriangleCounts> {
        let count = |elements: &Elements| match elements.has_uvs {
            true => TriangleCounts { with_uvs: elements.triangles().len(), without_uvs: 0 },
            false => TriangleCounts { with_uvs: 0, without_uvs: elements.triangles().len() },
        };
        self.elements.iter().map(count).collect()
    }

    fn project_uvs(&mut self, parts: &FxHashSet<usize>) {
        let mapping = BoxMapping::around(self.vertices.vertex_bounds());
        let Self { vertices, elements } = self;
        vertices.uvs.resize(vertices.positions.len(), Vec2::ZERO);
        let mut copies = FxHashMap::default();
        for (_, elements) in elements.iter_mut().enumerate().filter(|(part, _)| parts.contains(part)) {
            for triangle in elements.indices.as_chunks_mut::<3>().0 {
                let corners = triangle.map(|vertex| vertices.origin + vertices.positions[vertex as usize].as_dvec3());
                let axis = BoxMapping::axis(corners);
                for (vertex, position) in triangle.iter_mut().zip(corners) {
                    *vertex = *copies.entry((*vertex, axis)).or_insert_with(|| vertices.copy_vertex(*vertex));
                    vertices.uvs[*vertex as usize] = mapping.uv(position, axis);
                }
            }
        }
    }

    fn udim_tiles(&self, part: usize, sampling: &Map) -> BTreeSet<u32> {
        let tile = |triangle: &[u32; 3]| {
            let sum: Vec2 = triangle.iter().map(|&vertex| self.vertices.uvs.get(vertex as usize)).sum::<Option<_>>()?;
            udim::number_at(sampling.image_from_uv().transform_point2(sum / 3.0))
        };
        self.elements[part].triangles().iter().filter_map(tile).collect()
    }

    fn vertices_to_deform(&mut self) -> Option<&mut Mesh> {
        Some(&mut self.vertices).filter(|vertices| !vertices.sources.is_empty())
    }

    fn into_mesh(self: Box<Self>, parts: Vec<ModelPart>, model_size: f64) -> Mesh {
        let Self { vertices: mut mesh, elements } = *self;
        let is_one_cloud = matches!(&elements[..], [only] if only.topology == Topology::Points);
        let count = |topology| elements.iter().filter(|it| it.topology == topology).map(|it| it.indices.len()).sum();
        let line_radius = wires::line_radius(model_size, count(Topology::Lines));
        let has_beads = count(Topology::Points) <= MOST_BEADS;
        if !is_one_cloud || has_beads {
            mesh.normals.resize(mesh.positions.len(), Vec3::ZERO);
        }
        for (index, (Elements { topology, indices, .. }, part)) in elements.into_iter().zip(parts).enumerate() {
            let first = mesh.indices.len() as u32;
            match topology {
                Topology::Triangles if first == 0 => mesh.indices = indices,
                Topology::Triangles => mesh.indices.extend(indices),
                Topology::Lines => wires::add_tubes(&mut mesh, &indices, line_radius),
                Topology::Points if has_beads => wires::add_beads(&mut mesh, &indices, model_size),
                Topology::Points if is_one_cloud => mesh = cloud::of(&mesh, indices, index, model_size),
                Topology::Points => {
                    let cloud = cloud::of(&mesh, indices, index, model_size);
                    join::append_cloud(&mut mesh, cloud);
                }
            }
            mesh.parts.push(Part { material: part.material, indices: first..mesh.indices.len() as u32 });
        }
        // The vertices that tubes and beads were made around are left, though nothing draws them.
        mesh.normals.iter_mut().filter(|normal| **normal == Vec3::ZERO).for_each(|normal| *normal = Vec3::Y);
        mesh.bounds = mesh.vertex_bounds();
        mesh
    }
}
