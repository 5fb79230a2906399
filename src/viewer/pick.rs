//! Finds the surface under the cursor with a ray on the processor, so that it never waits for a frame.

use crate::scene::{Bounds, Instance, Scene};
use glam::DVec3;
use rayon::prelude::*;

#[derive(Clone, Copy)]
pub struct Hit {
    pub point: DVec3,
    pub material: usize,
}

/// The first triangle or point along the ray. The holes of a cut-out count as solid.
pub fn cast(scene: &Scene, origin: DVec3, direction: DVec3) -> Option<Hit> {
    let nearest = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0);
    let in_instance = |instance: &Instance| {
        let mesh = &scene.meshes[instance.mesh];
        let model_from_world = instance.world_from_model.inverse();
        let origin = model_from_world.transform_point3(origin);
        let direction = model_from_world.matrix3 * direction;
        if !meets_box(origin, direction, &mesh.bounds) {
            return None;
        }
        let hits = mesh.parts.par_iter().zip(&instance.materials).flat_map(|(part, &material)| {
            mesh.indices_of(part).as_chunks().0.par_iter().filter_map(move |triangle: &[u32; 3]| {
                let corners = triangle.map(|index| mesh.positions[index as usize].as_dvec3());
                let two_sided = scene.settings.back_faces && !scene.materials[material].one_sided;
                Some((meet_triangle(origin - mesh.origin, direction, corners, two_sided)?, material))
            })
        });
        let points = mesh.patches.par_iter().flat_map_iter(|patch| {
            patch.vertices.clone().filter_map(|vertex| {
                let center = mesh.origin + mesh.positions[vertex as usize].as_dvec3();
                Some((
                    meet_point(center - origin, direction, mesh.radii[vertex as usize])?,
                    instance.materials[patch.part],
                ))
            })
        });
        hits.chain(points).min_by(nearest)
    };
    let (along, material) = scene.instances.par_iter().filter_map(in_instance).min_by(nearest)?;
    Some(Hit { point: origin + along * direction, material })
}

fn meets_box(origin: DVec3, direction: DVec3, bounds: &Bounds) -> bool {
    let margin = 1e-6 * bounds.radius();
    let one = (bounds.min - margin - origin) / direction;
    let other = (bounds.max + margin - origin) / direction;
    one.min(other).max_element().max(0.0) <= one.max(other).min_element()
}

fn meet_point(offset: DVec3, direction: DVec3, radius: f32) -> Option<f64> {
    let along = offset.dot(direction) / direction.length_squared();
    (along > 0.0 && offset.distance_squared(along * direction) <= f64::from(radius).powi(2)).then_some(along)
}

/// How many times `direction` it is to the triangle (Möller and Trumbore 1997).
fn meet_triangle(origin: DVec3, direction: DVec3, [a, b, c]: [DVec3; 3], two_sided: bool) -> Option<f64> {
    let to_b = b - a;
    let to_c = c - a;
    let from_a = origin - a;
    let p = direction.cross(to_c);
    let q = from_a.cross(to_b);
    let facing = to_b.dot(p);
    let [u, v, along] = (DVec3::new(from_a.dot(p), direction.dot(q), to_c.dot(q)) / facing).to_array();
    (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && along > 0.0 && (two_sided || facing > 0.0)).then_some(along)
}
