//! Mip chains, box-filtered in linear light.

use std::sync::LazyLock;

use half::f16;
use rayon::prelude::*;

use super::{Texture, TextureFormat, linear_from_srgb, srgb_from_linear};

/// Adds every level below the first. With a `cutoff`, each keeps the share of texels that reach it.
pub fn complete(texture: &mut Texture, cutoff: Option<f32>) {
    const STEPS: usize = 1 << 14;
    static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|i| linear_from_srgb(i as f32 / 255.0)));
    static SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
        (0..=STEPS).map(|i| (srgb_from_linear(i as f32 / STEPS as f32) * 255.0 + 0.5) as u8).collect()
    });

    let (from_byte, to_byte) = (|[byte]: [u8; 1], _| f32::from(byte), |value: f32, _| [(value + 0.5) as u8]);
    let from_word = |bytes, _| f32::from(u16::from_ne_bytes(bytes));
    let to_word = |value: f32, _| ((value + 0.5) as u16).to_ne_bytes();
    match texture.format {
        TextureFormat::R8 => add_levels::<1, 1>(texture, from_byte, to_byte),
        TextureFormat::Rgba8 => add_levels::<4, 1>(texture, from_byte, to_byte),
        TextureFormat::R16 => add_levels::<1, 2>(texture, from_word, to_word),
        TextureFormat::Rgba16 => add_levels::<4, 2>(texture, from_word, to_word),
        TextureFormat::Rgba16Float => add_levels::<4, 2>(
            texture,
            |bytes, _| f16::from_ne_bytes(bytes).into(),
            |value, _| f16::from_f32(value).to_ne_bytes(),
        ),
        TextureFormat::Rgba8Srgb => {
            let (linear, srgb) = (&*LINEAR, &SRGB[..]);
            add_levels::<4, 1>(
                texture,
                |[byte], channel| if channel == 3 { byte.into() } else { linear[usize::from(byte)] },
                |value, channel| match channel {
                    3 => [(value + 0.5) as u8],
                    _ => [srgb[((value * STEPS as f32 + 0.5) as usize).min(STEPS)]],
                },
            );
        }
    }
    if let Some(cutoff) = cutoff {
        keep_coverage(&mut texture.levels, cutoff);
    }
}

fn add_levels<const CHANNELS: usize, const BYTES: usize>(
    texture: &mut Texture,
    decode: impl Fn([u8; BYTES], usize) -> f32 + Sync,
    encode: impl Fn(f32, usize) -> [u8; BYTES] + Sync,
) {
    let (mut width, mut height) = (texture.width as usize, texture.height as usize);
    while width > 1 || height > 1 {
        let (new_width, new_height) = ((width / 2).max(1), (height / 2).max(1));
        let source = texture.levels[texture.levels.len() - 1].as_chunks::<BYTES>().0.as_chunks::<CHANNELS>().0;
        let columns = Vec::from_iter((0..new_width).map(|x| Footprint::of(x, width)));
        let mut level = vec![0; new_width * new_height * CHANNELS * BYTES];
        level.par_chunks_mut(new_width * CHANNELS * BYTES).with_min_len(16).enumerate().for_each(|(y, row)| {
            let mut blended_rows = vec![[0.0; CHANNELS]; width];
            for (source_y, weight) in Footprint::of(y, height).taps() {
                for (sum, texel) in blended_rows.iter_mut().zip(&source[source_y * width..]) {
                    (0..CHANNELS).for_each(|channel| sum[channel] += weight * decode(texel[channel], channel));
                }
            }
            for (texel, column) in row.as_chunks_mut::<BYTES>().0.as_chunks_mut::<CHANNELS>().0.iter_mut().zip(&columns)
            {
                let mut sum = [0.0; CHANNELS];
                for (x, weight) in column.taps() {
                    (0..CHANNELS).for_each(|channel| sum[channel] += weight * blended_rows[x][channel]);
                }
                *texel = std::array::from_fn(|channel| encode(sum[channel], channel));
            }
        });
        texture.levels.push(level);
        (width, height) = (new_width, new_height);
    }
}

/// The texels that one texel of the next level covers along one axis. An odd size takes three, so that none is lost.
#[derive(Clone, Copy)]
struct Footprint {
    first: usize,
    count: usize,
    weights: [f32; 3],
}

impl Footprint {
    fn of(index: usize, size: usize) -> Self {
        let (count, weights) = match size {
            1 => (1, [1.0, 0.0, 0.0]),
            _ if size.is_multiple_of(2) => (2, [0.5, 0.5, 0.0]),
            _ => (3, [size / 2 - index, size / 2, index + 1].map(|share| share as f32 / size as f32)),
        };
        Self { first: index * 2, count, weights }
    }

    fn taps(self) -> impl Iterator<Item = (usize, f32)> {
        (self.first..self.first + self.count).zip(self.weights)
    }
}

/// Scales each level so that as many of its texels pass as in the first, or leaves would thin out with distance
/// (Castaño 2010, "Computing Alpha Mipmaps").
fn keep_coverage(levels: &mut [Vec<u8>], cutoff: f32) {
    let passing = (cutoff * 255.0).ceil().clamp(1.0, 255.0) as u8;
    let coverage = levels[0].iter().filter(|&&value| value >= passing).count() as f64 / levels[0].len() as f64;
    for level in &mut levels[1..] {
        let wanted = (coverage * level.len() as f64).round() as usize;
        let mut histogram = [0; 256];
        level.iter().for_each(|&value| histogram[usize::from(value)] += 1);
        let (mut threshold, mut above) = (u8::MAX, 0);
        while threshold > 1 && above + histogram[usize::from(threshold)] < wanted {
            above += histogram[usize::from(threshold)];
            threshold -= 1;
        }
        // A fine regular pattern averages to one value. Of the texels at the threshold, an even scatter passes.
        let share_of_ties = (wanted - above) as f64 / histogram[usize::from(threshold)].max(1) as f64;
        let mut scatter = 0.5;
        let clean = level.iter().filter(|&&value| value >= passing).count() == wanted;
        for value in level.iter_mut().filter(|_| !clean) {
            let scaled = (u32::from(*value) * u32::from(passing) / u32::from(threshold)).min(255) as u8;
            let mut passes = *value > threshold;
            if *value == threshold {
                passes = scatter < share_of_ties;
                scatter = (scatter + 0.618_033_988_749_895) % 1.0;
            }
            *value = if passes { scaled } else { scaled.min(passing - 1) };
        }
    }
}
