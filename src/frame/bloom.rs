//! The glow that a lens spreads around bright things: the mean of a pyramid of ever wider blurs.

use super::{radiance::Radiance, view::View};
use crate::{
    gpu::{Image, Recorder},
    shaders,
};
use anyhow::Result;
use glam::UVec2;

/// The widest blur is of a picture about this many texels high, whatever the size of the real one.
const SMALLEST_HEIGHT: u32 = 12;

pub fn run(rec: &mut Recorder, view: &View, radiance: &mut Radiance) -> Result<Image> {
    let format = view.radiance_format();
    if !view.plan.bloom {
        return rec.stand_in(format);
    }
    let size_of = |level: usize| -> UVec2 { (view.size + (1 << level) - 1) >> level as u32 };
    let glow = rec.kept_image("glow", 0, format, size_of(1))?;
    // A highlight that only some tiles see would give theirs another glow, which would show as a grid.
    if !view.tile.is_first() {
        return Ok(glow);
    }

    let levels = (view.size.y / SMALLEST_HEIGHT).max(2).ilog2() as usize;
    let mut pyramid = vec![radiance.image(rec)?.clone()];
    for level in 1..=levels {
        let mut halved = if levels == 1 { glow.clone() } else { rec.image("bloom_down", format, size_of(level))? };
        let larger = &pyramid[level - 1];
        blur(rec, shaders::Bloom { blurred: larger, same_size: larger, result: &mut halved }, 0.5, 0.0)?;
        pyramid.push(halved);
    }
    let mut wider = pyramid[levels].clone();
    for level in (1..levels).rev() {
        let mut mean = if level == 1 { glow.clone() } else { rec.image("bloom_up", format, size_of(level))? };
        let kept = 1.0 / (levels - level + 1) as f32;
        blur(rec, shaders::Bloom { blurred: &wider, same_size: &pyramid[level], result: &mut mean }, 2.0, kept)?;
        wider = mean;
    }
    Ok(glow)
}

fn blur(rec: &mut Recorder, shader: shaders::Bloom, spacing: f32, kept: f32) -> Result<()> {
    let size = shader.result.size();
    rec.dispatch(size.extend(1), (), shaders::BloomPush { size: size.as_vec2(), spacing, kept }, shader)
}
