//! What an environment gives a matte surface, against the sum over its texels.

use crate::{stage::*, support::*};
use burnish::{
    Channel,
    scene::{Scene, Shading},
};
use fastrand::Rng;
use glam::{DVec3, UVec2, Vec2, Vec3};
use image::Rgb32FImage;
use std::f32::consts::{PI, TAU};

const SIZE: UVec2 = UVec2::new(512, 256);

struct Lamp {
    direction: Vec3,
    /// In radians.
    radius: f32,
    /// On a surface that faces it.
    irradiance: f32,
}

struct Texel {
    direction: Vec3,
    /// Its radiance times its solid angle.
    light: Vec3,
}

/// A blue sky over dark ground, with lamps.
fn panorama(lamps: &[Lamp]) -> Rgb32FImage {
    Rgb32FImage::from_fn(SIZE.x, SIZE.y, |x, y| {
        let direction = direction_of(x, y);
        let sky = if direction.y > 0.0 { Vec3::new(0.2, 0.3, 0.6) } else { Vec3::new(0.05, 0.06, 0.02) };
        let seen = lamps.iter().filter(|lamp| lamp.direction.distance(direction) < lamp.radius);
        (sky + seen.map(|lamp| lamp.irradiance / (PI * lamp.radius.powi(2))).sum::<f32>()).to_array().into()
    })
}

fn direction_of(x: u32, y: u32) -> Vec3 {
    panorama_direction((Vec2::new(x as f32, y as f32) + 0.5) / SIZE.as_vec2())
}

fn texels(panorama: &Rgb32FImage) -> Vec<Texel> {
    let texel = |(x, y, radiance): (u32, u32, &image::Rgb<f32>)| {
        let direction = direction_of(x, y);
        let solid_angle = TAU * PI / SIZE.element_product() as f32 * direction.with_y(0.0).length();
        Texel { direction, light: Vec3::from(radiance.0) * solid_angle }
    };
    panorama.enumerate_pixels().map(texel).collect()
}

#[track_caller]
fn assert_within_a_percent(lamps: &[Lamp]) {
    let panorama = panorama(lamps);
    let texels = texels(&panorama);
    let mut scene = stage(vec![matte(1.0)], vec![ball(0, 1.0, [0.0; 3])], Vec::new());
    scene.settings.shading = Shading::Lambert;
    for eye in [DVec3::new(1.0, 3.0, 4.0), DVec3::new(-1.0, -3.0, -4.0)] {
        let camera = looking(eye, DVec3::ZERO, FLAT).into();
        let scene = Scene { camera, environment: environment_of(panorama.clone()), ..scene.clone() };
        let normals = channel(&scene, (28, 28), Channel::Normal).all();
        let pixels = Vec::from_iter(normals.into_iter().zip(radiance(&scene, (28, 28)).all()));
        assert!(pixels.iter().filter(|(normal, _)| normal.is_normalized()).count() > 500);
        for (normal, found) in pixels.into_iter().filter(|(normal, _)| normal.is_normalized()) {
            let arriving = |texel: &Texel| (texel.light * texel.direction.dot(normal).max(0.0)).as_dvec3();
            let irradiance = texels.iter().map(arriving).sum::<DVec3>().as_vec3();
            assert_close(found, irradiance / PI, 0.01, 0.0, normal);
        }
    }
}

#[test]
fn irradiance_is_within_a_percent_under_a_low_sun() {
    assert_within_a_percent(&[Lamp {
        direction: Vec3::new(0.6, 0.1, -0.8).normalize(),
        radius: 0.01,
        irradiance: 30.0,
    }]);
}

#[test]
fn irradiance_is_within_a_percent_among_lamps_of_many_sizes() {
    let mut rng = Rng::with_seed(5);
    let lamp = |index: i32| Lamp {
        direction: direction(0.5 + 0.5 * rng.f32(), TAU * rng.f32()),
        radius: 0.012 * 1.15f32.powi(index),
        irradiance: 4.0 * rng.f32(),
    };
    assert_within_a_percent(&Vec::from_iter((0..24).map(lamp)));
}
