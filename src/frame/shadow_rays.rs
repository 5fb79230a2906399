//! Measures the lamps' shadows, as a share of the light that the lighting pass finds.

use super::{
    area::{Area, interleaved_rows},
    gbuffer::Gbuffer,
    light_cull::{self, TileLists},
    light_layers::Measuring,
    lights::LightingInputs,
    tracer::{Tracer, traced_variant},
};
use crate::{
    gpu::Recorder,
    shaders::{self, BATCH_SIZE, Round, ShadowRaysPush, TILE_SIZE},
};
use anyhow::Result;

/// In half of a round at one pixel. The first round, which every tile takes, has half as many.
const MOST_RAYS: u32 = 12;
/// As `Tuning::work_per_submission` counts it.
const WORK_PER_RAY: u64 = 32;

/// One round for each batch, into the last layer.
pub fn run(
    rec: &mut Recorder,
    tracer: &Tracer,
    gbuffer: &Gbuffer,
    round: u32,
    measuring: &mut Measuring,
) -> Result<()> {
    let LightingInputs { scene, view, batches, .. } = tracer.lights;
    let bands = light_cull::bands(rec, Area::whole(view.size), batches);
    let layer = measuring.layers.all.len() - 1;
    for (index, batch) in (0..).zip(batches) {
        let number = round * batches.len() as u32 + index;
        measuring.judge(rec, layer, number)?;
        let ray_count = (2 * batch.count * measuring.effort.samples).min(MOST_RAYS);
        for &band in &bands {
            let lists = TileLists::of(rec, view, gbuffer, batch, band, light_cull::is_worthwhile(scene, batch))?;
            let round = Round {
                first_pixel: band.corner().as_ivec2(),
                // Each round counts by its batch's light, so with several no tile may leave one out.
                is_for_all: (number == 0 || batches.len() > 1).into(),
                ..measuring.round(layer, number)
            };
            let push = ShadowRaysPush {
                round,
                band: band.band(),
                first_lamp: index * BATCH_SIZE,
                light_count: batch.count,
                ray_count: if number == 0 { ray_count / 2 } else { ray_count },
                ..Default::default()
            };
            let shader = shaders::ShadowRays {
                gbuffer: gbuffer.input(view),
                lights: lists.input(batch),
                environment: tracer.lights.environment(),
                scene: tracer.scene(),
                rays: tracer.rays(),
                sources: tracer.sources(),
                identity: &gbuffer.identity,
                rounds: measuring.input(),
            };
            let work = 2 * WORK_PER_RAY * u64::from(ray_count) + 3 * u64::from(batch.count);
            rec.make_room_for(band.pixel_count() * work)?;
            let variant = traced_variant!(ShadowRaysVariant, tracer, culled: lists.are_culled);
            rec.dispatch(interleaved_rows(band.tiles() * TILE_SIZE), variant, push, shader)?;
        }
    }
    Ok(())
}
