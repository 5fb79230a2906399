//! Makes a mesh with one index for each corner out of three.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{ABSENT, Corner, NORMAL, POSITION, Polygons, UV, normals};
use crate::scene::data::{
    Bounds, Material, Mesh, Part, srgb_from_linear,
    subject::{self, Piece},
};
use crate::scene::formats::model::ModelPart;

impl Polygons {
    pub(super) fn weld(mut self, parts: Vec<ModelPart>) -> Mesh {
        normals::complete(&mut self);
        let mut runs_of_part = vec![Vec::new(); self.parts.len()];
        self.runs().for_each(|(part, triangles)| runs_of_part[part].push(triangles));
        let mut mesh = Mesh::default();
        mesh.indices.reserve_exact(self.parts.iter().map(|part| part.triangles * 3).sum());
        let mut welder = Welder::new(self.positions.len());
        let color_scale = self.color_scale();
        for (runs, part) in runs_of_part.iter().zip(parts) {
            let grey = uncolored_grey(&part);
            let first_index = mesh.indices.len() as u32;
            welder.start_part();
            for run in runs {
                mesh.indices.extend(run.as_flattened().iter().map(|corner| welder.vertex(*corner)));
            }
            mesh.parts.push(Part { material: part.material, indices: first_index..mesh.indices.len() as u32 });
            if !self.colors.is_empty() {
                let color =
                    |vertex: &Vertex| color_bytes(self.colors[vertex.corner[POSITION] as usize], color_scale, grey);
                mesh.colors.extend(welder.vertices[welder.part_start as usize..].iter().map(color));
            }
        }
        self.batches = Vec::new();

        let corners = || welder.vertices.par_iter().map(|vertex| vertex.corner);
        let positions = || corners().map(|corner| self.positions[corner[POSITION] as usize]);
        mesh.bounds = positions().fold(Bounds::default, Bounds::including).reduce(Bounds::default, Bounds::union);
        let triangles = mesh.indices.as_chunks::<3>().0;
        let position = |vertex: u32| self.positions[welder.vertices[vertex as usize].corner[POSITION] as usize];
        let pieces = |stride| triangles.par_iter().step_by(stride).map(|each| Piece::triangle(each.map(position), 0.0));
        mesh.origin = subject::bounds(mesh.bounds, triangles.len().div_ceil(subject::SAMPLES), pieces).center();
        mesh.positions = positions().map(|position| (position - mesh.origin).as_vec3()).collect();
        mesh.normals = corners().map(|corner| self.normals[corner[NORMAL] as usize]).collect();
        if corners().any(|corner| corner[UV] != ABSENT) {
            mesh.uvs = corners().map(|corner| self.uvs.get(corner[UV] as usize).copied().unwrap_or_default()).collect();
        }
        mesh
    }

    /// What makes bytes of the colours, which run to 255 if any exceeds 1.
    pub(super) fn color_scale(&self) -> f32 {
        // Rounding in an exporter can leave a 1 slightly over.
        let is_bytes = |color: &Vec3| color.is_finite() && color.max_element() > 1.001;
        if self.colors.iter().any(is_bytes) { 1.0 } else { 255.0 }
    }
}

/// The sRGB code for a part's vertices that have no colour. With no material of its own, a coloured part's base colour
/// is 1, so the default grey goes in the vertices.
pub fn uncolored_grey(part: &ModelPart) -> u8 {
    let default_grey = (srgb_from_linear(Material::default().base_color.x) * 255.0).round() as u8;
    if part.has_colors && part.definition.is_none() { default_grey } else { u8::MAX }
}

pub fn color_bytes(color: Vec3, scale: f32, grey: u8) -> [u8; 4] {
    let [r, g, b] = if color.is_finite() { (color * scale + 0.5).to_array().map(|part| part as u8) } else { [grey; 3] };
    [r, g, b, u8::MAX]
}

/// Numbers the distinct corners of each part.
///
/// The vertices at one position form a short chain. That is faster than hashing, because faces name positions in
/// nearly the order they are stored in. Only a position with very many, such as a cone's tip, spills into a table.
struct Welder {
    vertices: Vec<Vertex>,
    latest_at_position: Vec<u32>,
    spilled: FxHashMap<Corner, u32>,
    part_start: u32,
}

struct Vertex {
    corner: Corner,
    earlier_at_position: u32,
}

impl Welder {
    const LONGEST_CHAIN: usize = 12;

    fn new(positions: usize) -> Self {
        let vertices = Vec::with_capacity(positions + positions / 8);
        Self { vertices, latest_at_position: vec![ABSENT; positions], spilled: FxHashMap::default(), part_start: 0 }
    }

    fn start_part(&mut self) {
        self.part_start = self.vertices.len() as u32;
        self.spilled = FxHashMap::default();
    }

    #[inline]
    fn vertex(&mut self, corner: Corner) -> u32 {
        let new = self.vertices.len() as u32;
        let latest = &mut self.latest_at_position[corner[POSITION] as usize];
        let mut candidate = *latest;
        for _ in 0..Self::LONGEST_CHAIN {
            if !(self.part_start..new).contains(&candidate) {
                self.vertices.push(Vertex { corner, earlier_at_position: *latest });
                *latest = new;
                return new;
            }
            let vertex = &self.vertices[candidate as usize];
            if vertex.corner == corner {
                return candidate;
            }
            candidate = vertex.earlier_at_position;
        }
        *self.spilled.entry(corner).or_insert_with(|| {
            self.vertices.push(Vertex { corner, earlier_at_position: ABSENT });
            new
        })
    }
}
