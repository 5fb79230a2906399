//! The share of each shadowed light that reaches each pixel, where `Tuning::splits_lighting` gives that a pass.

use super::{
    area::Area,
    gbuffer::{Gbuffer, Kind},
    light_cull::TileLists,
    lights::{Batch, LightingInputs},
};
use crate::{
    gpu::{Buffer, Recorder},
    shaders::{self, ShadowMaskPush, ShadowMaskVariant, TILE_SIZE},
};
use anyhow::Result;
use glam::UVec2;

pub fn run(
    rec: &mut Recorder,
    inputs: &LightingInputs,
    gbuffer: &Gbuffer,
    batch: &Batch,
    lists: &TileLists,
    band: Area,
) -> Result<Buffer<UVec2>> {
    let LightingInputs { view, shadows, .. } = *inputs;
    let shadow_count = batch.mask_count;
    let mut shadow_masks = rec.buffer("shadow_masks", band.pixel_count() as usize * shadow_count as usize)?;
    if shadow_count == 0 {
        return Ok(shadow_masks);
    }
    let variant = ShadowMaskVariant {
        culled: lists.are_culled,
        shadows: true,
        sized_lights: inputs.are_sized,
        soft_taps: shadows.soft_taps,
        tinted_shadows: shadows.is_tinted,
        translucent: gbuffer.kind != Kind::Opaque,
        ..Default::default()
    };
    let push = ShadowMaskPush { band: band.band(), shadow_count, ..Default::default() };
    let shader = shaders::ShadowMask {
        gbuffer: gbuffer.input(view),
        lights: lists.input(batch),
        shadows: shadows.input(),
        visibility: inputs.visibility(gbuffer),
        environment: inputs.environment(),
        shadow_masks: &mut shadow_masks,
    };
    rec.dispatch((band.tiles() * TILE_SIZE).extend(1), variant, push, shader)?;
    Ok(shadow_masks)
}
