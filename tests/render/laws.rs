//! The laws that the `pbr` model keeps, on seeded random materials. `--nocapture` shows the extremes found.

use crate::{
    albedo,
    support::{assert_close, direction, evaluate, pbr, random_material},
};
use burnish::scene::Material;
use fastrand::Rng;
use glam::Vec3;
use std::f32::consts::TAU;

/// The albedo fits are made for directions at least this far above the horizon.
const FITTED_FROM: f32 = 0.02;
/// The most that the model itself reaches in float64, which is quadrature error.
const MOST_ALBEDO: f32 = 1.0002;

/// The largest error of the fits, which `examples/fit_albedo` measures.
fn fit_error(material: &Material) -> f32 {
    if material.anisotropy > 0.0 || material.coat * material.coat_anisotropy > 0.0 { 0.011 } else { 0.0065 }
}

/// Grazing directions, where things go wrong, are the likeliest.
fn random_direction(rng: &mut Rng, least_z: f32) -> Vec3 {
    direction(least_z + (1.0 - least_z) * rng.f32().powi(2), TAU * rng.f32())
}

fn random_pairs(seed: u64) -> Vec<(Material, Vec3, Vec3)> {
    let mut rng = Rng::with_seed(seed);
    let pair = |index: usize| {
        let l = random_direction(&mut rng, 0.001);
        let v = random_direction(&mut rng, 0.001);
        let l = [l, l, l, v, Vec3::Z, v * Vec3::new(-1.0, -1.0, 1.0)][index % 6];
        (random_material(&mut rng, 0.6), l, v)
    };
    (0..30_000).map(pair).collect()
}

#[test]
fn the_brdf_is_finite_and_never_negative() {
    let pairs = random_pairs(1);
    let found = evaluate(&Vec::from_iter(pairs.iter().map(|(material, l, v)| pbr(material, *l, *v))));
    for (pair, terms) in pairs.iter().zip(found) {
        for value in [terms.value, terms.albedo] {
            assert!(value.is_finite() && value.min_element() >= 0.0, "{value} for {pair:?}");
        }
    }
}

#[test]
fn no_light_comes_from_below_the_surface() {
    let pairs = random_pairs(2);
    let found = evaluate(&Vec::from_iter(pairs.iter().map(|(material, l, v)| pbr(material, l.with_z(-l.z), *v))));
    assert!(found.iter().all(|terms| terms.value == Vec3::ZERO));
}

#[test]
fn the_brdf_is_reciprocal() {
    // The model is symmetric, so this is all rounding: what 32-bit floats are allowed against other programs.
    const ROUNDING: f32 = 1e-3;
    let pairs = random_pairs(3);
    let both_ways = pairs.iter().flat_map(|(material, l, v)| [pbr(material, *l, *v), pbr(material, *v, *l)]);
    let mut worst = 0f32;
    for (pair, found) in pairs.iter().zip(evaluate(&Vec::from_iter(both_ways)).chunks(2)) {
        let there = found[0].value;
        let back = found[1].value;
        assert_close(there, back, ROUNDING, 1e-6, pair);
        worst = worst.max(((there - back).abs() / (back + 1e-3)).max_element());
    }
    println!("reciprocal within {worst:e}");
}

#[test]
fn no_material_reflects_more_than_it_receives() {
    let mut rng = Rng::with_seed(4);
    let mut most = 0f32;
    for _ in 0..300 {
        // The red channel is as bright as it can be, and the others are anything.
        let mut material = random_material(&mut rng, 0.5);
        material.base_color.x = 1.0;
        material.coat_color.x = 1.0;
        material.edge_tint.x = 1.0;
        let v = random_direction(&mut rng, FITTED_FROM);
        let albedo = albedo::integrate(&material, v).max(evaluate(&[pbr(&material, v, v)])[0].albedo).max_element();
        assert!(albedo <= MOST_ALBEDO + fit_error(&material), "{albedo} from {v} for {material:?}");
        most = most.max(albedo);
    }
    println!("albedo at most {most}");
}

fn white(rng: &mut Rng, metallic: f32, has_coat: bool, has_sheen: bool) -> Material {
    let material = random_material(rng, 1.0);
    Material {
        base_color: Vec3::ONE,
        edge_tint: Vec3::ONE,
        coat_color: Vec3::ONE,
        metallic,
        specular_color: Vec3::splat(material.specular_color.x),
        anisotropy: material.anisotropy * f32::from(rng.bool()),
        coat: material.coat * f32::from(has_coat),
        coat_anisotropy: material.coat_anisotropy * f32::from(rng.bool()),
        sheen_color: Vec3::splat(material.sheen_color.x * f32::from(has_sheen)),
        ..material
    }
}

#[test]
fn white_stays_white_in_a_furnace() {
    // The least albedos of the exact model, for a dielectric and a metal. Layers lose a little, to stay reciprocal.
    let layers = [
        (false, false, [0.998, 0.995]),
        (true, false, [0.969, 0.951]),
        (false, true, [0.979, 0.918]),
        (true, true, [0.964, 0.907]),
    ];
    let mut rng = Rng::with_seed(5);
    for (has_coat, has_sheen, [dielectric, metal]) in layers {
        for metallic in [0.0, 1.0] {
            let mut least = f32::MAX;
            let mut most = 0f32;
            for _ in 0..50 {
                let material = white(&mut rng, metallic, has_coat, has_sheen);
                let v = random_direction(&mut rng, FITTED_FROM);
                // What is lost comes from the glossy lobe, which a high `specular_color` makes as strong as a metal's.
                let floor = dielectric + (metal - dielectric) * material.specular_color.x.max(metallic);
                let albedo = albedo::integrate(&material, v).x;
                let error = fit_error(&material);
                assert!((floor - error..=MOST_ALBEDO + error).contains(&albedo), "{albedo} from {v} for {material:?}");
                least = least.min(albedo);
                most = most.max(albedo);
            }
            println!("metallic {metallic}, coat {has_coat}, sheen {has_sheen}: albedo from {least} to {most}");
        }
    }
}

#[test]
fn white_stays_white_under_ambient_light() {
    let mut rng = Rng::with_seed(6);
    let case = |index: u8| {
        let material = white(&mut rng, f32::from(index % 3) / 2.0, index & 4 != 0, index & 8 != 0);
        (material, random_direction(&mut rng, 0.001))
    };
    let cases = Vec::from_iter((0..240).cycle().take(6000).map(case));
    let found = evaluate(&Vec::from_iter(cases.iter().map(|(material, v)| pbr(material, *v, *v))));
    for (case, terms) in cases.iter().zip(&found) {
        assert_close(terms.albedo, Vec3::ONE, 0.0, 0.01, case);
    }
    let albedos = || found.iter().map(|terms| terms.albedo.x);
    println!("white shows from {} to {}", albedos().fold(1.0, f32::min), albedos().fold(0.0, f32::max));
}

#[test]
fn the_folded_curve_of_entering_light_is_the_manuals_formula() {
    let mut rng = Rng::with_seed(9);
    let materials = Vec::from_iter((0..200).map(|_| random_material(&mut rng, 0.5)));
    let query = |material| pbr(material, Vec3::Z, direction(0.05 + 0.95 * rng.f32(), 6.0 * rng.f32()));
    for (material, terms) in materials.iter().zip(evaluate(&Vec::from_iter(materials.iter().map(query)))) {
        let f0 = material.specular_color.max_element();
        let mean_fresnel = (1.0 + 20.0 * f0) / 21.0;
        let kd = mean_fresnel.powi(2) * (1.0 - terms.mean_missed) / (1.0 - mean_fresnel * terms.mean_missed);
        let q = (1.0 - f0) * (1.0 - terms.missed - terms.edge) + (1.0 - kd) * terms.missed;
        // The fits of M and B overshoot by up to 0.004, and only those reported apart are clamped.
        assert!((terms.entering - q.max(0.0)).abs() < 0.004, "{} for {q} of {material:?}", terms.entering);
    }
}
