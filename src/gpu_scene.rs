//! A scene as the device holds it. Each update uploads only what has changed.

mod atlas;
mod beams;
mod binary_tree;
mod bright_parts;
mod clusters;
mod components;
mod emitters;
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
mod sky_shares;
mod solids;
mod stand_ins;
mod tables;
mod tree;
mod twins;
mod wide_tree;

pub use clusters::{Cluster, Clustered};
pub use emitters::Emitters;
pub use environment::EnvironmentMaps;
pub use extent::Extent;
pub use features::{Features, bit, is_partial};
pub use geometry::Geometry;
pub use groups::{Group, Groups};
pub use materials::Materials;
pub use shadowed::importance;
pub use sky_shares::SkyShares;
pub use solids::Solid;
pub use stand_ins::StandIn;
pub use tables::Tables;
pub use tree::Tree;

use crate::{
    gpu::Recorder,
    scene::{Bounds, Environment, Instance, Light, LightKind, Method, Scene, Settings, same_objects},
};
use anyhow::Result;
use glam::Vec3;
use shadowed::Shadowed;
use std::sync::{Arc, OnceLock};

const MOST_TRUE_SHAPES: usize = 64;
const TOO_LARGE: &str = "the models are too large for this device to trace, so they are drawn by the raster method";
const CLOUDS: &str = "rays can't meet the points of a large cloud, so the scene is drawn by the raster method";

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
    /// Further lights that the raster method has, for emitters and the environment. They are numbered after `lights`.
    pub stand_ins: Vec<StandIn>,
    /// All those for emitters, however faint.
    emitter_stand_ins: OnceLock<Vec<StandIn>>,
    /// The index of the first area light that is one too many for rays.
    true_shapes_end: usize,
    pub environment: Option<Environment>,
    pub environment_maps: EnvironmentMaps,
    maps_beside_stand_ins: OnceLock<EnvironmentMaps>,
    /// The height of an unseen floor that shows shadows.
    pub floor: Option<f64>,
    pub settings: Settings,
    /// Changes whenever what casts shadows does.
    pub revision: u64,
    shadowed: Shadowed,
    /// Of that choice. They wait for a frame that has shadow maps.
    pub shadow_warnings: Vec<String>,
    /// Whether there is something for rays to meet, and the device can hold what they need.
    pub is_traceable: bool,
    // Only rays need these, so each is made when it is first asked for.
    tables: OnceLock<Tables>,
    tree: OnceLock<Tree>,
    emitters: OnceLock<Emitters>,
    solids: OnceLock<Vec<Solid>>,
    sky_shares: OnceLock<SkyShares>,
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
            stand_ins: Vec::new(),
            emitter_stand_ins: OnceLock::new(),
            true_shapes_end: 0,
            maps_beside_stand_ins: OnceLock::new(),
            shadow_warnings: Vec::new(),
            environment: None,
            environment_maps: EnvironmentMaps::unused(rec)?,
            floor: None,
            settings: Settings::default(),
            revision: 0,
            shadowed: Shadowed::default(),
            is_traceable: false,
            tables: OnceLock::new(),
            tree: OnceLock::new(),
            emitters: OnceLock::new(),
            solids: OnceLock::new(),
            sky_shares: OnceLock::new(),
        })
    }

    /// Returns warnings about what the device couldn't take as it was.
    pub fn update(&mut self, rec: &mut Recorder, scene: &Scene) -> Result<Vec<String>> {
        let new_meshes = !same_objects(&self.geometry.sources, &scene.meshes);
        let new_instances = new_meshes || self.instances != scene.instances;
        if new_instances || self.materials.sources.len() != scene.materials.len() {
            scene.check_instances()?;
        }
        let is_posed_alike = !new_meshes || self.geometry.follow_pose(rec, &scene.meshes)?;
        if !is_posed_alike {
            self.geometry = Geometry::new(rec, &scene.meshes)?;
        }
        if new_instances || self.settings.optimize != scene.settings.optimize {
            let groups = Groups::of(scene, &self.geometry);
            // The tables say nothing of where things stand.
            let has_only_moved =
                is_posed_alike && groups.order == self.groups.order && wear_the_same(&self.instances, &scene.instances);
            if !has_only_moved {
                self.tables.take();
            }
            self.groups = groups;
            self.instances.clone_from(&scene.instances);
            self.geometry.reserve_instances(rec, scene.instances.len())?;
            self.tree.take();
            self.emitters.take();
            self.solids.take();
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
            self.emitters.take();
            self.solids.take();
        }
        if new_instances {
            let fits = tables::fit(rec.gpu(), &self.geometry);
            let has_clouds = scene.meshes.iter().any(|mesh| !mesh.patches.is_empty());
            self.is_traceable = fits && !has_clouds && !self.bounds.is_empty();
            warnings.extend((has_clouds && scene.settings.method == Method::Path).then(|| CLOUDS.into()));
            warnings
                .extend((!fits && !has_clouds && scene.settings.method != Method::Raster).then(|| TOO_LARGE.into()));
        }
        if new_materials || new_instances {
            self.revision += u64::from(self.materials.set_dithered(&foliage::find(scene)));
            self.emitter_stand_ins.take();
        }

        let lighting = scene.lighting();
        self.update_environment(rec, lighting.environment)?;
        lighting.lights.as_ref().clone_into(&mut self.lights);
        let mut area_lights = (0..self.lights.len()).filter(|&index| self.lights[index].kind.is_area());
        self.true_shapes_end = area_lights.nth(MOST_TRUE_SHAPES).unwrap_or(self.lights.len());
        let has_floor = lighting.has_floor && !self.bounds.is_empty();
        self.floor = has_floor.then(|| self.floor.unwrap_or_else(|| scene.floor_height(&self.subject)));
        let has_shadows = self.settings.shadows && !self.bounds.is_empty();
        self.stand_ins = if has_shadows { self.choose_stand_ins(scene) } else { Vec::new() };
        let candidates = if has_shadows { self.lights.len() + self.stand_ins.len() } else { 0 };
        let shadowed = Shadowed::choose((0..candidates).map(|index| self.light(index)), &self.bounds);
        if shadowed != self.shadowed {
            let is_unsaid = !self.shadow_warnings.is_empty();
            let said_of = if is_unsaid { Shadowed::default() } else { std::mem::take(&mut self.shadowed) };
            self.shadow_warnings = shadowed.warnings_since(&said_of);
            self.shadowed = shadowed;
        }
        Ok(warnings)
    }

    pub fn has_ambient_light(&self) -> bool {
        self.lights.iter().any(|light| light.kind == LightKind::Ambient && light.intensity > 0.0)
    }

    /// One of `lights`, or after them of `stand_ins`.
    pub fn light(&self, index: usize) -> &Light {
        self.stand_in(index).map_or_else(|| &self.lights[index], |stand_in| &stand_in.light)
    }

    pub fn stand_in(&self, index: usize) -> Option<&StandIn> {
        self.stand_ins.get(index.checked_sub(self.lights.len())?)
    }

    /// The environment's maps without the light that `stand_ins` give.
    pub fn maps_beside_stand_ins(&self, rec: &mut Recorder) -> Result<&EnvironmentMaps> {
        match &self.environment_maps.bright_parts {
            Some(parts) if !self.stand_ins.is_empty() => {
                once(&self.maps_beside_stand_ins, || self.environment_maps.without(rec, parts))
            }
            _ => Ok(&self.environment_maps),
        }
    }

    /// Those for the environment, and those for emitters that matter beside it and the lights.
    fn choose_stand_ins(&self, scene: &Scene) -> Vec<StandIn> {
        let mut chosen = Vec::new();
        let mut sky_radiance = Vec3::ZERO;
        if let Some(environment) = &self.environment {
            let lights = self.environment_maps.bright_parts.iter().flat_map(|parts| parts.lights(environment));
            chosen.extend(lights.map(|light| StandIn { light, clearance: 0.0 }));
            sky_radiance = environment.intensity * self.environment_maps.mean;
        }
        if self.materials.brightest_emission > 0.0 {
            let all = self.emitter_stand_ins.get_or_init(|| stand_ins::for_emitters(scene));
            chosen.extend(stand_ins::that_matter(all, &self.lights, sky_radiance, &self.bounds));
        }
        chosen
    }

    /// Whether rays take a light in its true shape. Each ray tests all such lights, so any further area lights are
    /// round lamps to them, as they all are to the raster method.
    pub fn has_true_shape(&self, index: usize) -> bool {
        index < self.true_shapes_end && self.lights[index].kind.is_area()
    }

    /// Whether rays take a light as a point or a direction.
    pub fn is_lamp(&self, index: usize) -> bool {
        self.lights[index].kind != LightKind::Ambient && !self.has_true_shape(index)
    }

    /// That of a still picture. With nothing for rays to do, it is the raster method.
    pub fn method(&self) -> Method {
        let Settings { method, shadows, ambient_occlusion, reflections, .. } = self.settings;
        let has_work = shadows || ambient_occlusion || reflections;
        if has_work && self.is_traceable { method } else { Method::Raster }
    }

    pub fn tables(&self, rec: &mut Recorder) -> Result<&Tables> {
        once(&self.tables, || Tables::new(rec, &self.geometry, &self.materials, &self.instances, &self.groups))
    }

    pub fn tree(&self, rec: &mut Recorder) -> Result<&Tree> {
        let tables = self.tables(rec)?;
        once(&self.tree, || Tree::new(rec, &self.geometry, tables, &self.instances, self.subject.center()))
    }

    pub fn emitters(&self, rec: &mut Recorder) -> Result<&Emitters> {
        once(&self.emitters, || Emitters::new(rec, &self.geometry, &self.materials, &self.instances))
    }

    pub fn solids(&self) -> &[Solid] {
        self.solids.get_or_init(|| solids::find(&self.geometry, &self.materials, &self.instances))
    }

    pub fn sky_shares(&self, rec: &mut Recorder) -> Result<&SkyShares> {
        once(&self.sky_shares, || match &self.environment {
            Some(given) => SkyShares::new(rec, &given.panorama(), self.environment_maps.mean.element_sum() / 3.0),
            None => SkyShares::none(rec),
        })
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
        let is_one_sided = |&material: &usize| self.materials.each[material].one_sided;
        if !self.settings.back_faces
            || instance.materials.iter().all(is_plain)
            || instance.materials.iter().all(is_one_sided)
        {
            return None;
        }
        let find = || twins::parts_with_twins(&self.geometry.sources[instance.mesh]);
        Some(self.geometry.meshes[instance.mesh].has_twins.get_or_init(find))
    }

    fn update_environment(&mut self, rec: &mut Recorder, environment: Option<Environment>) -> Result<()> {
        let source =
            |environment: &Option<Environment>| environment.as_ref().map(|given| given.image.as_ref().map(Arc::as_ptr));
        if source(&environment) != source(&self.environment) {
            self.sky_shares.take();
            self.maps_beside_stand_ins.take();
            self.environment_maps = match &environment {
                None => EnvironmentMaps::unused(rec)?,
                Some(environment) => EnvironmentMaps::new(rec, &environment.panorama())?,
            };
        }
        self.environment = environment;
        Ok(())
    }
}

fn once<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(made) = cell.get() {
        return Ok(made);
    }
    let made = make()?;
    Ok(cell.get_or_init(|| made))
}

fn wear_the_same(these: &[Instance], those: &[Instance]) -> bool {
    let is_alike = |(a, b): (&Instance, &Instance)| a.mesh == b.mesh && a.materials == b.materials;
    these.len() == those.len() && these.iter().zip(those).all(is_alike)
}

fn largest_radius(scene: &Scene) -> f64 {
    let radius =
        |instance: &Instance| scene.meshes[instance.mesh].bounds.transformed(&instance.world_from_model).radius();
    scene.instances.iter().map(radius).fold(0.0, f64::max)
}
