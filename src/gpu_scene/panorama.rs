//! The levels of an equirectangular image, each texel as wide on the sphere as it is tall.

use glam::{DVec3, UVec2, Vec3};
use half::{f16, slice::HalfFloatSliceExt};
use rayon::prelude::*;
use std::{borrow::Cow, f64::consts::PI};

pub struct Level<'a> {
    pub size: UVec2,
    pub texels: Cow<'a, [Vec3]>,
}

impl Level<'_> {
    /// RGBA, divided by `scale`.
    pub fn to_halves(&self, scale: f32) -> Vec<u16> {
        let width = self.size.x as usize;
        let mut halves = vec![0; 4 * self.texels.len()];
        halves.par_chunks_mut(4 * width).zip(self.texels.par_chunks(width)).for_each(|(halves, row)| {
            let floats = Vec::from_iter(row.iter().map(|texel| (*texel / scale).extend(1.0).to_array()));
            bytemuck::cast_slice_mut::<_, f16>(halves).convert_from_f32_slice(floats.as_flattened());
        });
        halves
    }

    pub fn to_owned(&self) -> Level<'static> {
        Level { size: self.size, texels: self.texels.to_vec().into() }
    }

    /// The most in any channel of any texel.
    pub fn peak(&self) -> f32 {
        self.texels.par_iter().map(|texel| texel.max_element()).reduce(|| f32::MIN_POSITIVE, f32::max)
    }

    /// The mean radiance over the sphere.
    pub fn mean(&self) -> Vec3 {
        self.resized(UVec2::ONE, false).texels[0]
    }

    /// Averages by solid angle, so a sun keeps its power. Rows are circles that shrink towards the poles, where
    /// `round` widens each texel's reach to match. A filter that takes texels to be square then misses nothing.
    pub fn resized(&self, size: UVec2, round: bool) -> Level<'static> {
        let width = self.size.x as usize;
        let height = f64::from(self.size.y);
        let mut texels = bytemuck::zeroed_vec::<Vec3>(size.element_product() as usize);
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
            // A texel reaches at most half a turn past either end.
            let sum_to = |x: f64| {
                let turns = f64::from(x >= width as f64) - f64::from(x < 0.0);
                let within = x - turns * width as f64;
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
        Level { size, texels: texels.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sun_keeps_its_power_at_any_size_and_latitude() {
        for row in [0, 7, 33] {
            let mut sky = Level { size: UVec2::new(150, 75), texels: vec![Vec3::ZERO; 150 * 75].into() };
            sky.texels.to_mut()[row * 150] = Vec3::splat(1e5);
            let power = 1e5 * ((PI * row as f64 / 75.0).cos() - (PI * (row + 1) as f64 / 75.0).cos()) / 2.0 / 150.0;
            let found = sky.resized(UVec2::new(37, 18), false).mean().x;
            assert!((f64::from(found) / power - 1.0).abs() < 1e-4, "row {row}: {found} for {power}");
        }
    }
}
