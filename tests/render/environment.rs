//! Image-based light, and backgrounds.

use crate::{stage::*, support::*};
use burnish::{
    Shot,
    scene::{Background, Light, Material, Scene},
};
use fastrand::Rng;
use glam::{DVec3, Quat, Vec2, Vec3};
use image::Rgb32FImage;
use std::f32::consts::{PI, TAU};

const SIDE: u32 = 32;

/// The pixels of a picture that a ball fills, away from its rim, with their normals.
fn on_ball(picture: &Values) -> Vec<(Vec3, Vec3)> {
    let with_normal = |(cell, light)| {
        let place = cell_center(cell, SIDE as usize).as_vec3();
        (place.length() < 0.9).then(|| (place.with_z((1.0 - place.length_squared()).sqrt()), light))
    };
    picture.all().into_iter().enumerate().filter_map(with_normal).collect()
}

fn one_ball(material: Material) -> Scene {
    stage(vec![material], vec![ball(0, 1.0, [0.0; 3])], Vec::new())
}

fn compass(direction: Vec3) -> Vec3 {
    0.5 + 0.5 * direction
}

#[test]
fn a_uniform_environment_shows_what_an_ambient_light_does() {
    let mut rng = Rng::with_seed(1);
    let color = Vec3::new(0.5, 2.0, 1.0);
    let mut scene = cards((0..144).map(|_| random_material(&mut rng, 0.5)).collect());
    scene.camera = facing(DVec3::ZERO, WIDE).into();
    scene.lights[0].color = color;
    let expected = radiance(&scene, (24, 24));
    scene.lights = Vec::new();
    scene.environment = environment(|_| color / 4.0);
    scene.environment.as_mut().unwrap().intensity = 4.0;
    assert_same_radiance(&radiance(&scene, (24, 24)).all(), &expected.all(), 3.0 * HALF_FLOAT, "every lobe");
}

#[test]
fn white_materials_of_every_kind_vanish_in_a_uniform_environment() {
    let mut materials = Vec::new();
    for (metallic, roughness) in [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 0.4), (1.0, 1.0)] {
        let bare = Material { metallic, ..white_metal(roughness) };
        materials.extend([
            Material { anisotropy: 1.0, ..bare.clone() },
            Material { coat: 1.0, ..bare.clone() },
            Material { sheen_color: Vec3::ONE, ..bare.clone() },
            Material {
                coat: 0.6,
                coat_anisotropy: 0.8,
                coat_roughness: 0.4,
                sheen_color: Vec3::splat(0.5),
                ..bare.clone()
            },
            bare,
        ]);
    }
    assert_vanishes(&furnace(materials), 0.02);
}

#[test]
fn a_mirror_ball_shows_the_map_the_right_way_round_as_it_turns() {
    let mut scene = Scene { environment: environment(compass), ..one_ball(white_metal(0.0)) };
    for rotation in [0.0, 60.0f32] {
        scene.environment.as_mut().unwrap().rotation = rotation;
        for (normal, found) in on_ball(&radiance(&scene, (SIDE, SIDE))) {
            let in_map = Quat::from_rotation_y(-rotation.to_radians()) * Vec3::NEG_Z.reflect(normal);
            assert_close(found, compass(in_map), 0.0, 0.015, (rotation, normal));
        }
    }
}

#[test]
fn a_matte_ball_shows_the_cosine_weighted_mean() {
    let scene = Scene { environment: environment(compass), ..one_ball(matte(1.0)) };
    for (normal, found) in on_ball(&radiance(&scene, (SIDE, SIDE))) {
        assert_close(found, compass(2.0 / 3.0 * normal), 0.0, 0.015, normal);
    }
}

/// A ball under one texel of 100,000, and under the directional light of the same power.
fn under_a_sun(material: Material, texel: (u32, u32)) -> [Vec<(Vec3, Vec3)>; 2] {
    let mut image = Rgb32FImage::new(512, 256);
    let size = Vec2::new(512.0, 256.0);
    image[texel] = [1e5; 3].into();
    let uv = (Vec2::new(texel.0 as f32, texel.1 as f32) + 0.5) / size;
    let intensity = 1e5 * TAU / size.x * PI / size.y * (PI * uv.y).sin();
    let mapped = Scene { environment: environment_of(image), ..one_ball(material) };
    let lights = vec![Light { intensity, ..sun(panorama_direction(uv)) }];
    let analytic = Scene { lights, environment: None, ..mapped.clone() };
    [mapped, analytic].map(|scene| on_ball(&radiance(&scene, (SIDE, SIDE))))
}

/// At the seam, at a middling height, and near the pole.
const SUNS: [(u32, u32); 3] = [(0, 120), (460, 80), (40, 12)];

#[test]
fn a_sun_in_the_map_lights_a_matte_ball_as_a_directional_light_does() {
    for texel in SUNS {
        let [found, expected] = under_a_sun(matte(1.0), texel);
        let peak = expected.iter().map(|(_, light)| light.x).fold(0.0, f32::max);
        for ((normal, found), (_, expected)) in found.into_iter().zip(expected) {
            assert_close(found, expected, 0.0, 0.08 * peak, (texel, normal));
        }
    }
}

#[test]
fn a_sun_in_the_map_gives_a_highlight_of_the_right_power_and_shape() {
    for (roughness, texel) in [(0.3, SUNS[0]), (0.3, SUNS[1]), (0.5, SUNS[0]), (0.5, SUNS[1]), (0.8, SUNS[1])] {
        let [found, expected] = under_a_sun(white_metal(roughness), texel)
            .map(|pixels| Vec::from_iter(pixels.into_iter().map(|(_, light)| light)));
        assert_close(mean(&found), mean(&expected), 0.1, 0.0, (roughness, texel));
        let misplaced = Vec::from_iter(found.iter().zip(&expected).map(|(a, b)| (a - b).abs()));
        let share = mean(&misplaced).x / mean(&expected).x / 2.0;
        assert!(share < 0.15, "{share} of the light is misplaced at roughness {roughness}, sun {texel:?}");
    }
}

#[test]
fn the_background_is_the_map_sharp_or_blurred() {
    let mut scene = stage(vec![matte(1.0)], vec![square(0, 1.0, [0.0, 0.0, 9.0])], Vec::new());
    scene.camera = facing(DVec3::ZERO, WIDE).into();
    scene.environment = environment(compass);
    for (blur, contrast) in [(0.0, 1.0), (1.0, 2.0 / 3.0)] {
        scene.settings.background_blur = blur;
        for (cell, found) in radiance(&scene, (8, 8)).all().into_iter().enumerate() {
            let direction = (cell_center(cell, 8) - DVec3::Z).normalize().as_vec3();
            assert_close(found, compass(contrast * direction), 0.0, 0.015, (blur, cell));
        }
    }
}

#[test]
fn an_edge_against_a_transparent_background_keeps_its_colour() {
    // It covers half of the third column.
    let mut scene = stage(vec![emitter(Vec3::X)], vec![square(0, 2.0, [-1.75, 0.0, 0.0])], Vec::new());
    scene.environment = environment(|_| 0.01 * Vec3::Y);
    scene.settings.background = Background::Transparent;
    let picture = srgb(&scene, Shot { samples: Some(8), ..shot((4, 4)) });
    let inside = picture[(0, 1)].0;
    let edge = picture[(2, 1)].0;
    let outside = picture[(3, 1)].0;
    assert_eq!((inside[0], inside[3], outside[3]), (255, 255, 0));
    assert!(edge[0] == 255 && edge[1].abs_diff(inside[1]) <= 1 && edge[3].abs_diff(128) <= 1, "{edge:?}");
}
