//! Ambient occlusion.

use crate::{stage::*, support::*};
use burnish::{
    Channel, Shot,
    scene::{Instance, Material, Projection, Scene, Settings},
};
use glam::{DVec3, Vec3};

const SIDE: u32 = 128;

fn occluded(instances: Vec<Instance>, eye: [f64; 3], projection: Projection) -> Scene {
    let camera = looking(eye.into(), DVec3::ZERO, projection).into();
    let settings = Settings { ambient_occlusion: true, ..no_effects() };
    Scene { camera, settings, ..stage(vec![matte(0.25)], instances, vec![ambient(1.0)]) }
}

/// A floor and a wall that meet along the picture's middle.
fn corner() -> Scene {
    occluded(vec![floor(0, 9.0), square(0, 9.0, [0.0; 3])], [0.0, 3.0, 3.0], Projection::default())
}

fn visibility(scene: &Scene, side: u32) -> Values {
    linear(scene, Shot { channel: Some(Channel::AmbientOcclusion), samples: Some(4), ..shot((side, side)) })
}

#[test]
fn an_open_plane_has_none_from_any_angle() {
    for (eye, projection) in
        [([0.0, 3.0, 0.1], FLAT), ([1.0, 1.0, 3.0], FLAT), ([1.0, 2.0, 2.0], WIDE), ([1.0, 0.3, 3.0], WIDE)]
    {
        let scene = occluded(vec![floor(0, 9.0)], eye, projection);
        let covered = channel(&scene, (SIDE, SIDE), Channel::Depth);
        let found = channel(&scene, (SIDE, SIDE), Channel::AmbientOcclusion);
        for (pixel, (depth, found)) in covered.all().into_iter().zip(found.all()).enumerate() {
            assert!(depth.x == 0.0 || found.x > 0.99, "{found} at pixel {pixel} from {eye:?}");
        }
    }
}

#[test]
fn a_corner_sees_half_of_the_sky() {
    // Occluders are sought within a share of the picture, so this holds only very near the corner.
    let picture = visibility(&corner(), 320);
    for y in [156, 163] {
        assert_close(mean(&picture.row(y)[120..200]), Vec3::splat(0.5), 0.0, 0.1, y);
    }
}

#[test]
fn a_ball_hides_its_form_factor_from_the_floor() {
    let radius = 0.2;
    let eye = [0.0, 5.0, 0.01];
    let row =
        visibility(&occluded(vec![floor(0, 9.0), ball(0, radius, [0.0, radius, 0.0])], eye, FLAT), SIDE).row(SIDE / 2);
    for x in [80, 84, 90, 100, 120] {
        let hidden = (radius / cell_center(x, SIDE as usize).x.hypot(radius)).powi(3) as f32;
        assert_close(row[x], Vec3::splat(1.0 - hidden), 0.0, 0.07, x);
    }
}

#[test]
fn it_leaves_direct_light_and_emission_alone() {
    let mut scene = Scene { lights: vec![sun(Vec3::ONE), ambient(0.0)], ..corner() };
    scene.materials[0].emission_color = Vec3::X;
    let found = radiance(&scene, (32, 32));
    scene.settings.ambient_occlusion = false;
    assert_same_radiance(&found.all(), &radiance(&scene, (32, 32)).all(), HALF_FLOAT, "a corner under a sun");
}

#[test]
fn it_darkens_matte_and_glossy_light_and_multiplies_ambient_exposure() {
    for material in [matte(0.25), Material { base_color: Vec3::splat(0.25), ..white_metal(0.6) }] {
        let mut scene = Scene { materials: vec![material], ..corner() };
        let in_corner = |scene: &Scene| mean(&radiance(scene, (64, 64)).row(33));
        let whole = in_corner(&scene);
        scene.materials[0].ambient_exposure = 0.4;
        assert_close(in_corner(&scene), 0.4 * whole, 0.01, 0.0, "less exposed");
        scene.settings.ambient_occlusion = false;
        assert!(0.4 * whole.x < 0.8 * in_corner(&scene).x, "{whole} in the corner");
    }
}

#[test]
fn a_closed_room_with_no_lights_is_plainly_visible() {
    let mut scene = stage(vec![Material::default()], block(0, [2.0, 1.2, 3.0]), Vec::new());
    scene.settings = Settings::default();
    scene.camera = looking(DVec3::new(1.0, 0.0, 2.0), DVec3::new(-2.0, 0.0, -3.0), WIDE).into();
    let mut greens = Vec::from_iter(srgb(&scene, shot((48, 48))).pixels().map(|pixel| pixel[1]));
    greens.sort_unstable();
    let [dark, middle, light] = [1, 10, 19].map(|twentieths| greens[greens.len() * twentieths / 20]);
    assert!(dark > 40 && middle > 80 && light - dark > 15, "{dark}, {middle}, {light}");
}
