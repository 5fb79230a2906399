//! Which passes a frame needs. One that is switched off, or that the scene has no use for, costs nothing.

use super::{
    channel::{Channel, Source, Stage},
    request::{Output, Request},
};
use crate::{
    gpu_scene::GpuScene,
    scene::{Exposure, LightKind, Settings},
};

#[derive(Clone, Copy)]
pub struct Plan {
    /// The G-buffer is to be shown, so every surface writes every plane, and nothing is lit.
    pub inspected: bool,
    /// The part of the lighting that is shown in place of all of it.
    pub lighting_channel: Option<u32>,
    pub shadows: bool,
    /// There is ambient light or an environment.
    pub ambient: bool,
    pub occlusion: bool,
    /// The studio's floor has something to show.
    pub ground: bool,
    pub subsurface: bool,
    /// Traced light takes the place of the occlusion's estimate. Rays can't find the studio's unseen floor.
    pub bounce: bool,
    pub reflections: bool,
    pub transparency: bool,
    pub specular_anti_aliasing: bool,
    pub temporal: bool,
    pub accumulate: bool,
    /// The samples are averaged after the tone curve, which they can be only if it is all that the camera does.
    pub tone_maps_samples: bool,
    pub metered: bool,
    pub bloom: bool,
    /// The camera does nothing but apply the tone curve.
    pub plain_camera: bool,
}

impl Plan {
    pub fn new(scene: &GpuScene, request: &Request) -> Self {
        let settings = &scene.settings;
        let materials = scene.materials.any;
        let channel = request.channel;
        let source = channel.map(Channel::source);
        let last_stage = source.map_or(Stage::Camera, Source::stage);
        let reaches = |stage: Stage| last_stage >= stage;
        let inspected = !reaches(Stage::Shadows);

        let ambient_lights = || scene.lights.iter().filter(|light| light.kind == LightKind::Ambient);
        let ambient = scene.environment.is_some() || ambient_lights().next().is_some();
        let shadows = !inspected && !scene.shadowed_lights().is_empty();
        let occlusion = reaches(Stage::Lighting)
            && settings.ambient_occlusion
            && (ambient || channel == Some(Channel::AmbientOcclusion));
        let temporal = request.temporal && settings.anti_aliasing && reaches(Stage::AntiAliasing);
        let has_samples = request.sample.count > 1 && !temporal;
        let has_light_to_bounce = || scene.environment.is_some() || ambient_lights().any(|light| light.intensity > 0.0);
        let bounce = (has_samples || channel == Some(Channel::Bounce))
            && reaches(Stage::Bounce)
            && occlusion
            && scene.floor.is_none()
            && has_light_to_bounce();

        let is_tone_mapped = request.output == Output::Display && channel.is_none_or(Channel::is_light);
        let metered = settings.exposure == Exposure::Auto && (is_tone_mapped || channel == Some(Channel::Exposure));
        let bloom = (settings.bloom > 0.0 && is_tone_mapped && channel.is_none()) || channel == Some(Channel::Bloom);
        let has_lens =
            bloom || settings.chromatic_aberration > 0.0 || settings.white_balance != Settings::default().white_balance;
        let plain_camera = is_tone_mapped && channel.is_none() && !metered && !has_lens;
        Self {
            inspected,
            lighting_channel: if let Some(Source::Lighting(shown)) = source { Some(shown) } else { None },
            shadows,
            ambient,
            occlusion,
            ground: scene.floor.is_some() && (shadows || occlusion) && reaches(Stage::Subsurface),
            subsurface: materials.subsurface && reaches(Stage::Subsurface),
            bounce,
            reflections: settings.reflections
                && (materials.glossy || scene.materials.editable)
                && reaches(Stage::Reflections),
            transparency: materials.translucent && reaches(Stage::Transparency),
            specular_anti_aliasing: !inspected && settings.anti_aliasing && (temporal || request.sample.count > 1),
            temporal,
            accumulate: has_samples,
            tone_maps_samples: has_samples && plain_camera,
            metered,
            bloom,
            plain_camera,
        }
    }
}
