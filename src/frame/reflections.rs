//! Reflections of the scene, traced in screen space. Where a ray finds nothing, the environment stays.

use super::{
    area::interleaved_rows, channel::Stage, gbuffer::Gbuffer, inspect, lighting::SpecularLobe, radiance::Radiance,
    view::View,
};
use crate::{
    gpu::{Format, Recorder},
    shaders::{ReflectionTrace, Reflections, SpecularLobeInput},
};
use anyhow::Result;
use glam::Vec4;

pub fn run(
    rec: &mut Recorder,
    view: &View,
    gbuffer: &Gbuffer,
    lobe: SpecularLobe,
    radiance: &mut Radiance,
) -> Result<()> {
    inspect::keep_before(rec, view, Stage::Reflections, radiance)?;
    if !view.plan.reflections {
        return Ok(());
    }
    let radiance = radiance.image(rec)?;
    let gbuffer = gbuffer.input(view);
    let specular_lobe = SpecularLobeInput { lobe_albedo: &lobe.albedo, lobe_environment: &lobe.environment };
    let quads = interleaved_rows((view.size + 1) / 2);

    let mut rays = rec.image("rays", Format::R32G32B32A32_UINT, view.size)?;
    rec.clear_image("reflection_trace", &mut rays, Vec4::ZERO)?;
    rec.dispatch(quads, (), (), ReflectionTrace { gbuffer, specular_lobe, radiance, rays: &mut rays })?;
    let shader = Reflections { gbuffer, specular_lobe, rays: &rays, before: &radiance.clone(), radiance };
    rec.dispatch(quads, (), (), shader)
}
