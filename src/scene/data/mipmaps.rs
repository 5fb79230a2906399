//! Mip chains, box-filtered in linear light.

use std::{path::PathBuf, sync::LazyLock};

use glam::IVec2;
use half::f16;
use rayon::prelude::*;

use super::{Texture, TextureFormat, linear_from_srgb, srgb_from_linear};

impl Texture {
    /// A texture from its full-size texels, with the smaller levels made from them.
    pub fn from_texels(format: TextureFormat, width: u32, height: u32, texels: Vec<u8>) -> Self {
        assert_eq!(texels.len(), width as usize * height as usize * format.bytes_per_texel());
        let mut texture = Self { path: PathBuf::new(), format, width, height, levels: vec![texels] };
        complete(&mut texture, None, None);
        texture
    }
}

/// Adds every level below the first. With a `cutoff`, each keeps the share of texels that reach it.
///
/// `weights` say how much each texel of the first level shows. One that doesn't has no part in any level, and takes
/// the value of a neighbour that does, since a filter reads past an edge (pull-push: Gortler et al. 1996).
pub fn complete(texture: &mut Texture, cutoff: Option<f32>, weights: Option<&[u8]>) {
    const STEPS: usize = 1 << 14;
    static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|i| linear_from_srgb(i as f32 / 255.0)));
    static SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
        (0..=STEPS).map(|i| (srgb_from_linear(i as f32 / STEPS as f32) * 255.0 + 0.5) as u8).collect()
    });

    let from_byte = |[byte]: [u8; 1], _| f32::from(byte);
    let to_byte = |value: f32, _| [(value + 0.5) as u8];
    let from_word = |bytes, _| f32::from(u16::from_ne_bytes(bytes));
    let to_word = |value: f32, _| ((value + 0.5) as u16).to_ne_bytes();
    let weights = weights.map_or_else(Vec::new, |first| weight_levels(first, texture));
    match texture.format {
        TextureFormat::R8 => add_levels::<1, 1>(texture, &weights, from_byte, to_byte),
        TextureFormat::Rgba8 => add_levels::<4, 1>(texture, &weights, from_byte, to_byte),
        TextureFormat::R16 => add_levels::<1, 2>(texture, &weights, from_word, to_word),
        TextureFormat::Rgba16 => add_levels::<4, 2>(texture, &weights, from_word, to_word),
        TextureFormat::Rgba16Float => add_levels::<4, 2>(
            texture,
            &weights,
            |bytes, _| f16::from_ne_bytes(bytes).into(),
            |value, _| f16::from_f32(value).to_ne_bytes(),
        ),
        TextureFormat::Rgba8Srgb => {
            let linear = &*LINEAR;
            let srgb = &SRGB[..];
            add_levels::<4, 1>(
                texture,
                &weights,
                |[byte], channel| if channel == 3 { byte.into() } else { linear[usize::from(byte)] },
                |value, channel| match channel {
                    3 => [(value + 0.5) as u8],
                    _ => [srgb[((value * STEPS as f32 + 0.5) as usize).min(STEPS)]],
                },
            );
        }
    }
    for level in (0..weights.len().saturating_sub(1)).rev() {
        fill_unseen(texture, level, &weights[level]);
    }
    if let Some(cutoff) = cutoff {
        keep_coverage(&mut texture.levels, cutoff);
    }
}

/// The weights of every level. They are rounded up, so that no texel that shows is lost.
fn weight_levels(first: &[u8], texture: &Texture) -> Vec<Vec<u8>> {
    let Texture { width, height, .. } = *texture;
    let levels = vec![first.to_vec()];
    let mut weights = Texture { path: Default::default(), format: TextureFormat::R8, width, height, levels };
    add_levels::<1, 1>(&mut weights, &[], |[byte], _| byte.into(), |value, _| [(value + 0.999_99) as u8]);
    weights.levels
}

/// `weights` has every level's, or none.
fn add_levels<const CHANNELS: usize, const BYTES: usize>(
    texture: &mut Texture,
    weights: &[Vec<u8>],
    decode: impl Fn([u8; BYTES], usize) -> f32 + Sync,
    encode: impl Fn(f32, usize) -> [u8; BYTES] + Sync,
) {
    let mut width = texture.width as usize;
    let mut height = texture.height as usize;
    while width > 1 || height > 1 {
        let new_width = (width / 2).max(1);
        let new_height = (height / 2).max(1);
        let above = texture.levels.len() - 1;
        let source = texture.levels[above].as_chunks::<BYTES>().0.as_chunks::<CHANNELS>().0;
        let even_row = vec![1; width];
        let columns = Vec::from_iter((0..new_width).map(|x| Footprint::of(x, width)));
        let mut level = vec![0; new_width * new_height * CHANNELS * BYTES];
        level.par_chunks_mut(new_width * CHANNELS * BYTES).with_min_len(16).enumerate().for_each(|(y, row)| {
            let mut blended_rows = vec![Mean::<CHANNELS>::EMPTY; width];
            for (source_y, share) in Footprint::of(y, height).taps() {
                let weights = weights.get(above).map_or(&even_row[..], |level| &level[source_y * width..]);
                for ((mean, texel), &weight) in blended_rows.iter_mut().zip(&source[source_y * width..]).zip(weights) {
                    let values = std::array::from_fn(|channel| decode(texel[channel], channel));
                    mean.add(Mean { sums: values, weight: 1.0 }, share * f32::from(weight));
                }
            }
            let texels = row.as_chunks_mut::<BYTES>().0.as_chunks_mut::<CHANNELS>().0;
            for (texel, column) in texels.iter_mut().zip(&columns) {
                let mut mean = Mean::<CHANNELS>::EMPTY;
                column.taps().for_each(|(x, share)| mean.add(blended_rows[x], share));
                let scale = mean.weight.max(f32::MIN_POSITIVE).recip();
                *texel = std::array::from_fn(|channel| encode(mean.sums[channel] * scale, channel));
            }
        });
        texture.levels.push(level);
        width = new_width;
        height = new_height;
    }
}

/// A weighted mean, before its division.
#[derive(Clone, Copy)]
struct Mean<const CHANNELS: usize> {
    sums: [f32; CHANNELS],
    weight: f32,
}

impl<const CHANNELS: usize> Mean<CHANNELS> {
    const EMPTY: Self = Self { sums: [0.0; CHANNELS], weight: 0.0 };

    fn add(&mut self, other: Self, share: f32) {
        (0..CHANNELS).for_each(|channel| self.sums[channel] += share * other.sums[channel]);
        self.weight += share * other.weight;
    }
}

/// Gives each texel of no weight the value of a neighbour that has some, or else that of the next level, which must
/// be filled already.
fn fill_unseen(texture: &mut Texture, level: usize, weights: &[u8]) {
    match texture.format.bytes_per_texel() {
        1 => fill_level::<1>(texture, level, weights),
        2 => fill_level::<2>(texture, level, weights),
        4 => fill_level::<4>(texture, level, weights),
        _ => fill_level::<8>(texture, level, weights),
    }
}

fn fill_level<const BYTES: usize>(texture: &mut Texture, level: usize, weights: &[u8]) {
    let size_of =
        |level: usize| (IVec2::new(texture.width as i32, texture.height as i32) >> level as u32).max(IVec2::ONE);
    let size = size_of(level);
    let coarse_size = size_of(level + 1);
    let width = size.x as usize;
    let [texels, coarse] = texture.levels.get_disjoint_mut([level, level + 1]).expect("there is a next level");
    let texels = texels.as_chunks_mut::<BYTES>().0;
    let coarse = coarse.as_chunks::<BYTES>().0;

    // Each row first takes the next level's values, and notes which of its texels have a neighbour to copy.
    let rows = texels.par_chunks_mut(width).with_min_len(16).enumerate();
    let copies = rows.flat_map_iter(|(y, row)| {
        // A map may repeat, so its opposite edges are neighbours.
        let row_starts = [0, -1, 1].map(|step| (y as i32 + step).rem_euclid(size.y) as usize * width);
        let coarse_row = &coarse[(y / 2).min(coarse_size.y as usize - 1) * coarse_size.x as usize..];
        let mut copies = Vec::new();
        for (x, texel) in row.iter_mut().enumerate().filter(|(x, _)| weights[row_starts[0] + x] == 0) {
            *texel = coarse_row[(x / 2).min(coarse_size.x as usize - 1)];
            let columns = [x, if x == 0 { width } else { x } - 1, if x + 1 == width { 0 } else { x + 1 }];
            let neighbours = row_starts.map(|start| columns.map(|column| start + column));
            if let Some(&from) = neighbours.as_flattened().iter().find(|&&index| weights[index] > 0) {
                copies.push([from, row_starts[0] + x].map(|index| index as u32));
            }
        }
        copies
    });
    for [from, to] in copies.collect::<Vec<_>>() {
        texels[to as usize] = texels[from as usize];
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
        let mut threshold = u8::MAX;
        let mut above = 0;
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
