//! Puts the hybrid method's traced light on one sample's surfaces: first on their rough parts, then on their sharp
//! ones.

use super::{
    gbuffer::{Gbuffer, Kind},
    lights::LightingInputs,
    mirrors,
    radiance::Radiance,
    traced_light::TracedLight,
    tracer::{Tracer, in_strips, traced_variant},
};
use crate::{
    gpu::{Image, Recorder},
    shaders::{self, ComposePush},
};
use anyhow::Result;

/// `radiance` comes with the lamps' light alone, unshadowed.
pub fn run(
    rec: &mut Recorder,
    lights: &LightingInputs,
    gbuffer: &Gbuffer,
    traced: Option<&TracedLight>,
    subsurface_irradiance: &mut Image,
    radiance: &mut Radiance,
) -> Result<()> {
    let Some(TracedLight { surroundings, measured, .. }) = traced else { return Ok(()) };
    let view = lights.view;
    let is_opaque = gbuffer.kind == Kind::Opaque;
    let measured = &measured[if is_opaque { 0 } else { measured.len() - 1 }];
    let radiance = radiance.image(rec)?;
    let tracer = Tracer::new(rec, lights)?;
    let direct_weight = view.plan.shows_direct.into();
    let indirect_weight = view.plan.shows_indirect.into();

    let ground = is_opaque && view.plan.ground;
    let variant =
        traced_variant!(ComposeVariant, tracer, ground: ground, subsurface: is_opaque && view.plan.subsurface);
    in_strips(rec, gbuffer.area, |rec, strip| {
        let shader = shaders::Compose {
            gbuffer: gbuffer.input(view),
            environment: lights.environment(),
            scene: tracer.scene(),
            rays: tracer.rays(),
            sources: tracer.sources(),
            cache: surroundings.cache.input(),
            sites: surroundings.sites(),
            traced: measured.input(),
            identity: &gbuffer.identity,
            ground_map: &surroundings.ground_map,
            lit: &radiance.clone(),
            radiance,
            lit_irradiance: &subsurface_irradiance.clone(),
            subsurface_irradiance,
        };
        let push = ComposePush { first_pixel: strip.first_pixel, direct_weight, indirect_weight };
        rec.dispatch(strip.threads, variant, push, shader)
    })?;

    mirrors::run(rec, &tracer, gbuffer, surroundings, measured, radiance)
}
