//! A model file as the loader sees it, whatever its format: shapes in parts, where they stand, and the materials that it
//! defines.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Result, ensure};
use glam::{DAffine3, DMat3, DVec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{
    files::{Files, Opened},
    parts::{PartEdits, PartInfo},
    recipe::Recipe,
};
use crate::scene::data::{
    Bounds, Map, Mesh, Projection, limits,
    messages::Warnings,
    motion::{Deformer, LEAST_SCALE, NodeLight, Rig},
};

/// The name of the material of faces that have none, by which a scene can set it.
pub const UNNAMED: &str = "default";

/// What a scene asks of a file as it is read. A name that is left out means the file's own choice.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Choices {
    pub scene: Option<String>,
    pub variant: Option<String>,
    pub animation: Option<String>,
    pub parts: PartEdits,
}

#[derive(Default)]
pub struct Model {
    pub path: PathBuf,
    pub shapes: Vec<Shape>,
    pub placed: Vec<Placed>,
    /// As the file counts them.
    pub vertex_count: usize,
    pub definitions: Vec<Box<dyn Definition>>,
    /// The other files that it was read from, but for images.
    pub libraries: Vec<PathBuf>,
    pub names: Names,
    pub rig: Option<Arc<Rig>>,
    pub lights: Vec<NodeLight>,
    pub cameras: Vec<NodeCamera>,
    pub warnings: Warnings,
}

/// What a scene can pick by name.
#[derive(Clone, Debug, Default, Serialize)]
#[doc(hidden)]
pub struct Names {
    pub parts: Vec<PartInfo>,
    pub scenes: Vec<String>,
    pub variants: Vec<String>,
    pub animations: Vec<String>,
    pub cameras: Vec<String>,
}

pub struct NodeCamera {
    pub name: String,
    pub node: usize,
    pub projection: Projection,
}

/// What becomes one mesh.
pub struct Shape {
    pub geometry: Box<dyn Geometry>,
    pub parts: Vec<ModelPart>,
    pub deformer: Option<Arc<Deformer>>,
}

impl Shape {
    fn bounds(&self) -> Bounds {
        self.geometry.part_bounds().into_iter().fold(Bounds::EMPTY, Bounds::union)
    }
}

/// A shape where the model has it.
pub struct Placed {
    pub shape: usize,
    /// At rest.
    pub model_from_shape: DAffine3,
    pub follows: Option<Following>,
}

#[derive(Clone, Copy)]
pub struct Following {
    pub node: usize,
    pub node_from_shape: DAffine3,
}

/// The triangles, lines or points that share a material.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct ModelPart {
    pub material: String,
    /// The material that the scene gives it instead, as one of the model's named parts.
    pub replacement: Option<String>,
    pub triangles: usize,
    pub lines: usize,
    pub points: usize,
    pub has_colors: bool,
    /// An index into `definitions`.
    pub definition: Option<usize>,
    /// What to say if the scene does not define the material either.
    pub if_undefined: Option<String>,
}

impl ModelPart {
    /// One that the file gives no material.
    pub fn unnamed() -> Self {
        Self { material: UNNAMED.into(), ..Self::default() }
    }
}

/// A shape in whatever form its format reads quickest. `info` needs no more, so a mesh is made only to be drawn.
pub trait Geometry: Send + Sync {
    fn part_bounds(&self) -> Vec<Bounds>;
    fn measure(&self, transform: DMat3) -> Measures;
    fn has_uvs(&self) -> bool;
    /// For each part.
    fn count_uvs(&self) -> Vec<TriangleCounts>;
    /// Gives texture coordinates to the triangles of these parts that have none.
    fn project_uvs(&mut self, parts: &FxHashSet<usize>);
    fn udim_tiles(&self, part: usize, sampling: &Map) -> BTreeSet<u32>;
    /// Those of a shape that has a deformer.
    fn vertices_to_deform(&mut self) -> Option<&mut Mesh> {
        None
    }
    /// Lines and points have no width of their own, and take it from `model_size`, which is in the shape's units.
    fn into_mesh(self: Box<Self>, parts: Vec<ModelPart>, model_size: f64) -> Mesh;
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

pub fn open(files: &Files, path: &Path) -> Result<Opened> {
    let opened = files.open(path, limits::MODEL_BYTES)?;
    ensure!(opened.size > 0, "{} is empty; export or download it again", path.display());
    Ok(opened)
}

impl Model {
    /// Its own file, its libraries, and every image that they name.
    pub fn files(&self, files: &Files) -> Vec<PathBuf> {
        let images = self.definitions.iter().flat_map(|definition| definition.images(files, &self.path));
        self.libraries.iter().chain([&self.path]).cloned().chain(images).collect()
    }

    /// Adds one that stands once, where its coordinates say.
    pub fn add_shape(&mut self, shape: Shape) {
        self.placed.push(Placed { shape: self.shapes.len(), model_from_shape: DAffine3::IDENTITY, follows: None });
        self.shapes.push(shape);
    }

    /// At rest, and before any skin.
    pub fn bounds(&self) -> Bounds {
        let bounds = Vec::from_iter(self.shapes.iter().map(Shape::bounds));
        let placed = self.placed.iter().map(|placed| bounds[placed.shape].transformed(&placed.model_from_shape));
        placed.fold(Bounds::EMPTY, Bounds::union)
    }

    /// One for each shape.
    pub fn into_meshes(self) -> Vec<Mesh> {
        let sizes = self.sizes_for_shapes();
        let into_mesh = |(shape, size): (Shape, f64)| shape.geometry.into_mesh(shape.parts, size);
        self.shapes.into_par_iter().zip(sizes).map(into_mesh).collect()
    }

    /// The model's diagonal, in each shape's units. Only lines and points need it.
    fn sizes_for_shapes(&self) -> Vec<f64> {
        if self.shapes.iter().flat_map(|shape| &shape.parts).all(|part| part.lines + part.points == 0) {
            return vec![1.0; self.shapes.len()];
        }
        let diagonal = 2.0 * self.bounds().radius();
        let mut scales = vec![0.0f64; self.shapes.len()];
        for Placed { shape, model_from_shape: to_model, .. } in &self.placed {
            scales[*shape] = [to_model.x_axis, to_model.y_axis, to_model.z_axis]
                .map(DVec3::length)
                .into_iter()
                .fold(scales[*shape], f64::max);
        }
        // One that is scaled to nothing at rest is taken to grow to its own size.
        let size_for = |(shape, scale): (&Shape, f64)| match diagonal / scale {
            size if scale > 2.0 * LEAST_SCALE && size > 0.0 => size,
            _ => Some(2.0 * shape.bounds().radius()).filter(|size| *size > 0.0).unwrap_or(1.0),
        };
        self.shapes.iter().zip(scales).map(size_for).collect()
    }
}
