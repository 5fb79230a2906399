//! Reflections of the scene, traced in screen space. Where a ray finds nothing, the surroundings stay.

use super::{Channel, View, area::dealt, channel, gbuffer::Gbuffer, lighting::Mirror};
use crate::{
    gpu::{Format, Image, Recorder},
    shaders::{MirrorInput, ReflectionTrace, Reflections},
};
use anyhow::Result;
use glam::Vec4;

pub fn run(rec: &mut Recorder, view: &View, gbuffer: &Gbuffer, mirror: &Mirror, radiance: &mut Image) -> Result<()> {
    channel::keep_before(rec, view, Channel::Reflections, radiance)?;
    if !view.plan.reflections {
        return Ok(());
    }
    let (gbuffer, quads) = (gbuffer.input(view), dealt((view.size + 1) / 2));
    let mirror = MirrorInput { mirror_lobe: &mirror.lobe, mirror_light: &mirror.light };
    let mut rays = rec.image("rays", Format::R32G32B32A32_UINT, view.size)?;
    rec.clear_image("reflection_trace", &mut rays, Vec4::ZERO)?;
    rec.dispatch(quads, (), (), ReflectionTrace { gbuffer, mirror, radiance, rays: &mut rays })?;
    rec.dispatch(quads, (), (), Reflections { gbuffer, mirror, rays: &rays, before: &radiance.clone(), radiance })
}
