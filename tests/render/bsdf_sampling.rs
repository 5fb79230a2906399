//! The directions that paths draw follow the densities that they are weighted by.

use crate::{stage::*, support::*};
use burnish::{
    lobe::{self, SamplingAnswer, SamplingQuery},
    scene::Material,
};
use fastrand::Rng;
use glam::{DVec3, Vec3};
use std::f32::consts::TAU;

/// The hemisphere is cut into this many cells each way, of equal solid angle.
const CELLS: usize = 16;
/// Each cell's density is summed over this many points each way.
const POINTS: usize = 32;
const COUNT: usize = (CELLS * POINTS).pow(2);

fn lobes() -> Vec<(&'static str, Material)> {
    let black = Material { base_color: Vec3::ZERO, ..matte(0.0) };
    let coat = Material { coat: 1.0, coat_roughness: 0.35, ..black.clone() };
    let brushed_coat = Material { coat_anisotropy: 0.8, coat_anisotropy_angle: 30.0, ..coat.clone() };
    let everything = Material { base_color: Vec3::splat(0.4), metallic: 0.5, roughness: 0.4, ..brushed_coat.clone() };
    vec![
        ("diffuse", matte(0.8)),
        ("gloss", Material { specular_color: Vec3::splat(0.04), roughness: 0.4, ..black.clone() }),
        ("metal", white_metal(0.3)),
        ("rough metal", white_metal(0.9)),
        ("brushed metal", Material { anisotropy: 0.8, ..white_metal(0.45) }),
        ("coat", coat),
        ("brushed coat", brushed_coat),
        ("sheen", Material { sheen_color: Vec3::ONE, ..black }),
        ("everything", Material { sheen_color: Vec3::splat(0.3), anisotropy: 0.5, ..everything }),
    ]
}

fn answers(material: &Material, v: Vec3) -> Vec<SamplingAnswer> {
    let mut rng = Rng::with_seed(1);
    let side = CELLS * POINTS;
    let query = |index: usize| SamplingQuery {
        l: direction(((index / side) as f32 + 0.5) / side as f32, TAU * ((index % side) as f32 + 0.5) / side as f32),
        uniforms: random_color(&mut rng),
        ..Default::default()
    };
    lobe::sample(&mut renderer(), material, v, &Vec::from_iter((0..COUNT).map(query))).unwrap()
}

/// How many standard deviations Pearson's statistic lies above its mean.
fn chi_square_excess(drawn: &[SamplingAnswer], densities: &[SamplingAnswer]) -> f64 {
    // The last cell is for what is absorbed.
    let mut found = vec![0.0; CELLS * CELLS + 1];
    for answer in drawn {
        let row = ((answer.drawn.z * CELLS as f32) as usize).min(CELLS - 1);
        let column = (answer.drawn.y.atan2(answer.drawn.x).rem_euclid(TAU) / TAU * CELLS as f32) as usize % CELLS;
        found[if answer.drawn.z > 0.0 { row * CELLS + column } else { CELLS * CELLS }] += 1.0;
    }
    let mut expected = vec![0.0; CELLS * CELLS];
    for (index, answer) in densities.iter().enumerate() {
        let cell = index / (CELLS * POINTS) / POINTS * CELLS + index % (CELLS * POINTS) / POINTS;
        expected[cell] += f64::from(answer.density * TAU);
    }
    expected.push((COUNT as f64 - expected.iter().sum::<f64>()).max(0.0));

    // The statistic needs a few samples in each cell, so every cell is allowed the variance of that many.
    let term = |(found, expected): (&f64, &f64)| (found - expected).powi(2) / expected.max(10.0);
    let freedom = (CELLS * CELLS) as f64;
    (found.iter().zip(&expected).map(term).sum::<f64>() - freedom) / (2.0 * freedom).sqrt()
}

#[test]
fn each_lobe_is_drawn_with_its_density() {
    for (name, material) in lobes() {
        for z in [0.9, 0.35] {
            let answers = answers(&material, direction(z, 1.0));
            let excess = chi_square_excess(&answers, &answers);
            assert!(excess < 4.0, "{name} from {z}: {excess}");
        }
    }
}

#[test]
fn the_test_of_that_tells_a_slightly_rougher_lobe_apart() {
    let v = direction(0.9, 1.0);
    assert!(chi_square_excess(&answers(&white_metal(0.31), v), &answers(&white_metal(0.3), v)) > 4.0);
}

#[test]
fn the_mean_weight_is_the_integral_of_the_brdf() {
    const SIDE: usize = 256;
    let place = |step: usize| (step as f32 + 0.5) / SIDE as f32;
    let directions =
        Vec::from_iter((0..SIDE * SIDE).map(|index| direction(place(index / SIDE), TAU * place(index % SIDE))));
    let v = direction(0.6, 1.0);
    for (name, material) in lobes() {
        let sum: DVec3 = answers(&material, v).iter().map(|answer| answer.weight.as_dvec3()).sum();
        let values = evaluate(&Vec::from_iter(directions.iter().map(|&l| pbr(&material, l, v))));
        let integral: DVec3 = values.iter().zip(&directions).map(|(f, l)| (TAU * f.value * l.z).as_dvec3()).sum();
        assert_close((sum / COUNT as f64).as_vec3(), (integral / values.len() as f64).as_vec3(), 0.01, 0.0, name);
    }
}
