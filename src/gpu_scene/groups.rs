//! Groups: the instances that are culled, sorted and drawn as one. A draw costs as much as dozens of triangles, so
//! neighbouring copies of a small mesh share theirs.

use super::{
    extent::{Extent, halve},
    geometry::Geometry,
};
use crate::scene::{Bounds, Instance, Mesh, Scene};
use glam::DAffine3;
use std::{collections::BTreeMap, ops::Range};

const MOST_INSTANCES: usize = 32;
/// A mesh is small if it has no more triangles than these, in all and for each of its parts.
const SMALL_MESH: usize = 2048;
const SMALL_PART: usize = 128;

#[derive(Default)]
pub struct Groups {
    pub all: Vec<Group>,
    /// The scene's index of each instance, in the order of the groups.
    pub order: Vec<usize>,
}

pub struct Group {
    /// A run of `order`. They have the same mesh and materials.
    pub instances: Range<u32>,
    pub world_from_group: DAffine3,
    /// Around all of them. A large mesh has none: it is alone, and the group's coordinates are its own.
    pub extent: Option<Extent>,
    /// The most that a length in the mesh is stretched.
    pub scale: f32,
    pub is_mirrored: bool,
}

impl Groups {
    pub fn of(scene: &Scene, geometry: &Geometry) -> Self {
        let mut groups = Self::default();
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        for (index, instance @ Instance { mesh, world_from_model, materials }) in scene.instances.iter().enumerate() {
            let source = &scene.meshes[*mesh];
            let world_from_mesh = *world_from_model * DAffine3::from_translation(source.origin);
            if scene.settings.optimize && is_small(source) {
                let Extent { min, max } = geometry.meshes[*mesh].extent;
                let bounds = Bounds { min: min.as_dvec3(), max: max.as_dvec3() }.transformed(&world_from_mesh);
                alike.entry((mesh, materials, is_mirrored(instance))).or_default().push((index, bounds));
            } else {
                groups.add(scene, [index], world_from_mesh, None);
            }
        }
        for mut copies in alike.into_values() {
            let origin = copies[0].1.center();
            let position = |(_, bounds): &(usize, Bounds)| (bounds.center() - origin).as_vec3();
            for near in halve(&mut copies, &position, &|near| near.len() <= MOST_INSTANCES) {
                let bounds = near.iter().fold(Bounds::EMPTY, |all, (_, one)| all.union(*one));
                let half = (bounds.max - bounds.center()).as_vec3a();
                let indices = near.iter().map(|(index, _)| *index);
                let extent = Extent { min: -half, max: half };
                groups.add(scene, indices, DAffine3::from_translation(bounds.center()), Some(extent));
            }
        }
        groups
    }

    fn add(
        &mut self,
        scene: &Scene,
        indices: impl IntoIterator<Item = usize>,
        world_from_group: DAffine3,
        extent: Option<Extent>,
    ) {
        let first = self.order.len();
        self.order.extend(indices);
        let axes = |&index: &usize| [0, 1, 2].map(|axis| scene.instances[index].world_from_model.matrix3.col(axis));
        self.all.push(Group {
            instances: first as u32..self.order.len() as u32,
            world_from_group,
            extent,
            scale: self.order[first..].iter().flat_map(axes).map(|axis| axis.length()).fold(0.0, f64::max) as f32,
            is_mirrored: is_mirrored(&scene.instances[self.order[first]]),
        });
    }
}

fn is_small(mesh: &Mesh) -> bool {
    !mesh.indices.is_empty()
        && mesh.patches.is_empty()
        && mesh.indices.len() / 3 <= SMALL_MESH.min(SMALL_PART * mesh.parts.len())
}

fn is_mirrored(instance: &Instance) -> bool {
    instance.world_from_model.matrix3.determinant() < 0.0
}
