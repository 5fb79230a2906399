//! However many lights there are, none is dropped.

use crate::{
    lighting::{plain, predicted},
    support::*,
};
use burnish::scene::{Light, LightKind, Projection, Scene};
use fastrand::Rng;
use glam::{DVec3, UVec2, Vec3};

fn random_place(rng: &mut Rng) -> DVec3 {
    (2.0 * random_color(rng) - 1.0).as_dvec3()
}

/// Balls at all depths before a wall that leaves some sky, so that tiles hold gaps in depth and empty pixels.
fn balls(rng: &mut Rng, projection: Projection) -> Scene {
    let mut instances = Vec::from_iter((0..40).map(|_| instance(1, 0, 0.12, random_place(rng) - DVec3::Z)));
    instances.push(instance(0, 0, 1.5, DVec3::new(0.0, -0.8, -2.0)));
    let camera = facing(DVec3::ZERO, projection).into();
    Scene { camera, meshes: vec![card(), sphere(8)], instances, ..cards(vec![plain()]) }
}

/// Every other one is a spot, from a needle to wider than a hemisphere.
fn random_light(rng: &mut Rng, position: DVec3, range: f32) -> Light {
    let outer_angle = 2.0 + 150.0 * rng.f32().powi(2);
    Light {
        kind: if rng.bool() { LightKind::Spot } else { LightKind::Point },
        color: random_color(rng),
        intensity: 0.1 * range * range,
        position,
        direction: random_place(rng).as_vec3().normalize(),
        range: Some(range),
        inner_angle: 0.9 * outer_angle,
        outer_angle,
        ..Light::default()
    }
}

fn assert_culling_changes_nothing(mut scene: Scene) {
    // Neither side is a whole number of tiles.
    let size = (139, 75);
    let culled = radiance(&scene, size);
    scene.settings.optimize = false;
    assert_same_radiance(&culled.all(), &radiance(&scene, size).all(), HALF_FLOAT, "culled");
}

#[test]
fn culling_2000_scattered_lights_changes_nothing() {
    let mut rng = Rng::with_seed(1);
    for projection in [Projection::Perspective { fov: 60.0 }, FLAT] {
        let mut scene = balls(&mut rng, projection);
        // Some are behind the camera, and a few of those reach everything.
        let light = |index: usize| {
            let place = 2.0 * random_place(&mut rng) - 0.5 * DVec3::Z;
            let range = 0.1 + 0.7 * rng.f32();
            Light { range: (!index.is_multiple_of(250)).then_some(range), ..random_light(&mut rng, place, range) }
        };
        scene.lights = (0..2000).map(light).chain([sun(Vec3::ONE)]).collect();
        assert_culling_changes_nothing(scene);
    }
}

#[test]
fn culling_600_lights_over_one_spot_changes_nothing() {
    let mut rng = Rng::with_seed(2);
    let mut scene = balls(&mut rng, FLAT);
    let light = |_| {
        let place = DVec3::new(0.2, -0.3, -1.7) + 0.05 * random_place(&mut rng);
        random_light(&mut rng, place, 0.7)
    };
    scene.lights = (0..600).map(light).collect();
    assert_culling_changes_nothing(scene);
}

/// Each of 256 x 256 lights hangs over a pixel of its own, and reaches no other.
fn check_a_light_for_each_pixel(size: UVec2) {
    let pitch = 2.0 / f64::from(size.y);
    let pixels = Vec::from_iter((0..1 << 16).map(|i| UVec2::new(i % 256, i / 256) * size / 256));
    let mut rng = Rng::with_seed(3);
    let light = |pixel: &UVec2| {
        let place = (pixel.as_dvec2() + 0.5 - size.as_dvec2() / 2.0) * pitch;
        Light {
            color: 0.5 + random_color(&mut rng),
            intensity: (pitch * pitch) as f32,
            position: DVec3::new(place.x, -place.y, pitch),
            range: Some(1.4 * pitch as f32),
            ..Light::default()
        }
    };
    let instances = vec![instance(0, 0, 2.0, DVec3::ZERO)];
    let scene = Scene { instances, lights: pixels.iter().map(light).collect(), ..cards(vec![plain()]) };
    let response = evaluate(&[pbr(&plain(), Vec3::Z, Vec3::Z)])[0].value * (1.0 - 1.4f32.powi(-4)).powi(2);
    let picture = radiance(&scene, size);
    for (pixel, light) in pixels.iter().zip(&scene.lights) {
        assert_close(picture.at(pixel.x, pixel.y), response * light.color, HALF_FLOAT, 0.0, pixel);
    }
}

#[test]
fn each_of_65536_lights_reaches_its_pixel() {
    check_a_light_for_each_pixel(UVec2::splat(256));
}

#[test]
#[ignore = "slow on a software driver"]
fn each_of_65536_lights_reaches_its_pixel_at_4k() {
    check_a_light_for_each_pixel(UVec2::new(3840, 2160));
}

#[test]
fn all_of_65536_lights_add_up_on_one_pixel() {
    let whole = Light { position: DVec3::new(0.2, 0.1, 0.7), range: Some(5.0), ..Light::default() };
    let mut scene = Scene { lights: vec![ambient(0.1), whole.clone()], ..cards(vec![plain()]) };
    let expected = predicted(&scene, 8);
    scene.lights.splice(1.., vec![Light { intensity: 1.0 / 65_536.0, ..whole }; 65_536]);
    // The sum is rounded to a half float after each of eight batches.
    assert_same_radiance(&radiance(&scene, (8, 8)).all(), &expected, 4.0 * HALF_FLOAT, "65,536 shares of one light");
}
