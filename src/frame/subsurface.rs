//! Subsurface scattering: diffuse light spread over the picture, as it would travel under the surface.

use super::{area::interleaved_rows, channel::Stage, gbuffer::Gbuffer, inspect, radiance::Radiance, view::View};
use crate::{
    gpu::{Image, Recorder},
    gpu_scene::GpuScene,
    shaders,
};
use anyhow::Result;

pub fn run(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    gbuffer: &Gbuffer,
    irradiance: Image,
    radiance: &mut Radiance,
) -> Result<()> {
    inspect::keep_before(rec, view, Stage::Subsurface, radiance)?;
    if !view.plan.subsurface {
        return Ok(());
    }
    let radiance = radiance.image(rec)?;
    let shader = shaders::Subsurface {
        gbuffer: gbuffer.input(view),
        subsurface_irradiance: &irradiance,
        materials: &scene.materials.buffer,
        before: &radiance.clone(),
        radiance,
    };
    rec.dispatch(interleaved_rows(view.size), (), (), shader)
}
