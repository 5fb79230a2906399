//! Subsurface scattering: spreads the diffuse light of skin, wax and marble over its neighbours.

use super::{Channel, RADIANCE, View, channel, gbuffer::Gbuffer, lighting::Lit};
use crate::{
    gpu::{Image, Recorder},
    shaders,
};
use anyhow::Result;

pub fn run(rec: &mut Recorder, view: &View, gbuffer: &Gbuffer, lit: &Lit) -> Result<Image> {
    let mut scattered = lit.radiance.clone();
    if view.plan.subsurface {
        scattered = rec.image("scattered", RADIANCE, view.size)?;
        let Gbuffer { depth, core, coat, extras, .. } = gbuffer;
        let Lit { beneath, radiance, .. } = lit;
        let shader = shaders::Subsurface {
            view: &view.uniform,
            depth,
            core,
            coat,
            extras,
            beneath,
            radiance,
            scattered: &mut scattered,
        };
        rec.dispatch(view.size.extend(1), (), (), shader)?;
    }
    channel::change(rec, view, Channel::SubsurfaceLight, &lit.radiance, scattered)
}
