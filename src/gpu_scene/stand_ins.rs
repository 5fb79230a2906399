//! Lights that stand in for a scene's emitting surfaces in the raster method, which can't find those by rays.

use super::shadowed::importance;
use crate::scene::{Bounds, Instance, Light, LightKind, MapKey, Material, Scene};
use glam::{DMat3, DVec3, Vec3};
use std::f64::consts::PI;

/// Each has six shadow maps.
const MOST_STAND_INS: usize = 4;
/// A cluster is split while its area is less than this share of its box's squared diagonal. A square's is a half.
const LEAST_FILL: f64 = 0.2;
/// A cluster is flat if its triangles' mean squared cosine with one axis is above this.
const LEAST_FLATNESS: f64 = 0.75;
/// Of more emitting triangles than this, an even scatter stands for all.
const MOST_PATCHES: usize = 16_384;
/// One matters if it gives this much light, as a share of what the scene's other sources give.
const LEAST_SHARE: f64 = 0.1;

/// A directional one is part of the environment, and a disc shines from both its sides.
#[derive(Clone)]
pub struct StandIn {
    pub light: Light,
    /// What is nearer to it than this is the emitter itself, and casts no shadow.
    pub clearance: f64,
}

/// An emitting triangle.
struct Patch {
    bounds: Bounds,
    center: DVec3,
    /// Along its normal, and as long as its area.
    vector_area: DVec3,
    radiance: Vec3,
    is_mapped: bool,
}

impl Patch {
    fn area(&self) -> f64 {
        self.vector_area.length()
    }

    fn power(&self) -> f64 {
        self.area() * f64::from(self.radiance.element_sum())
    }
}

struct Cluster {
    patches: Vec<Patch>,
    bounds: Bounds,
    area: f64,
    power: f64,
}

pub fn for_emitters(scene: &Scene) -> Vec<StandIn> {
    let patches = patches(scene);
    let mut clusters = Vec::from_iter((!patches.is_empty()).then(|| Cluster::of(patches)));
    while clusters.len() < MOST_STAND_INS {
        let sparse = (0..clusters.len()).filter(|&index| !clusters[index].is_compact());
        let Some(worst) = sparse.max_by(|&a, &b| clusters[a].error().total_cmp(&clusters[b].error())) else { break };
        let halves = clusters.swap_remove(worst).halves();
        clusters.extend(halves);
    }
    clusters.iter().filter_map(Cluster::stand_in).collect()
}

pub fn that_matter(all: &[StandIn], lights: &[Light], sky_radiance: Vec3, bounds: &Bounds) -> Vec<StandIn> {
    let sky = Light { kind: LightKind::Ambient, color: sky_radiance, ..Light::default() };
    let other_light: f64 = lights.iter().chain([&sky]).map(|light| importance(light, bounds)).sum();
    all.iter().filter(|stand_in| importance(&stand_in.light, bounds) > LEAST_SHARE * other_light).cloned().collect()
}

/// One part of one instance.
struct Emitting<'a> {
    instance: &'a Instance,
    triangles: &'a [[u32; 3]],
    material: &'a Material,
}

fn patches(scene: &Scene) -> Vec<Patch> {
    let mut emitting = Vec::new();
    for instance in &scene.instances {
        let mesh = &scene.meshes[instance.mesh];
        for (part, &material) in mesh.parts.iter().zip(&instance.materials) {
            let material = &scene.materials[material];
            if material.emission_color != Vec3::ZERO && !material.unlit {
                emitting.push(Emitting { instance, triangles: mesh.indices_of(part).as_chunks().0, material });
            }
        }
    }

    let stride = emitting.iter().map(|part| part.triangles.len()).sum::<usize>().div_ceil(MOST_PATCHES);
    let mut patches = Vec::new();
    for Emitting { instance, triangles, material } in emitting {
        let mesh = &scene.meshes[instance.mesh];
        let map = material.maps.get(&MapKey::EmissionColor);
        let mean_texel = map.map_or(Vec3::ONE, |map| scene.textures[map.texture].mean_color());
        let placed = |vertex: u32| {
            instance.world_from_model.transform_point3(mesh.origin + DVec3::from(mesh.positions[vertex as usize]))
        };
        for run in triangles.chunks(stride.max(1)) {
            let [a, b, c] = run[run.len() / 2].map(placed);
            patches.push(Patch {
                bounds: Bounds::of([a, b, c]),
                center: (a + b + c) / 3.0,
                vector_area: (b - a).cross(c - a) * (run.len() as f64 / 2.0),
                radiance: material.emission_color * mean_texel * material.opacity,
                is_mapped: map.is_some(),
            });
        }
    }
    patches.retain(|patch| patch.power() > 0.0);
    patches
}

impl Cluster {
    fn of(patches: Vec<Patch>) -> Self {
        Self {
            bounds: patches.iter().fold(Bounds::EMPTY, |bounds, patch| bounds.union(patch.bounds)),
            area: patches.iter().map(Patch::area).sum(),
            power: patches.iter().map(Patch::power).sum(),
            patches,
        }
    }

    fn is_compact(&self) -> bool {
        self.patches.len() == 1 || self.area >= LEAST_FILL * (2.0 * self.bounds.radius()).powi(2)
    }

    /// How far one light would be off for it.
    fn error(&self) -> f64 {
        self.power * self.bounds.radius()
    }

    /// Cuts it at the widest gap between its triangles, along the axis that they are most spread on. Of even gaps,
    /// the one nearest the middle wins.
    fn halves(mut self) -> [Self; 2] {
        let centers = Bounds::of(self.patches.iter().map(|patch| patch.center));
        let axis = (centers.max - centers.min).max_position();
        self.patches.sort_by(|a, b| a.center[axis].total_cmp(&b.center[axis]));
        let merit = |cut: usize| {
            let before = self.patches[cut - 1].center[axis];
            let after = self.patches[cut].center[axis];
            (after - before) * (after - centers.min[axis]).min(centers.max[axis] - before)
        };
        let cut = (1..self.patches.len()).max_by(|&a, &b| merit(a).total_cmp(&merit(b))).unwrap_or(1);
        let second = self.patches.split_off(cut);
        [Self::of(self.patches), Self::of(second)]
    }

    /// `None` for a model with a few lights painted on it, which is no lamp as a whole.
    fn stand_in(&self) -> Option<StandIn> {
        let sum = |term: &dyn Fn(&Patch) -> DVec3| self.patches.iter().map(term).sum::<DVec3>();
        let position = sum(&|patch| patch.center * patch.power()) / self.power;
        let one_side = sum(&|patch| patch.radiance.as_dvec3() * patch.area());
        // A sheet shines from two sides, and a closed surface from one.
        let sides = 1.0 + sum(&|patch| patch.vector_area).length() / self.area;
        let light = Light { position, shadows: true, ..Light::default() };

        if let Some(axis) = self.flat_axis() {
            let height = |patch: &Patch| (patch.center - position).dot(axis).abs();
            let half_thickness = self.patches.iter().map(height).fold(0.0, f64::max);
            let radius = (self.area * sides / (2.0 * PI)).sqrt();
            let color = (one_side * sides / 2.0).as_vec3();
            let light =
                Light { kind: LightKind::Disc, direction: axis.as_vec3(), color, radius: radius as f32, ..light };
            return Some(StandIn { light, clearance: (4.0 * half_thickness).min(radius) });
        }
        let radius = (self.bounds.max - self.bounds.min).max_element() / 2.0;
        // A convex body's mean projected area is a quarter of its surface (Cauchy 1841).
        let light = Light { color: (one_side * sides / 4.0).as_vec3(), radius: radius as f32, ..light };
        let clearance = if self.is_compact() { 1.05 * radius } else { 0.0 };
        (!self.patches.iter().any(|patch| patch.is_mapped)).then_some(StandIn { light, clearance })
    }

    /// The axis that most of its area faces along, either way: the main eigenvector of the normals' mean outer product.
    fn flat_axis(&self) -> Option<DVec3> {
        const POWER_STEPS: usize = 8;
        let outer_product = |patch: &Patch| {
            let normal = patch.vector_area / patch.area();
            DMat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z) * (patch.area() / self.area)
        };
        let spread: DMat3 = self.patches.iter().map(outer_product).sum();
        let start = spread.col(spread.diagonal().max_position());
        let axis = (0..POWER_STEPS).fold(start, |axis, _| (spread * axis).normalize());
        (axis.dot(spread * axis) > LEAST_FLATNESS).then_some(axis)
    }
}
