//! Shadows, against rays traced through the same geometry.

use crate::{stage::*, support::*};
use burnish::{
    Channel,
    scene::{Camera, Light, LightKind, Map, MapKey, Material, Projection, Scene, Texture, TextureFormat, limits},
};
use glam::{DAffine3, DQuat, DVec2, DVec3, Vec3, Vec3Swizzles};
use std::{f32::consts::PI, sync::Arc};

const SIDE: u32 = 96;
const PIXEL: f64 = 2.0 / SIDE as f64;
const UNITS: [f64; 3] = [5e-4, 1.0, 5e3];

/// Each kind of light, shining on the origin from `position`.
fn every_kind(position: DVec3) -> [Light; 4] {
    let directional = casting(Light { position, ..sun(position.as_vec3()) });
    let spot = |outer_angle| Light { kind: LightKind::Spot, inner_angle: 30.0, outer_angle, ..directional.clone() };
    [spot(45.0), spot(100.0), Light { kind: LightKind::Point, ..directional.clone() }, directional]
}

fn shadowed(mut scene: Scene) -> Scene {
    scene.settings.shadows = true;
    scene
}

/// The same picture, in other units and turned.
fn restaged(scene: &Scene, unit: f64, turn: DQuat) -> Scene {
    let by = DAffine3::from_scale_rotation_translation(DVec3::splat(unit), turn, DVec3::ZERO);
    let Camera { position, target, up, projection } = scene.camera(1.0);
    let [position, target] = [position, target].map(|point| by.transform_point3(point));
    let projection = match projection {
        Projection::Orthographic { height } => Projection::Orthographic { height: unit * height },
        perspective => perspective,
    };
    let light = |light: &Light| Light {
        position: by.transform_point3(light.position),
        direction: turn.as_quat() * light.direction,
        intensity: if light.kind == LightKind::Directional { 1.0 } else { (unit * unit) as f32 },
        ..light.clone()
    };
    Scene {
        camera: Camera { position, target, up: turn * up, projection }.into(),
        instances: moved(&scene.instances, by),
        lights: scene.lights.iter().map(light).collect(),
        ..scene.clone()
    }
}

/// A screen that fills the picture, and a square behind the camera at z = 2 that casts a shadow on it.
fn screen(half_side: f64, center: DVec2, light: Light) -> Scene {
    let instances = vec![square(0, 1.5, [0.0; 3]), square(1, half_side, center.extend(2.0).into())];
    shadowed(Scene { camera: facing(DVec3::ZERO, WIDE).into(), ..stage(vec![matte(1.0); 2], instances, vec![light]) })
}

fn towards(light: &Light, point: DVec3) -> DVec3 {
    if light.kind == LightKind::Directional { light.position } else { light.position - point }.normalize()
}

/// `clearance` is how far outside the shadow a pixel's centre lies. Those within `margin` of its edge may be either.
#[track_caller]
fn assert_shadow(scene: &Scene, margin: f64, clearance: impl Fn(DVec3) -> f64, what: impl std::fmt::Debug) {
    let mut counts = [0; 2];
    for (cell, found) in channel(scene, (SIDE, SIDE), Channel::Shadows).all().into_iter().enumerate() {
        let point = cell_center(cell, SIDE as usize);
        let clearance = clearance(point);
        if clearance.abs() > margin {
            assert_close(found, Vec3::splat(f32::from(clearance > 0.0)), 0.0, 0.01, (&what, point));
            counts[usize::from(clearance > 0.0)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{what:?}: {counts:?} pixels are dark and lit");
}

#[test]
fn an_edge_falls_where_geometry_says_at_any_scale_and_in_any_direction() {
    // Between them these cross every face and a corner of a point light's cube.
    let turns = [0.0, 1.6, 3.1, 4.7].map(DQuat::from_rotation_y).into_iter();
    let turns =
        turns.chain([1.5, -1.6].map(DQuat::from_rotation_x)).chain([DQuat::from_scaled_axis([0.6, 0.7, 0.2].into())]);
    let center = DVec2::new(0.35, 0.1);
    for (turn, unit) in turns.zip(UNITS.into_iter().cycle()) {
        for light in every_kind(DVec3::new(0.5, 0.3, 4.0)) {
            let clearance = |point: DVec3| {
                let ray = towards(&light, point);
                ((point + 2.0 * ray / ray.z).xy() - center).abs().max_element() - 0.3
            };
            let scene = restaged(&screen(0.3, center, light.clone()), unit, turn);
            assert_shadow(&scene, 0.6 * PIXEL, clearance, (light.kind, light.outer_angle, unit, turn));
        }
    }
}

#[test]
fn a_ball_and_a_floor_under_a_low_light_have_no_acne() {
    let center = DVec3::new(0.0, 0.0, 0.4);
    for (unit, light) in
        UNITS.into_iter().flat_map(|unit| every_kind([-3.0, 1.0, 1.0].into()).map(|light| (unit, light)))
    {
        let clearance = |point: DVec3| {
            let ray = towards(&light, point);
            if point.length() < 0.4 + PIXEL {
                let normal = (point / 0.4).with_z((1.0 - point.length_squared() / 0.16).max(0.0).sqrt());
                return f64::from(normal.z > 0.0 && normal.dot(towards(&light, center + 0.4 * normal)) > 0.05);
            }
            (center - point - (center - point).dot(ray).max(0.0) * ray).length() - 0.4
        };
        let instances = vec![square(0, 1.5, [0.0; 3]), ball(0, 0.4, center.into())];
        let scene = shadowed(stage(vec![matte(1.0)], instances, vec![light.clone()]));
        assert_shadow(&restaged(&scene, unit, DQuat::IDENTITY), 2.0 * PIXEL, clearance, (light.kind, unit));
    }
}

#[test]
fn a_thin_walls_shadow_starts_at_its_foot() {
    for (unit, light) in
        UNITS.into_iter().flat_map(|unit| every_kind([-3.0, 0.0, 2.0].into()).map(|light| (unit, light)))
    {
        let wall = panel(0, 0.6 * DVec3::Z, 1.5 * DVec3::Y, 0.6 * DVec3::Z);
        let scene = shadowed(stage(vec![matte(1.0)], vec![square(0, 1.5, [0.0; 3]), wall], vec![light.clone()]));
        assert_shadow(&restaged(&scene, unit, DQuat::IDENTITY), PIXEL, |point| -point.x, (light.kind, unit));
    }
}

#[test]
fn no_light_leaks_into_a_closed_room() {
    for (unit, light) in
        UNITS.into_iter().flat_map(|unit| every_kind([2.0, 3.0, 2.5].into()).map(|light| (unit, light)))
    {
        for target in [DVec3::NEG_ONE, DVec3::new(1.0, 0.0, -1.0)] {
            let mut scene = shadowed(stage(vec![matte(1.0)], block(0, [1.0; 3]), vec![light.clone()]));
            scene.camera = looking(DVec3::splat(0.3), target, WIDE).into();
            let brightest = |scene: &Scene| {
                let picture = radiance(&restaged(scene, unit, DQuat::IDENTITY), (SIDE, SIDE));
                picture.all().into_iter().fold(0.0, |most, light| light.x.max(most))
            };
            let leak = brightest(&scene);
            scene.settings.shadows = false;
            assert!(leak < 0.02 * brightest(&scene), "{leak} leaks from {:?} at {unit}", light.kind);
        }
    }
}

#[test]
fn a_cut_outs_holes_let_light_through() {
    let mut scene = screen(0.6, DVec2::ZERO, casting(sun(Vec3::Z)));
    let left_half = Vec::from_iter((0..256 * 256).map(|texel| 255 * u8::from(texel % 256 < 128)));
    scene.textures = vec![Arc::new(Texture::from_texels(TextureFormat::R8, 256, 256, left_half))];
    let map = Map { wrap: [burnish::scene::Wrap::Clamp; 2], ..Map::default() };
    scene.materials[1] = Material { alpha_cutoff: Some(0.5), maps: [(MapKey::Opacity, map)].into(), ..matte(1.0) };
    assert_shadow(&scene, PIXEL, |point| (point.abs().max_element() - 0.6).max(point.x), "half a card");
}

#[test]
fn a_penumbra_shows_how_much_of_the_lights_disc_is_hidden() {
    let [spot, _, point, directional] = every_kind(4.0 * DVec3::Z);
    let degrees = |half_width: f32| (half_width / 2.0).atan().to_degrees();
    for half_width in [0.1, 0.3] {
        for (light, radius) in [(&directional, degrees(half_width)), (&spot, half_width), (&point, half_width)] {
            let scene = screen(1.5, DVec2::new(-1.5, 0.0), Light { radius, ..light.clone() });
            let picture = channel(&scene, (SIDE, SIDE), Channel::Shadows);
            for x in 0..SIDE {
                let across = (cell_center(x as usize, SIDE as usize).x as f32 / half_width).clamp(-1.0, 1.0);
                let expected = 1.0 - (across.acos() - across * (1.0 - across * across).sqrt()) / PI;
                let found = mean(&Vec::from_iter((0..SIDE).map(|y| picture.at(x, y))));
                assert_close(found, Vec3::splat(expected), 0.0, 0.06, (light.kind, half_width, x));
            }
        }
    }
}

/// A spot over each cell of a grid, with the left half of its beam blocked from behind the camera.
fn many_spots(columns: usize) -> Scene {
    let mut scene = screen(0.1, DVec2::splat(9.0), Light::default());
    let half = 1.0 / columns as f64;
    let centers = (0..columns * columns).map(|cell| cell_center(cell, columns));
    let outer_angle = (0.95 * half / 4.0).atan().to_degrees() as f32;
    let kind = LightKind::Spot;
    let spot =
        Light { kind, direction: Vec3::NEG_Z, inner_angle: 0.0, outer_angle, intensity: 50.0, ..Light::default() };
    scene.lights =
        centers.clone().map(|center| casting(Light { position: center.with_z(4.0), ..spot.clone() })).collect();
    scene.instances.extend(centers.map(|center| square(1, half / 2.0, [center.x - half / 2.0, center.y, 2.0])));
    scene
}

#[test]
fn every_light_up_to_the_limit_casts_a_shadow_and_then_comes_a_message() {
    let mut renderer = renderer();
    for columns in [8, limits::SHADOWED_LIGHTS.isqrt() + 1] {
        let count = columns * columns;
        let side = 4 * columns as u32;
        let picture = codes(renderer.render(&many_spots(columns), &shot((side, side))).unwrap());
        for cell in 0..count {
            let is_lit = |x| picture[(4 * (cell % columns) as u32 + x, 4 * (cell / columns) as u32 + 2)][0] > 20;
            assert_eq!((is_lit(1), is_lit(2)), (cell >= limits::SHADOWED_LIGHTS, true), "light {cell} of {count}");
        }
        let is_told =
            renderer.take_warnings().iter().any(|text| text.contains(&format!("{count} lights ask for shadows")));
        assert_eq!(is_told, count > limits::SHADOWED_LIGHTS);
    }
}

#[test]
fn kept_maps_equal_fresh_ones_after_any_change() {
    let mut scene = screen(0.3, DVec2::ZERO, Light::default());
    scene.lights = every_kind(DVec3::new(0.5, 0.3, 4.0)).into();
    let changes: [fn(&mut Scene); 6] = [
        |scene| scene.lights[0].position.x -= 0.5,
        |scene| scene.lights[2].position.y -= 0.5,
        |scene| scene.lights[3].direction = Vec3::new(0.2, 0.0, -1.0).normalize(),
        |scene| scene.instances[1].world_from_model.translation.x += 0.2,
        |scene| scene.camera.position = Some(DVec3::new(0.2, 0.1, 0.7)),
        |scene| scene.materials[1] = Material { opacity: 0.0, alpha_cutoff: Some(0.5), ..matte(1.0) },
    ];
    let mut renderer = renderer();
    let mut draw = |scene: &Scene| codes(renderer.render(scene, &shot((48, 48))).unwrap());
    let mut before = draw(&scene);
    for (index, change) in changes.into_iter().enumerate() {
        change(&mut scene);
        let kept = draw(&scene);
        draw(&Scene { lights: vec![ambient(1.0)], ..scene.clone() });
        assert!(kept != before && kept == draw(&scene), "change {index}");
        before = kept;
    }
}
