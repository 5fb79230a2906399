//! Opacity and glass.

use crate::{stage::*, support::*};
use burnish::{
    Channel,
    scene::{Instance, Material, Mesh, Projection, Scene},
};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use std::sync::Arc;

const SIDE: u32 = 96;
/// What two faces of index 1.5 pass head-on, with the light that bounces between them.
const TWO_FACES: f32 = 0.96 / 1.04;
/// The albedo's fit puts each face's 4% at 4.4%, of the 1.5 points that the material model lets it err by.
const ALBEDO_FIT: f32 = 0.008;

fn in_the_dark(materials: Vec<Material>, instances: Vec<Instance>) -> Scene {
    stage(materials, instances, vec![ambient(0.0)])
}

fn veil(color: Vec3, opacity: f32) -> Material {
    Material { opacity, ..emitter(color) }
}

fn glass(thickness: f32) -> Material {
    Material { base_color: Vec3::ONE, roughness: 0.0, transmission: 1.0, thickness, ..Material::default() }
}

/// A wide slab, or a pane if the glass has no thickness, turned about y in front of a red panel.
fn through(material: Material, radians: f64, half_width: f64) -> Scene {
    let half = f64::from(material.thickness) / 2.0;
    let faces = if half > 0.0 { block(0, [2.0, 2.0, half]) } else { vec![square(0, 2.0, [0.0; 3])] };
    let mut instances = moved(&faces, DAffine3::from_rotation_y(radians));
    instances.extend([square(1, half_width, [0.0, 0.0, -3.0]), square(2, 9.0, [0.0, 0.0, -3.01])]);
    in_the_dark(vec![material, emitter(Vec3::X), emitter(Vec3::ZERO)], instances)
}

#[test]
fn layers_blend_exactly_in_any_order() {
    let materials = vec![veil(Vec3::X, 0.5), veil(Vec3::Y, 0.25), emitter(Vec3::Z)];
    for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2]] {
        let instances = order.map(|layer| square(layer, 1.0, [0.0, 0.0, -(layer as f64)]));
        let found = radiance(&in_the_dark(materials.clone(), instances.into()), (4, 4)).middle();
        assert_close(found, Vec3::new(0.5, 0.125, 0.375), 2.0 * HALF_FLOAT, 0.0, order);
    }
}

#[test]
fn crossing_layers_swap_where_they_cross() {
    let tilted = |material, slope| panel(material, DVec3::ZERO, DVec3::new(1.0, 0.0, slope), DVec3::Y);
    let scene = in_the_dark(vec![veil(Vec3::X, 0.5), veil(Vec3::Y, 0.5)], vec![tilted(0, -0.5), tilted(1, 0.5)]);
    let expected = [[Vec3::new(0.5, 0.25, 0.0); 4], [Vec3::new(0.25, 0.5, 0.0); 4]].concat();
    assert_same_radiance(&radiance(&scene, (8, 8)).row(4), &expected, 2.0 * HALF_FLOAT, "two cards");
}

#[test]
fn the_folds_of_one_mesh_blend_nearest_last() {
    for nearest_first in [1.0, -1.0] {
        // Two sheets, joined outside the picture. The nearer is red.
        let point = |uv: Vec2| {
            let x = if (0.2..0.8).contains(&uv.x) { 2.0 } else { -2.0 };
            Vec3::new(x, 4.0 * uv.y - 2.0, nearest_first * (0.5 - uv.x).signum())
        };
        let mut mesh = Mesh::from_surface(3, 1, point);
        mesh.normals.fill(Vec3::Z);
        mesh.colors =
            mesh.positions.iter().map(|at| if at.z > 0.0 { [255, 0, 0, 255] } else { [0, 255, 0, 255] }).collect();
        let material = Material { opacity: 0.5, vertex_colors: true, ..matte(1.0) };
        let scene = Scene {
            meshes: vec![Arc::new(mesh)],
            ..stage(vec![material], vec![square(0, 1.0, [0.0; 3])], vec![ambient(1.0)])
        };
        assert_close(radiance(&scene, (4, 4)).middle(), Vec3::new(0.5, 0.25, 0.0), 0.0, 0.005, nearest_first);
    }
}

#[test]
fn a_pane_and_a_slab_pass_92_percent_head_on() {
    for thickness in [0.0, 0.5] {
        let found = radiance(&through(glass(thickness), 0.0, 9.0), (16, 16)).middle();
        assert_close(found, TWO_FACES * Vec3::X, 0.0, ALBEDO_FIT, thickness);
    }
}

#[test]
fn a_pane_reflects_from_both_faces() {
    let mut scene = stage(vec![glass(0.0)], vec![square(0, 1.0, [0.0; 3])], Vec::new());
    scene.environment = environment(|direction| Vec3::splat(f32::from(direction.z > 0.0)));
    assert_close(radiance(&scene, (4, 4)).middle(), Vec3::splat(1.0 - TWO_FACES), 0.0, ALBEDO_FIT, "2F / (1 + F)");
}

#[test]
fn a_slab_shifts_a_stripe_as_far_as_snell_says() {
    for (ior, thickness, incidence) in [(1.5, 0.8, 0.7f32), (1.33, 0.5, -0.9), (2.4, 0.8, 0.4), (1.5, 0.0, 0.7)] {
        let scene = through(Material { ior, ..glass(thickness) }, incidence.into(), 0.1);
        let refracted = (incidence.sin() / ior).asin();
        let expected = thickness * (incidence - refracted).sin() / refracted.cos();
        let (found, _) = radiance(&scene, (SIDE, SIDE)).red_spot();
        assert!(found.distance(expected * Vec2::X) < 1.0 / SIDE as f32, "{found} for {expected} at index {ior}");
    }
}

#[test]
fn absorption_is_exponential_in_the_path() {
    for (thickness, incidence) in [(0.25, 0.0), (1.0, 0.0), (1.0, 0.6f32)] {
        let passed = |material| radiance(&through(material, incidence.into(), 9.0), (16, 16)).middle().x;
        let tinted = Material { attenuation_color: Vec3::splat(0.4), attenuation_distance: 0.5, ..glass(thickness) };
        let path = thickness / (incidence.sin() / 1.5).asin().cos();
        let found = passed(tinted) / passed(glass(thickness));
        let expected = 0.4f32.powf(path / 0.5);
        assert!((found / expected - 1.0).abs() < 0.01, "{found} for {expected} over {path}");
    }
}

#[test]
fn a_prism_reflects_everything_past_the_critical_angle() {
    // The ray meets the far face at 45 degrees, which is critical for an index of 1.414, and is turned to +X.
    let far_face = panel(0, DVec3::NEG_Z, DVec3::new(-1.0, 0.0, 1.0), DVec3::Y);
    let mut scene = stage(vec![glass(2.0)], vec![square(0, 1.0, [0.0; 3]), far_face], Vec::new());
    scene.environment =
        environment(|direction| Vec3::new(f32::from(direction.x > 0.9), f32::from(direction.z < -0.9), 0.0));
    scene.camera = looking(20.0 * DVec3::Z, DVec3::ZERO, Projection::Perspective { fov: 4.0 }).into();
    let mut seen = |ior| {
        scene.materials[0].ior = ior;
        radiance(&scene, (33, 33)).middle()
    };
    let beyond = seen(1.5);
    let within = seen(1.2);
    assert!(beyond.x > 0.95 && beyond.y < 0.001, "{beyond}");
    assert!(within.x < 0.1 && within.y > 0.85, "{within}");
}

#[test]
fn rough_glass_blurs_what_is_behind_and_keeps_its_light() {
    for thickness in [0.0, 0.3] {
        let [clear, frosted] = [0.0, 0.35]
            .map(|roughness| radiance(&through(Material { roughness, ..glass(thickness) }, 0.0, 0.1), (SIDE, SIDE)));
        assert!(frosted.red_spot().1.x > 2.0 * clear.red_spot().1.x, "{thickness}");
        assert_close(mean(&frosted.all()), mean(&clear.all()), 0.05, 0.0, thickness);
    }
}

#[test]
fn clear_and_frosted_glass_vanish_in_a_uniform_environment() {
    let kinds = [(0.0, 0.0), (0.0, 0.4), (1.0, 0.0), (1.0, 0.4)];
    assert_vanishes(
        &furnace(kinds.map(|(thickness, roughness)| Material { roughness, ..glass(thickness) }).into()),
        0.03,
    );
}

#[test]
fn a_shadow_is_as_light_as_what_its_caster_passes() {
    let green = Material { base_color: Vec3::new(0.25, 1.0, 0.25), ..glass(0.0) };
    for (material, expected) in
        [(veil(Vec3::ZERO, 0.25), Vec3::splat(0.75)), (green.clone(), TWO_FACES * green.base_color)]
    {
        let instances = vec![square(0, 1.0, [0.0; 3]), square(1, 0.5, [0.0, 0.0, 6.0])];
        let mut scene = stage(vec![matte(1.0), material], instances, vec![casting(sun(Vec3::Z))]);
        scene.settings.shadows = true;
        let picture = channel(&scene, (16, 16), Channel::Shadows);
        assert_close(picture.middle(), expected, 0.01, 0.0, "behind it");
        assert_close(picture.at(1, 1), Vec3::ONE, 0.01, 0.0, "beside it");
    }
}

#[test]
fn a_translucent_surface_is_lit_and_shadowed_as_an_opaque_one_is() {
    let instances = vec![ball(0, 0.9, [0.0; 3]), square(1, 0.3, [0.0, 0.0, 6.0])];
    let paint = Material { coat: 1.0, ..Material::default() };
    let mut scene = stage(vec![paint, matte(0.0)], instances, vec![casting(sun(Vec3::Z))]);
    scene.settings.shadows = true;
    scene.settings.back_faces = false;
    let expected = Vec::from_iter(radiance(&scene, (32, 32)).all().into_iter().map(|light| light / 2.0));
    assert_eq!(expected[16 * 32 + 16], Vec3::ZERO, "the middle is in shadow");
    scene.materials[0].opacity = 0.5;
    assert_same_radiance(&radiance(&scene, (32, 32)).all(), &expected, 0.01, "half of the ball");
}

#[test]
fn small_layers_far_from_the_corner_are_lit_as_large_ones_are() {
    let lamp = |cell| burnish::scene::Light {
        position: cell_center(cell, 4).with_z(0.3),
        range: Some(0.6),
        ..Default::default()
    };
    let picture = |half_side: f64| {
        let veils = [0.0, 0.1].map(|z| square(0, half_side, [0.55 + z, -0.5, z]));
        let scene = stage(vec![Material { opacity: 0.5, ..matte(0.8) }], veils.into(), (0..16).map(lamp).collect());
        let whole = radiance(&scene, (203, 203));
        Vec::from_iter((140..165).flat_map(|y| whole.row(y)[150..175].to_vec()))
    };
    assert_same_radiance(&picture(0.2), &picture(3.0), 2.0 * HALF_FLOAT, "where both layers are");
}

#[test]
fn a_shadow_follows_its_caster_from_opaque_to_clear_and_back() {
    let instances = vec![square(0, 2.0, [0.0; 3]), square(1, 0.2, [1.0, 0.0, 1.0])];
    let mut scene = stage(vec![matte(1.0), matte(0.5)], instances, vec![casting(sun(Vec3::new(1.0, 0.0, 1.0)))]);
    scene.settings.shadows = true;
    let mut shares = Vec::new();
    for (opacity, alpha_cutoff) in [(1.0, None), (0.5, None), (0.25, None), (0.25, Some(0.5)), (1.0, None)] {
        scene.materials[1] = Material { opacity, alpha_cutoff, ..matte(0.5) };
        shares.push((100.0 * channel(&scene, (33, 33), Channel::Shadows).middle().x).round());
    }
    assert_eq!(shares, [0.0, 50.0, 75.0, 100.0, 0.0]);
}

#[test]
fn no_layer_is_dropped_however_many_there_are() {
    // Only the last of a hundred veils glows.
    let mut instances = Vec::from_iter((0..99).map(|layer| square(0, 1.0, [0.0, 0.0, -0.01 * f64::from(layer)])));
    instances.push(square(1, 1.0, [0.0, 0.0, -1.5]));
    let scene = in_the_dark(vec![veil(Vec3::ZERO, 1.0 / 128.0), veil(Vec3::ONE, 0.5)], instances);
    let expected = 0.5 * (1.0 - 1.0 / 128.0f32).powi(99);
    assert_close(mean(&sampled(&scene, 32, 2).all()), Vec3::splat(expected), 0.05, 0.0, "the last veil");
}

#[test]
fn two_layers_in_one_plane_blend_evenly() {
    let tilted = |material, size: f64| panel(material, DVec3::ZERO, size * DVec3::new(1.0, 0.0, 0.7), size * DVec3::Y);
    let mut scene = in_the_dark(vec![veil(Vec3::X, 0.5), veil(Vec3::Y, 0.5)], vec![tilted(0, 3.0), tilted(1, 4.3)]);
    for projection in [FLAT, Projection::Perspective { fov: 20.0 }] {
        scene.camera = looking(DVec3::new(0.3, 0.5, 5.0), DVec3::ZERO, projection).into();
        let expected = vec![Vec3::new(0.25, 0.5, 0.0); 64 * 64];
        assert_same_radiance(&radiance(&scene, (64, 64)).all(), &expected, 2.0 * HALF_FLOAT, projection);
    }
}

#[test]
fn thousands_of_soft_leaves_need_no_layers_and_cover_as_much_as_blending_would() {
    let folder = Folder::new();
    folder.save("a.png", image::GrayImage::from_pixel(4, 4, [51].into()));
    folder.write("a.mtl", "newmtl m\nKd 0 0 0\nKe 1 1 1\nmap_d a.png");
    let mut scene = folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{}", card_obj(UPRIGHT))).load("a.obj");
    scene.lights = vec![ambient(0.0)];
    // Each of 15 x 15 cells has a stack of four.
    let leaf = |index: usize| instance(0, 0, 1.0 / 15.0, cell_center(index / 4, 15).with_z(-0.1 * (index % 4) as f64));
    scene.instances = (0..900).map(leaf).collect();
    assert_close(mean(&sampled(&scene, 60, 8).all()), Vec3::splat(1.0 - 0.8f32.powi(4)), 0.02, 0.0, "four of a fifth");
    let passes = renderer().graph(&scene, (60, 60).into(), true).unwrap();
    assert!(passes.iter().all(|pass| !["layers", "read_back"].contains(&pass.name)));
}

/// Each adds a tenth of what is still missing from white.
fn stack_of_veils(count: u32) -> Scene {
    let veils = (0..count).map(|layer| square(0, 1.0, [0.0, 0.0, -0.1 * f64::from(layer)]));
    in_the_dark(vec![veil(Vec3::ONE, 0.1)], veils.collect())
}

#[test]
fn a_still_picture_has_all_its_layers_whatever_was_drawn_before() {
    let first = radiance(&stack_of_veils(20), (8, 8));
    assert_same_radiance(&first.all(), &[Vec3::splat(1.0 - 0.9f32.powi(20)); 64], 0.005, "twenty veils");
    radiance(&stack_of_veils(1), (8, 8));
    assert!(radiance(&stack_of_veils(20), (8, 8)) == first);
}

#[test]
fn moving_frames_catch_up_with_the_count_of_layers() {
    let scene = stack_of_veils(12);
    let expected = srgb(&scene, shot((16, 16)));
    radiance(&stack_of_veils(1), (8, 8));
    let found = codes(play(&scene, 16, 8, |_, _| ()).1);
    assert!(found.iter().zip(expected.iter()).all(|(found, expected)| found.abs_diff(*expected) <= 1));
}
