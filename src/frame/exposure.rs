//! Exposure. A factor goes into the light before it is stored; when that is only a guess, a meter corrects it.

use super::{Channel, Output, Request, View};
use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::GpuScene,
    scene::{Exposure, Light, LightKind},
    shaders,
};
use anyhow::Result;
use glam::{UVec2, UVec3, Vec3};

const FORMAT: Format = Format::R32_SFLOAT;

/// The factor that radiance is stored with. That of a linear picture is a power of two, so it changes no value.
pub fn beforehand(scene: &GpuScene, request: &Request) -> f32 {
    let is_exposed = request.output == Output::Display || request.channel == Some(Channel::Exposure);
    match scene.settings.exposure {
        _ if request.channel.is_some_and(Channel::is_data) => 1.0,
        Exposure::Stops(stops) if is_exposed => stops.exp2(),
        _ => (-typical_radiance(scene).log2().round()).exp2(),
    }
}

/// Roughly what a white surface in the scene would show. Half floats have room for an error of a thousand times.
fn typical_radiance(scene: &GpuScene) -> f32 {
    let distance = |light: &Light| light.position.distance(scene.subject.center()).max(scene.subject.radius());
    let sum = irradiance(scene, distance).max(scene.materials.brightest_emission / 16.0);
    if sum.is_normal() { sum } else { 1.0 }
}

/// More than any matte surface of the scene can show. It is infinite if a lamp is among the models.
pub fn brightest_matte(scene: &GpuScene) -> f32 {
    irradiance(scene, |light| scene.bounds.distance_to(light.position)) + scene.materials.brightest_emission
}

/// Of all lights together, with each lamp at some distance.
fn irradiance(scene: &GpuScene, distance: impl Fn(&Light) -> f64) -> f32 {
    let lights = scene.lights.iter().filter(|light| light.color * light.intensity != Vec3::ZERO).map(|light| {
        let is_local = matches!(light.kind, LightKind::Point | LightKind::Spot);
        light.color.max_element() * light.intensity / if is_local { distance(light).powi(2) as f32 } else { 1.0 }
    });
    let environment = scene.environment.iter().map(|given| given.intensity * scene.environment_maps.mean.max_element());
    lights.chain(environment).sum()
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
