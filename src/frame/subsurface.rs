//! Subsurface scattering: spreads the diffuse light of skin, wax and marble over its neighbours.

use super::{Channel, View, area::dealt, channel, gbuffer::Gbuffer};
use crate::{
    gpu::{Image, Recorder},
    shaders,
};
use anyhow::Result;

pub fn run(rec: &mut Recorder, view: &View, gbuffer: &Gbuffer, beneath: &Image, radiance: &mut Image) -> Result<()> {
    channel::keep_before(rec, view, Channel::SubsurfaceLight, radiance)?;
    if !view.plan.subsurface {
        return Ok(());
    }
    let shader = shaders::Subsurface { gbuffer: gbuffer.input(view), beneath, before: &radiance.clone(), radiance };
    rec.dispatch(dealt(view.size), (), (), shader)
}
