//! A scene as the device holds it. Each update uploads only what has changed.

mod atlas;
mod beams;
mod clusters;
mod components;
mod environment;
mod extent;
mod features;
mod foliage;
mod geometry;
mod groups;
mod irradiance;
mod materials;
mod panorama;
mod shadowed;
mod tables;
mod twins;

pub use clusters::{Cluster, Clustered};
pub use environment::EnvironmentMaps;
pub use extent::Extent;
pub use features::Features;
pub use geometry::Geometry;
pub use groups::{Group, Groups};
pub use materials::Materials;
pub use tables::Tables;

use crate::{
    gpu::Recorder,
    scene::{Bounds, Environment, Instance, Light, Scene, Settings, same_objects},
};
use anyhow::Result;
use shadowed::Shadowed;
use std::sync::{Arc, OnceLock};

pub struct GpuScene {
    pub geometry: Geometry,
    pub materials: Materials,
    pub instances: Vec<Instance>,
    pub groups: Groups,
    pub bounds: Bounds,
    /// The same, without specks that are far from all else.
    pub subject: Bounds,
    /// Of any one instance, as far as it is within `subject`.
    pub largest_radius: f64,
    pub lights: Vec<Light>,
    pub environment: Option<Environment>,
    pub environment_maps: EnvironmentMaps,
    /// The height of an unseen floor that shows shadows.
    pub floor: Option<f64>,
    pub settings: Settings,
    /// Changes whenever what casts shadows does.
    pub revision: u64,
    shadowed: Shadowed,
    tables: OnceLock<Tables>,
}

impl GpuScene {
    pub fn new(rec: &mut Recorder) -> Result<Self> {
        Ok(Self {
            geometry: Geometry::new(rec, &[])?,
            materials: Materials::new(rec)?,
            instances: Vec::new(),
            groups: Groups::default(),
            bounds: Bounds::EMPTY,
            subject: Bounds::EMPTY,
            largest_radius: 0.0,
            lights: Vec::new(),
            environment: None,
            environment_maps: EnvironmentMaps::unused(rec)?,
            floor: None,
            settings: Settings::default(),
            revision: 0,
            shadowed: Shadowed::default(),
            tables: OnceLock::new(),
        })
    }

    /// Returns warnings about what the device couldn't take as it was.
    pub fn update(&mut self, rec: &mut Recorder, scene: &Scene) -> Result<Vec<String>> {
        let new_meshes = !same_objects(&self.geometry.sources, &scene.meshes);
        let new_instances = new_meshes || self.instances != scene.instances;
        if new_instances || self.materials.sources.len() != scene.materials.len() {
            scene.check_instances()?;
        }
        if new_meshes {
            self.geometry = Geometry::new(rec, &scene.meshes)?;
        }
        if new_instances || self.settings.optimize != scene.settings.optimize {
            self.instances.clone_from(&scene.instances);
            self.groups = Groups::of(scene, &self.geometry);
            self.geometry.reserve_instances(rec, scene.instances.len())?;
            self.tables.take();
            self.bounds = scene.bounds();
            self.subject = scene.subject_bounds();
            self.largest_radius = largest_radius(scene).min(self.subject.radius());
            self.floor = None;
            self.revision += 1;
        }
        self.settings = scene.settings;
        let mut warnings = Vec::new();
        let new_materials = !self.materials.are_those_of(scene);
        if new_materials {
            self.revision += u64::from(self.materials.update(rec, scene, &mut warnings)?);
            self.tables.take();
        }
        if new_materials || new_instances {
            self.revision += u64::from(self.materials.set_dithered(&foliage::find(scene)));
        }

        let lighting = scene.lighting();
        self.update_environment(rec, lighting.environment)?;
        lighting.lights.as_ref().clone_into(&mut self.lights);
        let has_floor = lighting.has_floor && !self.bounds.is_empty();
        self.floor = has_floor.then(|| self.floor.unwrap_or_else(|| scene.floor_height(&self.subject)));
        let candidates = if self.settings.shadows && !self.bounds.is_empty() { &self.lights[..] } else { &[] };
        let shadowed = Shadowed::choose(candidates, &self.bounds);
        warnings.extend(shadowed.warnings_since(&self.shadowed));
        self.shadowed = shadowed;
        Ok(warnings)
    }

    pub fn tables(&self, rec: &mut Recorder) -> Result<&Tables> {
        if let Some(tables) = self.tables.get() {
            return Ok(tables);
        }
        let tables = Tables::new(rec, &self.geometry, &self.materials, &self.instances, &self.groups)?;
        Ok(self.tables.get_or_init(|| tables))
    }

    /// The indices of the lights that cast shadows, in order.
    pub fn shadowed_lights(&self) -> &[usize] {
        &self.shadowed.lights
    }

    /// For each part of an instance, whether it has faces that lie back to back with others. `None` if the two sides
    /// would look the same anyway.
    pub fn parts_with_twins(&self, instance: &Instance) -> Option<&[bool]> {
        let is_plain = |&material: &usize| {
            let features = self.materials.each[material];
            material == instance.materials[0] && features.maps == 0 && !features.vertex_colors
        };
        if !self.settings.back_faces || instance.materials.iter().all(is_plain) {
            return None;
        }
        let find = || twins::parts_with_twins(&self.geometry.sources[instance.mesh]);
        Some(self.geometry.meshes[instance.mesh].has_twins.get_or_init(find))
    }

    fn update_environment(&mut self, rec: &mut Recorder, environment: Option<Environment>) -> Result<()> {
        let source =
            |environment: &Option<Environment>| environment.as_ref().map(|given| given.image.as_ref().map(Arc::as_ptr));
        if source(&environment) != source(&self.environment) {
            self.environment_maps = match &environment {
                None => EnvironmentMaps::unused(rec)?,
                Some(environment) => EnvironmentMaps::new(rec, &environment.panorama())?,
            };
        }
        self.environment = environment;
        Ok(())
    }
}

fn largest_radius(scene: &Scene) -> f64 {
    let radius =
        |instance: &Instance| scene.meshes[instance.mesh].bounds.transformed(&instance.world_from_model).radius();
    scene.instances.iter().map(radius).fold(0.0, f64::max)
}
