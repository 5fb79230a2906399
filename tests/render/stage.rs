//! Small scenes of panels, balls and blocks, for the effects that need more than one surface.

use crate::support::*;
use burnish::{
    Picture,
    bench::{self, Report, Timing},
    scene::{Camera, Environment, Instance, Light, Material, Mesh, Method, Projection, Scene, Settings, ToneMap},
};
use glam::{DAffine3, DMat3, DVec3, UVec2, Vec2, Vec3};
use image::Rgb32FImage;
use std::{
    f32::consts::{PI, TAU},
    sync::{Arc, LazyLock},
};

/// Seen from +Z, from -1 to 1 in y, with no effects.
pub fn stage(materials: Vec<Material>, instances: Vec<Instance>, lights: Vec<Light>) -> Scene {
    static MESHES: LazyLock<Vec<Arc<Mesh>>> = LazyLock::new(|| vec![card(), sphere(48)]);
    let camera = looking(5.0 * DVec3::Z, DVec3::ZERO, FLAT).into();
    Scene { camera, meshes: MESHES.clone(), instances, materials, lights, settings: no_effects(), ..Scene::default() }
}

pub fn looking(position: DVec3, target: DVec3, projection: Projection) -> Camera {
    Camera { position, target, up: DVec3::Y, projection }
}

/// Those of the raster method.
pub fn default_effects() -> Settings {
    Settings { method: Method::Raster, tone_map: ToneMap::None, ..Settings::default() }
}

/// Reaches `right` and `up` from its centre, and faces along their cross product.
pub fn panel(material: usize, center: DVec3, right: DVec3, up: DVec3) -> Instance {
    let axes = DMat3::from_cols(right, up, right.cross(up).normalize() * right.length());
    Instance { mesh: 0, world_from_model: DAffine3::from_mat3_translation(axes, center), materials: vec![material] }
}

/// A square that faces +Z.
pub fn square(material: usize, half_side: f64, center: [f64; 3]) -> Instance {
    instance(0, material, half_side, center.into())
}

pub fn floor(material: usize, half_side: f64) -> Instance {
    panel(material, DVec3::ZERO, half_side * DVec3::X, half_side * DVec3::NEG_Z)
}

pub fn ball(material: usize, radius: f64, center: [f64; 3]) -> Instance {
    instance(1, material, radius, center.into())
}

/// Six panels around the origin that face outwards.
pub fn block(material: usize, half_size: [f64; 3]) -> Vec<Instance> {
    let side = |face: usize| {
        let axis = |step: usize| DVec3::AXES[(face + step) % 3] * DVec3::from(half_size);
        let sign = if face < 3 { 1.0 } else { -1.0 };
        panel(material, sign * axis(0), sign * axis(1), axis(2))
    };
    (0..6).map(side).collect()
}

pub fn moved(instances: &[Instance], by: DAffine3) -> Vec<Instance> {
    instances.iter().map(|each| Instance { world_from_model: by * each.world_from_model, ..each.clone() }).collect()
}

pub fn matte(albedo: f32) -> Material {
    Material { base_color: Vec3::splat(albedo), roughness: 1.0, specular_color: Vec3::ZERO, ..Material::default() }
}

pub fn white_metal(roughness: f32) -> Material {
    Material { base_color: Vec3::ONE, metallic: 1.0, roughness, ..Material::default() }
}

pub fn emitter(emission_color: Vec3) -> Material {
    Material { emission_color, ..matte(0.0) }
}

pub fn casting(light: Light) -> Light {
    Light { shadows: true, ..light }
}

/// The direction at a place in an equirectangular image, by `docs/scene-format.md`.
pub fn panorama_direction(uv: Vec2) -> Vec3 {
    let around = Vec2::from_angle(TAU * (uv.x - 0.5));
    let down = Vec2::from_angle(PI * uv.y);
    Vec3::new(down.y * around.y, down.x, -down.y * around.x)
}

pub fn environment_of(image: Rgb32FImage) -> Option<Environment> {
    Some(Environment { image: Some(Arc::new(image)), ..Environment::default() })
}

pub fn environment(radiance: impl Fn(Vec3) -> Vec3) -> Option<Environment> {
    let direction = |x, y| panorama_direction((UVec2::new(x, y).as_vec2() + 0.5) / Vec2::new(128.0, 64.0));
    environment_of(Rgb32FImage::from_fn(128, 64, |x, y| radiance(direction(x, y)).to_array().into()))
}

pub fn mean(values: &[Vec3]) -> Vec3 {
    values.iter().sum::<Vec3>() / values.len() as f32
}

pub fn sampled(scene: &Scene, side: u32, samples: u32) -> Values {
    linear(scene, burnish::Shot { samples: Some(samples), ..shot((side, side)) })
}

impl Values {
    pub fn row(&self, y: u32) -> Vec<Vec3> {
        (0..self.0.width()).map(|x| self.at(x, y)).collect()
    }

    /// The centre of the red light in a square picture from -1 to 1, and its standard deviation each way.
    pub fn red_spot(&self) -> (Vec2, Vec2) {
        let side = self.0.width() as usize;
        let all = self.all();
        let moment = |power: f32| {
            let term =
                |(cell, light): (usize, &Vec3)| light.x * cell_center(cell, side).as_vec3().truncate().powf(power);
            all.iter().enumerate().map(term).sum::<Vec2>() / all.iter().map(|light| light.x).sum::<f32>()
        };
        (moment(1.0), (moment(2.0) - moment(1.0).powf(2.0)).powf(0.5))
    }
}

/// Frames as the viewer draws them. `animate` gets a time that reaches 1 at the last of `frames`.
pub fn play(scene: &Scene, side: u32, frames: u32, animate: impl Fn(&mut Scene, f32)) -> (Report, Picture) {
    let timing = Timing { size: UVec2::splat(side), warmup: 0, frames, progress: None };
    bench::time_scene(&mut renderer(), "stage", scene.clone(), &timing, animate).unwrap()
}

/// A ball of each material in a square grid, in a uniform environment of 1, with the default effects.
pub fn furnace(materials: Vec<Material>) -> Scene {
    let columns = (materials.len() as f64).sqrt().ceil() as usize;
    let place = |cell| ball(cell, 0.95 / columns as f64, cell_center(cell, columns).into());
    let balls = (0..materials.len()).map(place).collect();
    let camera = looking(4.0 * DVec3::Z, DVec3::ZERO, Projection::Perspective { fov: 32.0 }).into();
    let environment = environment(|_| Vec3::ONE);
    Scene { camera, environment, settings: default_effects(), ..stage(materials, balls, Vec::new()) }
}

#[track_caller]
pub fn assert_vanishes(furnace: &Scene, tolerance: f32) {
    assert!(channel(furnace, (16, 16), burnish::Channel::Depth).coverage() > 0.25, "the models are in view");
    for samples in [1, 2] {
        for (pixel, found) in sampled(furnace, 96, samples).all().into_iter().enumerate() {
            assert_close(found, Vec3::ONE, tolerance, 0.0, (samples, pixel % 96, pixel / 96));
        }
    }
}

pub const TRACED: [Method; 2] = [Method::Hybrid, Method::Path];

/// With every effect.
pub fn by(method: Method, scene: &Scene) -> Scene {
    Scene { settings: Settings { method, ..default_effects() }, ..scene.clone() }
}

/// With enough samples for the mean of a few dozen pixels.
pub fn traced(method: Method, scene: &Scene, side: u32) -> Values {
    sampled(&by(method, scene), side, if method == Method::Path { 64 } else { 8 })
}

impl Values {
    /// The mean of the pixels up to `reach` from one.
    pub fn around(&self, x: u32, y: u32, reach: u32) -> Vec3 {
        let row = |y| (x - reach..=x + reach).map(move |x| self.at(x, y));
        mean(&Vec::from_iter((y - reach..=y + reach).flat_map(row)))
    }
}

/// From a small patch to a parallel rectangle of sides `a` and `b`, whose corner is a unit above it (Howell's B-3).
pub fn form_factor(a: f32, b: f32) -> f32 {
    let term = |a: f32, b: f32| a / a.hypot(1.0) * (b / a.hypot(1.0)).atan();
    (term(a, b) + term(b, a)) / (2.0 * PI)
}
