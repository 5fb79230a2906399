//! Reflections of the scene.

use crate::{stage::*, support::*};
use burnish::scene::{Projection, Scene};
use glam::{DAffine3, DVec3, Vec3};

const SIDE: u32 = 96;

/// A red panel over a metal floor in blue light, seen so that its reflection is in the picture's lower half.
fn over_a_floor(roughness: f32, height: f64, projection: Projection) -> Scene {
    let instances = vec![square(1, 0.2, [0.3, height, 0.0]), floor(0, 20.0)];
    let mut scene = stage(vec![white_metal(roughness), emitter(Vec3::X)], instances, vec![ambient(1.0)]);
    scene.materials[1].ambient_exposure = 0.0;
    scene.lights[0].color = Vec3::Z;
    scene.camera = looking(DVec3::new(0.0, 1.2, 3.0), DVec3::ZERO, projection).into();
    scene.settings.reflections = true;
    scene
}

fn lower_half(scene: &Scene) -> Values {
    let mut picture = sampled(scene, SIDE, 4);
    picture.0.pixels_mut().take((SIDE * SIDE / 2) as usize).for_each(|pixel| pixel.0 = [0.0; 4]);
    picture
}

#[test]
fn a_mirror_floor_shows_an_object_where_its_image_is() {
    for projection in [Projection::default(), FLAT] {
        // It stands on the floor: a ray that passes under a thin thing can't be told from one that meets a thick one.
        let mut scene = over_a_floor(0.0, 0.2, projection);
        let found = lower_half(&scene);
        scene.instances = moved(&scene.instances[..1], DAffine3::from_scale(DVec3::new(1.0, -1.0, 1.0)));
        let expected = lower_half(&scene);
        let (center, spread) = found.red_spot();
        let (true_center, true_spread) = expected.red_spot();
        let pixel = 2.0 / SIDE as f32;
        assert!(center.distance(true_center) < pixel, "{projection:?}: at {center}, not {true_center}");
        assert!(spread.distance(true_spread) < pixel / 2.0, "{projection:?}: {spread} wide, not {true_spread}");
        let light = mean(&found.all()).x;
        let true_light = mean(&expected.all()).x;
        assert!((light / true_light - 1.0).abs() < 0.1, "{projection:?}: {light} of light, not {true_light}");
    }
}

#[test]
fn a_reflection_blurs_with_roughness_and_with_distance() {
    let blur = |roughness, height| {
        let variance = |roughness| lower_half(&over_a_floor(roughness, height, FLAT)).red_spot().1.y.powi(2);
        variance(roughness) - variance(0.0)
    };
    let [smooth, rough, near] = [blur(0.15, 0.6), blur(0.25, 0.6), blur(0.25, 0.25)];
    assert!(smooth > 0.0 && rough > 2.0 * smooth && rough > 1.5 * near, "{smooth}, {rough}, {near}");
}

#[test]
fn a_reflection_takes_the_place_of_the_surroundings() {
    for roughness in [0.0, 0.3] {
        let picture = lower_half(&over_a_floor(roughness, 0.3, Projection::default()));
        let floor = &picture.all()[(SIDE * SIDE / 2) as usize..];
        assert!(floor.iter().any(|light| light.x > 0.5), "the panel shows at roughness {roughness}");
        for light in floor {
            assert!((light.x + light.z - 1.0).abs() < 0.02, "{light} at roughness {roughness}");
        }
    }
}

#[test]
fn the_last_row_of_an_odd_height_gets_its_reflection_once() {
    for roughness in [0.0, 0.2, 0.4] {
        let mut scene = over_a_floor(roughness, 0.0, FLAT);
        scene.instances[0] = square(1, 9.0, [0.0; 3]);
        scene.camera = looking(DVec3::new(0.0, 2.0, 3.0), DVec3::new(0.0, 0.6, 0.0), FLAT).into();
        let light = radiance(&scene, (33, 33)).at(16, 32);
        assert!(light.x > 0.5 && (light.x + light.z - 1.0).abs() < 0.02, "{light} at roughness {roughness}");
    }
}
