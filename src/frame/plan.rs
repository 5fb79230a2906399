//! Which passes a frame needs. One that is switched off, or that the scene has no use for, costs nothing.

use super::{Channel, Output, Request, channel::Source};
use crate::{
    gpu_scene::GpuScene,
    scene::{Exposure, LightKind, Settings},
};

#[derive(Clone, Copy)]
pub struct Plan {
    /// The G-buffer is to be shown, so every surface writes every plane, and nothing is lit.
    pub inspected: bool,
    pub shadows: bool,
    /// There is ambient light or an environment.
    pub surrounded: bool,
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
    pub metered: bool,
    pub bloom: bool,
    /// Nothing but the tone curve comes after anti-aliasing, so the pass before applies it.
    pub plain_camera: bool,
}

impl Plan {
    pub fn new(scene: &GpuScene, request: &Request) -> Self {
        let (settings, materials, channel) = (&scene.settings, scene.materials.any, request.channel);
        let source = channel.map(Channel::source);
        let inspected = matches!(source, Some(Source::Gbuffer(..)));
        // A channel's own pass is the last of these to run.
        let reaches = |pass: Channel| match source {
            None | Some(Source::Camera) => true,
            Some(Source::Change) => channel >= Some(pass),
            _ => false,
        };
        let surrounded =
            scene.environment.is_some() || scene.lights.iter().any(|light| light.kind == LightKind::Ambient);
        let shadows = !inspected && !scene.shadowed_lights().is_empty();
        let occlusion =
            !inspected && settings.ambient_occlusion && (surrounded || channel == Some(Channel::AmbientOcclusion));
        let temporal = request.temporal && settings.anti_aliasing && reaches(Channel::AntiAliasing);
        let has_ambient = || scene.lights.iter().any(|light| light.kind == LightKind::Ambient && light.intensity > 0.0);
        let can_bounce = || occlusion && scene.floor.is_none() && (scene.environment.is_some() || has_ambient());
        let is_still = request.sample.count > 1 && !temporal;
        let is_developed = request.output == Output::Display && channel.is_none_or(Channel::is_light);
        let metered = settings.exposure == Exposure::Auto && (is_developed || channel == Some(Channel::Exposure));
        let bloom = (settings.bloom > 0.0 && is_developed && channel.is_none()) || channel == Some(Channel::Bloom);
        let has_lens =
            bloom || settings.chromatic_aberration > 0.0 || settings.white_balance != Settings::default().white_balance;
        Self {
            inspected,
            shadows,
            surrounded,
            occlusion,
            ground: scene.floor.is_some() && (shadows || occlusion) && reaches(Channel::SubsurfaceLight),
            subsurface: materials.subsurface && reaches(Channel::SubsurfaceLight),
            bounce: (is_still || channel == Some(Channel::Bounce)) && reaches(Channel::Bounce) && can_bounce(),
            reflections: settings.reflections
                && (materials.glossy || scene.materials.editable)
                && reaches(Channel::Reflections),
            transparency: materials.translucent && reaches(Channel::Transparency),
            specular_anti_aliasing: !inspected && settings.anti_aliasing && (temporal || request.sample.count > 1),
            temporal,
            accumulate: request.sample.count > 1 || request.output == Output::Linear,
            metered,
            bloom,
            plain_camera: is_developed && channel.is_none() && !metered && !has_lens,
        }
    }

    /// Whether lighting can write the display itself.
    pub fn ends_with_lighting(&self) -> bool {
        let changes_light = [
            self.subsurface,
            self.bounce,
            self.reflections,
            self.transparency,
            self.temporal || self.accumulate, // anti-aliasing
        ];
        self.plain_camera && !changes_light.contains(&true)
    }
}
