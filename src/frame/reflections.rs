//! Reflections of the scene, traced in screen space. Where a ray finds nothing, the surroundings stay.

use super::{Channel, RADIANCE, View, channel, gbuffer::Gbuffer, lighting::Lit};
use crate::{
    gpu::{Image, Recorder},
    shaders::{ReflectionTrace, Reflections},
};
use anyhow::Result;

pub fn run(rec: &mut Recorder, view: &View, gbuffer: &Gbuffer, lit: &Lit, radiance: Image) -> Result<Image> {
    let mut reflected = radiance.clone();
    if view.plan.reflections {
        let (Gbuffer { depth, core, coat, extras, .. }, Lit { mirror_lobe, mirror_light, .. }) = (gbuffer, lit);
        let (threads, radiance, mut rays) = (view.size.extend(1), &radiance, rec.image("rays", RADIANCE, view.size)?);
        reflected = rec.image("reflected", RADIANCE, view.size)?;
        let view = &view.uniform;
        let shader =
            ReflectionTrace { view, depth, core, coat, extras, radiance, mirror_lobe, mirror_light, rays: &mut rays };
        rec.dispatch(threads, (), (), shader)?;
        let (rays, reflected) = (&rays, &mut reflected);
        rec.dispatch(
            threads,
            (),
            (),
            Reflections { view, depth, core, coat, extras, rays, mirror_lobe, mirror_light, radiance, reflected },
        )?;
    }
    channel::change(rec, view, Channel::Reflections, &radiance, reflected)
}
