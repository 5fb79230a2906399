//! The directions over which the shader averages what a coat or sheen lets through.

use crate::integrals::direction;
use glam::DVec3;

/// The three-point Gauss rule in u = sqrt(w.z), in which the albedos are smoother than in w.z. Each direction comes
/// with its weight. They lie on the diagonals, where an anisotropic albedo is near its mean over azimuth.
pub fn rule() -> [(DVec3, f64); 3] {
    // The weight w.z becomes 4 u^3. The nodes are the roots of the cubic that is orthogonal to all quadratics under it.
    let moment = |power: f64| 4.0 / (4.0 + power);
    let newton_step = |u: f64| u - (((84.0 * u - 168.0) * u + 105.0) * u - 20.0) / ((252.0 * u - 336.0) * u + 105.0);
    let nodes = [0.3, 0.7, 1.0].map(|guess| (0..20).fold(guess, |u, _| newton_step(u)));
    std::array::from_fn(|i| {
        let [u, a, b] = [0, 1, 2].map(|offset| nodes[(i + offset) % 3]);
        let weight = (moment(2.0) - (a + b) * moment(1.0) + a * b) / ((u - a) * (u - b));
        (direction(u * u, if i == 1 { 135.0 } else { 45.0 }), weight)
    })
}
