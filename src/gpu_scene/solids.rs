//! Where the solids are, so that photons can be aimed at them.

use super::{geometry::Geometry, materials::Materials};
use crate::scene::{Bounds, Instance};
use glam::DVec3;
use std::collections::{BTreeMap, HashMap};

/// All that one instance has of one refracting material, and a sphere around that.
pub struct Solid {
    pub instance: u32,
    pub material: u32,
    pub center: DVec3,
    pub radius: f64,
}

pub fn find(geometry: &Geometry, materials: &Materials, instances: &[Instance]) -> Vec<Solid> {
    let mut part_bounds = HashMap::new();
    let mut solids = Vec::new();
    for (number, instance) in (0..).zip(instances) {
        let mesh = &geometry.sources[instance.mesh];
        let mut by_material = BTreeMap::<usize, Bounds>::new();
        for (index, (part, &material)) in mesh.parts.iter().zip(&instance.materials).enumerate() {
            if materials.each[material].solid {
                let position = |&vertex: &u32| mesh.origin + mesh.positions[vertex as usize].as_dvec3();
                let measure = || Bounds::of(mesh.indices_of(part).iter().map(position));
                let bounds = *part_bounds.entry([instance.mesh, index]).or_insert_with(measure);
                let so_far = by_material.entry(material).or_default();
                *so_far = so_far.union(bounds);
            }
        }
        for (material, bounds) in by_material {
            let center = instance.world_from_model.transform_point3(bounds.center());
            let corners = bounds.corners().map(|corner| instance.world_from_model.transform_point3(corner));
            let radius = corners.iter().map(|corner| corner.distance(center)).fold(0.0, f64::max);
            solids.push(Solid { instance: number, material: material as u32, center, radius });
        }
    }
    solids
}
