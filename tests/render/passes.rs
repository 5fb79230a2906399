//! Each effect is a pass that can be seen, and that runs only when it is needed.

use crate::{stage::*, support::*};
use burnish::{
    Channel,
    scene::{Exposure, Light, Material, Projection, Scene, Settings},
};
use glam::{DVec3, UVec2, Vec3};
use std::collections::BTreeSet;
use strum::VariantArray;

fn with_every_effect() -> Scene {
    let layered = Material { coat: 1.0, sheen_color: Vec3::splat(0.3), ..white_metal(0.2) };
    let wax = Material { subsurface: 1.0, subsurface_radius: Vec3::splat(0.1), ..matte(0.8) };
    let pane = Material { opacity: 0.5, ..matte(0.1) };
    let instances = vec![floor(0, 2.0), ball(1, 0.5, [-0.5, 0.5, 0.0]), square(2, 0.4, [0.6, 0.4, 0.0])];
    Scene {
        camera: looking(DVec3::new(0.0, 1.5, 3.0), DVec3::ZERO, Projection::default()).into(),
        settings: Settings { exposure: Exposure::Auto, bloom: 0.1, ..Settings::default() },
        ..stage(vec![layered, wax, pane], instances, vec![casting(sun(Vec3::ONE)), ambient(0.3)])
    }
}

#[test]
fn every_channel_is_finite_and_each_pass_has_something_to_show() {
    let scene = with_every_effect();
    for &shown in Channel::VARIANTS {
        let samples = Some(if shown == Channel::AntiAliasing { 2 } else { 1 });
        let shot = burnish::Shot { channel: Some(shown), samples, ..shot((32, 32)) };
        let values = linear(&scene, shot.clone()).all();
        assert!(values.iter().all(|value| value.is_finite()), "{shown}");
        let is_blank = srgb(&scene, shot).pixels().all(|pixel| pixel.0[..3] == [0; 3]);
        assert!(shown < Channel::ShadowMaps || !is_blank, "{shown} is black");
    }
}

#[test]
fn a_pass_that_is_off_or_of_no_use_does_not_run() {
    let passes =
        |scene: &Scene| BTreeSet::from_iter(play(scene, 16, 1, |_, _| {}).0.passes.into_iter().map(|pass| pass.name));
    type Change = fn(&mut Scene);
    let cases: [(&str, Change); 11] = [
        ("shadows", |scene| scene.settings.shadows = false),
        ("shadows", |scene| scene.lights[0].shadows = false),
        ("occlusion", |scene| scene.settings.ambient_occlusion = false),
        ("occlusion", |scene| scene.lights.truncate(1)),
        ("reflections", |scene| scene.settings.reflections = false),
        ("reflections", |scene| scene.materials[0] = matte(0.5)),
        ("subsurface", |scene| scene.materials[1].subsurface = 0.0),
        ("transparency", |scene| scene.materials[2].opacity = 1.0),
        ("temporal", |scene| scene.settings.anti_aliasing = false),
        ("exposure", |scene| scene.settings.exposure = Exposure::Stops(0.0)),
        ("bloom", |scene| scene.settings.bloom = 0.0),
    ];
    let all = passes(&with_every_effect());
    for (pass, change) in cases {
        let mut scene = with_every_effect();
        change(&mut scene);
        assert!(all.contains(pass) && !passes(&scene).contains(pass), "{pass} among {all:?}");
    }
}

#[test]
fn a_probe_finds_the_surface_and_what_each_light_adds() {
    let lamp = Light { position: DVec3::new(0.5, 0.5, 1.0), color: Vec3::X, ..Light::default() };
    let lights = vec![ambient(0.25), lamp, sun(Vec3::NEG_Z), Light { intensity: 3.0, ..sun(Vec3::ONE) }];
    let materials = vec![matte(1.0), Material { name: "clay".into(), ..matte(0.64) }];
    let scene = stage(materials, vec![square(1, 0.5, [0.5, 0.5, -0.5])], lights);
    let probe = |x, y| renderer().probe(&scene, &shot((4, 4)), UVec2::new(x, y));
    assert!(probe(0, 3).unwrap().is_none() && probe(4, 0).is_err());

    let found = probe(3, 1).unwrap().unwrap();
    assert_eq!((found.material, found.name.as_str()), (1, "clay"));
    assert_close(found.position.as_vec3(), Vec3::new(0.75, 0.25, -0.5), 0.0, 1e-4, "position");
    assert!(found.values.contains(&(Channel::Roughness, Vec3::ONE)));
    assert_eq!(Vec::from_iter(found.lights.iter().map(|(index, _)| *index)), [3, 1]);
    for (index, light) in found.lights.into_iter().chain([(0, found.other_light)]) {
        let alone = Scene { lights: vec![scene.lights[index].clone()], ..scene.clone() };
        assert_close(light, radiance(&alone, (4, 4)).at(3, 1), HALF_FLOAT, 1e-3, index);
    }
}
