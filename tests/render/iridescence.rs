//! The thin film: its colours against optics, and the laws of the BRDF.

use crate::{albedo, support::*};
use burnish::scene::{Material, Scene};
use fastrand::Rng;
use glam::{Vec3, vec3};
use std::f32::consts::TAU;

fn filmed(iridescence_ior: f32, iridescence_thickness: f32) -> Material {
    Material {
        base_color: Vec3::ZERO,
        roughness: 0.1,
        iridescence: 1.0,
        iridescence_ior,
        iridescence_thickness,
        ..Material::default()
    }
}

/// Head on, where D and V are those of the bare glass.
fn reflectance(material: &Material) -> Vec3 {
    let bare = Material { iridescence: 0.0, ..material.clone() };
    let found = evaluate(&[pbr(material, Vec3::Z, Vec3::Z), pbr(&bare, Vec3::Z, Vec3::Z)]);
    0.04 * found[0].value / found[1].value
}

fn random_film(rng: &mut Rng) -> Material {
    let film = filmed(1.0 + 2.0 * rng.f32(), 1000.0 * rng.f32());
    Material {
        iridescence: rng.f32().sqrt(),
        iridescence_ior: film.iridescence_ior,
        iridescence_thickness: film.iridescence_thickness,
        ..random_material(rng, 0.4)
    }
}

#[test]
fn films_on_glass_reflect_what_optics_says() {
    const GREEN: f32 = 550.0;
    assert_close(reflectance(&filmed(1.5, 300.0)), Vec3::splat(0.04), 0.01, 0.0, "a film of the glass itself");
    assert_close(reflectance(&filmed(2.0, 0.0)), Vec3::splat(0.04), 0.01, 0.0, "no film");
    // A quarter of a wave reflects ((1.5 - n^2) / (1.5 + n^2))^2, and half a wave is as if it weren't there.
    let ideal = 1.5f32.sqrt();
    let coated_lens = reflectance(&filmed(ideal, GREEN / 4.0 / ideal));
    assert!(coated_lens.y < 0.001 && coated_lens.z > 0.002, "{coated_lens}");
    assert!((reflectance(&filmed(2.0, GREEN / 4.0 / 2.0)).y - (2.5f32 / 5.5).powi(2)).abs() < 0.01);
    assert!((reflectance(&filmed(2.0, GREEN / 2.0 / 2.0)).y - 0.04).abs() < 0.015);
    // Too thick for fringes, its two faces add up as two mirrors do.
    let [outer, inner] = [1.0f32 / 9.0, 1.0 / 49.0];
    let apart = outer + (1.0 - outer).powi(2) * inner / (1.0 - outer * inner);
    assert_close(reflectance(&filmed(2.0, 4000.0)), Vec3::splat(apart), 0.01, 0.0, "a thick film");
}

#[test]
fn a_film_is_positive_and_reciprocal_and_makes_no_energy() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..150 {
        let material = Material { base_color: vec3(1.0, 1.0, rng.f32()), ..random_film(&mut rng) };
        let [l, v] = [(); 2].map(|()| direction(0.02 + 0.98 * rng.f32().powi(2), TAU * rng.f32()));
        let found = evaluate(&[pbr(&material, l, v), pbr(&material, v, l)]);
        assert!(found[0].value.min_element() >= 0.0, "{material:?}");
        assert_close(found[0].value, found[1].value, 1e-3, 1e-6, &material);
        // The limit is that of `laws.rs`: 1, and the fits' error.
        let albedo = albedo::integrate(&material, v).max(found[0].albedo).max_element();
        assert!(albedo <= 1.0112, "{albedo} from {v} for {material:?}");
    }
}

#[test]
fn the_picture_shows_the_films_brdf() {
    let mut rng = Rng::with_seed(2);
    let l = vec3(0.3, 0.2, 1.0).normalize();
    let material = |_| Material { roughness: 0.4, iridescence: 1.0, ..random_film(&mut rng) };
    let scene = Scene { lights: vec![sun(l)], ..cards((0..16).map(material).collect()) };
    let terms = evaluate(&Vec::from_iter(scene.materials.iter().map(|material| pbr(material, l, Vec3::Z))));
    let expected = Vec::from_iter(terms.iter().map(|terms| terms.value * l.z));
    for (found, expected) in radiance(&scene, (4, 4)).all().into_iter().zip(expected) {
        // The G-buffer holds the thickness to half a nanometre.
        assert_close(found, expected, 0.02, 0.002, "lit");
    }
}
