//! Measured optical constants of metals, and the material keys that reproduce them.
//!
//! The values are interpolated from the tables of the refractiveindex.info database (CC0) at 650, 540 and 450 nm,
//! which stand for red, green and blue. Each names the work that the database took it from.

use glam::{Vec3, vec3};

/// A complex index of refraction, n + i k, for each colour channel.
#[derive(Clone, Copy, Debug)]
pub struct Conductor {
    n: Vec3,
    k: Vec3,
}

/// Rakić 1995.
pub const ALUMINUM: Conductor = Conductor { n: vec3(1.558, 0.973, 0.633), k: vec3(7.712, 6.512, 5.454) };
/// 70% copper and 30% zinc (Querry 1985).
pub const BRASS: Conductor = Conductor { n: vec3(0.444, 0.549, 1.094), k: vec3(3.695, 2.668, 1.829) };
/// 90% copper and 10% zinc (Querry 1985). The database has no tin bronze.
pub const COMMERCIAL_BRONZE: Conductor = Conductor { n: vec3(0.32, 0.592, 0.98), k: vec3(3.396, 2.329, 1.945) };
/// Johnson and Christy 1972.
pub const COPPER: Conductor = Conductor { n: vec3(0.238, 1.07, 1.24), k: vec3(3.626, 2.587, 2.393) };
/// Equal parts of gold and silver, from the model that Rioux et al. (2014) fitted to these alloys.
pub const ELECTRUM: Conductor = Conductor { n: vec3(0.303, 0.316, 0.561), k: vec3(4.032, 3.01, 1.985) };
/// Johnson and Christy 1972.
pub const GOLD: Conductor = Conductor { n: vec3(0.156, 0.489, 1.383), k: vec3(3.602, 2.339, 1.915) };
/// Johnson and Christy 1974.
pub const IRON: Conductor = Conductor { n: vec3(2.911, 2.921, 2.584), k: vec3(3.089, 2.924, 2.767) };
/// Johnson and Christy 1972.
pub const SILVER: Conductor = Conductor { n: vec3(0.052, 0.057, 0.04), k: vec3(4.409, 3.505, 2.648) };
/// Austenitic (Karlsson and Ribbing 1982).
pub const STAINLESS_STEEL: Conductor = Conductor { n: vec3(2.44, 2.007, 1.678), k: vec3(4.182, 3.617, 3.117) };
/// Golovashkin and Motulevich 1964. Their table starts at 730 nm, and that row serves for every channel.
pub const TIN: Conductor = Conductor { n: vec3(2.16, 2.16, 2.16), k: vec3(6.35, 6.35, 6.35) };

impl Conductor {
    /// The reflectance at normal incidence, which is the metal's `base_color`.
    pub fn reflectivity(self) -> Vec3 {
        let Self { n, k } = self;
        ((n - 1.0) * (n - 1.0) + k * k) / ((n + 1.0) * (n + 1.0) + k * k)
    }

    /// Where `n` lies between the largest and the smallest index with this reflectivity (Gulbrandsen 2014).
    pub fn edge_tint(self) -> Vec3 {
        let reflectivity = self.reflectivity();
        let root = reflectivity.map(f32::sqrt);
        let largest = (1.0 + root) / (1.0 - root);
        let smallest = (1.0 - reflectivity) / (1.0 + reflectivity);
        (largest - self.n) / (largest - smallest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reflectivity_and_edge_tint_map_back_to_the_measured_constants() {
        for metal in [ALUMINUM, BRASS, COMMERCIAL_BRONZE, COPPER, ELECTRUM, GOLD, IRON, SILVER, STAINLESS_STEEL, TIN] {
            let r = metal.reflectivity();
            let tint = metal.edge_tint();
            let root = r.map(f32::sqrt);
            let n = (1.0 - tint) * (1.0 + root) / (1.0 - root) + tint * (1.0 - r) / (1.0 + r);
            let k = ((r * (n + 1.0) * (n + 1.0) - (n - 1.0) * (n - 1.0)) / (1.0 - r)).map(f32::sqrt);
            assert!(n.abs_diff_eq(metal.n, 1e-3) && k.abs_diff_eq(metal.k, 1e-3), "{metal:?} became n {n}, k {k}");
        }
    }
}
