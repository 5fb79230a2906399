//! Indexed triangles and their placements.

use std::{ops::Range, sync::Arc};

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::Bounds;

/// One model's triangles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The model's centre. Keeping it apart lets `f32` positions serve for map coordinates in the millions.
    pub origin: DVec3,
    /// Relative to `origin`.
    pub positions: Vec<Vec3>,
    /// Of unit length.
    pub normals: Vec<Vec3>,
    /// As in the file, with `v` up; or empty.
    pub uvs: Vec<Vec2>,
    /// For the maps that ask for them; or empty, and then those take `uvs`.
    pub second_uvs: Vec<Vec2>,
    /// sRGB and opacity; or empty. A vertex with no colour in the file has the one that shows its material unchanged.
    pub colors: Vec<[u8; 4]>,
    /// Along growing `u`, with the bitangent's sign in `w`; zero where there is none; or empty.
    pub tangents: Vec<Vec4>,
    /// Of the points of a cloud; or empty.
    pub radii: Vec<f32>,
    /// In a mesh that is skinned or morphed, which of the file's vertices each one follows; or empty.
    pub sources: Vec<u32>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// One for each material name. Loaded parts share no vertices.
    pub parts: Vec<Part>,
    /// The vertices that are drawn as points.
    pub patches: Vec<Patch>,
    /// In the file's coordinates.
    pub bounds: Bounds,
}

/// The triangles of a mesh that share a material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// Its name in the file.
    pub material: String,
    /// A run of the mesh's.
    pub indices: Range<u32>,
}

/// Points of a cloud that lie near each other. The first quarter of them is an even sample of them all, and so on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    /// The part whose material they have.
    pub part: usize,
    /// A run of the mesh's, no longer than `MOST_POINTS`.
    pub vertices: Range<u32>,
}

impl Patch {
    /// In one patch.
    pub const MOST_POINTS: usize = 1 << 14;
}

/// A mesh, placed in the scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instance {
    /// An index into the scene's meshes.
    pub mesh: usize,
    /// From the file's coordinates, which are `origin + position`.
    pub world_from_model: DAffine3,
    /// For each part of the mesh, an index into the scene's materials.
    pub materials: Vec<usize>,
}

impl Mesh {
    /// A smooth surface over the unit square, whose points are also its texture coordinates. Seen from the front, the
    /// first runs to the right and the second upwards.
    pub fn from_surface(columns: u32, rows: u32, position: impl Fn(Vec2) -> Vec3) -> Self {
        const STEP: f32 = 1e-3;
        let grid =
            |columns: u32, rows: u32| (0..rows).flat_map(move |row| (0..columns).map(move |column| (column, row)));
        let uvs = Vec::from_iter(
            grid(columns + 1, rows + 1).map(|(x, y)| Vec2::new(x as f32 / columns as f32, y as f32 / rows as f32)),
        );
        let normal = |uv: &Vec2| {
            // Stepping in from the edges keeps clear of a pole, where the surface has no width.
            let uv = uv.with_y(uv.y.clamp(STEP, 1.0 - STEP));
            let slope = |axis: Vec2| (position(uv + STEP * axis) - position(uv - STEP * axis)).normalize_or_zero();
            slope(Vec2::X).cross(slope(Vec2::Y)).normalize_or(Vec3::Y)
        };
        let quad = |(x, y)| [0, 1, columns + 2, 0, columns + 2, columns + 1].map(|step| y * (columns + 1) + x + step);
        let indices = Vec::from_iter(grid(columns, rows).flat_map(quad));
        let bounds = Bounds::of(uvs.iter().map(|&uv| position(uv).as_dvec3()));
        Self {
            origin: bounds.center(),
            positions: uvs.iter().map(|&uv| position(uv) - bounds.center().as_vec3()).collect(),
            normals: uvs.iter().map(normal).collect(),
            parts: vec![Part { material: String::new(), indices: 0..indices.len() as u32 }],
            uvs,
            indices,
            bounds,
            ..Self::default()
        }
    }

    /// Whether two lists hold the very same meshes, but for other poses of those that deform.
    pub(crate) fn are_posed_alike(these: &[Arc<Self>], those: &[Arc<Self>]) -> bool {
        let has_same_vertices = |a: &Self, b: &Self| {
            (&a.sources, &a.uvs, &a.second_uvs, &a.colors, &a.radii)
                == (&b.sources, &b.uvs, &b.second_uvs, &b.colors, &b.radii)
                && (a.positions.len(), a.normals.len(), a.tangents.len())
                    == (b.positions.len(), b.normals.len(), b.tangents.len())
        };
        let has_same_faces =
            |a: &Self, b: &Self| (&a.indices, &a.parts, &a.patches) == (&b.indices, &b.parts, &b.patches);
        let is_alike = |(a, b): (&Arc<Self>, &Arc<Self>)| {
            Arc::ptr_eq(a, b) || (!a.sources.is_empty() && has_same_vertices(a, b) && has_same_faces(a, b))
        };
        these.len() == those.len() && these.iter().zip(those).all(is_alike)
    }

    /// Adds a copy of a vertex, and returns its index.
    pub(crate) fn copy_vertex(&mut self, vertex: u32) -> u32 {
        fn copy<T: Copy>(values: &mut Vec<T>, vertex: u32) {
            values.extend(values.get(vertex as usize).copied());
        }
        copy(&mut self.positions, vertex);
        copy(&mut self.normals, vertex);
        copy(&mut self.uvs, vertex);
        copy(&mut self.second_uvs, vertex);
        copy(&mut self.colors, vertex);
        copy(&mut self.tangents, vertex);
        copy(&mut self.radii, vertex);
        copy(&mut self.sources, vertex);
        self.positions.len() as u32 - 1
    }

    /// These vertices, in this order, with no triangles or parts.
    pub(crate) fn select_vertices(&self, vertices: &[u32]) -> Self {
        fn select<T: Copy + Send + Sync>(values: &[T], vertices: &[u32]) -> Vec<T> {
            let vertices = if values.is_empty() { &[] } else { vertices };
            vertices.par_iter().with_min_len(4096).map(|&vertex| values[vertex as usize]).collect()
        }
        Self {
            origin: self.origin,
            positions: select(&self.positions, vertices),
            normals: select(&self.normals, vertices),
            uvs: select(&self.uvs, vertices),
            second_uvs: select(&self.second_uvs, vertices),
            colors: select(&self.colors, vertices),
            tangents: select(&self.tangents, vertices),
            radii: select(&self.radii, vertices),
            sources: select(&self.sources, vertices),
            ..Self::default()
        }
    }

    /// For a mesh whose triangles share no vertices.
    pub(crate) fn set_face_normals(&mut self) {
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize].as_dvec3());
            let normal = (b - a).cross(c - a).normalize_or(DVec3::Y).as_vec3();
            triangle.iter().for_each(|&vertex| self.normals[vertex as usize] = normal);
        }
    }

    /// Around all its vertices.
    pub(crate) fn vertex_bounds(&self) -> Bounds {
        let of_run = |run: &[Vec3]| {
            let min = run.iter().copied().fold(Vec3::MAX, Vec3::min);
            let max = run.iter().copied().fold(Vec3::MIN, Vec3::max);
            Bounds { min: self.origin + min.as_dvec3(), max: self.origin + max.as_dvec3() }
        };
        self.positions.par_chunks(1 << 16).map(of_run).reduce(Bounds::default, Bounds::union)
    }

    /// The texture coordinates that a map goes by.
    pub(crate) fn uvs_for(&self, second_uvs: bool) -> &Vec<Vec2> {
        if second_uvs && !self.second_uvs.is_empty() { &self.second_uvs } else { &self.uvs }
    }

    /// Three for each of the part's triangles.
    pub(crate) fn indices_of(&self, part: &Part) -> &[u32] {
        &self.indices[part.indices.start as usize..part.indices.end as usize]
    }
}
