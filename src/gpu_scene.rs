//! A scene as the device holds it. Each update uploads only what has changed.

mod clusters;
mod components;
mod geometry;
mod materials;

pub use clusters::{Cluster, Clustered, Extent};
pub use geometry::Geometry;
pub use materials::{Features, Materials};

use crate::{
    gpu::Recorder,
    scene::{Bounds, Instance, Light, Scene, Settings},
};
use anyhow::Result;
use std::sync::Arc;

pub struct GpuScene {
    pub geometry: Geometry,
    pub materials: Materials,
    pub instances: Vec<Instance>,
    pub bounds: Bounds,
    pub lights: Vec<Light>,
    pub settings: Settings,
    /// Changes whenever the geometry, the instances or the materials do.
    pub revision: u64,
}

impl GpuScene {
    pub fn new(rec: &mut Recorder) -> Result<Self> {
        Ok(Self {
            geometry: Geometry::new(rec, &[])?,
            materials: Materials::new(rec)?,
            instances: Vec::new(),
            bounds: Bounds::EMPTY,
            lights: Vec::new(),
            settings: Settings::default(),
            revision: 0,
        })
    }

    /// Returns warnings about what the device couldn't take as it was.
    pub fn update(&mut self, rec: &mut Recorder, scene: &Scene) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        let new_meshes = !same_objects(&self.geometry.sources, &scene.meshes);
        if new_meshes {
            self.geometry = Geometry::new(rec, &scene.meshes)?;
        }
        let new_materials = self.materials.update(rec, scene, &mut warnings)?;
        if new_meshes || new_materials || self.instances != scene.instances {
            self.instances.clone_from(&scene.instances);
            self.bounds = scene.bounds();
            self.revision += 1;
        }
        self.lights.clone_from(&scene.lights);
        self.settings = scene.settings;
        Ok(warnings)
    }
}

pub fn same_objects<T>(a: &[Arc<T>], b: &[Arc<T>]) -> bool {
    a.iter().map(Arc::as_ptr).eq(b.iter().map(Arc::as_ptr))
}
