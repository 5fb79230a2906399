//! A picture does not depend on a scene's units, or on where it lies.

use crate::{lighting::plain, support::*};
use burnish::{
    Channel,
    scene::{Camera, Light, Material, Projection, Scene},
};
use glam::{DVec3, Vec3};

/// A label a ten-thousandth of the distance in front of a card, under a point light.
fn labelled_card(unit: f64, origin: DVec3, projection: impl Fn(f64) -> Projection) -> Scene {
    let light = Light {
        position: origin + unit * DVec3::new(0.3, 0.2, 0.6),
        intensity: (unit * unit) as f32,
        range: Some(1.5 * unit as f32),
        ..Light::default()
    };
    let camera = Camera { position: origin + unit * DVec3::Z, ..facing(origin, projection(unit)) };
    Scene {
        camera: camera.into(),
        instances: vec![instance(0, 0, unit, origin), instance(0, 1, unit / 2.0, origin + 1e-4 * unit * DVec3::Z)],
        materials: vec![plain(), Material { base_color: Vec3::X, ..plain() }],
        lights: vec![light],
        ..cards(vec![plain()])
    }
}

#[test]
fn millimetres_kilometres_and_map_coordinates_give_the_same_picture() {
    let projections: [fn(f64) -> Projection; 2] = [|_| WIDE, |unit| Projection::Orthographic { height: 2.0 * unit }];
    for projection in projections {
        let expected = radiance(&labelled_card(1.0, DVec3::ZERO, projection), (16, 16));
        assert!(expected.middle().x > 5.0 * expected.middle().y, "the label is in front");
        for (unit, origin) in [(1e-3, DVec3::ZERO), (1e4, DVec3::ZERO), (0.1, DVec3::new(5e5, 300.0, -5.4e6))] {
            let found = radiance(&labelled_card(unit, origin, projection), (16, 16));
            assert_same_radiance(&found.all(), &expected.all(), HALF_FLOAT, (unit, origin));
        }
    }
}

#[test]
fn one_picture_holds_millimetres_and_kilometres() {
    // The last two are told apart at ten kilometres, whichever is drawn first.
    for distances in [[0.002, 3.0, 1e4, 1e4 + 0.05], [0.002, 3.0, 1e4 + 0.05, 1e4]] {
        let place = |(index, distance): (usize, f64)| {
            instance(0, 0, distance / 2.0, distance * (cell_center(index.min(2), 2) - DVec3::Z))
        };
        let camera = Camera { position: DVec3::ZERO, target: -3.0 * DVec3::Z, up: DVec3::Y, projection: WIDE };
        let instances = distances.into_iter().enumerate().map(place).collect();
        let scene = Scene { camera: camera.into(), instances, ..cards(vec![plain()]) };
        for (found, expected) in channel(&scene, (2, 2), Channel::Depth).all().into_iter().zip([0.002, 3.0, 1e4, 0.0]) {
            assert_close(found, Vec3::splat(expected), 1e-6, 0.0, distances);
        }
    }
}

#[test]
fn size_shrinks_with_distance_only_in_perspective() {
    for (projection, coverage) in [(FLAT, 1.0 / 4.0), (WIDE, 1.0 / 64.0)] {
        let scene = Scene {
            camera: facing(DVec3::ZERO, projection).into(),
            instances: vec![instance(0, 0, 0.5, -3.0 * DVec3::Z)],
            ..cards(vec![plain()])
        };
        assert_eq!(channel(&scene, (32, 32), Channel::Depth).coverage(), coverage);
        assert_eq!(channel(&scene, (64, 32), Channel::Depth).coverage(), coverage / 2.0, "the height is what is set");
    }
}
