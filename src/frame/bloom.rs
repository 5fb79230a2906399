//! The glow that a lens spreads around bright things: the mean of a pyramid of ever wider blurs.

use super::{RADIANCE, View};
use crate::{
    gpu::{Image, ImageSpec, Recorder},
    shaders,
};
use anyhow::Result;

/// The widest blur is of a picture about this many texels high, whatever the size of the real one.
const SMALLEST_HEIGHT: u32 = 12;

pub fn run(rec: &mut Recorder, view: &View, radiance: &Image) -> Result<Image> {
    if !view.plan.bloom {
        return rec.stand_in(RADIANCE);
    }
    let levels = (view.size.y / SMALLEST_HEIGHT).max(2).ilog2() as usize;
    let mut step = |name, level: usize, blurred: &Image, same_size: &Image, spacing, kept| {
        let size = (view.size + (1 << level) - 1) >> level as u32;
        let mut result = rec.numbered_image(name, level, ImageSpec::target(view.radiance_format(), size))?;
        let push = shaders::BloomPush { size: size.as_vec2(), spacing, kept };
        rec.dispatch(size.extend(1), (), push, shaders::Bloom { blurred, same_size, result: &mut result })?;
        anyhow::Ok(result)
    };

    let mut smaller = vec![radiance.clone()];
    for level in 1..=levels {
        let image = step("bloom_down", level, &smaller[level - 1], &smaller[level - 1], 0.5, 0.0)?;
        smaller.push(image);
    }
    let mut glow = smaller[levels].clone();
    for level in (1..levels).rev() {
        glow = step("bloom_up", level, &glow, &smaller[level], 2.0, 1.0 / (levels - level + 1) as f32)?;
    }
    Ok(glow)
}
