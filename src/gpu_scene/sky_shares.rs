//! Which directions of an environment to send shadow rays to.
//!
//! Rays from the BSDF find its even part well enough. So a texel's chance follows only its light above the mean, which
//! leaves most of the rays to the sun (MIS compensation: Karlik et al. 2019).

use super::panorama::Level;
use crate::gpu::{Buffer, Recorder};
use anyhow::Result;
use glam::UVec2;
use image::Rgb32FImage;
use rayon::prelude::*;
use std::f64::consts::PI;

/// A real sun is three of these texels across.
const MOST_SIZE: UVec2 = UVec2::new(2048, 1024);
/// With less than this share of its light in the bright parts, an environment isn't worth shadow rays.
const LEAST_BRIGHT_SHARE: f64 = 0.03;

pub struct SkyShares {
    /// `sky_shares` in `shaders/inputs/sources.glsl`.
    pub buffer: Buffer<f32>,
    /// Zero if no ray is to be sent.
    pub size: UVec2,
}

impl SkyShares {
    pub fn none(rec: &mut Recorder) -> Result<Self> {
        Ok(Self { buffer: rec.create_buffer("sky_shares", &[])?, size: UVec2::ZERO })
    }

    pub fn new(rec: &mut Recorder, image: &Rgb32FImage, mean: f32) -> Result<Self> {
        let mut level = Level { size: image.dimensions().into(), texels: bytemuck::cast_slice(image).into() };
        let size = level.size.min(MOST_SIZE);
        if size != level.size {
            level = level.resized(size, false);
        }
        let width = size.x as usize;
        let height = size.y as usize;
        let mut shares = vec![0.0; height + 1 + height * (width + 1)];
        let (of_rows, in_rows) = shares.split_at_mut(height + 1);
        let fill_row = |(y, sums): (usize, &mut [f32])| {
            let excess = filtered_row(&level, y).map(|radiance| f64::from((radiance - mean).max(0.0)));
            running_shares(&Vec::from_iter(excess), sums) * (PI * (y as f64 + 0.5) / height as f64).sin()
        };
        let rows: Vec<f64> = in_rows.par_chunks_mut(width + 1).enumerate().map(fill_row).collect();
        let mean_excess = running_shares(&rows, of_rows) * PI / (2 * width * height) as f64;
        if mean_excess <= LEAST_BRIGHT_SHARE * f64::from(mean) {
            return Self::none(rec);
        }
        Ok(Self { buffer: rec.create_buffer("sky_shares", &shares)?, size })
    }
}

/// The mean over each texel of what a bilinear filter gives, which reaches into its neighbours.
fn filtered_row(level: &Level, y: usize) -> impl Iterator<Item = f32> {
    let width = level.size.x as usize;
    let blend = |before: f32, own: f32, after: f32| 0.75 * own + 0.125 * (before + after);
    let texel = |x: usize, y: usize| level.texels[y * width + x].element_sum() / 3.0;
    let below = (y + 1).min(level.size.y as usize - 1);
    let columns =
        Vec::from_iter((0..width).map(|x| blend(texel(x, y.saturating_sub(1)), texel(x, y), texel(x, below))));
    (0..width).map(move |x| blend(columns[(x + width - 1) % width], columns[x], columns[(x + 1) % width]))
}

/// Fills all but the first of `shares`, and returns the whole sum.
fn running_shares(weights: &[f64], shares: &mut [f32]) -> f64 {
    let total: f64 = weights.iter().sum();
    let mut sum = 0.0;
    for (weight, share) in weights.iter().zip(&mut shares[1..]) {
        sum += weight;
        *share = (sum / total.max(f64::MIN_POSITIVE)) as f32;
    }
    total
}
