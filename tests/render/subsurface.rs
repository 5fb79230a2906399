//! Light that travels under a surface.

use crate::{stage::*, support::*};
use burnish::{
    Channel,
    scene::{Instance, Material, Scene},
};
use glam::Vec3;
use std::f32::consts::{FRAC_PI_2, PI};

const SIDE: u32 = 96;
const RADIUS: Vec3 = Vec3::new(0.1, 0.05, 0.025);

fn wax() -> Material {
    Material { subsurface: 1.0, subsurface_radius: RADIUS, ..matte(1.0) }
}

/// These in a sun that leaves all to the left of the middle in shadow.
fn half_lit(mut instances: Vec<Instance>) -> Scene {
    instances.push(square(1, 2.0, [-2.0, 0.0, 6.0]));
    let lights = vec![burnish::scene::Light { intensity: PI, ..casting(sun(Vec3::Z)) }];
    let mut scene = stage(vec![wax(), matte(1.0)], instances, lights);
    scene.settings.shadows = true;
    scene
}

/// The share of Burley's (2015) profile that lies beyond a line this many radii from its centre.
fn beyond_a_line(radii: f32) -> f32 {
    let beyond = |distance: f32| 0.25 * (-distance).exp() + 0.75 * (-distance / 3.0).exp();
    (0..100).map(|step| beyond(radii / (FRAC_PI_2 * (step as f32 + 0.5) / 100.0).cos())).sum::<f32>() / 200.0
}

#[test]
fn light_crosses_a_shadows_edge_by_each_channels_profile() {
    let picture = radiance(&half_lit(vec![square(0, 2.0, [0.0; 3])]), (SIDE, SIDE));
    let lit = radiance(&half_lit(vec![square(1, 2.0, [0.0; 3])]), (SIDE, SIDE)).at(SIDE - 1, 0);
    for x in [24, 36, 42, 45, 50, 53, 59, 71] {
        let across = cell_center(x as usize, SIDE as usize).x as f32;
        let crossed = (across.abs() / RADIUS).map(beyond_a_line);
        let found = mean(&Vec::from_iter((0..SIDE).map(|y| picture.at(x, y)))) / lit;
        assert_close(found, if across < 0.0 { crossed } else { 1.0 - crossed }, 0.0, 0.025, x);
    }
}

#[test]
fn light_does_not_bleed_from_one_object_to_another() {
    for (what, neighbour) in
        [("another material", square(1, 1.0, [1.0, 0.0, 0.0])), ("far behind", square(0, 1.0, [1.0, 0.0, -3.0]))]
    {
        let row = radiance(&half_lit(vec![square(0, 1.0, [-1.0, 0.0, 0.0]), neighbour]), (SIDE, SIDE)).row(SIDE / 2);
        assert_close(row[SIDE as usize / 2 - 1], Vec3::ZERO, 0.0, 0.01, what);
        assert_close(row[SIDE as usize / 2], row[SIDE as usize - 1], 0.01, 0.0, what);
    }
}

#[test]
fn a_highlight_stays_sharp() {
    let glossy = Material { base_color: Vec3::ZERO, roughness: 0.3, specular_color: Vec3::splat(0.04), ..wax() };
    let scene = stage(vec![glossy], vec![ball(0, 1.0, [0.0; 3])], vec![sun(Vec3::ONE)]);
    let expected = channel(&scene, (32, 32), Channel::SpecularLight);
    assert_same_radiance(&radiance(&scene, (32, 32)).all(), &expected.all(), HALF_FLOAT, "black wax");
}

#[test]
fn thin_parts_glow_when_lit_from_behind() {
    let [thin, thicker, thick] = [0.02, 0.1, 1.5].map(|half| {
        let mut scene = half_lit(Vec::new());
        scene.instances = block(0, [1.5, 1.5, half]);
        scene.lights[0].direction = Vec3::Z;
        radiance(&scene, (SIDE, SIDE)).middle()
    });
    assert!(thin.x > thin.y && thin.y > thin.z && thin.x > 0.25 && thin.x < 0.5, "{thin}");
    assert!(thicker.cmplt(0.7 * thin).all() && thick.max_element() < 0.001, "{thicker}, {thick}");
}

#[test]
fn white_wax_vanishes_in_a_uniform_environment() {
    let glossy =
        |(subsurface, roughness)| Material { subsurface, roughness, specular_color: Vec3::splat(0.04), ..wax() };
    assert_vanishes(&furnace([(1.0, 1.0), (1.0, 0.4), (1.0, 0.1), (0.5, 0.4)].map(glossy).into()), 0.03);
}
