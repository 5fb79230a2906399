//! Lights that have a size: rectangles, discs, and lamps with a radius.

use crate::{stage::*, support::*};
use burnish::scene::{Camera, Light, LightKind, Material, Method, Projection, Scene};
use glam::{DVec3, Vec3};
use std::f32::consts::PI;

/// A floor of albedo 0.5, seen from just above, and a mirror out of sight.
fn floor_under(light: Light) -> Scene {
    let camera = Camera { up: DVec3::NEG_Z, ..looking(0.1 * DVec3::Y, DVec3::ZERO, FLAT) }.into();
    Scene { camera, ..stage(vec![matte(0.5), white_metal(0.0), matte(0.0)], vec![floor(0, 4.0)], vec![light]) }
}

/// It faces down from a height of 1, with a radiance of 10.
fn rectangle() -> Light {
    let light = Light { kind: LightKind::Rectangle, position: DVec3::Y, shadows: true, ..Light::default() };
    Light { width: 1.2, height: 0.6, intensity: 10.0 * 1.2 * 0.6, ..light }
}

#[test]
fn a_rectangle_lights_a_floor_by_its_form_factor_whichever_way_it_is_rolled() {
    let rolled = Light { width: 0.6, height: 1.2, roll: 90.0, ..rectangle() };
    for (method, light) in TRACED.into_iter().zip([rectangle(), rolled]) {
        let picture = traced(method, &floor_under(light), 161);
        for pixel in [80, 120, 150] {
            let x = (2 * pixel - 160) as f32 / 161.0;
            let share = 2.0 * (form_factor(0.6 - x, 0.3) + form_factor(0.6 + x, 0.3));
            assert_close(picture.around(pixel, 80, 3), Vec3::splat(0.5 * 10.0 * share), 0.02, 0.0, (method, x));
        }
    }
}

#[test]
fn a_disc_lights_what_is_on_its_axis_and_nothing_behind_it() {
    let disc = Light { kind: LightKind::Disc, radius: 0.8, intensity: 3.0, ..rectangle() };
    for method in [Method::Hybrid, Method::Path, Method::Raster] {
        let expected = 0.5 / PI * 3.0 / (1.0 + 0.8 * 0.8);
        let found = traced(method, &floor_under(disc.clone()), 81).around(40, 40, 3);
        assert_close(found, Vec3::splat(expected), 0.02, 0.0, method);
        let turned_away = floor_under(Light { direction: Vec3::Y, ..disc.clone() });
        assert_eq!(mean(&traced(method, &turned_away, 16).all()), Vec3::ZERO, "{method}");
    }
}

#[test]
fn an_area_light_casts_a_shadow_unless_it_says_not_to() {
    for method in [Method::Hybrid, Method::Path, Method::Raster] {
        let shown = |shadows, is_hidden: bool| {
            let mut scene = floor_under(Light { shadows, ..rectangle() });
            scene.instances.extend(is_hidden.then(|| panel(2, 0.5 * DVec3::Y, 2.0 * DVec3::X, 2.0 * DVec3::Z)));
            traced(method, &scene, 41).around(20, 20, 5)
        };
        let open = shown(true, false);
        assert!(shown(true, true).x < 0.01 * open.x, "{method}");
        assert_close(shown(false, true), open, 0.02, 0.0, method);
    }
}

#[test]
fn a_mirror_shows_an_area_light_that_the_camera_doesnt_see() {
    let mut scene = floor_under(rectangle());
    scene.instances = vec![floor(1, 4.0)];
    scene.camera = Camera { up: DVec3::NEG_Z, ..looking(2.0 * DVec3::Y, DVec3::ZERO, FLAT) }.into();
    for method in TRACED {
        let picture = traced(method, &scene, 40);
        assert_close(picture.around(29, 20, 1), Vec3::splat(10.0), 0.02, 0.0, method);
        assert!(picture.around(20, 29, 1).x < 0.1, "{method}");
    }
    scene.camera = looking(0.1 * DVec3::Y + DVec3::Z, DVec3::Y, Projection::default()).into();
    assert_eq!(traced(Method::Hybrid, &scene, 17).middle(), Vec3::ZERO);
}

#[test]
fn a_traced_picture_has_a_surfaces_true_colour_and_a_mirrors_true_reflectance() {
    let shown = |material: Material, height: f64| {
        let mut scene = floor_under(rectangle());
        scene.materials[0] = material;
        scene.camera = Camera { up: DVec3::NEG_Z, ..looking(height * DVec3::Y, DVec3::ZERO, FLAT) }.into();
        traced(Method::Hybrid, &scene, 40).around(20, 20, 2)
    };
    // Each has the same trace of gloss.
    let [darkest, dark, white] = [0.04, 0.07, 1.0].map(|albedo| shown(matte(albedo), 0.1));
    // 0.07 lies halfway between two of the G-buffer's codes, which are 1.5% to either side.
    assert_close(dark, darkest.lerp(white, (0.07 - 0.04) / (1.0 - 0.04)), 0.004, 0.0, "matte");
    let silver = Material { base_color: Vec3::splat(0.9), edge_tint: Vec3::ONE, ..white_metal(0.0) };
    assert_close(shown(silver, 2.0), Vec3::splat(0.9 * 10.0), 0.004, 0.0, "a mirror");
}

#[test]
fn a_ground_keeps_all_its_light_where_nothing_hides_an_area_light() {
    let half_buried = Light { position: DVec3::new(-1.5, 0.1, 0.0), direction: Vec3::X, ..rectangle() };
    let mut scene = floor_under(half_buried);
    scene.instances = vec![ball(2, 0.01, [2.5, 0.01, 0.0]), ball(2, 0.01, [-2.5, 0.01, 0.0])];
    let [hybrid, path] = TRACED.map(|method| {
        let mut scene = by(method, &scene);
        scene.settings.ground = burnish::scene::Ground::Always;
        scene.settings.background = burnish::scene::Background::Color(Vec3::splat(0.5));
        sampled(&scene, 41, 64).around(20, 20, 8)
    });
    assert_close(hybrid, Vec3::splat(0.5), 0.005, 0.0, "hybrid");
    assert_close(path, Vec3::splat(0.5), 0.02, 0.0, "path");
}

/// A flat sheet that is seen in perspective, under a sun behind the camera.
fn highlight(material: Material, radius: f32) -> Values {
    let mut scene = stage(vec![material], vec![square(0, 9.0, [0.0; 3])], vec![Light { radius, ..sun(Vec3::Z) }]);
    scene.camera = looking(DVec3::Z, DVec3::ZERO, Projection::Perspective { fov: 60.0 }).into();
    radiance(&scene, (201, 201))
}

#[test]
fn a_mirror_shows_a_sun_as_a_disc_of_its_radius() {
    let picture = highlight(white_metal(0.0), 10.0);
    let edge = 10f32.to_radians().tan();
    let at = |share: f32| picture.at(100 + (share * edge / 30f32.to_radians().tan() * 100.5) as u32, 100);
    assert_close(at(0.0), Vec3::splat(1.0 / (PI * edge * edge)), 0.02, 0.0, "its radiance");
    assert_close(at(0.85), at(0.0), 0.04, 0.0, "inside its edge");
    assert!(at(1.15).x < 0.02 * at(0.0).x);
}

#[test]
fn a_radius_spreads_a_highlight_and_keeps_its_light() {
    let brushed = Material { anisotropy: 0.8, ..white_metal(0.2) };
    let coated = Material { coat: 1.0, coat_roughness: 0.15, ..matte(0.0) };
    for material in [white_metal(0.15), brushed, coated] {
        let point = highlight(material.clone(), 0.0);
        let disc = highlight(material, 8.0);
        assert!(disc.middle().x < 0.5 * point.middle().x);
        assert_close(mean(&disc.all()), mean(&point.all()), 0.03, 0.0, "the sum");
    }
}

#[test]
fn a_hundred_area_lights_give_all_their_light() {
    let tile = Light { width: 0.02, height: 0.02, intensity: 0.01, ..rectangle() };
    let mut scene = floor_under(tile.clone());
    scene.lights = vec![tile; 100];
    assert_close(traced(Method::Hybrid, &scene, 81).around(40, 40, 2), Vec3::splat(0.5 / PI), 0.02, 0.0, "below them");
}
