//! What keeps a moving view like the traced picture: lights that stand in for suns and emitters, and kept bounces.

use crate::{stage::*, support::*};
use burnish::{
    Picture, Shot,
    scene::{Camera, Light, Method, Projection, Scene},
};
use glam::{DVec3, Vec3};

fn from_above(height: f64) -> Camera {
    Camera { up: DVec3::NEG_Z, ..looking(0.3 * DVec3::Y, DVec3::ZERO, Projection::Orthographic { height }) }
}

#[test]
fn an_environments_sun_casts_a_shadow_without_rays() {
    let towards_sun = Vec3::new(0.0, 1.0, -1.0).normalize();
    let mut sky = environment(|direction| Vec3::splat(if direction.dot(towards_sun) > 0.995 { 100.0 } else { 0.2 }));
    // This brings the sun from -Z to -X.
    sky.as_mut().unwrap().rotation = 90.0;
    let instances = vec![floor(0, 9.0), ball(1, 0.7, [-3.0, 3.0, 0.0])];
    let camera = from_above(4.0).into();
    let scene = Scene { environment: sky, camera, ..stage(vec![matte(0.8), matte(0.0)], instances, vec![]) };
    let picture = traced(Method::Raster, &scene, 41);
    assert_close(picture.around(20, 20, 1), Vec3::splat(0.8 * 0.2), 0.1, 0.0, "in the shadow");
    assert_close(picture.around(20, 3, 2), radiance(&scene, (41, 41)).middle(), 0.01, 0.0, "beside it");
}

#[test]
fn emitters_light_what_they_see_without_rays() {
    let sheet = vec![panel(1, 2.0 * DVec3::Y, 0.3 * DVec3::X, 0.3 * DVec3::Z)];
    let two_balls = vec![ball(1, 0.2, [-1.0, 2.0, 0.0]), ball(1, 0.2, [1.0, 2.0, 0.0])];
    let thin_box = moved(&block(1, [0.4, 0.01, 0.3]), glam::DAffine3::from_translation(2.0 * DVec3::Y));
    for (index, lamp) in [sheet, two_balls, thin_box].into_iter().enumerate() {
        let awning = panel(2, DVec3::new(0.0, 0.4, 1.3), 3.0 * DVec3::X, 0.8 * DVec3::Z);
        let instances = [lamp, vec![floor(0, 4.0), awning]].concat();
        let materials = vec![matte(0.5), emitter(Vec3::new(10.0, 5.0, 2.0)), matte(0.0)];
        let scene = Scene { camera: from_above(3.0).into(), ..stage(materials, instances, vec![ambient(0.0)]) };
        let [raster, path] = [Method::Raster, Method::Path].map(|method| traced(method, &scene, 41));
        assert_close(raster.around(20, 14, 4), path.around(20, 14, 4), 0.06, 0.0, index);
        assert!(raster.around(20, 37, 2).x < 0.02 * path.around(20, 14, 4).x, "{index}");
    }
}

/// A closed room with one lamp, in which most light has bounced.
fn room() -> Scene {
    let lamp = casting(Light { position: DVec3::new(0.0, 0.5, 0.0), ..Light::default() });
    let instances = [block(0, [2.0, 1.0, 2.0]), vec![ball(1, 0.3, [0.5, -0.7, -0.5])]].concat();
    let scene = stage(vec![matte(0.8), white_metal(0.4)], instances, vec![lamp]);
    by(Method::Hybrid, &Scene { environment: environment(|_| Vec3::ONE), ..scene })
}

#[test]
fn a_view_in_orbit_keeps_the_light_of_the_picture_that_it_left() {
    let camera = |degrees: f64| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        looking(1.5 * DVec3::new(sin, 0.0, cos), DVec3::ZERO, Projection::Perspective { fov: 60.0 })
    };
    let cameras = Vec::from_iter((0..=20).map(|step| camera(2.0 * f64::from(step))));
    let shot = Shot { linear: true, ..shot((160, 160)) };
    let Picture::Linear(moving) = renderer().orbit(&room(), &shot, &cameras).unwrap().last_picture else { panic!() };
    let moving = Values(moving);

    let arrived = Scene { camera: cameras[20].into(), ..room() };
    let still = traced(Method::Hybrid, &arrived, 160);
    assert!(mean(&traced(Method::Raster, &arrived, 160).all()).x > 1.3 * mean(&still.all()).x, "it lets the sky in");
    for (x, y) in (0..16).map(|cell| (20 + cell % 4 * 40, 20 + cell / 4 * 40)) {
        assert_close(moving.around(x, y, 15), still.around(x, y, 15), 0.1, 0.0, (x, y));
    }
}

#[test]
fn a_mirror_in_orbit_shows_what_is_behind_the_camera_with_its_bounced_light() {
    let mut scene = room();
    scene.materials[1] = white_metal(0.0);
    scene.instances.push(square(1, 0.9, [0.0, 0.0, -1.5]));
    let camera = |x: f64| looking(DVec3::new(x, 0.0, 0.0), 1.5 * DVec3::NEG_Z, Projection::Perspective { fov: 40.0 });
    let cameras = Vec::from_iter((0..=10).map(|step| camera(-0.02 * f64::from(step))));
    let shot = Shot { linear: true, ..shot((160, 160)) };
    let Picture::Linear(moving) = renderer().orbit(&scene, &shot, &cameras).unwrap().last_picture else { panic!() };
    let moving = Values(moving);

    let still = traced(Method::Hybrid, &Scene { camera: cameras[10].into(), ..scene }, 160);
    for (x, y) in [(40, 40), (120, 40), (80, 80), (40, 120)] {
        assert_close(moving.around(x, y, 15), still.around(x, y, 15), 0.1, 0.0, (x, y));
    }
}
