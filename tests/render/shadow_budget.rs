//! Which of a scene file's lights cast shadows when it doesn't say.

use crate::{stage::*, support::*};
use burnish::scene::{Light, LightKind, Scene};
use glam::{DVec3, Vec3};

fn unspecified(light: Light) -> Light {
    Light { shadows: true, shadows_are_optional: true, ..light }
}

/// Its shadow of the ball lies at the picture's centre.
fn red_lamp(intensity: f32) -> Light {
    unspecified(Light { color: Vec3::X, intensity, position: DVec3::new(2.0, 0.0, 2.0), ..Light::default() })
}

fn blue_lamps(count: usize, intensity: f32) -> Vec<Light> {
    let place = |index: usize| DVec3::new(-(index as f64).cos(), (index as f64).sin(), 2.5);
    let lamp = |index| Light { color: Vec3::Z, intensity, position: place(index), ..Light::default() };
    (0..count).map(lamp).map(unspecified).collect()
}

/// Whether the red lamp casts its shadow, and the warnings.
fn outcome(lights: Vec<Light>) -> (bool, String) {
    let instances = vec![square(0, 2.0, [0.0; 3]), ball(0, 0.25, [0.6, 0.0, 0.6])];
    let mut scene = stage(vec![matte(1.0)], instances, lights);
    scene.settings.shadows = true;
    let mut renderer = renderer();
    let mut render = |scene: &Scene| {
        let picture = renderer.render(scene, &burnish::Shot { linear: true, ..shot((16, 16)) }).unwrap();
        let burnish::Picture::Linear(image) = picture else { panic!("a linear picture was asked for") };
        (Values(image), renderer.take_warnings().concat())
    };
    // What was said of the scene before is not said again.
    render(&glowing([Vec3::ONE]));
    let (picture, warnings) = render(&scene);
    (picture.middle().x < 0.01 * picture.at(2, 2).x, warnings)
}

#[test]
fn adding_lights_never_takes_a_shadow_away() {
    let ambient = unspecified(Light { kind: LightKind::Ambient, color: Vec3::Z, ..Light::default() });
    for added in [blue_lamps(8, 1.0), blue_lamps(40, 0.0), vec![ambient; 40]] {
        assert_eq!(outcome([vec![red_lamp(1.0)], added].concat()), (true, String::new()));
    }
    assert!(outcome([vec![red_lamp(1.0)], blue_lamps(60, 5.0)].concat()).0);
}

#[test]
fn among_many_the_lights_that_matter_most_cast_shadows_and_the_rest_are_counted() {
    let after_many = |last: Light| outcome([blue_lamps(2000, 0.01), vec![last]].concat());
    let (casts, warnings) = after_many(red_lamp(1.0));
    assert!(casts && warnings.contains("1984 of the lights cast no shadows"), "{warnings}");
    let (casts, warnings) = after_many(red_lamp(0.01));
    assert!(!casts && warnings.contains("1985 of the lights cast no shadows"), "{warnings}");
    assert!(after_many(Light { shadows_are_optional: false, ..red_lamp(0.01) }).0, "it asks for shadows");
}
