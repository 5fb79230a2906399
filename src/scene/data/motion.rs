//! Animation: how a scene's instances, meshes, lights and camera follow the nodes of its models.

mod deformer;
mod rig;
mod track;

use std::sync::{Arc, OnceLock};

use glam::{DAffine3, DVec3};
use rayon::prelude::*;

use super::{Light, LightKind, Mesh, Scene, camera};
pub use deformer::{Deformer, Influence, MorphTarget};
pub use rig::{LEAST_SCALE, Node, Rig, Skin, invertible};
pub use track::{Interpolation, Property, Track};

/// How many poses stand for the whole of an animation, when it is framed.
const FRAMED_POSES: usize = 24;

/// What moves in a scene, and how. See [`Scene::pose`].
pub struct Motion {
    performers: Vec<Performer>,
    /// The scene's meshes before any skin or morph target.
    undeformed: Vec<Arc<Mesh>>,
    reach: OnceLock<Vec<DVec3>>,
}

/// A placed model that has nodes.
pub struct Performer {
    pub rig: Arc<Rig>,
    pub world_from_model: DAffine3,
    pub instances: Vec<MovingInstance>,
    /// Placements of one model share their meshes, which only the first lists.
    pub meshes: Vec<DeformedMesh>,
    pub lights: Vec<NodeLight>,
    /// The node that carries the scene's camera.
    pub camera: Option<usize>,
}

pub struct MovingInstance {
    pub instance: usize,
    pub node: usize,
    pub node_from_mesh: DAffine3,
}

pub struct DeformedMesh {
    pub mesh: usize,
    pub deformer: Arc<Deformer>,
}

/// It stands at its node's origin, and shines along -Z.
#[derive(Clone)]
pub struct NodeLight {
    pub node: usize,
    pub light: Light,
}

impl Motion {
    /// In seconds: until the last key of any model's chosen animation.
    pub fn duration(&self) -> f64 {
        self.performers.iter().map(|performer| performer.rig.duration()).fold(0.0, f64::max)
    }

    /// The names of the models' animations, chosen or not.
    pub fn animations(&self) -> impl Iterator<Item = &str> {
        self.performers.iter().flat_map(|performer| &performer.rig.animations).map(String::as_str)
    }

    /// The name of the first model's chosen animation.
    pub fn chosen_animation(&self) -> Option<&str> {
        self.performers.iter().find_map(|performer| performer.rig.chosen_animation.as_deref())
    }

    /// Whether the scene's camera is one of a model's.
    pub fn carries_camera(&self) -> bool {
        self.performers.iter().any(|performer| performer.camera.is_some())
    }
}

impl Scene {
    /// Puts the models as they are this many seconds into their animations, or at rest for `None`. Before the first
    /// key and after the last they stand still. Instances and meshes must be in the places that loading gave them.
    pub fn pose(&mut self, time: Option<f64>) {
        self.time = time;
        let Some(motion) = self.motion.clone() else { return };
        let mut world_from_camera = None;
        self.model_lights.clear();
        for performer in &motion.performers {
            let pose = performer.rig.pose(time);
            let world_from_node = |node: usize| performer.world_from_model * pose.model_from_node[node];
            for &MovingInstance { instance, node, node_from_mesh } in &performer.instances {
                if let Some(instance) = self.instances.get_mut(instance) {
                    instance.world_from_model = invertible(world_from_node(node) * node_from_mesh);
                }
            }
            let deform =
                |each: &DeformedMesh| each.deformer.apply(&motion.undeformed[each.mesh], &performer.rig, &pose);
            let deformed: Vec<Mesh> = performer.meshes.par_iter().map(deform).collect();
            for (each, deformed) in performer.meshes.iter().zip(deformed) {
                if let Some(mesh) = self.meshes.get_mut(each.mesh) {
                    *mesh = Arc::new(deformed);
                }
            }
            let scale = performer.world_from_model.matrix3.determinant().abs().cbrt() as f32;
            let lights = performer.lights.iter().map(|each| placed(&each.light, world_from_node(each.node), scale));
            self.model_lights.extend(lights);
            world_from_camera = world_from_camera.or(performer.camera.map(world_from_node));
        }
        if let Some(world_from_camera) = world_from_camera {
            self.look_from(invertible(world_from_camera));
        }
    }

    /// Its meshes must be undeformed. It keeps the motion only if anything moves.
    pub(crate) fn set_in_motion(&mut self, performers: Vec<Performer>) {
        let is_animated = performers.iter().any(|performer| performer.rig.chosen_animation.is_some());
        self.motion = Some(Arc::new(Motion { performers, undeformed: self.meshes.clone(), reach: OnceLock::new() }));
        self.pose(self.time);
        self.motion.take_if(|_| !is_animated);
    }

    /// While it is posed, points in the world that span all its poses. The camera and the floor go by these, and so
    /// hold still.
    pub(crate) fn reach(&self) -> Option<&[DVec3]> {
        let motion = self.motion.as_ref().filter(|_| self.time.is_some())?;
        if motion.reach.get().is_none() {
            let mut posed = self.clone();
            let mut points = Vec::new();
            for step in 0..=FRAMED_POSES {
                posed.pose(Some(motion.duration() * step as f64 / FRAMED_POSES as f64));
                points.extend(camera::sample_points(&posed, camera::SAMPLES / FRAMED_POSES));
            }
            motion.reach.get_or_init(|| points);
        }
        motion.reach.get().map(Vec::as_slice)
    }

    /// A node's camera looks along -Z. Its target is as far ahead as the models are.
    fn look_from(&mut self, world_from_camera: DAffine3) {
        let position = world_from_camera.translation;
        let forward = -world_from_camera.z_axis.normalize();
        let bounds = self.bounds();
        let ahead = (bounds.center() - position).dot(forward).max(0.1 * bounds.radius());
        self.camera.position = Some(position);
        self.camera.target = Some(position + forward * if ahead.is_normal() { ahead } else { 1.0 });
        // Orbiting is about the world's vertical, unless the camera leans.
        let is_level = world_from_camera.x_axis.normalize().y.abs() < 1e-4 && world_from_camera.y_axis.y > 1e-3;
        self.camera.up = Some(if is_level { DVec3::Y } else { world_from_camera.y_axis.normalize() });
    }
}

/// A model that a scene scales stays lit as it was.
fn placed(light: &Light, world_from_node: DAffine3, scale: f32) -> Light {
    Light {
        position: world_from_node.translation,
        direction: (-world_from_node.z_axis).normalize_or(DVec3::NEG_Z).as_vec3(),
        intensity: light.intensity * if light.kind == LightKind::Directional { 1.0 } else { scale * scale },
        range: light.range.map(|range| range * scale),
        ..light.clone()
    }
}
