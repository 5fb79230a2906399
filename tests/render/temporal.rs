//! Anti-aliasing while the camera moves.

use crate::{stage::*, support::*};
use burnish::{
    Channel, Shot,
    scene::{Projection, Scene, linear_from_srgb},
};
use glam::{DAffine3, DVec3, Vec3};
use image::RgbaImage;

const SIDE: u32 = 64;

/// A slanted bright square well in front of a dark wall.
fn slanted_square() -> Scene {
    let mut instances = moved(&[square(0, 0.4, [0.0, 0.0, 1.0])], DAffine3::from_rotation_z(0.3));
    instances.push(square(1, 9.0, [0.0, 0.0, -2.0]));
    let mut scene = stage(vec![emitter(Vec3::splat(0.5)), emitter(Vec3::ZERO)], instances, vec![ambient(0.0)]);
    scene.settings.anti_aliasing = true;
    stand_at(&mut scene, 0.0);
    scene
}

fn stand_at(scene: &mut Scene, x: f64) {
    scene.camera = looking(DVec3::new(x, 0.0, 4.0), x * DVec3::X, Projection::default()).into();
}

fn errors(found: &RgbaImage, expected: &RgbaImage) -> Vec<f32> {
    let light = |pixel: &image::Rgba<u8>| linear_from_srgb(f32::from(pixel[0]) / 255.0);
    found.pixels().zip(expected.pixels()).map(|(a, b)| (light(a) - light(b)).abs()).collect()
}

fn still(scene: &Scene, samples: u32) -> RgbaImage {
    srgb(scene, Shot { samples: Some(samples), ..shot((SIDE, SIDE)) })
}

#[test]
fn edges_converge_whether_the_camera_rests_or_moves() {
    let scene = slanted_square();
    let expected = still(&scene, 32);
    let aliased: f32 = errors(&still(&scene, 1), &expected).iter().sum();
    for (travel, share) in [(0.0, 0.4), (0.3, 0.7)] {
        let (_, picture) = play(&scene, SIDE, 24, |scene, time| stand_at(scene, travel * f64::from(1.0 - time)));
        let error: f32 = errors(&codes(picture), &expected).iter().sum();
        assert!(
            error < share * aliased,
            "an error of {error} after moving {travel}, and {aliased} with no anti-aliasing"
        );
    }
}

#[test]
fn neither_a_moving_camera_nor_a_moving_model_leaves_a_ghost() {
    let scene = slanted_square();
    let expected = still(&scene, 32);
    let motions: [fn(&mut Scene, f32); 2] = [
        |scene, time| stand_at(scene, f64::from(1.0 - time)),
        |scene, time| scene.instances[0].world_from_model.translation.x = f64::from(1.0 - time),
    ];
    for motion in motions {
        let errors = errors(&codes(play(&scene, SIDE, 6, motion).1), &expected);
        let mut checked = 0;
        for (x, y) in (2..SIDE - 2).flat_map(|x| (2..SIDE - 2).map(move |y| (x, y))) {
            if (0..25).all(|tap| expected[(x + tap % 5 - 2, y + tap / 5 - 2)][0].abs_diff(expected[(x, y)][0]) <= 1) {
                assert!(errors[(y * SIDE + x) as usize] < 0.01, "a ghost at {x}, {y}");
                checked += 1;
            }
        }
        assert!(checked > SIDE * SIDE / 2);
    }
}

#[test]
fn turned_off_it_leaves_each_pixels_centre() {
    let mut scene = slanted_square();
    scene.settings.anti_aliasing = false;
    assert!(codes(play(&scene, SIDE, 2, |_, _| {}).1) == still(&scene, 1));
}

#[test]
fn a_highlight_smaller_than_a_pixel_does_not_flicker() {
    let unsteadiness = |anti_aliasing| {
        let totals = [0.0, 0.013, 0.027, 0.041, 0.055].map(|x| {
            let mut scene = stage(vec![white_metal(0.05)], vec![ball(0, 0.8, [x, 0.0, 0.0])], vec![sun(Vec3::ONE)]);
            scene.settings.anti_aliasing = anti_aliasing;
            let shot = Shot { samples: Some(8), channel: Some(Channel::SpecularLight), ..shot((24, 24)) };
            mean(&linear(&scene, shot).all()).x
        });
        totals.into_iter().fold(0.0, f32::max) / totals.into_iter().fold(f32::MAX, f32::min)
    };
    let with = unsteadiness(true);
    let without = unsteadiness(false);
    assert!(with < 1.2 && without > 2.0, "the light varies {with} times, and {without} times without it");
}
