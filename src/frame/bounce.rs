//! One bounce of diffuse light, traced in screen space. It needs several samples, so only a still picture has it.

use super::{Channel, RADIANCE, View, channel, gbuffer::Gbuffer, lighting::Lighting};
use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::{EnvironmentMaps, GpuScene},
    shaders::{Bounce, BounceTrace, BounceTraceVariant, BounceVariant},
};
use anyhow::Result;

pub fn run(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    lighting: &Lighting,
    gbuffer: &Gbuffer,
    radiance: Image,
) -> Result<Image> {
    let mut bounced = radiance.clone();
    if view.plan.bounce {
        let Gbuffer { depth, core, coat, extras, .. } = gbuffer;
        let EnvironmentMaps { panorama, glossy, irradiance, .. } = &scene.environment_maps;
        let (surroundings, environment) = (&lighting.surroundings, scene.environment.is_some());
        let mut gains = rec.image("bounce_gains", Format::R32G32B32A32_SFLOAT, (view.size + 1) / 2)?;
        let threads = gains.size().extend(1);
        let shader = BounceTrace {
            view: &view.uniform,
            depth,
            core,
            coat,
            extras,
            surroundings,
            panorama,
            glossy,
            irradiance,
            radiance: &radiance,
            gains: &mut gains,
        };
        rec.dispatch(threads, BounceTraceVariant { environment }, (), shader)?;

        bounced = rec.image("bounced", RADIANCE, view.size)?;
        let shader = Bounce {
            view: &view.uniform,
            depth,
            core,
            coat,
            extras,
            surroundings,
            panorama,
            glossy,
            irradiance,
            gains: &gains,
            occlusion: lighting.occlusion,
            radiance: &radiance,
            bounced: &mut bounced,
        };
        rec.dispatch(view.size.extend(1), BounceVariant { environment }, (), shader)?;
    }
    channel::change(rec, view, Channel::Bounce, &radiance, bounced)
}
