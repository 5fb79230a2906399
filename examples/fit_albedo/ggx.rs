//! Fits M, B and C, the albedos of a GGX lobe, and their means.

use crate::ggx_terms::{self, SplitTerms};
use crate::integrals::{Facets, GgxAlbedo, direction, hemisphere_mean, stretched_length};
use crate::polynomial::{Polynomial, Sample, Variables};
use glam::{DVec2, DVec3};

/// The two constants of `variables`, from a search for the smallest error with five basis functions.
pub const W_OFFSET: f64 = -0.8;
pub const X_SLOPE: f64 = 1.1;

/// The values of `w.z` to fit at.
pub const COSINES: [f64; 18] =
    [0.003, 0.01, 0.02, 0.035, 0.06, 0.1, 0.15, 0.22, 0.3, 0.38, 0.46, 0.55, 0.65, 0.75, 0.84, 0.92, 0.97, 1.0];
const ROOTS_OF_ALPHA_X: [f64; 19] =
    [0.045, 0.07, 0.1, 0.13, 0.16, 0.19, 0.22, 0.26, 0.32, 0.39, 0.46, 0.53, 0.6, 0.68, 0.76, 0.84, 0.91, 0.96, 1.0];
const ECCENTRICITIES: [f64; 9] = [0.0, 0.08, 0.2, 0.38, 0.55, 0.7, 0.8, 0.86, 0.9];
/// In degrees. An anisotropic lobe changes fastest across its tangent.
const AZIMUTHS: [f64; 7] = [0.0, 35.0, 55.0, 68.0, 78.0, 85.0, 90.0];

fn material_variables(alpha: DVec2) -> Variables {
    vec![('r', (alpha.element_sum() / 2.0).sqrt()), ('d', 1.0 - alpha.y / alpha.x)]
}

/// albedo.glsl says what each variable measures.
fn variables(alpha: DVec2, direction: DVec3) -> Variables {
    let z = direction.z;
    let s = stretched_length(alpha, direction);
    let denominator = s + (alpha.element_sum() / 2.0 + W_OFFSET) * z;
    let mut variables = material_variables(alpha);
    variables.extend([
        ('w', (s - z) / denominator),
        ('x', (1.0 - z) / (1.0 + X_SLOPE * (s - z))),
        ('e', (s * s - z * z - alpha.y * alpha.y * (1.0 - z * z)) / denominator),
    ]);
    variables
}

/// The error to aim for. It widens at the horizon, where the albedos are steepest and almost no light arrives.
pub fn tolerance(z: f64) -> f64 {
    if z < 0.02 { 0.02 * (0.01 / z).powf(0.75) } else { 0.004 * (0.1 / z).powf(0.25).max(1.0) }
}

/// The lobe M(l) M(v) / <M> divides by a mean that vanishes with roughness, so a small M needs a small error.
fn tolerance_of_m(alpha: DVec2, z: f64, m: f64) -> f64 {
    let near_horizon = if z < 0.02 { tolerance(z) } else { tolerance(z).min(0.0015 + m / 8.0) };
    near_horizon.min(0.15 * (m + alpha.length_squared()))
}

/// An isotropic fit, and a correction that is added only where the lobe is anisotropic.
pub struct SplitFit {
    pub isotropic: Polynomial,
    pub correction: Polynomial,
}

impl SplitFit {
    fn new(terms: &SplitTerms, samples: impl Iterator<Item = (DVec2, Sample)>) -> Self {
        let mut round = Vec::new();
        let mut stretched = Vec::new();
        for (alpha, sample) in samples {
            if alpha.x == alpha.y { &mut round } else { &mut stretched }.push(sample);
        }
        let isotropic = Polynomial::fit(terms.isotropic, &round);
        stretched.iter_mut().for_each(|sample| sample.value -= isotropic.at(&sample.variables));
        Self { isotropic, correction: Polynomial::fit(terms.correction, &stretched) }
    }

    fn at(&self, alpha: DVec2, variables: &Variables) -> f64 {
        self.isotropic.at(variables) + if alpha.x == alpha.y { 0.0 } else { self.correction.at(variables) }
    }
}

pub struct Fit {
    pub curve: SplitFit,
    pub mean: SplitFit,
}

impl Fit {
    /// The mean is that of the fitted curve and not of the exact one, so that the lobes it normalises sum to 1.
    fn new(curve: SplitFit, mean_terms: &SplitTerms, tolerance_of_mean: fn(f64) -> f64) -> Self {
        let sample = |alpha| {
            let value = hemisphere_mean(|w| curve.at(alpha, &variables(alpha, w)).clamp(0.0, 1.0));
            (alpha, Sample { variables: material_variables(alpha), value, tolerance: tolerance_of_mean(value) })
        };
        let mean = SplitFit::new(mean_terms, alphas().map(sample));
        Self { curve, mean }
    }

    #[cfg(test)]
    pub fn at(&self, alpha: DVec2, w: DVec3) -> f64 {
        self.curve.at(alpha, &variables(alpha, w)).clamp(0.0, 1.0)
    }

    #[cfg(test)]
    pub fn mean_at(&self, alpha: DVec2) -> f64 {
        self.mean.at(alpha, &material_variables(alpha))
    }
}

pub struct Fits {
    pub m: Fit,
    pub b: Fit,
    pub coat: Fit,
}

impl Fits {
    pub fn new() -> Self {
        let exact: Vec<_> = alphas().flat_map(exact_albedos).collect();
        let curve = |terms, value: fn(GgxAlbedo) -> f64, tolerance: fn(DVec2, f64, f64) -> f64| {
            let sample = |&(alpha, w, albedo): &(DVec2, DVec3, GgxAlbedo)| {
                let value = value(albedo);
                (alpha, Sample { variables: variables(alpha, w), value, tolerance: tolerance(alpha, w.z, value) })
            };
            SplitFit::new(terms, exact.iter().map(sample))
        };
        let m = curve(&ggx_terms::M, |albedo| albedo.m, tolerance_of_m);
        let b = curve(&ggx_terms::B, |albedo| albedo.b, |_, z, _| tolerance(z));
        let coat = curve(&ggx_terms::COAT, GgxAlbedo::coat, |_, z, _| tolerance(z));
        Self {
            // A relative error in <M> moves the albedo by that share of M, whose peak is about 0.1 + <M>.
            m: Fit::new(m, &ggx_terms::MEAN_M, |mean| 0.001 * mean / (0.1 + mean)),
            b: Fit::new(b, &ggx_terms::MEAN_B, |_| 0.001),
            coat: Fit::new(coat, &ggx_terms::MEAN_COAT, |_| 0.001),
        }
    }
}

fn alphas() -> impl Iterator<Item = DVec2> {
    ECCENTRICITIES.into_iter().flat_map(|d| ROOTS_OF_ALPHA_X.map(|root| root * root * DVec2::new(1.0, 1.0 - d)))
}

fn exact_albedos(alpha: DVec2) -> Vec<(DVec2, DVec3, GgxAlbedo)> {
    let facets = Facets::new(alpha);
    let azimuths = if alpha.x == alpha.y { &AZIMUTHS[..1] } else { &AZIMUTHS };
    let directions = azimuths.iter().flat_map(|&azimuth| COSINES.map(|z| direction(z, azimuth)));
    directions.map(|w| (alpha, w, facets.albedo(w))).collect()
}
