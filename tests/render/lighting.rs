//! Whole frames against the table of light units and the BRDF at each pixel.

use crate::support::*;
use burnish::{
    Channel,
    lobe::Query,
    scene::{Light, LightKind, Loader, Material, Projection, Scene, Shading},
};
use fastrand::Rng;
use glam::{DVec3, Vec3};
use strum::VariantArray;

/// The direction to a light and the irradiance that it gives, by the table in `docs/scene-format.md`.
fn arriving(light: &Light, point: DVec3) -> (Vec3, Vec3) {
    let color = light.color * light.intensity;
    if light.kind == LightKind::Directional {
        return (-light.direction, color);
    }
    let (l, distance) = (light.position - point).as_vec3().normalize_and_length();
    let window = light.range.map_or(1.0, |range| (1.0 - (distance / range).powi(4)).clamp(0.0, 1.0).powi(2));
    let [inner, outer] = [light.inner_angle, light.outer_angle].map(|angle| angle.to_radians().cos());
    let cone = ((-l.dot(light.direction) - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2);
    (l, color / distance.powi(2) * window * if light.kind == LightKind::Spot { cone } else { 1.0 })
}

/// What each pixel of a square picture of [`cards`] should show.
pub fn predicted(scene: &Scene, side: u32) -> Vec<Vec3> {
    let camera = scene.camera(1.0);
    let side = side as usize;
    let columns = scene.materials.len().isqrt();
    let mut pixels = Vec::new();
    let mut queries = Vec::new();
    let mut weights = Vec::new();
    for pixel in 0..side * side {
        let point = cell_center(pixel, side);
        let material = &scene.materials[pixel / side * columns / side * columns + pixel % side * columns / side];
        let v = match camera.projection {
            Projection::Perspective { .. } => (camera.position - point).normalize().as_vec3(),
            Projection::Orthographic { .. } => Vec3::Z,
        };
        pixels.push(material.emission_color);
        for light in &scene.lights {
            let (l, direct, ambient) = match light.kind {
                LightKind::Ambient => (v, Vec3::ZERO, material.ambient_exposure * light.color * light.intensity),
                _ => {
                    let (l, irradiance) = arriving(light, point);
                    (l, irradiance * l.z.max(0.0), Vec3::ZERO)
                }
            };
            queries.push(Query { shading: scene.settings.shading, ..pbr(material, l, v) });
            weights.push((pixel, direct, ambient));
        }
    }
    for ((pixel, direct, ambient), terms) in weights.into_iter().zip(evaluate(&queries)) {
        pixels[pixel] += direct * terms.value + ambient * terms.albedo;
    }
    pixels
}

fn check(scene: &Scene, side: u32, what: impl std::fmt::Debug) {
    assert_same_radiance(&radiance(scene, (side, side)).all(), &predicted(scene, side), HALF_FLOAT, what);
}

fn spot() -> Light {
    Light {
        kind: LightKind::Spot,
        color: Vec3::new(0.3, 1.0, 0.6),
        intensity: 3.0,
        position: DVec3::new(-0.5, 0.4, 0.8),
        direction: Vec3::new(0.4, -0.3, -1.0).normalize(),
        inner_angle: 15.0,
        outer_angle: 40.0,
        ..Light::default()
    }
}

fn point() -> Light {
    Light { color: Vec3::new(1.0, 0.5, 0.2), intensity: 2.0, position: DVec3::new(0.3, -0.2, 0.5), ..Light::default() }
}

/// `columns` squared random materials, under every kind of light.
fn random_cards(seed: u64, columns: usize, lobe_chance: f32) -> Scene {
    let mut rng = Rng::with_seed(seed);
    let material = |_| Material {
        emission_color: Vec3::new(0.5, 0.125, 0.25) * f32::from(rng.f32() < lobe_chance),
        ..random_material(&mut rng, lobe_chance)
    };
    Scene {
        camera: facing(DVec3::ZERO, WIDE).into(),
        lights: vec![sun(Vec3::new(-0.7, 0.2, 0.4)), point(), spot(), ambient(0.3)],
        ..cards((0..columns * columns).map(material).collect())
    }
}

#[test]
fn neighbouring_pixels_each_get_their_own_lobes() {
    check(&random_cards(1, 24, 0.4), 24, "a material for each pixel");
}

#[test]
fn plain_tiles_beside_layered_ones_match_the_brdf() {
    check(&random_cards(2, 8, 0.2), 64, "a material for each tile");
}

#[test]
fn scenes_with_no_lobe_or_every_lobe_match_the_brdf() {
    check(&random_cards(3, 12, 0.0), 24, "no lobes");
    check(&random_cards(4, 12, 1.0), 24, "every lobe");
}

#[test]
fn an_orthographic_camera_sees_every_pixel_from_one_direction() {
    check(&Scene { camera: facing(DVec3::ZERO, FLAT).into(), ..random_cards(5, 12, 0.4) }, 24, "orthographic");
}

#[test]
fn each_shading_model_gives_the_frame_that_its_lobes_predict() {
    let mut scene = random_cards(6, 12, 0.4);
    for &shading in Shading::VARIANTS {
        scene.settings.shading = shading;
        check(&scene, 24, shading);
    }
}

/// A material that the G-buffer holds exactly.
pub fn plain() -> Material {
    Material { base_color: Vec3::splat(0.64), roughness: 0.6, ..Material::default() }
}

#[test]
fn each_light_follows_the_table_of_units() {
    let lights = [
        Light { color: Vec3::new(0.2, 0.5, 1.0), intensity: 3.0, ..sun(Vec3::new(1.0, 2.0, 2.0)) },
        point(),
        Light { range: Some(1.1), ..point() },
        spot(),
        Light { range: Some(1.2), ..spot() },
        Light { inner_angle: 60.0, outer_angle: 130.0, direction: Vec3::X, ..spot() },
        Light { color: Vec3::new(1.0, 0.5, 0.25), ..ambient(2.0) },
    ];
    for light in lights {
        check(&Scene { lights: vec![light.clone()], ..cards(vec![plain()]) }, 32, light);
    }
}

#[test]
fn a_white_surface_shows_the_ambient_light_and_a_suns_irradiance_over_pi() {
    let white = Material { base_color: Vec3::ONE, specular_color: Vec3::ZERO, roughness: 1.0, ..Material::default() };
    let mut scene = Scene { lights: vec![ambient(3.0)], ..cards(vec![white]) };
    assert_close(radiance(&scene, (2, 2)).middle(), Vec3::splat(3.0), 0.005, 0.0, "ambient");
    scene.lights = vec![sun(Vec3::Z)];
    assert_close(radiance(&scene, (2, 2)).middle(), Vec3::splat(std::f32::consts::FRAC_1_PI), 0.005, 0.0, "sun");
}

#[test]
fn a_temperature_gives_a_black_bodys_colour_at_a_luminance_of_one() {
    // CIE 1931 chromaticities: standard illuminant A, and the Planckian locus.
    for (kelvin, x, y) in [(2856, 0.4476, 0.4074), (5000, 0.3451, 0.3516), (10_000, 0.2807, 0.2884)] {
        let folder = Folder::new();
        folder.write("card.obj", card_obj(UPRIGHT));
        let lights = format!("lights = [{{ type = 'ambient', temperature = {kelvin} }}]");
        folder.write("scene.toml", format!("models = [{{ path = 'card.obj' }}]\n{lights}"));
        let lights = Loader { inputs: vec![folder.path("scene.toml")], ..Loader::default() }.load().unwrap().lights;
        let rgb = radiance(&Scene { lights, ..cards(vec![Material { base_color: Vec3::ONE, ..plain() }]) }, (2, 2));
        let rows = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]];
        let xyz = Vec3::from(rows.map(|row| Vec3::from(row).dot(rgb.middle())));
        assert_close((xyz / xyz.element_sum()).with_z(xyz.y), Vec3::new(x, y, 1.0), 0.0, 0.002, kelvin);
    }
}

#[test]
fn a_normal_that_faces_away_does_not_go_black() {
    let mut scene = Scene { camera: facing(DVec3::ZERO, WIDE).into(), ..cards(vec![plain()]) };
    let leaning = Vec3::new(0.9, 0.0, 0.2).normalize();
    std::sync::Arc::make_mut(&mut scene.meshes[0]).normals.fill(leaning);
    assert_direction(channel(&scene, (8, 8), Channel::Normal).at(7, 4), leaning, 0.2, "it faces away here");
    for pixel in radiance(&scene, (8, 8)).all() {
        assert!((0.6..=1.0).contains(&pixel.x), "{pixel}");
    }
}

#[test]
fn a_mirrors_highlight_stays_finite() {
    let mirror = Material { metallic: 1.0, roughness: 0.0, ..Material::default() };
    let scene = Scene { lights: vec![Light { intensity: 1e4, ..sun(Vec3::Z) }], ..cards(vec![mirror]) };
    let peak = radiance(&scene, (2, 2)).middle();
    assert!(peak.is_finite() && peak.min_element() > 6e4, "{peak}");
}
