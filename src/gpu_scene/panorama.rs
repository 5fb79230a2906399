//! The levels of an equirectangular image, each texel as wide on the sphere as it is tall.

use glam::{DVec3, UVec2, Vec3};
use rayon::prelude::*;
use std::f64::consts::PI;

pub struct Level {
    pub size: UVec2,
    pub texels: Vec<Vec3>,
}

impl Level {
    /// The mean radiance over the sphere.
    pub fn mean(&self) -> Vec3 {
        self.resized(UVec2::ONE, false).texels[0]
    }

    /// Averages by solid angle, so a sun keeps its power. Rows are circles that shrink towards the poles, where
    /// `round` widens each texel's reach to match. A filter that takes texels to be square then misses nothing.
    pub fn resized(&self, size: UVec2, round: bool) -> Self {
        let (width, height) = (self.size.x as usize, f64::from(self.size.y));
        let mut texels = vec![Vec3::ZERO; size.element_product() as usize];
        texels.par_chunks_mut(size.x as usize).enumerate().for_each(|(y, row)| {
            let [top, bottom] = [y, y + 1].map(|edge| edge as f64 / f64::from(size.y) * height);
            let area = |from: f64, to: f64| (PI * from / height).cos() - (PI * to / height).cos();
            // Running sums along the mean of the rows that this one covers.
            let mut sums = vec![DVec3::ZERO; width + 1];
            for source in top as usize..(bottom.ceil() as usize).min(self.size.y as usize) {
                let weight = area(top.max(source as f64), bottom.min(source as f64 + 1.0)) / area(top, bottom);
                let texels = &self.texels[source * width..][..width];
                sums[1..].iter_mut().zip(texels).for_each(|(sum, texel)| *sum += weight * texel.as_dvec3());
            }
            (0..width).for_each(|x| sums[x + 1] = sums[x + 1] + sums[x]);
            let sum_to = |x: f64| {
                let (turns, within) = (x.div_euclid(width as f64), x.rem_euclid(width as f64));
                let whole = (within as usize).min(width - 1);
                turns * sums[width] + sums[whole].lerp(sums[whole + 1], within - whole as f64)
            };

            let step = width as f64 / f64::from(size.x);
            let circle = if round { (PI * top.midpoint(bottom) / height).sin() } else { 1.0 };
            let reach = (step / circle).min(width as f64) / 2.0;
            for (x, texel) in row.iter_mut().enumerate() {
                let middle = (x as f64 + 0.5) * step;
                *texel = ((sum_to(middle + reach) - sum_to(middle - reach)) / (2.0 * reach)).as_vec3().max(Vec3::ZERO);
            }
        });
        Self { size, texels }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sun_keeps_its_power_at_any_size_and_latitude() {
        for row in [0, 7, 33] {
            let mut sky = Level { size: UVec2::new(150, 75), texels: vec![Vec3::ZERO; 150 * 75] };
            sky.texels[row * 150] = Vec3::splat(1e5);
            let power = 1e5 * ((PI * row as f64 / 75.0).cos() - (PI * (row + 1) as f64 / 75.0).cos()) / 2.0 / 150.0;
            let found = sky.resized(UVec2::new(37, 18), false).mean().x;
            assert!((f64::from(found) / power - 1.0).abs() < 1e-4, "row {row}: {found} for {power}");
        }
    }
}
