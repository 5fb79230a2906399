//! One bounce of diffuse light, traced in screen space. It needs several samples, so only a still picture has it.

use super::{
    area::interleaved_rows, channel::Stage, gbuffer::Gbuffer, inspect, lights::LightingInputs, radiance::Radiance,
};
use crate::{
    gpu::{Format, Recorder},
    shaders::{Bounce, BounceTrace, BounceTraceVariant, BounceVariant},
};
use anyhow::Result;

pub fn run(rec: &mut Recorder, inputs: &LightingInputs, gbuffer: &Gbuffer, radiance: &mut Radiance) -> Result<()> {
    let LightingInputs { scene, view, occlusion, .. } = *inputs;
    inspect::keep_before(rec, view, Stage::Bounce, radiance)?;
    if !view.plan.bounce {
        return Ok(());
    }
    let radiance = radiance.image(rec)?;
    let gbuffer = gbuffer.input(view);
    let environment = inputs.environment();
    let environment_map = scene.environment.is_some();

    let half_size = (view.size + 1) / 2;
    let mut gains = rec.image("bounce_gains", Format::R32G32B32A32_SFLOAT, half_size)?;
    let shader = BounceTrace { gbuffer, environment, radiance, gains: &mut gains };
    rec.dispatch(interleaved_rows(half_size), BounceTraceVariant { environment_map }, (), shader)?;
    let shader = Bounce { gbuffer, environment, gains: &gains, occlusion, before: &radiance.clone(), radiance };
    rec.dispatch(interleaved_rows(view.size), BounceVariant { environment_map }, (), shader)
}
