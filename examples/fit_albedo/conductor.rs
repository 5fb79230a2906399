//! Fits `<Fm>`, a conductor's mean reflectance, as `reflectivity + (1 - q) polynomial`, which keeps white metal white.

use crate::integrals::{conductor_index, mean_conductor_fresnel};
use crate::polynomial::{Polynomial, Sample, Terms, Variables};

const TERMS: Terms = &[("one", "one q4 q3_v q4_v2 q_v3 q3_v3")];

fn variables(reflectivity: f64, edge_tint: f64) -> Variables {
    vec![('q', reflectivity.sqrt()), ('v', 1.0 / (1.0 + conductor_index(reflectivity, edge_tint)))]
}

/// K, the colour of the further bounces, at the largest `<M>`. There it is most sensitive to `mean_fresnel`.
pub fn further_bounces(mean_fresnel: f64) -> f64 {
    const MEAN_M: f64 = 0.591;
    mean_fresnel * mean_fresnel * (1.0 - MEAN_M) / (1.0 - mean_fresnel * MEAN_M)
}

pub struct Fit(pub Polynomial);

impl Fit {
    pub fn new() -> Self {
        let sample = |reflectivity: f64, edge_tint| {
            let mean = mean_conductor_fresnel(reflectivity, edge_tint);
            let slope = (further_bounces(mean + 1e-4) - further_bounces(mean)) / 1e-4;
            let scale = 1.0 - reflectivity.sqrt();
            Sample {
                variables: variables(reflectivity, edge_tint),
                value: (mean - reflectivity) / scale,
                tolerance: 0.005 / slope.max(0.3) / scale,
            }
        };
        let reflectivities = (0..=50).map(|step| (f64::from(step) / 50.0).clamp(0.001, 0.999));
        // The index falls fastest as the tint nears 1.
        let edge_tints = || (0..=30).map(|step| 1.0 - (f64::from(step) / 30.0).powi(2));
        let samples: Vec<_> = reflectivities.flat_map(|r| edge_tints().map(move |tint| sample(r, tint))).collect();
        Self(Polynomial::fit(TERMS, &samples))
    }

    #[cfg(test)]
    pub fn at(&self, reflectivity: f64, edge_tint: f64) -> f64 {
        reflectivity + (1.0 - reflectivity.sqrt()) * self.0.at(&variables(reflectivity, edge_tint))
    }
}
