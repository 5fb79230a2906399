//! Light that bounces from one surface to another, in still pictures.

use crate::{stage::*, support::*};
use burnish::scene::{Light, Projection, Scene};
use glam::{DVec3, Vec3};
use std::f32::consts::PI;

/// A grey floor in a white ambient light of 0.25 and a red sun from above that it shows as 0.5.
fn sunlit_floor() -> Scene {
    let lights = vec![ambient(0.25), Light { color: Vec3::X, intensity: 2.0 * PI, ..sun(Vec3::Y) }];
    let camera = looking(DVec3::new(0.0, 3.0, 3.0), DVec3::ZERO, Projection::default()).into();
    Scene { camera, settings: default_effects(), ..stage(vec![matte(0.25), matte(1.0)], vec![floor(0, 9.0)], lights) }
}

#[test]
fn an_open_floor_gains_nothing() {
    let scene = sunlit_floor();
    assert_same_radiance(&sampled(&scene, 48, 4).all(), &sampled(&scene, 48, 1).all(), 0.01, "a floor");
}

#[test]
fn a_white_wall_shows_half_the_sky_and_half_the_floor() {
    let mut scene = sunlit_floor();
    scene.instances.push(square(1, 9.0, [0.0; 3]));
    let picture = sampled(&scene, 128, 8);
    let on_floor = mean(&picture.row(80)[48..80]);
    assert_close(mean(&picture.row(60)[48..80]), (0.25 + on_floor) / 2.0, 0.1, 0.0, "the wall's foot");
}
