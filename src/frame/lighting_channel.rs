//! One part of the lighting in place of all of it, for study.

use super::{
    gbuffer::Gbuffer,
    light_cull::{self, TileLists},
    lights::LightingInputs,
};
use crate::{
    gpu::{Image, Recorder},
    shaders::{self, LightingChannelPush, LightingChannelVariant, TILE_SIZE},
};
use anyhow::Result;
use glam::Vec4;

/// `shown` is one of the shader's `SHOW_` constants.
pub fn run(rec: &mut Recorder, inputs: &LightingInputs, gbuffer: &Gbuffer, shown: u32) -> Result<Image> {
    let LightingInputs { scene, view, shadows, .. } = *inputs;
    let mut target = rec.image("radiance", view.radiance_format(), view.size)?;
    rec.clear_image("background", &mut target, Vec4::W)?;
    for band in light_cull::bands(rec, gbuffer.area, &inputs.batches) {
        for batch in &inputs.batches {
            rec.make_room_for(band.pixel_count() * u64::from(batch.count))?;
            let counts_lights = shown == shaders::SHOW_LIGHT_COUNT && scene.settings.optimize;
            let is_culled = counts_lights || light_cull::is_worthwhile(scene, batch);
            let lists = TileLists::of(rec, view, gbuffer, batch, band, is_culled)?;
            let variant = LightingChannelVariant {
                shading: shaders::shading_index(scene.settings.shading),
                culled: is_culled,
                shadows: view.plan.shadows,
                soft_taps: shadows.soft_taps,
                tinted_shadows: shadows.is_tinted,
                occluded: view.plan.occlusion,
                environment_map: scene.environment.is_some(),
                sized_lights: inputs.are_sized,
                saves_registers: false,
            };
            let push = LightingChannelPush {
                band: band.band(),
                shown,
                light_count: batch.count,
                shadow_count: batch.shadow_count,
                is_first_batch: batch.is_first.into(),
                has_first_light: batch.has_first_light.into(),
                ..Default::default()
            };
            let shader = shaders::LightingChannel {
                gbuffer: gbuffer.input(view),
                lights: lists.input(batch),
                shadows: shadows.input(),
                visibility: inputs.visibility(gbuffer),
                environment: inputs.environment_beside_lights(),
                earlier: &target.clone(),
                target: &mut target,
            };
            rec.dispatch((band.tiles() * TILE_SIZE).extend(1), variant, push, shader)?;
        }
    }
    Ok(target)
}
