//! The numbers in linear pictures and data channels.

use crate::{stage::*, support::*};
use burnish::{
    Channel, Shot,
    scene::{Exposure, Light, Material, Projection, Scene, Shading},
};
use glam::{DVec3, Vec3};
use strum::VariantArray;

fn ball_on_a_mirror(intensity: f32) -> Scene {
    let lights = vec![casting(Light { intensity, ..sun(Vec3::new(0.3, 0.5, 1.0)) })];
    let instances = vec![ball(0, 1.0, [0.0, 1.0, 0.0]), floor(1, 8.0)];
    let camera = looking(DVec3::new(0.0, 2.0, 6.0), 0.3 * DVec3::Y, Projection::Perspective { fov: 40.0 }).into();
    Scene { camera, settings: default_effects(), ..stage(vec![matte(1.0), white_metal(0.05)], instances, lights) }
}

#[test]
fn a_linear_picture_is_the_same_at_any_exposure() {
    let mut scene = ball_on_a_mirror(1000.0);
    let expected = sampled(&scene, 48, 2);
    let ball = expected.at(24, 17).x;
    let reflection = expected.at(24, 40).x;
    assert!(reflection > 0.5 * ball && ball > 200.0, "the ball is {ball}, and its reflection {reflection}");
    for exposure in [Exposure::Stops(-9.0), Exposure::Stops(12.0), Exposure::Auto] {
        scene.settings.exposure = exposure;
        assert_same_radiance(&sampled(&scene, 48, 2).all(), &expected.all(), 1e-5, exposure);
    }
}

#[test]
fn a_linear_picture_follows_the_light_from_the_faintest_to_the_brightest() {
    let expected = sampled(&ball_on_a_mirror(1.0), 48, 2).all();
    for intensity in [3e-9, 1e12] {
        let found = sampled(&ball_on_a_mirror(intensity), 48, 2).all();
        let per_unit = Vec::from_iter(found.iter().map(|light| light / intensity));
        assert_same_radiance(&per_unit, &expected, HALF_FLOAT, intensity);
    }
    for emission in [3e-9, 1e6, 7e20].map(Vec3::splat) {
        assert_close(sampled(&glowing([emission]), 4, 2).middle(), emission, 1e-3, 0.0, "emission");
    }
}

#[test]
fn no_shading_model_gives_negative_light() {
    let mut scene = ball_on_a_mirror(5.0);
    scene.materials[0] = Material { roughness: 0.1, ..Material::default() };
    scene.lights.push(sun(Vec3::new(-1.0, 0.1, -0.8)));
    for &shading in Shading::VARIANTS {
        scene.settings.shading = shading;
        assert!(sampled(&scene, 48, 2).all().iter().all(|light| light.min_element() >= 0.0), "{shading:?}");
    }
}

/// Eight balls of radius 0.3, each with a material of its own, and the default anti-aliasing.
fn balls() -> Scene {
    let material = |index: usize| Material { roughness: index as f32 / 15.0, ..matte(0.5) };
    let instances = (0..8).map(|index| ball(index, 0.3, cell_center(index, 3).into())).collect();
    Scene { settings: default_effects(), ..stage((0..8).map(material).collect(), instances, vec![ambient(1.0)]) }
}

#[test]
fn each_pixel_of_a_data_channel_is_of_one_surface() {
    for samples in [None, Some(7)] {
        let covered = |channel| {
            let values = linear(&balls(), Shot { channel: Some(channel), samples, ..shot((61, 61)) });
            assert!(values.coverage() > 0.4 && values.0.pixels().all(|pixel| [0.0, 1.0].contains(&pixel[3])));
            Vec::from_iter(values.0.pixels().filter(|pixel| pixel[3] > 0.0).map(|pixel| Vec3::from_slice(&pixel.0)))
        };
        assert!(covered(Channel::Depth).iter().all(|depth| (4.69..5.01).contains(&depth.x)));
        assert!(covered(Channel::Normal).iter().all(|normal| normal.is_normalized()));
        for channel in [Channel::Material, Channel::Roughness] {
            let distinct = std::collections::BTreeSet::from_iter(covered(channel).iter().map(|it| it.x.to_bits()));
            assert_eq!(distinct.len(), 8, "{channel:?}");
        }
    }
}

#[test]
fn a_picture_of_materials_has_one_colour_for_each() {
    let picture = srgb(&balls(), Shot { channel: Some(Channel::Material), samples: None, ..shot((61, 61)) });
    let colors = std::collections::BTreeSet::from_iter(picture.pixels().map(|pixel| pixel.0));
    assert_eq!(colors.len(), 8 + 1);
}
