//! Morph targets and then a skin, applied to a mesh's vertices.

use glam::{Affine3A, DAffine3, Mat3A, Vec3, Vec3A};
use rayon::prelude::*;

use super::{Rig, rig::Pose};
use crate::scene::data::{Mesh, limits};

/// Its lists go by the file's vertices, which `Mesh::sources` leads to.
#[derive(Default)]
pub struct Deformer {
    /// The node that has the morph targets' weights.
    pub node: usize,
    pub targets: Vec<MorphTarget>,
    pub skin: Option<usize>,
    /// Each list has four joints for each vertex.
    pub influences: Vec<Vec<[Influence; 4]>>,
    /// Whether the normals are those of the faces.
    pub is_faceted: bool,
}

/// What a weight of 1 adds to each vertex. A list may be empty.
#[derive(Default)]
pub struct MorphTarget {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec3>,
}

#[derive(Clone, Copy)]
pub struct Influence {
    /// One of the skin's.
    pub joint: u16,
    pub weight: f32,
}

impl Deformer {
    /// A skinned mesh comes out in the model's coordinates, and any other in its node's.
    pub fn apply(&self, undeformed: &Mesh, rig: &Rig, pose: &Pose) -> Mesh {
        let mut mesh = undeformed.clone();
        for (target, &weight) in self.targets.iter().zip(&pose.nodes[self.node].weights) {
            if weight != 0.0 {
                target.add_to(&mut mesh, weight);
            }
        }
        if let Some(skin) = self.skin.map(|skin| &rig.skins[skin]) {
            let joints = skin.joints.iter().zip(&skin.joint_from_mesh);
            let model_from_mesh = joints.map(|(&node, joint_from_mesh)| pose.model_from_node[node] * *joint_from_mesh);
            self.bend(&mut mesh, &Vec::from_iter(model_from_mesh));
        }
        for position in &mut mesh.positions {
            if !position.abs().cmple(Vec3::splat(limits::COORDINATE as f32)).all() {
                *position = Vec3::ZERO;
            }
        }
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        if self.is_faceted {
            mesh.set_face_normals();
        }
        mesh.bounds = mesh.vertex_bounds();
        mesh
    }

    /// Linear blend skinning. A skeleton that is mirrored leaves the faces' fronts outside, as a mirrored node does.
    fn bend(&self, mesh: &mut Mesh, model_from_mesh: &[DAffine3]) {
        // The mesh's origin goes along with a joint, which keeps its positions small.
        let origin = model_from_mesh[0].transform_point3(mesh.origin);
        let between_origins = |matrix: &DAffine3| {
            (DAffine3::from_translation(-origin) * *matrix * DAffine3::from_translation(mesh.origin)).as_affine3a()
        };
        let joints = Vec::from_iter(model_from_mesh.iter().map(between_origins));
        let blends: Vec<Affine3A> = mesh.sources.par_iter().map(|&source| self.blend(source, &joints)).collect();
        mesh.origin = origin;
        if model_from_mesh[0].matrix3.determinant() < 0.0 {
            mesh.indices.as_chunks_mut::<3>().0.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        for (position, blend) in mesh.positions.iter_mut().zip(&blends) {
            *position = blend.transform_point3(*position);
        }
        for (normal, blend) in mesh.normals.iter_mut().zip(&blends) {
            *normal = blend.matrix3.inverse().transpose() * *normal;
        }
        for (tangent, blend) in mesh.tangents.iter_mut().zip(&blends) {
            let along = (blend.matrix3 * tangent.truncate()).normalize_or_zero();
            *tangent = along.extend(if blend.matrix3.determinant() < 0.0 { -tangent.w } else { tangent.w });
        }
    }

    /// Weights should add up to 1, but quantised ones seldom do.
    fn blend(&self, source: u32, joints: &[Affine3A]) -> Affine3A {
        let mut matrix3 = Mat3A::ZERO;
        let mut translation = Vec3A::ZERO;
        let mut sum = 0.0;
        for &Influence { joint, weight } in self.influences.iter().flat_map(|list| &list[source as usize]) {
            if let Some(joint) = joints.get(usize::from(joint)).filter(|_| weight > 0.0) {
                matrix3 += joint.matrix3 * weight;
                translation += joint.translation * weight;
                sum += weight;
            }
        }
        if sum > 0.0 { Affine3A { matrix3: matrix3 / sum, translation: translation / sum } } else { joints[0] }
    }
}

impl MorphTarget {
    fn add_to(&self, mesh: &mut Mesh, weight: f32) {
        let step = |steps: &[Vec3], source: u32| weight * steps.get(source as usize).copied().unwrap_or_default();
        for (position, &source) in mesh.positions.iter_mut().zip(&mesh.sources) {
            *position += step(&self.positions, source);
        }
        for (normal, &source) in mesh.normals.iter_mut().zip(&mesh.sources) {
            *normal += step(&self.normals, source);
        }
        for (tangent, &source) in mesh.tangents.iter_mut().zip(&mesh.sources) {
            *tangent += step(&self.tangents, source).extend(0.0);
        }
    }
}
