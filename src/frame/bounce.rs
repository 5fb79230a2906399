//! One bounce of diffuse light, traced in screen space. It needs several samples, so only a still picture has it.

use super::{Channel, area::dealt, channel, gbuffer::Gbuffer, lighting::Lighting};
use crate::{
    gpu::{Format, Image, Recorder},
    shaders::{Bounce, BounceTrace, BounceTraceVariant, BounceVariant},
};
use anyhow::Result;

pub fn run(rec: &mut Recorder, lighting: &Lighting, gbuffer: &Gbuffer, radiance: &mut Image) -> Result<()> {
    let Lighting { scene, view, occlusion, .. } = *lighting;
    channel::keep_before(rec, view, Channel::Bounce, radiance)?;
    if !view.plan.bounce {
        return Ok(());
    }
    let (gbuffer, surroundings) = (gbuffer.input(view), lighting.surroundings());
    let (environment, half) = (scene.environment.is_some(), (view.size + 1) / 2);
    let mut gains = rec.image("bounce_gains", Format::R32G32B32A32_SFLOAT, half)?;
    let shader = BounceTrace { gbuffer, surroundings, radiance, gains: &mut gains };
    rec.dispatch(dealt(half), BounceTraceVariant { environment }, (), shader)?;
    let shader = Bounce { gbuffer, surroundings, gains: &gains, occlusion, before: &radiance.clone(), radiance };
    rec.dispatch(dealt(view.size), BounceVariant { environment }, (), shader)
}
