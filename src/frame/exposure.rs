//! Exposure. A factor goes into the light before it is stored; when that is only a guess, a meter corrects it.

use super::{Channel, Request, View};
use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::GpuScene,
    scene::{Exposure, LightKind},
    shaders,
};
use anyhow::Result;
use glam::{UVec2, UVec3};

const FORMAT: Format = Format::R32_SFLOAT;

/// The factor that radiance is stored with.
pub fn beforehand(scene: &GpuScene, request: &Request) -> f32 {
    match scene.settings.exposure {
        _ if request.channel.is_some_and(|channel| !channel.is_light() && channel != Channel::Exposure) => 1.0,
        Exposure::Stops(stops) => stops.exp2(),
        Exposure::Auto => (-typical_radiance(scene).log2().round()).exp2(),
    }
}

/// Roughly what a white surface in the scene would show. Half floats have room for an error of a thousand times.
fn typical_radiance(scene: &GpuScene) -> f32 {
    let lights = scene.lights.iter().map(|light| {
        let distance = light.position.distance(scene.bounds.center()).max(scene.bounds.radius()) as f32;
        let is_local = matches!(light.kind, LightKind::Point | LightKind::Spot);
        light.color.max_element() * light.intensity / if is_local { distance * distance } else { 1.0 }
    });
    let environment = scene.environment.iter().map(|given| given.intensity * scene.environment_maps.mean.max_element());
    let emission = scene.materials.sources.iter().map(|material| material.emission_color.max_element() / 16.0);
    let sum: f32 = lights.chain(environment).sum::<f32>().max(emission.fold(0.0, f32::max));
    if sum.is_normal() { sum } else { 1.0 }
}

/// One texel: the factor still to apply. It is 1 unless the exposure is automatic.
pub fn run(rec: &mut Recorder, view: &View, radiance: &Image) -> Result<Image> {
    let mut factor = rec.image("metered", FORMAT, UVec2::ONE)?;
    if view.plan.metered {
        rec.dispatch(UVec3::ONE, (), (), shaders::Exposure { radiance, factor: &mut factor })?;
    } else if view.channel == Some(Channel::Exposure) {
        rec.write_image(&mut factor, 0, &1f32.to_ne_bytes())?;
    }
    Ok(factor)
}
