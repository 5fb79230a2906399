//! The albedos, integrated from their definitions in docs/materials.md.

use glam::{DVec2, DVec3};
use std::f64::consts::{PI, TAU};

/// The centres of `count` equal steps from 0 to 1.
pub fn midpoints(count: usize) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |i| (i as f64 + 0.5) / count as f64)
}

pub fn direction(z: f64, azimuth_degrees: f64) -> DVec3 {
    (DVec2::from_angle(azimuth_degrees.to_radians()) * (1.0 - z * z).sqrt()).extend(z)
}

/// `s(w)`: the length of `w` once the surface is stretched to a roughness of 1.
pub fn stretched_length(alpha: DVec2, w: DVec3) -> f64 {
    (w * alpha.extend(1.0)).length()
}

/// The mean of `value` over the hemisphere, weighted by `w.z`, for a function that is even in `w.x` and `w.y`.
pub fn hemisphere_mean(value: impl Fn(DVec3) -> f64) -> f64 {
    let mut sum = 0.0;
    let mut total = 0.0;
    // z = u^3 crowds the samples at the horizon, where a smooth lobe loses its energy.
    for u in midpoints(64) {
        for turn in midpoints(8) {
            sum += u.powi(5) * value(direction(u.powi(3), 90.0 * turn));
            total += u.powi(5);
        }
    }
    sum / total
}

#[derive(Clone, Copy)]
pub struct GgxAlbedo {
    /// M: what a single bounce loses.
    pub m: f64,
    /// B: the albedo under Schlick's factor (1 - c)^5.
    pub b: f64,
}

impl GgxAlbedo {
    /// C: the albedo of a coat of index 1.5.
    pub fn coat(self) -> f64 {
        0.04 * (1.0 - self.m) + 0.96 * self.b
    }
}

/// A GGX surface as a finite set of facets.
pub struct Facets {
    alpha: DVec2,
    normals_and_areas: Vec<(DVec3, f64)>,
}

impl Facets {
    /// A Fibonacci lattice over azimuth and the logarithm of slope. Even steps would miss the distribution's long
    /// tail, which is all that a smooth lobe loses.
    pub fn new(alpha: DVec2) -> Self {
        const COUNT: usize = 6765;
        const TURNS: f64 = 4181.0;
        let flattest = 0.01;
        let steepest = 30_000.0 / alpha.x;
        let facet = |u: f64| {
            let radius = flattest * (steepest / flattest).powf(u);
            let scaled_normal = (alpha * radius * DVec2::from_angle(TAU * TURNS * u)).extend(1.0);
            let projected_area = (radius / (1.0 + radius * radius)).powi(2);
            (scaled_normal.normalize(), projected_area * scaled_normal.length())
        };
        Self { alpha, normals_and_areas: midpoints(COUNT).map(facet).collect() }
    }

    /// Averages over the facets that `v` sees. Each passes G(l, v) / G1(v) of its light (Heitz 2014).
    pub fn albedo(&self, v: DVec3) -> GgxAlbedo {
        let s_v = stretched_length(self.alpha, v);
        let mut visible = 0.0;
        let mut escaping = 0.0;
        let mut schlick = 0.0;
        for &(h, area) in &self.normals_and_areas {
            let c = v.dot(h).max(0.0);
            let l = 2.0 * c * h - v;
            visible += c * area;
            if l.z > 0.0 {
                let share = c * area * l.z * (v.z + s_v) / (l.z * s_v + v.z * stretched_length(self.alpha, l));
                escaping += share;
                schlick += share * (1.0 - c).powi(5);
            }
        }
        GgxAlbedo { m: 1.0 - escaping / visible, b: schlick / visible }
    }
}

/// S before its division by `bound`.
pub fn unbounded_sheen_albedo(sheen_roughness: f64, z: f64) -> f64 {
    const RINGS: usize = 128;
    const AZIMUTHS: usize = 48;
    let e = 1.0 / sheen_roughness;
    let v = direction(z, 0.0);
    let mut sum = 0.0;
    for u in midpoints(RINGS) {
        for turn in midpoints(AZIMUTHS) {
            let l = direction(u * u, 180.0 * turn);
            let sin_squared = (l + v).normalize().truncate().length_squared();
            sum += (2.0 + e) * sin_squared.powf(e / 2.0) / (8.0 * PI * (l.z + z - l.z * z)) * l.z * 2.0 * u;
        }
    }
    sum * TAU / (RINGS * AZIMUTHS) as f64
}

/// Gulbrandsen's (2014) index of refraction.
pub fn conductor_index(reflectivity: f64, edge_tint: f64) -> f64 {
    let root = reflectivity.sqrt();
    (1.0 - edge_tint) * (1.0 + root) / (1.0 - root) + edge_tint * (1.0 - reflectivity) / (1.0 + reflectivity)
}

/// `<Fm>`: a conductor's reflectance (Lagarde 2013), averaged over the hemisphere.
pub fn mean_conductor_fresnel(reflectivity: f64, edge_tint: f64) -> f64 {
    const STEPS: usize = 400;
    let n = conductor_index(reflectivity, edge_tint);
    let k_squared = ((reflectivity * (n + 1.0).powi(2) - (n - 1.0).powi(2)) / (1.0 - reflectivity)).max(0.0);
    let fresnel = |c: f64| {
        let z = 1.0 - c * c;
        let u = n * n - k_squared - z;
        let q = (u * u + 4.0 * n * n * k_squared).sqrt();
        let p = c * (2.0 * (q + u)).max(0.0).sqrt();
        let rs = (q + c * c - p) / (q + c * c + p);
        let rp = rs * (c * c * q + z * z - p * z) / (c * c * q + z * z + p * z);
        (rs + rp) / 2.0
    };
    midpoints(STEPS).map(|c| 2.0 * c * fresnel(c)).sum::<f64>() / STEPS as f64
}
