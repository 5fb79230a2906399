//! A model's tree of nodes, and where each one is at a given time.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::{Property, Track};
use crate::scene::data::limits;

/// What a scale of 0 becomes. See `invertible`.
pub const LEAST_SCALE: f64 = 1e-9;

#[derive(Default)]
pub struct Rig {
    pub nodes: Vec<Node>,
    /// Every node, each after its parent.
    pub order: Vec<usize>,
    pub skins: Vec<Skin>,
    /// Those of the chosen animation.
    pub tracks: Vec<Track>,
    pub animations: Vec<String>,
    pub chosen_animation: Option<String>,
}

/// At rest, in its parent's coordinates.
#[derive(Clone)]
pub struct Node {
    pub parent: Option<usize>,
    /// A file gives either this or the three after it.
    pub matrix: DAffine3,
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
    /// Of its mesh's morph targets.
    pub weights: Vec<f32>,
}

pub struct Skin {
    /// Nodes.
    pub joints: Vec<usize>,
    /// One for each.
    pub joint_from_mesh: Vec<DAffine3>,
}

/// By node.
pub struct Pose {
    pub model_from_node: Vec<DAffine3>,
    pub nodes: Vec<Node>,
}

impl Rig {
    pub fn duration(&self) -> f64 {
        self.tracks.iter().filter_map(|track| track.times.last()).fold(0.0, |most, &last| most.max(last.into()))
    }

    pub fn pose(&self, time: Option<f64>) -> Pose {
        let mut nodes = self.nodes.clone();
        if let Some(time) = time {
            self.tracks.iter().for_each(|track| nodes[track.node].set(track.property, track.value_at(time as f32)));
        }
        let mut model_from_node = vec![DAffine3::IDENTITY; nodes.len()];
        for &index in &self.order {
            let Node { parent, matrix, translation, rotation, scale, .. } = nodes[index];
            let parent_from_node = matrix * DAffine3::from_scale_rotation_translation(scale, rotation, translation);
            model_from_node[index] =
                parent.map_or(parent_from_node, |parent| model_from_node[parent] * parent_from_node);
        }
        Pose { model_from_node, nodes }
    }
}

impl Node {
    fn set(&mut self, property: Property, value: Vec<f32>) {
        match property {
            Property::Translation => self.translation = glam::Vec3::from_slice(&value).as_dvec3(),
            Property::Rotation => self.rotation = glam::Quat::from_slice(&value).as_dquat(),
            Property::Scale => self.scale = glam::Vec3::from_slice(&value).as_dvec3(),
            Property::Weights => self.weights = value,
        }
    }
}

/// Animators hide a thing by scaling it to 0, and flatten one by scaling one axis so. Normals and rays need an inverse,
/// so this leaves it a size too small to see. So it does with one that has gone past the limit on coordinates.
pub fn invertible(transform: DAffine3) -> DAffine3 {
    const LEAST_RATIO: f64 = 1e-6;
    let speck = DMat3::from_diagonal(DVec3::splat(LEAST_SCALE));
    if !transform.to_cols_array().iter().all(|number| number.abs() <= limits::COORDINATE) {
        return DAffine3::from_mat3(speck);
    }
    let mut axes = [transform.x_axis, transform.y_axis, transform.z_axis];
    let least = LEAST_RATIO * axes.iter().map(|axis| axis.length()).fold(0.0, f64::max);
    for axis in 0..3 {
        if axes[axis].length() < least {
            axes[axis] = least * axes[(axis + 1) % 3].cross(axes[(axis + 2) % 3]).normalize_or_zero();
        }
    }
    let [x, y, z] = axes;
    let is_solid = x.normalize().cross(y.normalize()).dot(z.normalize()).abs() > LEAST_RATIO;
    let is_visible = least >= LEAST_RATIO * LEAST_SCALE;
    DAffine3 { matrix3: if is_solid && is_visible { DMat3::from_cols(x, y, z) } else { speck }, ..transform }
}
