//! Jittered samples, and the same pixels every time.

use crate::support::*;
use burnish::{Shot, scene::Scene};
use glam::{DVec3, Vec3};

/// White up to 0.3 of the way into the third column, and down to 0.6 of the way into the third row, of 4 x 4.
fn corner() -> Scene {
    Scene { instances: vec![instance(0, 0, 1.0, DVec3::new(-0.85, 0.7, 0.0))], ..glowing([Vec3::ONE]) }
}

fn sampled(scene: &Scene, samples: Option<u32>) -> Values {
    linear(scene, Shot { samples, ..shot((4, 4)) })
}

#[test]
fn one_sample_is_the_pixels_centre() {
    let mut scene = corner();
    scene.settings.anti_aliasing = true;
    let picture = sampled(&scene, Some(1));
    assert_eq!([picture.at(1, 1), picture.at(2, 1), picture.at(1, 2)], [Vec3::ONE, Vec3::ZERO, Vec3::ONE]);
}

#[test]
fn many_samples_measure_the_pixels_square() {
    let picture = sampled(&corner(), Some(64));
    for (x, y, share) in [(1, 1, 1.0), (2, 1, 0.3), (1, 2, 0.6), (2, 2, 0.18), (3, 1, 0.0), (1, 3, 0.0)] {
        assert_close(picture.at(x, y), Vec3::splat(share), 0.0, 2.0 / 64.0, (x, y));
    }
}

#[test]
fn samples_default_to_eight_or_to_one_without_anti_aliasing() {
    let mut scene = corner();
    assert!(sampled(&scene, None) == sampled(&scene, Some(1)));
    scene.settings.anti_aliasing = true;
    assert!(sampled(&scene, None) == sampled(&scene, Some(8)));
    assert!(sampled(&scene, None) != sampled(&scene, Some(1)));
}

#[test]
fn a_picture_does_not_depend_on_what_was_drawn_before() {
    let scene = Folder::with_knot().load("knot.toml");
    let scene = Scene { camera: Default::default(), settings: Default::default(), ..scene };
    let draw = |scene: &Scene| linear(scene, Shot { samples: Some(3), ..shot((48, 32)) });
    let first = draw(&scene);
    assert!(first.all().iter().any(|pixel| pixel.x > 0.1));
    draw(&corner());
    assert!(draw(&scene) == first);
}
