//! Indexed triangles and their placements.

use std::ops::Range;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};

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
    /// sRGB; or empty. A vertex with no colour in the file has the one that shows its material unchanged.
    pub colors: Vec<[u8; 4]>,
    /// Along growing `u`, with the bitangent's sign in `w`; zero where there is none; or empty.
    pub tangents: Vec<Vec4>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
    /// One for each material name. Loaded parts share no vertices.
    pub parts: Vec<Part>,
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

    /// Three for each of the part's triangles.
    pub(crate) fn indices_of(&self, part: &Part) -> &[u32] {
        &self.indices[part.indices.start as usize..part.indices.end as usize]
    }
}
