//! Reflections of the scene, traced in screen space, or through the scene for a moving view's mirrors.
//! Where a ray finds nothing, the environment stays.

use super::{
    area::interleaved_rows,
    bounced_light::Lookup,
    channel::Stage,
    gbuffer::Gbuffer,
    inspect,
    lighting::SpecularLobe,
    lights::LightingInputs,
    radiance::Radiance,
    tracer::{Tracer, in_strips, traced_variant},
};
use crate::{
    gpu::{Format, Image, Recorder},
    shaders::{MirrorRays, MirrorRaysPush, ReflectionTrace, ReflectionTraceVariant, Reflections, SpecularLobeInput},
};
use anyhow::Result;
use glam::Vec4;

/// With the light that a traced picture has `kept`, mirrors show what is out of the picture too.
pub fn run(
    rec: &mut Recorder,
    lights: &LightingInputs,
    gbuffer: &Gbuffer,
    lobe: SpecularLobe,
    kept: Option<&Lookup>,
    radiance: &mut Radiance,
) -> Result<()> {
    let view = lights.view;
    inspect::keep_before(rec, view, Stage::Reflections, radiance)?;
    if !view.plan.reflections {
        return Ok(());
    }
    let radiance = radiance.image(rec)?;
    let specular_lobe = SpecularLobeInput { lobe_albedo: &lobe.albedo, lobe_environment: &lobe.environment };
    let mut rays = rec.image("rays", Format::R32G32B32A32_UINT, view.size)?;
    rec.clear_image("reflection_trace", &mut rays, Vec4::ZERO)?;
    let for_mirrors = kept.filter(|kept| kept.light.has_mirrors);
    if let Some(kept) = for_mirrors {
        trace_mirrors(rec, lights, gbuffer, specular_lobe, kept, &mut rays)?;
    }

    let gbuffer = gbuffer.input(view);
    let quads = interleaved_rows((view.size + 1) / 2);
    let variant = ReflectionTraceVariant { skips_mirrors: for_mirrors.is_some() };
    rec.dispatch(quads, variant, (), ReflectionTrace { gbuffer, specular_lobe, radiance, rays: &mut rays })?;
    let shader = Reflections { gbuffer, specular_lobe, rays: &rays, before: &radiance.clone(), radiance };
    rec.dispatch(quads, (), (), shader)
}

fn trace_mirrors(
    rec: &mut Recorder,
    lights: &LightingInputs,
    gbuffer: &Gbuffer,
    specular_lobe: SpecularLobeInput,
    kept: &Lookup,
    lobe_rays: &mut Image,
) -> Result<()> {
    let tracer = Tracer::new(rec, lights)?;
    in_strips(rec, gbuffer.area, |rec, strip| {
        let shader = MirrorRays {
            gbuffer: gbuffer.input(lights.view),
            kept_light: kept.input(),
            specular_lobe,
            environment: lights.environment_beside_lights(),
            scene: tracer.scene(),
            rays: tracer.rays(),
            sources: tracer.sources(),
            lobe_rays,
        };
        let push = MirrorRaysPush { first_pixel: strip.first_pixel };
        rec.dispatch(strip.threads, traced_variant!(MirrorRaysVariant, tracer), push, shader)
    })
}
