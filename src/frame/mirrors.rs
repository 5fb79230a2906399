//! Adds what one sample's mirrors and glass show.

use super::{
    area::interleaved_rows,
    gather::Surroundings,
    gbuffer::Gbuffer,
    light_quality::USUAL_SAMPLES,
    traced_light::Measured,
    tracer::{Tracer, in_strips, traced_variant},
};
use crate::{
    gpu::{Image, Recorder},
    shaders::{self, MirrorsPush, SideLightPush},
};
use anyhow::Result;
use glam::Vec4;

/// In the blur of the side light. More samples leave less noise, and so need less.
const NEIGHBOR_WEIGHT: f32 = 0.8;

pub fn run(
    rec: &mut Recorder,
    tracer: &Tracer,
    gbuffer: &Gbuffer,
    surroundings: &Surroundings,
    measured: &Measured,
    radiance: &mut Image,
) -> Result<()> {
    let view = tracer.lights.view;
    if !surroundings.has_sharp_parts || !view.plan.shows_reflections {
        return Ok(());
    }
    let mut side_radiance = rec.image("side_radiance", view.radiance_format(), view.size)?;
    rec.clear_image("mirrors", &mut side_radiance, Vec4::ZERO)?;
    in_strips(rec, gbuffer.area, |rec, strip| {
        let shader = shaders::Mirrors {
            gbuffer: gbuffer.input(view),
            environment: tracer.lights.environment(),
            scene: tracer.scene(),
            rays: tracer.rays(),
            sources: tracer.sources(),
            cache: surroundings.cache.input(),
            sites: surroundings.sites(),
            traced: measured.input(),
            identity: &gbuffer.identity,
            ground_map: &surroundings.ground_map,
            before: &radiance.clone(),
            radiance,
            side_radiance: &mut side_radiance,
        };
        let push = MirrorsPush {
            first_pixel: strip.first_pixel,
            sample_index: view.sample.index,
            sample_count: view.sample.count,
            direct_weight: view.plan.shows_direct.into(),
            indirect_weight: view.plan.shows_indirect.into(),
        };
        rec.dispatch(strip.threads, traced_variant!(MirrorsVariant, tracer), push, shader)
    })?;

    let noise = (USUAL_SAMPLES as f32 / view.sample.count as f32).sqrt().min(1.0);
    let push = SideLightPush {
        first_pixel: gbuffer.area.corner().as_ivec2(),
        neighbor_weight: NEIGHBOR_WEIGHT * noise,
        ..Default::default()
    };
    let shader = shaders::SideLight {
        gbuffer: gbuffer.input(view),
        before: &radiance.clone(),
        radiance,
        side_radiance: &side_radiance,
    };
    rec.dispatch(interleaved_rows(gbuffer.area.size_within(view.size)), (), push, shader)
}
