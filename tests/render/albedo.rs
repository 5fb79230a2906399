//! Integrates the shaders' BRDF over the hemisphere.

use crate::support::{evaluate, pbr};
use burnish::scene::Material;
use glam::{DVec2, DVec3, Vec3};
use std::f64::consts::{PI, TAU};

/// For each of three ways to pick a direction: the base's lobe, the coat's, and evenly.
const POINTS: u32 = 1597;
/// The Fibonacci number before it, which makes the points an even lattice.
const STRIDE: u32 = 987;

/// A GGX lobe as seen from one direction. It only steers the samples, so it can't bias the result.
struct Lobe {
    alpha: DVec3,
    turn: DVec2,
    v: DVec3,
}

impl Lobe {
    fn new(roughness: f32, anisotropy: f32, degrees: f32, v: DVec3) -> Self {
        let alpha = f64::from(roughness).max(0.045).powi(2);
        let aspect = (1.0 - 0.9 * f64::from(anisotropy)).sqrt();
        let turn = DVec2::from_angle(f64::from(degrees).to_radians());
        Self { alpha: DVec3::new((alpha / aspect).min(1.0), alpha * aspect, 1.0), turn, v }
    }

    fn local(&self, w: DVec3) -> DVec3 {
        self.turn.with_y(-self.turn.y).rotate(w.truncate()).extend(w.z)
    }

    /// Visible normals from a spherical cap (Dupuy and Benyoub 2023).
    fn sample(&self, point: DVec2) -> DVec3 {
        let stretched = (self.local(self.v) * self.alpha).normalize();
        let h = (on_sphere(point.x * (1.0 + stretched.z) - stretched.z, point.y) + stretched) * self.alpha;
        (-self.v).reflect(self.turn.rotate(h.truncate()).extend(h.z).normalize())
    }

    fn density(&self, l: DVec3) -> f64 {
        let h = self.local((l + self.v).normalize());
        let distribution = 1.0 / (PI * self.alpha.element_product() * (h / self.alpha).length_squared().powi(2));
        distribution / (2.0 * (self.v.z + (self.local(self.v) * self.alpha).length()))
    }
}

fn on_sphere(z: f64, turns: f64) -> DVec3 {
    (DVec2::from_angle(TAU * turns) * (1.0 - z * z).sqrt()).extend(z)
}

/// The integral of `f(l, v) l.z`, by the balance heuristic (Veach and Guibas 1995).
pub fn integrate(material: &Material, v: Vec3) -> Vec3 {
    let view = v.as_dvec3().normalize();
    let base = Lobe::new(material.roughness, material.anisotropy, material.anisotropy_angle, view);
    let coat = Lobe::new(material.coat_roughness, material.coat_anisotropy, material.coat_anisotropy_angle, view);
    let points = (0..POINTS).map(|i| DVec2::new(f64::from(i) + 0.5, f64::from(i * STRIDE % POINTS)) / POINTS as f64);
    let directions = points.flat_map(|point| [base.sample(point), coat.sample(point), on_sphere(point.x, point.y)]);
    let directions = Vec::from_iter(directions.filter(|l| l.z > 0.0));
    let terms = evaluate(&Vec::from_iter(directions.iter().map(|l| pbr(material, l.as_vec3(), v))));
    let weight = |l: DVec3| l.z / (f64::from(POINTS) * (base.density(l) + coat.density(l) + 1.0 / TAU));
    directions.iter().zip(terms).map(|(&l, terms)| terms.value.as_dvec3() * weight(l)).sum::<DVec3>().as_vec3()
}
