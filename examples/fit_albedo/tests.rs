//! Holds the fits to the limits of docs/materials.md, at points that they were not fitted to.

use crate::integrals::{self, Facets, direction, hemisphere_mean};
use crate::{Fits, OUTPUT_PATH, conductor, glsl, mean_directions, sheen};
use glam::{DVec2, DVec3};
use std::sync::LazyLock;

static FITS: LazyLock<Fits> = LazyLock::new(Fits::new);

/// The limit on any albedo, from `w.z` = 0.02 up.
const LIMIT: f64 = 0.015;

/// Evenly spread numbers between 0 and 1: the fractional parts of the multiples of a prime's square root.
fn spread(count: u32, prime: f64) -> impl Iterator<Item = f64> + Clone {
    (1..=count).map(move |i| (f64::from(i) * prime.sqrt()).fract())
}

/// A seventh of them are 0.02, where the limits are hardest to meet.
fn cosines(count: u32) -> impl Iterator<Item = f64> + Clone {
    spread(count, 5.0).map(|u| (u * u).max(0.02))
}

fn alpha(roughness: f64, anisotropy: f64) -> DVec2 {
    let a = roughness.max(0.045).powi(2);
    let aspect = (1.0 - 0.9 * anisotropy).sqrt();
    DVec2::new((a / aspect).min(1.0), a * aspect)
}

/// A quarter each of the lobes is isotropic and fully anisotropic.
fn alphas() -> impl Iterator<Item = DVec2> {
    spread(160, 2.0).zip(spread(160, 3.0)).map(|(roughness, u)| alpha(roughness, (2.0 * u - 0.5).clamp(0.0, 1.0)))
}

#[track_caller]
fn assert_near(what: impl std::fmt::Display, value: f64, expected: f64, limit: f64) {
    assert!((value - expected).abs() <= limit, "{what}: {value} is not within {limit} of {expected}");
}

#[test]
fn the_checked_in_shader_is_current() {
    let checked_in = std::fs::read_to_string(OUTPUT_PATH).unwrap();
    let fresh = glsl::file(&FITS);
    let words = |text: &str| text.replace(';', " ;").split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    let checked_in = words(&checked_in);
    let fresh = words(&fresh);
    let advice = "run `cargo run --example fit_albedo`";
    assert_eq!(checked_in.len(), fresh.len(), "{advice}");
    for (old, new) in checked_in.iter().zip(&fresh) {
        match (old.parse::<f64>(), new.parse::<f64>()) {
            (Ok(old), Ok(new)) => assert_near(advice, old, new, 1e-5 + 1e-4 * new.abs()),
            _ => assert_eq!(old, new, "{advice}"),
        }
    }
}

#[test]
fn the_integrals_match_closed_forms() {
    let roughest = Facets::new(DVec2::ONE);
    let mirror = Facets::new(DVec2::splat(1e-4));
    for z in cosines(20) {
        let w = direction(z, 20.0);
        // At alpha = 1, D V = 1 / (2 pi (l.z + v.z)).
        assert_near("M at alpha 1", roughest.albedo(w).m, z * (1.0 + 1.0 / z).ln(), 3e-4);
        assert_near("B of a mirror", mirror.albedo(w).b, (1.0 - z).powi(5), 3e-4);
    }
    assert_near("the mean of w.z", hemisphere_mean(|w| w.z), 2.0 / 3.0, 3e-4);
    // Without a tint the conductor is a dielectric, here of index 1.5.
    assert_near("the mean reflectance of glass", integrals::mean_conductor_fresnel(0.04, 0.0), 0.0918, 1e-4);
}

#[test]
fn ggx_albedos_are_within_their_limits() {
    for alpha in alphas() {
        let facets = Facets::new(alpha);
        for (z, turn) in cosines(40).zip(spread(40, 7.0)) {
            let w = direction(z, 90.0 * turn);
            let exact = facets.albedo(w);
            // An error in an albedo is an error in the white furnace, so most directions get a tighter limit.
            let limit = match (z < 0.1, alpha.x == alpha.y) {
                (true, _) => LIMIT,
                (false, true) => 0.0045,
                (false, false) => 0.008,
            };
            let place = format!("alpha {alpha}, direction {w}");
            assert_near(format!("M at {place}"), FITS.ggx.m.at(alpha, w), exact.m, limit.min(0.003 + exact.m / 4.0));
            assert_near(format!("B at {place}"), FITS.ggx.b.at(alpha, w), exact.b, limit);
            assert_near(format!("C at {place}"), FITS.ggx.coat.at(alpha, w), exact.coat(), limit);
        }
    }
}

#[test]
fn ggx_means_are_the_means_of_the_fits() {
    for alpha in alphas() {
        for (name, fit) in [("M", &FITS.ggx.m), ("B", &FITS.ggx.b), ("C", &FITS.ggx.coat)] {
            let mean = hemisphere_mean(|w| fit.at(alpha, w));
            // Only <M> is a divisor, so only its relative error matters.
            let limit = if name == "M" { (0.05 * mean).min(0.001) } else { 0.001 };
            assert_near(format!("<{name}> at alpha {alpha}"), fit.mean_at(alpha), mean, limit);
        }
    }
}

#[test]
fn the_sheen_albedo_and_its_mean_are_within_their_limits() {
    for roughness in spread(24, 2.0).map(|u| 0.05f64.powf(u)) {
        for z in cosines(16) {
            let exact = integrals::unbounded_sheen_albedo(roughness, z) / sheen::bound(roughness);
            let limit = if z < 0.1 { LIMIT } else { 0.0045 };
            assert_near(format!("S at roughness {roughness}, z {z}"), FITS.sheen.at(roughness, z), exact, limit);
        }
        let mean = hemisphere_mean(|w| FITS.sheen.at(roughness, w.z));
        assert_near(format!("<S> at roughness {roughness}"), FITS.sheen.mean_at(roughness), mean, 0.001);
    }
}

#[test]
fn three_directions_average_what_passes_the_layers() {
    for ((base, sheen_roughness), coat_roughness) in alphas().zip(spread(160, 7.0)).zip(spread(160, 11.0)) {
        let coat = alpha(coat_roughness, 0.0);
        let passes =
            |w: DVec3| (1.0 - FITS.sheen.at(sheen_roughness.max(0.05), w.z)) * (1.0 - FITS.ggx.coat.at(coat, w));
        let m = |w| FITS.ggx.m.at(base, w);
        let check = |name, bare: &dyn Fn(DVec3) -> f64, relative_limit: f64| {
            let sum = |f: &dyn Fn(DVec3) -> f64| mean_directions::rule().map(|(w, weight)| weight * f(w)).iter().sum();
            let (covered, uncovered): (f64, f64) = (sum(&|w| passes(w) * bare(w)), sum(&bare));
            let exact = hemisphere_mean(|w| passes(w) * bare(w));
            let estimate = hemisphere_mean(bare) * covered / uncovered;
            assert_near(format!("{name} at alpha {base}"), estimate, exact, relative_limit * exact + 0.001);
        };
        check("<P>", &m, 0.05);
        check("<Q> where f0 is 0", &|w| 1.0 - FITS.ggx.b.at(base, w), 0.01);
    }
}

#[test]
fn further_bounces_off_a_conductor_keep_their_colour() {
    for (u, edge_tint) in spread(2000, 2.0).zip(spread(2000, 3.0)) {
        let reflectivity = u.clamp(0.001, 0.999);
        let fitted = conductor::further_bounces(FITS.conductor.at(reflectivity, edge_tint));
        let exact = conductor::further_bounces(integrals::mean_conductor_fresnel(reflectivity, edge_tint));
        assert_near(format!("K at reflectivity {reflectivity}, edge tint {edge_tint}"), fitted, exact, 0.01);
    }
    let white = conductor::further_bounces(FITS.conductor.at(0.999, 1.0));
    assert!((0.995..=1.0).contains(&white), "a white metal keeps {white}");
}
