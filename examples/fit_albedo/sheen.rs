//! Fits S, the albedo of the sheen lobe, and its mean. Both leave out `bound`, whose corner no polynomial follows.

use crate::ggx::{COSINES, tolerance};
use crate::integrals::{hemisphere_mean, unbounded_sheen_albedo};
use crate::polynomial::{Polynomial, Sample, Terms, Variables};

const CURVE: Terms = &[("one", "one p p3"), ("u", "one p p3 p5"), ("u2", "p3 p5"), ("u3", "p5"), ("u4", "p4")];
const MEAN: Terms = &[("one", "one p p2 p3")];

fn variables(sheen_roughness: f64, z: f64) -> Variables {
    vec![('p', 1.0 / (1.0 + 4.0 * sheen_roughness)), ('u', 1.0 - z.sqrt())]
}

pub fn bound(sheen_roughness: f64) -> f64 {
    ((2.0 + 1.0 / sheen_roughness) / std::f64::consts::TAU).sqrt().max(1.0)
}

pub struct Fit {
    pub curve: Polynomial,
    pub mean: Polynomial,
}

impl Fit {
    pub fn new() -> Self {
        let roughnesses = (0..=18).map(|step| 0.05f64.powf(f64::from(step) / 18.0));
        let sample = |roughness, z| Sample {
            variables: variables(roughness, z),
            value: unbounded_sheen_albedo(roughness, z),
            tolerance: tolerance(z) * bound(roughness),
        };
        let samples: Vec<_> = roughnesses.clone().flat_map(|roughness| COSINES.map(|z| sample(roughness, z))).collect();
        let curve = Polynomial::fit(CURVE, &samples);

        let mean_sample = |roughness| Sample {
            variables: variables(roughness, 1.0),
            value: hemisphere_mean(|w| curve.at(&variables(roughness, w.z)).max(0.0)),
            tolerance: 0.001,
        };
        let mean = Polynomial::fit(MEAN, &roughnesses.map(mean_sample).collect::<Vec<_>>());
        Self { curve, mean }
    }

    #[cfg(test)]
    pub fn at(&self, sheen_roughness: f64, z: f64) -> f64 {
        (self.curve.at(&variables(sheen_roughness, z)) / bound(sheen_roughness)).clamp(0.0, 1.0)
    }

    #[cfg(test)]
    pub fn mean_at(&self, sheen_roughness: f64) -> f64 {
        self.mean.at(&variables(sheen_roughness, 1.0)) / bound(sheen_roughness)
    }
}
