//! A model file as the loader sees it, whatever its format: triangles in parts, and the materials that it defines.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use glam::DMat3;
use rustc_hash::FxHashSet;

use super::{files::Files, recipe::Recipe};
use crate::scene::data::{Bounds, Map, Mesh, messages::Warnings};

/// The name of the material of faces that have none, by which a scene can set it.
pub const UNNAMED: &str = "default";

pub struct Model {
    pub path: PathBuf,
    pub geometry: Box<dyn Geometry>,
    pub parts: Vec<ModelPart>,
    pub definitions: Vec<Box<dyn Definition>>,
    /// The other files that those came from.
    pub libraries: Vec<PathBuf>,
    pub warnings: Warnings,
}

/// The triangles that share a material.
pub struct ModelPart {
    pub material: String,
    pub triangles: usize,
    pub has_colors: bool,
    /// An index into `definitions`.
    pub definition: Option<usize>,
    /// What to say if the scene does not define the material either.
    pub if_undefined: Option<String>,
}

impl ModelPart {
    /// One that the file gives no material.
    pub fn unnamed(triangles: usize, has_colors: bool) -> Self {
        Self { material: UNNAMED.into(), triangles, has_colors, definition: None, if_undefined: None }
    }
}

/// Triangles in whatever form their format reads quickest. `info` needs no more, so a mesh is made only to be drawn.
pub trait Geometry: Send + Sync {
    /// As the file counts them.
    fn vertex_count(&self) -> usize;
    fn part_bounds(&self) -> Vec<Bounds>;
    fn measure(&self, transform: DMat3) -> Measures;
    fn has_uvs(&self) -> bool;
    /// For each part.
    fn count_uvs(&self) -> Vec<TriangleCounts>;
    /// Gives texture coordinates to the triangles of these parts that have none.
    fn project_uvs(&mut self, parts: &FxHashSet<usize>);
    fn udim_tiles(&self, part: usize, sampling: &Map) -> BTreeSet<u32>;
    fn into_mesh(self: Box<Self>, parts: Vec<ModelPart>) -> Mesh;
}

#[derive(Clone, Copy, Default)]
pub struct Measures {
    pub area: f64,
    pub bounds: Bounds,
}

#[derive(Clone, Default)]
pub struct TriangleCounts {
    pub with_uvs: usize,
    pub without_uvs: usize,
}

/// A material as its file has it. It is converted, and its faults are told, only if it is used.
pub trait Definition: Send + Sync {
    fn name(&self) -> &str;
    fn recipe(&self, files: &Files, model: &Path, warnings: &mut Warnings) -> Recipe;
    /// The images that it names and that exist, whether or not a map is made of each.
    fn images(&self, files: &Files, model: &Path) -> Vec<PathBuf>;
}

impl Model {
    /// Its own file, its libraries, and every image that they name.
    pub fn files(&self, files: &Files) -> Vec<PathBuf> {
        let images = self.definitions.iter().flat_map(|definition| definition.images(files, &self.path));
        self.libraries.iter().chain([&self.path]).cloned().chain(images).collect()
    }

    pub fn into_mesh(self) -> Mesh {
        self.geometry.into_mesh(self.parts)
    }
}
