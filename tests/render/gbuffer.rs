//! What goes into the G-buffer comes back out.

use crate::support::*;
use burnish::{
    Channel,
    scene::{KeyKind, KeyValue, Light, Material, MaterialKey, Projection, Scene},
};
use fastrand::Rng;
use glam::{DVec3, Vec3};

const HALF_A_CODE: f32 = 0.501 / 255.0;

fn triple(value: KeyValue) -> Vec3 {
    match value {
        KeyValue::Number(number) => Vec3::splat(number),
        KeyValue::Triple(triple) => triple,
        KeyValue::Flag(_) | KeyValue::Unset => Vec3::ZERO,
    }
}

/// Flags only switch how the others are read.
fn keys() -> impl Iterator<Item = &'static MaterialKey> {
    Material::KEYS.iter().filter(|key| key.kind != KeyKind::Flag)
}

fn is_fraction(key: &MaterialKey) -> bool {
    key.range == (0.0..=1.0)
}

fn random_value(rng: &mut Rng, key: &MaterialKey) -> KeyValue {
    match (key.name, key.kind) {
        // So that every card is there.
        ("opacity", _) => (0.5 + 0.5 * rng.f32()).into(),
        ("alpha_cutoff", _) => (0.5 * rng.f32()).into(),
        ("iridescence_thickness", _) => f32::from(rng.u16(..=4000)).into(),
        (_, KeyKind::Angle) => (358.0 * rng.f32() - 179.0).into(),
        (_, KeyKind::OptionalDirection) => (random_color(rng) - 0.5).normalize().into(),
        (_, KeyKind::Color) if is_fraction(key) => random_color(rng).into(),
        (_, KeyKind::Color | KeyKind::Lengths) => (24.0 * random_color(rng) - 12.0).exp2().into(),
        _ => (key.range.start() + rng.f32()).into(),
    }
}

fn channel_of(scene: &Scene, side: u32, key: &MaterialKey) -> Vec<Vec3> {
    channel(scene, (side, side), key.name.parse().expect("every key is a channel")).all()
}

#[test]
fn every_key_comes_back_with_all_of_them_on_one_pixel() {
    let mut rng = Rng::with_seed(1);
    let material = |_| {
        let mut material = Material::default();
        keys().for_each(|key| key.set(&mut material, random_value(&mut rng, key)).unwrap());
        material
    };
    let scene = cards((0..64).map(material).collect());
    for key in keys() {
        for (found, material) in channel_of(&scene, 8, key).into_iter().zip(&scene.materials) {
            let expected = triple(key.get(material));
            match key.kind {
                KeyKind::Color if is_fraction(key) => {
                    assert_close(found.sqrt(), expected.sqrt(), 0.0, HALF_A_CODE, key.name)
                }
                KeyKind::Color | KeyKind::Lengths => assert_close(found, expected, 0.03, 0.0, key.name),
                KeyKind::Angle => assert_close(found, expected, 0.0, 0.7, key.name),
                _ => assert_close(found, expected, 0.0, HALF_A_CODE, key.name),
            }
        }
    }
}

#[test]
fn zero_and_one_come_back_exactly() {
    let is_tested = |key: &&MaterialKey| *key.range.start() == 0.0 && key.name != "opacity";
    for value in [0.0, 1.0] {
        let mut material = Material::default();
        keys().filter(is_tested).for_each(|key| key.set(&mut material, value.into()).unwrap());
        let scene = cards(vec![material]);
        for key in keys().filter(is_tested) {
            assert_eq!(channel_of(&scene, 1, key), [Vec3::splat(value)], "{}", key.name);
        }
    }
}

fn ball(material: Material) -> Scene {
    Scene { meshes: vec![sphere(128)], ..cards(vec![material]) }
}

#[test]
fn a_spheres_normals_and_depths_come_back() {
    let mut scene = ball(Material::default());
    scene.camera.position = Some(3.0 * DVec3::Z);
    let [normals, depths] = [Channel::Normal, Channel::Depth].map(|shown| channel(&scene, (32, 32), shown).all());
    for (pixel, (normal, depth)) in normals.into_iter().zip(depths).enumerate() {
        let place = cell_center(pixel, 32).as_vec3();
        if place.length() < 0.95 {
            let expected = place.with_z((1.0 - place.length_squared()).sqrt());
            assert_direction(normal, expected, 0.2, pixel);
            assert_close(depth, Vec3::splat(3.0 - expected.z), 0.0, 1e-3, pixel);
        } else if place.length() > 1.0 {
            assert_eq!(normal, Vec3::ZERO);
        }
    }
}

/// The picture is filled by a highlight that is a quarter of a degree wide, so coarse normals would show as steps.
#[test]
fn a_mirror_sphere_shows_no_banding() {
    let normal = Vec3::new(0.45, 0.3, 0.8).normalize();
    let scene = Scene {
        camera: facing(normal.as_dvec3().with_z(2.0), Projection::Orthographic { height: 0.016 }).into(),
        lights: vec![Light { intensity: 0.01, ..sun(Vec3::NEG_Z.reflect(normal)) }],
        ..ball(Material { metallic: 1.0, roughness: 0.0, ..Material::default() })
    };
    let picture = radiance(&scene, (33, 33));
    assert!(picture.middle().x > 100.0, "the highlight is missing");
    for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
        let outwards = Vec::from_iter((1..=16).map(|i| picture.at((16 + i * dx) as u32, (16 + i * dy) as u32).x));
        assert!(outwards.windows(2).all(|pair| (0.45..0.95).contains(&(pair[1] / pair[0]))), "{outwards:?}");
    }
}
