//! Ambient occlusion, at half size: how much of the environment each point can see.

use super::{area::interleaved_rows, gbuffer::Gbuffer, view::View};
use crate::{
    gpu::{Format, Image, Recorder},
    shaders,
};
use anyhow::Result;

/// Visibility and distance.
const FORMAT: Format = Format::R32G32_SFLOAT;
/// The blur stops at a step in depth of this many pixels' widths.
const EDGE_PIXELS: f32 = 16.0;

pub fn run(rec: &mut Recorder, view: &View, gbuffer: &Gbuffer) -> Result<Image> {
    if !view.plan.occlusion {
        return rec.stand_in(FORMAT);
    }
    let size = (view.size + 1) / 2;
    let mut noisy = rec.image("noisy_occlusion", FORMAT, size)?;
    let shader = shaders::Occlusion { view: &view.uniform, depth: &gbuffer.depth, noisy: &mut noisy };
    // Blending frames fills in between fewer steps.
    let variant = shaders::OcclusionVariant { ground: view.plan.ground, steps: if view.plan.temporal { 4 } else { 6 } };
    rec.dispatch(interleaved_rows(size), variant, (), shader)?;

    let mut occlusion = rec.image("occlusion", FORMAT, size)?;
    let shaders::View { plane_from_pixel_scale, perspective, near, far, .. } = view.parameters;
    let tolerance = EDGE_PIXELS * plane_from_pixel_scale.x / if perspective > 0.0 { 1.0 } else { near.midpoint(far) };
    let push = shaders::OcclusionBlurPush { size: size.as_vec2(), tolerance, ..Default::default() };
    rec.dispatch(size.extend(1), (), push, shaders::OcclusionBlur { noisy: &noisy, occlusion: &mut occlusion })?;
    Ok(occlusion)
}
