//! The built-in studio, for a scene with no light of its own: soft boxes, a key light, and an unseen floor.

use super::{Bounds, Environment, Ground, Light, LightKind, Scene};
use glam::{Quat, Vec2, Vec3};
use image::Rgb32FImage;
use rayon::prelude::*;
use std::{
    borrow::Cow,
    f32::consts::{PI, TAU},
    sync::Arc,
};

/// What lights a scene: its own lights and environment, or else the studio's.
pub(crate) struct Lighting<'a> {
    pub lights: Cow<'a, [Light]>,
    pub environment: Option<Environment>,
    /// Whether an unseen floor shows the models' shadows.
    pub has_floor: bool,
}

impl Scene {
    pub(crate) fn lighting(&self) -> Lighting<'_> {
        let mut lighting = self.lighting_without_models();
        if !self.model_lights.is_empty() {
            lighting.lights.to_mut().extend_from_slice(&self.model_lights);
        }
        lighting
    }

    pub(crate) fn lighting_without_models(&self) -> Lighting<'_> {
        let has_own_panorama = self.environment.as_ref().is_some_and(|given| given.image.is_some());
        if has_own_panorama || !self.lights.is_empty() {
            // Emitters alone leave nothing for a shadow on the ground to be a share of.
            let is_lit = self.environment.iter().any(|given| given.intensity > 0.0)
                || self.lights.iter().any(|light| light.color * light.intensity != Vec3::ZERO);
            return Lighting {
                lights: Cow::from(&self.lights),
                environment: self.environment.clone(),
                has_floor: is_lit && matches!(self.settings.ground, Ground::Always | Ground::Projected),
            };
        }
        let environment = self.environment.clone().unwrap_or_default();
        Lighting {
            lights: vec![key_light(&environment)].into(),
            environment: Some(environment),
            has_floor: self.settings.ground != Ground::Never,
        }
    }

    /// That of the lowest point of the `subject`.
    pub(crate) fn floor_height(&self, subject: &Bounds) -> f64 {
        if let Some(reach) = self.reach() {
            return reach.iter().map(|point| point.y).fold(f64::INFINITY, f64::min);
        }
        if *subject == self.bounds() { lowest_point(self) } else { subject.min.y }
    }
}

impl Environment {
    /// Its image, or else the studio's.
    pub(crate) fn panorama(&self) -> Arc<Rgb32FImage> {
        self.image.clone().unwrap_or_else(|| panorama().into())
    }

    /// The radiance of the paper that hangs in front of the studio's panorama.
    pub(crate) fn paper(&self) -> Option<Vec3> {
        self.image.is_none().then_some(BACKDROP)
    }
}

/// The radiance of the paper behind the model.
const BACKDROP: Vec3 = Vec3::new(0.46, 0.47, 0.49);

struct SoftBox {
    /// Azimuth and elevation in degrees, as a camera's are. The default camera is at 35 and 20.
    place: Vec2,
    /// Half its width and height, at a distance of 1.
    half_size: Vec2,
    radiance: Vec3,
}

const KEY: SoftBox =
    SoftBox { place: Vec2::new(-28.0, 44.0), half_size: Vec2::new(0.36, 0.30), radiance: Vec3::new(2.9, 2.8, 2.6) };
const SOFT_BOXES: [SoftBox; 4] = [
    KEY,
    // A fill, a rim light from behind, and a strip that draws the far edge.
    SoftBox { place: Vec2::new(105.0, 18.0), half_size: Vec2::new(0.22, 0.55), radiance: Vec3::new(0.9, 0.97, 1.1) },
    SoftBox { place: Vec2::new(190.0, 58.0), half_size: Vec2::new(0.55, 0.22), radiance: Vec3::splat(2.4) },
    SoftBox { place: Vec2::new(-95.0, 15.0), half_size: Vec2::new(0.10, 0.60), radiance: Vec3::splat(2.6) },
];

impl SoftBox {
    /// Its +Z points at the box.
    fn orientation(&self) -> Quat {
        Quat::from_rotation_y(self.place.x.to_radians()) * Quat::from_rotation_x(-self.place.y.to_radians())
    }
}

/// A pale floor and horizon under a dark ceiling, which gives a metal something to show.
fn panorama() -> Rgb32FImage {
    const HEIGHT: usize = 256;
    let around =
        Vec::from_iter((0..2 * HEIGHT).map(|x| Vec2::from_angle(TAU * ((x as f32 + 0.5) / (2 * HEIGHT) as f32 - 0.5))));
    let boxes = SOFT_BOXES.map(|soft_box| (glam::Mat3A::from_quat(soft_box.orientation().inverse()), soft_box));
    let smooth = |x: f32| x.clamp(0.0, 1.0).powi(2) * (3.0 - 2.0 * x.clamp(0.0, 1.0));
    let mut image = Rgb32FImage::new(2 * HEIGHT as u32, HEIGHT as u32);
    image.par_chunks_mut(6 * HEIGHT).enumerate().for_each(|(y, row)| {
        let (across, up) = (PI * (y as f32 + 0.5) / HEIGHT as f32).sin_cos();
        let room = BACKDROP * if up > 0.0 { 0.55 - 0.41 * smooth(2.2 * up) } else { 0.55 - 0.25 * smooth(-1.3 * up) };
        for (pixel, heading) in row.chunks_mut(3).zip(&around) {
            let direction = Vec3::new(across * heading.y, up, -across * heading.x);
            let lit = |(to_box, soft_box): &(glam::Mat3A, SoftBox)| {
                let local = *to_box * direction;
                let from_middle = local.truncate() / (local.z.max(1e-6) * soft_box.half_size);
                let inside = 8.0 * (1.0 - from_middle.abs());
                if inside.min_element() <= 0.0 {
                    return Vec3::ZERO;
                }
                soft_box.radiance * smooth(inside.x) * smooth(inside.y) * (1.25 - 0.3 * from_middle.length_squared())
            };
            (room + boxes.iter().map(lit).sum::<Vec3>()).write_to_slice(pixel);
        }
    });
    image
}

/// The part of the key box's light that casts a shadow.
fn key_light(environment: &Environment) -> Light {
    Light {
        kind: LightKind::Directional,
        color: Vec3::new(1.0, 0.97, 0.93),
        intensity: 1.75 * environment.intensity,
        direction: Quat::from_rotation_y(environment.rotation.to_radians()) * KEY.orientation() * Vec3::NEG_Z,
        shadows: true,
        radius: 7.0,
        ..Light::default()
    }
}

fn lowest_point(scene: &Scene) -> f64 {
    let lowest = scene.instances.par_iter().map(|instance| {
        let mesh = &scene.meshes[instance.mesh];
        let place = &instance.world_from_model;
        let up = place.matrix3.row(1);
        // The corners of a tilted box reach lower than what is in it.
        if up.abs().max_element() > 0.999_999 * up.length() {
            return mesh.bounds.transformed(place).min.y;
        }
        let below_origin =
            mesh.positions.iter().map(|position| up.dot(position.as_dvec3())).fold(f64::INFINITY, f64::min);
        place.transform_point3(mesh.origin).y + below_origin
    });
    lowest.reduce(|| f64::INFINITY, f64::min)
}
