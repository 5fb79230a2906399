//! The factor that goes into the light before it is stored, which keeps it within the targets' range.

use super::{
    channel::Channel,
    request::{Output, Request},
};
use crate::{
    gpu_scene::GpuScene,
    scene::{Exposure, Light},
};
use glam::Vec3;

/// The factor that radiance is stored with. That of a linear picture is a power of two, so it changes no value.
pub fn factor(scene: &GpuScene, request: &Request) -> f32 {
    let is_exposed = request.output == Output::Display || request.channel == Some(Channel::Exposure);
    match scene.settings.exposure {
        _ if request.channel.is_some_and(Channel::is_data) => 1.0,
        Exposure::Stops(stops) if is_exposed => stops.exp2(),
        Exposure::Environment if is_exposed => by_environment(scene).unwrap_or(1.0),
        _ => (-typical_radiance(scene).log2().round()).exp2(),
    }
}

/// As an incident light meter would have it, for the environment's image at an intensity of 1.
pub fn by_environment(scene: &GpuScene) -> Option<f32> {
    let has_image = scene.environment.as_ref().is_some_and(|given| given.image.is_some());
    // Under hard light few surfaces face the source, and the tone curve has room for those that do.
    const SHARE_OF_MEAN: f32 = 0.35;
    let maps = &scene.environment_maps;
    let white = maps.brightest_white.powf(1.0 - SHARE_OF_MEAN) * (maps.mean.element_sum() / 3.0).powf(SHARE_OF_MEAN);
    Some(white.recip()).filter(|factor| has_image && factor.is_normal())
}

/// Roughly what a white surface in the scene would show. Half floats have room for an error of a thousand times.
pub fn typical_radiance(scene: &GpuScene) -> f32 {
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
        let falloff = if light.kind.has_position() { distance(light).powi(2) as f32 } else { 1.0 };
        light.color.max_element() * light.intensity / falloff
    });
    let environment = scene.environment.iter().map(|given| given.intensity * scene.environment_maps.mean.max_element());
    lights.chain(environment).sum()
}
