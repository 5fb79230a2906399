//! What a scene holds, in figures.

use std::{collections::BTreeMap, path::PathBuf};

use glam::DAffine3;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer, ser::SerializeMap};

use super::model::{Model, Names};
use crate::scene::data::{Bounds, Instance, MapKey, Material, Scene};

/// Triangles, area and bounds are those of the world: every instance counts, where it stands.
#[derive(Clone, Debug, Serialize)]
#[doc(hidden)]
pub struct Info {
    pub triangles: u64,
    pub lines: u64,
    pub points: u64,
    /// Of the distinct models: OBJ's `v` lines, glTF's and PLY's rows, or the different places of STL's corners.
    pub vertices: usize,
    pub area: f64,
    /// `None` with nothing to draw.
    pub bounds: Option<Bounds>,
    pub models: usize,
    pub instances: usize,
    pub lights: usize,
    /// The environment image's width and height.
    pub environment: Option<[u32; 2]>,
    /// In seconds, of the chosen animations.
    pub duration: Option<f64>,
    #[serde(flatten)]
    pub names: Names,
    pub materials: Vec<MaterialInfo>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

/// Serialises as one object, with the material's keys beside its name.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct MaterialInfo {
    pub material: Material,
    pub triangles: u64,
    pub maps: BTreeMap<MapKey, PathBuf>,
}

impl Serialize for MaterialInfo {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("name", &self.material.name)?;
        object.serialize_entry("triangles", &self.triangles)?;
        for key in Material::KEYS {
            object.serialize_entry(key.name, &key.get(&self.material))?;
        }
        object.serialize_entry("vertex_colors", &self.material.vertex_colors)?;
        let maps = self.maps.iter().map(|(key, path)| (key, path.to_string_lossy()));
        object.serialize_entry("maps", &BTreeMap::from_iter(maps))?;
        object.end()
    }
}

pub(super) fn summarize(scene: Scene, models: &[Model]) -> Info {
    let shapes = Vec::from_iter(models.iter().flat_map(|model| &model.shapes));
    let with_paths = |material: Material| {
        let maps = material.maps.iter().map(|(key, map)| (*key, scene.textures[map.texture].path.clone())).collect();
        MaterialInfo { material, triangles: 0, maps }
    };
    let mut materials = Vec::from_iter(scene.materials.into_iter().map(with_paths));

    // Instances that differ only in where they stand are measured once.
    let pose =
        |instance: &Instance| (instance.mesh, instance.world_from_model.matrix3.to_cols_array().map(f64::to_bits));
    let distinct = FxHashMap::from_iter(scene.instances.iter().map(|instance| (pose(instance), instance)));
    let measures: FxHashMap<_, _> = (distinct.into_par_iter())
        .map(|(pose, instance)| (pose, shapes[instance.mesh].geometry.measure(instance.world_from_model.matrix3)))
        .collect();
    let mut area = 0.0;
    let mut lines = 0;
    let mut points = 0;
    let mut bounds = Bounds::EMPTY;
    for instance in &scene.instances {
        let own = measures[&pose(instance)];
        area += own.area;
        bounds =
            bounds.union(own.bounds.transformed(&DAffine3::from_translation(instance.world_from_model.translation)));
        for (part, &material) in shapes[instance.mesh].parts.iter().zip(&instance.materials) {
            materials[material].triangles += part.triangles as u64;
            lines += part.lines as u64;
            points += part.points as u64;
        }
    }
    Info {
        triangles: materials.iter().map(|material| material.triangles).sum(),
        lines,
        points,
        vertices: models.iter().map(|model| model.vertex_count).sum(),
        duration: scene.motion.map(|motion| motion.duration()),
        names: all_names(models),
        area,
        bounds: (!bounds.is_empty()).then_some(bounds),
        models: models.len(),
        instances: scene.instances.len(),
        lights: scene.lights.len() + scene.model_lights.len(),
        environment: scene.environment.and_then(|environment| environment.image).map(|image| image.dimensions().into()),
        materials,
        warnings: scene.warnings,
        files: scene.files,
    }
}

fn all_names(models: &[Model]) -> Names {
    let mut all = Names::default();
    for Model { names, .. } in models {
        all.parts.extend_from_slice(&names.parts);
        all.scenes.extend_from_slice(&names.scenes);
        all.variants.extend_from_slice(&names.variants);
        all.animations.extend_from_slice(&names.animations);
        all.cameras.extend_from_slice(&names.cameras);
    }
    all
}
