//! Automatic exposure. The factor that went into the light was only a guess, and a meter corrects it.

use super::{channel::Channel, pre_exposure, radiance::Radiance, view::View};
use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::GpuScene,
    shaders,
};
use anyhow::Result;
use glam::{UVec2, UVec3};

/// One texel: the factor still to apply. It is 1 unless the exposure is automatic.
pub fn run(rec: &mut Recorder, scene: &GpuScene, view: &View, radiance: &mut Radiance) -> Result<Image> {
    let mut factor = rec.kept_image("metered", 0, Format::R32_SFLOAT, UVec2::ONE)?;
    if !view.tile.is_first() {
        return Ok(factor);
    }
    if view.plan.metered {
        let radiance = radiance.image(rec)?;
        let push = shaders::ExposurePush { most: most_factor(scene, view).unwrap_or(f32::MAX) };
        rec.dispatch(UVec3::ONE, (), push, shaders::Exposure { radiance, factor: &mut factor })?;
    } else if view.channel == Some(Channel::Exposure) {
        rec.write_image(&mut factor, 0, &1f32.to_ne_bytes())?;
    }
    Ok(factor)
}

/// A model that stands in an environment's full light must not burn out, however dark the rest of the picture is.
fn most_factor(scene: &GpuScene, view: &View) -> Option<f32> {
    let is_outside = scene.subject.distance_to(view.camera.position) > 0.0;
    let intensity = scene.environment.as_ref().filter(|_| is_outside)?.intensity;
    Some(pre_exposure::by_environment(scene)? / (intensity * view.parameters.exposure))
}
