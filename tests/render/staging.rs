//! What a photographer sets up around a model: the ground, the exposure and the lens.

use crate::{stage::*, support::*};
use burnish::scene::{Exposure, Ground, Light, Loader, Method, Projection, Scene};
use glam::{DVec3, Vec3};

const METHODS: [Method; 3] = [Method::Raster, Method::Hybrid, Method::Path];

/// From above. The ball's shadow is at the picture's left.
fn ball_in_the_sun(ground: Ground, method: Method) -> Scene {
    let camera = looking(5.0 * DVec3::Y, DVec3::ZERO, Projection::Orthographic { height: 6.0 });
    let lights = vec![Light { intensity: 3.0, ..casting(sun(Vec3::new(2.0, 1.0, 0.0))) }];
    let mut scene = by(method, &stage(vec![matte(0.0)], vec![ball(0, 1.0, [0.0, 1.0, 0.0])], lights));
    scene.camera = burnish::scene::Camera { up: DVec3::NEG_Z, ..camera }.into();
    scene.settings.ground = ground;
    scene
}

#[test]
fn the_ground_takes_a_lamps_share_out_of_the_environment_behind_it() {
    let from_sun = 3.0 / 5f32.sqrt() / std::f32::consts::PI;
    for method in METHODS {
        let picture = |ground| {
            let scene = Scene { environment: environment(|_| Vec3::splat(0.2)), ..ball_in_the_sun(ground, method) };
            sampled(&scene, 60, 32)
        };
        let shaded = picture(Ground::Always);
        // The ball hides a little of the sky too.
        assert_close(shaded.around(5, 30, 2), Vec3::splat(0.2 * 0.2 / (0.2 + from_sun)), 0.1, 0.0, method);
        assert_close(shaded.around(55, 5, 3), Vec3::splat(0.2), 0.03, 0.0, method);
        assert_close(picture(Ground::Studio).around(5, 30, 2), Vec3::splat(0.2), 0.01, 0.0, method);
    }
}

#[test]
fn with_no_environment_the_ground_is_lit_so_that_shadows_show() {
    for method in METHODS {
        let picture = sampled(&ball_in_the_sun(Ground::Always, method), 60, 8);
        let lit = picture.around(48, 30, 1).x;
        assert!(lit > 0.02 && picture.around(12, 30, 1).x < 0.05 * lit, "{method}: {lit}");
    }
}

#[test]
fn a_projected_ground_shows_what_lies_under_the_panoramas_camera() {
    let mut scene = ball_in_the_sun(Ground::Projected, Method::Raster);
    scene.environment = environment(|direction| if direction.z < 0.0 { Vec3::X } else { Vec3::Y });
    let picture = radiance(&scene, (60, 60));
    assert!(picture.at(50, 4).x > 0.8 && picture.at(50, 55).x < 0.1 && picture.at(50, 55).y > 0.8);
}

#[test]
fn only_a_model_with_no_scene_file_gets_a_ground_and_its_environments_exposure() {
    let folder = Folder::with_knot();
    folder.save("sky.hdr", image::Rgb32FImage::from_pixel(16, 8, [40.0; 3].into()));
    let load = |model| {
        Loader { inputs: vec![folder.path(model), folder.path("sky.hdr")], ..Loader::default() }.load().unwrap()
    };
    let from_file = load("knot.toml").settings;
    assert_eq!((from_file.ground, from_file.exposure), (Ground::Studio, Exposure::Stops(0.0)));
    let alone = load("knot.obj");
    assert_eq!(alone.settings.ground, Ground::Always);

    let mut scene =
        Scene { environment: alone.environment, ..stage(vec![matte(0.5)], vec![square(0, 1.0, [0.0; 3])], vec![]) };
    scene.settings.exposure = alone.settings.exposure;
    let code = srgb(&scene, shot((8, 8)))[(4, 4)][0];
    assert!(code.abs_diff(188) <= 1, "half of white is {code}");
}

#[test]
fn a_lens_blurs_a_point_by_its_distance_from_the_plane_in_focus() {
    let spread = |z: f64| {
        let mut scene =
            stage(vec![emitter(Vec3::X)], vec![square(0, 0.02 * (1.0 - z), [0.0, 0.0, z])], vec![ambient(0.0)]);
        scene.camera = facing(DVec3::ZERO, WIDE).into();
        scene.settings.aperture = 0.8;
        sampled(&scene, 128, 64).red_spot().1
    };
    // A disc's standard deviation is half its radius, which at twice the distance is half the lens's.
    assert!(spread(0.0).max_element() < 0.015, "{}", spread(0.0));
    assert!(spread(-1.0).abs_diff_eq(glam::Vec2::splat(0.1), 0.005), "{}", spread(-1.0));
}

#[test]
fn an_environment_that_is_set_exposes_a_model_as_one_that_is_an_input_does() {
    let folder = Folder::with_knot();
    let sky = folder.path("sky.exr");
    image::Rgb32FImage::from_pixel(4, 2, [5.0; 3].into()).save(&sky).unwrap();
    let sets = vec![format!("environment.path={}", sky.display())];
    let loader = Loader { inputs: vec![folder.path("knot.obj")], sets, ..Default::default() };
    assert_eq!(loader.load().unwrap().settings.exposure, Exposure::Environment);
}
