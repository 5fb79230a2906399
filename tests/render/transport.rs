//! The hybrid and path methods, against answers that are known exactly.

use crate::{stage::*, support::*};
use burnish::{
    Channel, Shot,
    scene::{Instance, Light, LightKind, Material, Method, Projection, Scene},
};
use glam::{DAffine3, DVec3, Vec3};
use std::f32::consts::PI;

/// Each set of features is a slow compile, so the scenes that need only an emitter all have one and nothing else.
fn lit_by_emitters(materials: Vec<Material>, instances: Vec<Instance>) -> Scene {
    stage(materials, instances, vec![ambient(0.0)])
}

fn from_above(height: f64, projection: Projection) -> burnish::scene::CameraSettings {
    burnish::scene::Camera { up: DVec3::NEG_Z, ..looking(height * DVec3::Y, DVec3::ZERO, projection) }.into()
}

#[test]
fn white_things_that_light_each_other_vanish_in_a_furnace() {
    let mut instances =
        vec![ball(0, 0.4, [-0.4, -0.2, 0.0]), ball(1, 0.4, [0.4, -0.2, 0.0]), square(0, 0.9, [0.0, 0.0, -0.4])];
    instances.extend(moved(&[floor(0, 0.9)], DAffine3::from_translation(-0.6 * DVec3::Y)));
    let scene = Scene {
        environment: environment(|_| Vec3::ONE),
        ..stage(vec![matte(1.0), white_metal(0.4)], instances, vec![])
    };
    for method in TRACED {
        let picture = traced(method, &scene, 48);
        // A white metal may lose 0.5% at each bounce.
        assert_close(mean(&picture.all()), Vec3::ONE, 0.01, 0.0, method);
        let open = [(14, 29), (34, 29), (24, 10)];
        let crevices = [(24, 29), (24, 35)];
        for (x, y) in open.into_iter().chain(crevices) {
            assert_close(picture.around(x, y, 2), Vec3::ONE, 0.04, 0.0, (method, x, y));
        }
    }
}

#[test]
fn a_closed_sphere_that_emits_shows_the_sum_of_all_bounces() {
    let albedo = Vec3::new(0.2, 0.5, 0.8);
    let wall = Material { base_color: albedo, ..emitter(Vec3::ONE) };
    let mut scene = lit_by_emitters(vec![wall], vec![ball(0, 1.0, [0.0; 3])]);
    scene.camera = looking(DVec3::ZERO, DVec3::NEG_Z, WIDE).into();
    for method in TRACED {
        assert_close(mean(&traced(method, &scene, 96).all()), 1.0 / (1.0 - albedo), 0.015, 0.0, method);
    }
}

#[test]
fn a_rectangle_lights_a_floor_by_its_form_factor() {
    let lamp = panel(1, DVec3::Y, 0.6 * DVec3::X, 0.3 * DVec3::Z);
    let mut scene = lit_by_emitters(vec![matte(0.5), emitter(Vec3::splat(10.0))], vec![floor(0, 4.0), lamp]);
    scene.camera = from_above(0.5, FLAT);
    for method in TRACED {
        let picture = traced(method, &scene, 161);
        for pixel in [80, 120, 150] {
            let x = (2 * pixel - 160) as f32 / 161.0;
            let share = 2.0 * (form_factor(0.6 - x, 0.3) + form_factor(0.6 + x, 0.3));
            assert_close(picture.around(pixel, 80, 3), Vec3::splat(0.5 * 10.0 * share), 0.02, 0.0, (method, x));
        }
    }
}

#[test]
fn a_flat_emitter_doesnt_light_itself() {
    let white = Material { base_color: Vec3::ONE, ..emitter(Vec3::ONE) };
    let mut scene = lit_by_emitters(vec![white], vec![floor(0, 4.0)]);
    scene.camera = looking(DVec3::new(0.3, 1.0, 0.7), DVec3::ZERO, Projection::default()).into();
    for method in TRACED {
        assert_same_radiance(&traced(method, &scene, 32).all(), &[Vec3::ONE; 32 * 32], 1e-3, method);
    }
}

#[test]
fn a_mirror_shows_what_is_behind_the_camera() {
    let materials = vec![white_metal(0.0), matte(0.5), matte(0.0)];
    let facing_back = |material, size: f64, center| panel(material, center, size * DVec3::NEG_X, size * DVec3::Y);
    let behind = [facing_back(1, 0.5, DVec3::new(0.5, 0.0, 8.0)), facing_back(2, 9.0, 9.0 * DVec3::Z)];
    let spot = Light { kind: LightKind::Spot, direction: Vec3::Z, ..Light::default() };
    let lamp = Light { position: DVec3::new(0.5, 0.0, 7.0), intensity: PI, ..spot };
    let scene = stage(materials, [vec![square(0, 1.0, [0.0; 3])], behind.into()].concat(), vec![casting(lamp)]);
    for method in TRACED {
        let picture = traced(method, &scene, 42);
        assert_close(picture.around(31, 20, 1), Vec3::splat(0.5), 0.05, 0.0, method);
        assert!(picture.around(8, 20, 1).x < 0.02, "{method}");
    }
}

#[test]
fn a_sun_in_the_environment_casts_a_shadow() {
    let towards_sun = Vec3::new(1.0, 1.0, 0.0).normalize();
    let sky = environment(|direction| Vec3::splat(if direction.dot(towards_sun) > 0.995 { 100.0 } else { 0.0 }));
    let instances = vec![floor(0, 9.0), ball(2, 0.5, [1.2, 1.2, 0.0])];
    let mut scene =
        Scene { environment: sky, ..stage(vec![matte(0.8), white_metal(0.4), matte(0.0)], instances, vec![]) };
    scene.camera = from_above(0.5, Projection::Orthographic { height: 4.0 });
    let unshadowed = radiance(&scene, (41, 41)).middle();
    for method in TRACED {
        let picture = traced(method, &scene, 41);
        assert!(picture.middle().x < 0.01 * unshadowed.x, "{method}");
        assert_close(picture.around(20, 4, 2), unshadowed, 0.03, 0.0, method);
    }
}

/// Each wall of a hall 100 m wide is a centimetre thick. It stands on a floor that goes on outside.
fn hall(lights: Vec<Light>) -> Scene {
    let shell = |half: f64| moved(&block(0, [half, half - 40.0, half]), DAffine3::from_translation(9.0 * DVec3::Y));
    let instances = [shell(50.0), shell(50.01), vec![floor(0, 200.0)]].concat();
    let camera = looking(DVec3::new(-20.0, 2.0, -10.0), DVec3::new(50.0, 0.0, 50.0), WIDE).into();
    Scene { camera, ..stage(vec![matte(0.8), white_metal(0.4)], instances, lights) }
}

#[test]
fn no_light_leaks_through_a_thin_wall_of_a_large_building() {
    let just_outside = Light { position: DVec3::new(50.05, 0.1, 49.0), intensity: 1000.0, ..Light::default() };
    let scene = hall(vec![casting(sun(Vec3::ONE)), casting(just_outside)]);
    for method in TRACED {
        let brightest = traced(method, &scene, 64).all().iter().map(|light| light.max_element()).fold(0.0, f32::max);
        assert!(brightest < 1e-4, "{method}: {brightest}");
    }
}

#[test]
fn walls_dont_shut_out_ambient_light_or_the_studio() {
    for lights in [vec![ambient(1.0)], Vec::new()] {
        let mut scene = hall(lights);
        scene.materials.truncate(1);
        let raster = mean(&traced(Method::Raster, &scene, 32).all());
        assert!(raster.x > 0.1);
        for method in TRACED {
            assert_close(mean(&traced(method, &scene, 32).all()), raster, 0.15, 0.0, method);
        }
    }
}

/// A white wall on a grey floor, under many red lamps.
fn corner(lamp_count: usize) -> Scene {
    let lamp = |index: usize| Light {
        position: DVec3::new(index as f64 / lamp_count as f64 - 0.5, 2.0, 1.5),
        color: Vec3::new(1.0, 0.5, 0.25),
        intensity: 8.0 / lamp_count as f32,
        ..casting(Light::default())
    };
    let instances = vec![floor(0, 3.0), square(0, 3.0, [0.0; 3]), ball(1, 0.3, [0.0, 0.6, 0.7])];
    let camera = looking(DVec3::new(0.0, 2.0, 3.0), DVec3::ZERO, Projection::default()).into();
    Scene { camera, ..stage(vec![matte(0.7), white_metal(0.4)], instances, (0..lamp_count).map(lamp).collect()) }
}

#[test]
fn hybrid_agrees_with_path_under_more_lamps_than_have_shadow_maps() {
    let [hybrid, path] = TRACED.map(|method| traced(method, &corner(200), 120));
    assert!(path.all().iter().any(|light| light.x < 0.4 * path.at(16, 60).x), "there is a shadow");
    for (x, y) in (0..36).map(|cell| (10 + cell % 6 * 20, 10 + cell / 6 * 20)) {
        assert_close(hybrid.around(x, y, 9), path.around(x, y, 9), 0.04, 0.002, (x, y));
    }
}

#[test]
fn the_hybrid_method_gives_one_picture_at_any_scale_and_place() {
    let expected = traced(Method::Hybrid, &corner(2), 48);
    for scale in [1e-4, 1e4] {
        let place = DAffine3::from_translation(DVec3::splat(1e6)) * DAffine3::from_scale(DVec3::splat(scale));
        let mut scene = corner(2);
        scene.instances = moved(&scene.instances, place);
        for light in &mut scene.lights {
            light.position = place.transform_point3(light.position);
            light.intensity *= (scale * scale) as f32;
        }
        let eye = place.transform_point3(DVec3::new(0.0, 2.0, 3.0));
        scene.camera = looking(eye, place.translation, Projection::default()).into();
        let found = traced(Method::Hybrid, &scene, 48);
        for (x, y) in (0..16).map(|cell| (6 + cell % 4 * 12, 6 + cell / 4 * 12)) {
            assert_close(found.around(x, y, 5), expected.around(x, y, 5), 0.01, 0.0, (scale, x, y));
        }
    }
}

#[test]
fn direct_and_indirect_light_add_up_to_the_picture() {
    for method in [Method::Hybrid, Method::Path, Method::Raster] {
        let scene = by(method, &corner(2));
        let shown = |channel| linear(&scene, Shot { channel, samples: Some(4), ..shot((32, 32)) }).all();
        let direct = shown(Some(Channel::DirectLight));
        let indirect = shown(Some(Channel::IndirectLight));
        assert!(mean(&indirect).x > if method == Method::Raster { 0.0 } else { 0.1 * mean(&direct).x }, "{method}");
        let sum = Vec::from_iter(direct.iter().zip(&indirect).map(|(direct, indirect)| direct + indirect));
        assert_same_radiance(&sum, &shown(None), 1e-3, method);
    }
}

#[test]
fn a_picture_doesnt_depend_on_what_was_drawn_before() {
    for method in TRACED {
        let picture = |scene: &Scene| sampled(&by(method, scene), 40, 2);
        let first = picture(&corner(2));
        assert!(picture(&corner(3)) != first);
        assert!(picture(&corner(2)) == first, "{method}");
    }
}

#[test]
fn with_its_three_switches_off_no_ray_is_traced() {
    let mut scene = by(Method::Hybrid, &corner(2));
    let traces = |scene: &Scene| {
        let passes = renderer().graph(scene, (16, 16).into(), true).unwrap();
        passes.iter().any(|pass| pass.reads.iter().any(|read| read.name == "guides"))
    };
    assert!(traces(&scene));
    scene.settings = burnish::scene::Settings { method: Method::Hybrid, ..no_effects() };
    assert!(!traces(&scene));
}
