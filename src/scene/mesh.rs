//! Indexed triangles and their placements.

use std::ops::Range;

use glam::{DAffine3, DVec3, Vec2, Vec3, Vec4};

use super::Bounds;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// The centre of `bounds`. Keeping it apart lets `f32` positions serve for map coordinates in the millions.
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
    pub indices: Vec<u32>,
    /// One for each material name. Loaded parts share no vertices.
    pub parts: Vec<Part>,
    /// In the file's coordinates.
    pub bounds: Bounds,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    pub material: String,
    pub indices: Range<u32>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instance {
    pub mesh: usize,
    /// From the file's coordinates, which are `origin + position`.
    pub world_from_model: DAffine3,
    /// For each part of the mesh, an index into the scene's materials.
    pub materials: Vec<usize>,
}

impl Mesh {
    pub fn indices_of(&self, part: &Part) -> &[u32] {
        &self.indices[part.indices.start as usize..part.indices.end as usize]
    }
}
