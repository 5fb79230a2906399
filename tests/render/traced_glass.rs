//! Glass, cut-outs and skin, as rays see them.

use crate::{stage::*, support::*};
use burnish::scene::{Background, Instance, Light, Material, Method, Scene};
use glam::{DAffine3, DVec3, Vec3};

fn glass() -> Material {
    Material { base_color: Vec3::ONE, roughness: 0.0, transmission: 1.0, thickness: 1.0, ..Material::default() }
}

/// Glass, and something red that glows.
fn in_the_dark(glass: Material, instances: Vec<Instance>) -> Scene {
    stage(vec![glass, emitter(Vec3::X), matte(0.5)], instances, vec![ambient(0.0)])
}

/// What two faces of index 1.5 pass head-on, with the light that bounces between them.
const TWO_FACES: f32 = 0.96 / 1.04;

#[test]
fn a_slab_shifts_what_is_behind_it_by_snells_law_and_absorbs_by_beers() {
    let turn = 0.6f64;
    let inside = (turn.sin() / 1.5).asin();
    let mut instances = moved(&block(0, [2.0, 2.0, 0.5]), DAffine3::from_rotation_y(turn));
    instances.push(square(1, 0.15, [0.0, 0.0, -3.0]));
    let scene = in_the_dark(Material { attenuation_color: Vec3::splat(0.5), ..glass() }, instances);
    for method in TRACED {
        let picture = traced(method, &scene, 64);
        let shift = picture.red_spot().0.x;
        assert!((f64::from(shift.abs()) - (turn - inside).sin() / inside.cos()).abs() < 0.01, "{method}: {shift}");
        let expected = 0.96 * 0.96 * 0.5f32.powf(1.0 / inside.cos() as f32);
        let found = picture.around((32.0 + 32.0 * shift) as u32, 32, 2);
        assert_close(found, Vec3::X * expected, 0.03, 0.0, method);
    }
}

#[test]
fn smooth_glass_keeps_a_far_edge_sharp() {
    let mut instances = block(0, [2.0, 2.0, 0.5]);
    instances.push(square(1, 50.0, [50.0, 0.0, -200.0]));
    let scene = in_the_dark(glass(), instances);
    for method in TRACED {
        let picture = traced(method, &scene, 64);
        let lit = picture.around(36, 32, 2).x;
        assert!(lit > 0.85 && picture.around(27, 32, 2).x < 0.002 * lit, "{method}");
    }
}

#[test]
fn a_rough_solid_with_the_index_of_air_blurs_nothing() {
    let mut instances = block(0, [2.0, 2.0, 0.5]);
    instances.extend(
        (-4..4).map(|stripe| panel(1, DVec3::new(f64::from(stripe) / 4.0, 0.0, -2.0), DVec3::X / 16.0, DVec3::Y)),
    );
    let air = Material { ior: 1.0, specular_color: Vec3::ZERO, ..glass() };
    for method in TRACED {
        let [smooth, rough] = [0.0, 0.6].map(|roughness| {
            let picture = traced(method, &in_the_dark(Material { roughness, ..air.clone() }, instances.clone()), 64);
            [32, 36].map(|x| picture.around(x, 32, 0).x)
        });
        assert!(smooth[0] > 0.9 && smooth[1] < 0.01, "{method}: {smooth:?}");
        assert!(rough[0] > 0.9 && rough[1] < 0.01, "{method}: {rough:?}");
    }
}

#[test]
fn a_prism_turns_the_view_by_total_internal_reflection() {
    let front = square(0, 1.0, [0.0, 0.0, 1.0]);
    let side = panel(0, DVec3::X, DVec3::NEG_Z, DVec3::Y);
    let slope = panel(0, DVec3::ZERO, DVec3::new(-1.0, 0.0, 1.0), DVec3::Y);
    let glowing = panel(1, 4.0 * DVec3::X, DVec3::Z, DVec3::Y);
    let scene = in_the_dark(glass(), vec![front, side, slope, glowing]);
    for method in TRACED {
        assert_close(traced(method, &scene, 32).around(16, 16, 5), Vec3::X * TWO_FACES, 0.02, 0.0, method);
    }
}

#[test]
fn a_glass_ball_gathers_an_emitters_light_into_a_caustic() {
    let lamp = panel(1, 6.0 * DVec3::Y, 1.2 * DVec3::X, 1.2 * DVec3::Z);
    let mut scene = in_the_dark(glass(), vec![floor(2, 3.0), lamp, ball(0, 0.5, [0.0, 0.75, 0.0])]);
    scene.camera = burnish::scene::Camera { up: DVec3::NEG_Z, ..looking(0.2 * DVec3::Y, DVec3::ZERO, FLAT) }.into();
    let [hybrid, path] = TRACED.map(|method| traced(method, &scene, 101));
    assert!(path.around(50, 50, 4).x > 4.0 * path.around(8, 8, 4).x);
    assert_close(hybrid.around(50, 50, 12), path.around(50, 50, 12), 0.1, 0.0, "the caustic");
}

/// A floor of albedo 0.5 under a sun that is overhead, seen from below whatever is over it.
fn under_the_sun(mut instances: Vec<Instance>, radius: f32) -> Scene {
    instances.push(floor(2, 3.0));
    let mut scene = in_the_dark(glass(), instances);
    scene.lights = vec![casting(Light { radius, intensity: std::f32::consts::PI, ..sun(Vec3::Y) })];
    scene.camera = burnish::scene::Camera { up: DVec3::NEG_Z, ..looking(0.2 * DVec3::Y, DVec3::ZERO, FLAT) }.into();
    scene
}

#[test]
fn a_glass_ball_gathers_a_lamps_light_into_a_caustic() {
    let scene = under_the_sun(vec![ball(0, 0.5, [0.0, 0.75, 0.0])], 8.0);
    let [hybrid, path] = TRACED.map(|method| traced(method, &scene, 101));
    for (name, picture) in [("hybrid", &hybrid), ("path", &path)] {
        assert!(picture.around(50, 50, 2).x > 8.0 * 0.5, "{name}: the focus");
        assert!(picture.around(68, 50, 2).x < 0.4 * 0.5, "{name}: the shadow around it");
        // Only what the ball reflects upwards is missing.
        assert_close(mean(&picture.all()), Vec3::splat(0.5), 0.04, 0.0, name);
    }
    assert_close(hybrid.around(50, 50, 12), path.around(50, 50, 12), 0.1, 0.0, "the caustic");
}

#[test]
fn a_lamps_light_goes_through_a_thick_pane_once() {
    let pane = moved(&block(0, [0.6, 0.05, 0.6]), DAffine3::from_translation(3.0 * DVec3::Y));
    let scene = under_the_sun(pane, 1.0);
    for method in TRACED {
        assert_close(traced(method, &scene, 41).around(20, 20, 6), Vec3::splat(0.5 * TWO_FACES), 0.02, 0.0, method);
    }
}

#[test]
fn a_wedge_parts_the_colours_by_cauchys_equation() {
    let tilt = 0.3f64;
    let front = square(0, 2.0, [0.0, 0.0, 1.0]);
    let back = panel(0, DVec3::ZERO, 2.0 * DVec3::new(-tilt.cos(), 0.0, tilt.sin()), 2.0 * DVec3::Y);
    let turn = |ior: f64| (ior * tilt.sin()).asin() - tilt;
    let lamp_x = 8.0 * turn(1.5).tan();
    let mut scene = in_the_dark(Material { dispersion: 2.0, ..glass() }, vec![front, back]);
    scene.instances.push(square(1, 0.1, [lamp_x, 0.0, -8.0]));
    scene.materials[1] = emitter(Vec3::ONE);
    // A ray from x leaves the wedge at z = -x tan(tilt).
    let seen_at = |nanometres: f64| {
        let slope = turn(1.5 + 0.5 * 2.0 / 20.0 * (523_655.0 / nanometres.powi(2) - 1.5168)).tan();
        (lamp_x - 8.0 * slope) / (1.0 - slope * tilt.tan())
    };
    for method in TRACED {
        let all = traced(method, &scene, 96).all();
        let moments: Vec3 = all.iter().enumerate().map(|(cell, light)| light * cell_center(cell, 96).x as f32).sum();
        let expected = DVec3::from_array([620.0, 537.0, 460.0].map(seen_at)).as_vec3();
        assert_close(moments / all.iter().sum::<Vec3>(), expected, 0.0, 0.015, method);
    }
}

#[test]
fn a_transparent_background_shows_through_glass() {
    let mut instances = block(0, [2.0, 2.0, 0.2]);
    instances.push(square(1, 0.1, [5.0, 0.0, -3.0]));
    let mut scene = in_the_dark(glass(), instances);
    for method in TRACED {
        scene = by(method, &scene);
        scene.settings.background = Background::Transparent;
        let coverage = sampled(&scene, 16, 16).coverage();
        assert!((1.0 - coverage - TWO_FACES).abs() < 0.02, "{method}: {coverage}");
    }
}

#[test]
fn shadows_have_the_holes_of_a_cut_out_and_the_tint_of_a_pane() {
    let folder = Folder::new();
    folder.save("a.png", image::GrayImage::from_fn(16, 16, |x, _| [if x < 8 { 0 } else { 255 }].into()));
    folder.write("a.mtl", "newmtl m\nKd 0 0 0\nKs 0 0 0\nmap_d a.png");
    let mut scene = folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{}", card_obj(UPRIGHT))).load("a.obj");
    let green = Vec3::new(0.2, 1.0, 0.2);
    scene.materials[0].alpha_cutoff = Some(0.5);
    scene.materials.extend([matte(0.5), Material { base_color: green, thickness: 0.0, ..glass() }]);
    // Both hang far behind the camera.
    let hanging = |material, y| instance(0, material, 0.5, DVec3::new(0.0, y, 50.0));
    scene.instances = vec![instance(0, 1, 1.0, DVec3::ZERO), hanging(0, 0.5), hanging(2, -0.5)];
    scene.lights = vec![casting(sun(Vec3::Z))];
    let lit = Vec3::splat(0.5 / std::f32::consts::PI);
    for method in TRACED {
        let picture = traced(method, &scene, 32);
        assert_close(picture.around(12, 8, 1), lit, 0.02, 0.0, (method, "the hole"));
        assert_close(picture.around(20, 8, 1), Vec3::ZERO, 0.0, 0.002, (method, "beside it"));
        assert_close(picture.around(16, 24, 1), lit * green * TWO_FACES, 0.02, 0.0, (method, "the pane"));
    }
}

#[test]
fn a_walk_under_the_surface_keeps_the_colour_and_carries_light_into_shadow() {
    let color = Vec3::new(0.8, 0.5, 0.2);
    let wax = Material { base_color: color, subsurface: 1.0, subsurface_radius: Vec3::splat(0.03), ..matte(0.0) };
    let mut instances = block(0, [3.0, 3.0, 1.0]);
    instances.push(square(1, 2.0, [2.0, 0.0, 50.0]));
    let scene = stage(vec![wax, matte(0.0)], instances, vec![casting(sun(Vec3::Z))]);
    let picture = traced(Method::Path, &scene, 40);
    assert_close(picture.around(6, 20, 5) * std::f32::consts::PI, color, 0.0, 0.08, "in the light");
    let column = |x| mean(&Vec::from_iter((0..40).map(|y| picture.at(x, y)))).x;
    assert!(column(21) > 0.05 * column(6) && column(38) < 0.01 * column(6), "{} {}", column(21), column(38));
}

#[test]
fn a_face_that_lies_in_a_solids_own_is_in_contact_with_it() {
    let mut instances = block(0, [2.0, 2.0, 0.3]);
    instances.push(square(1, 3.0, [0.0, 0.0, -0.3]));
    let tilted = moved(&instances, DAffine3::from_rotation_y(0.2) * DAffine3::from_rotation_x(0.1));
    let picture = sampled(&by(Method::Hybrid, &in_the_dark(glass(), tilted)), 32, 1);
    assert_same_radiance(&picture.all(), &[0.96 * Vec3::X; 32 * 32], 0.02, "through one face");
}
