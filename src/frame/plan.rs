//! Which passes a frame needs. One that is switched off, or that the scene has no use for, costs nothing.

use super::{
    channel::{Channel, Source, Stage},
    request::{Output, Request},
};
use crate::{
    gpu_scene::{Features, GpuScene},
    scene::{Exposure, Method, Settings},
};

#[derive(Clone, Copy)]
pub struct Plan {
    pub method: Method,
    /// Which light is shown, by how often it has bounced.
    pub shows_direct: bool,
    pub shows_indirect: bool,
    /// Otherwise only diffuse light is shown.
    pub shows_reflections: bool,
    /// The G-buffer is to be shown, so every surface writes every plane, and nothing is lit.
    pub inspected: bool,
    /// The part of the lighting that is shown in place of all of it.
    pub lighting_channel: Option<u32>,
    pub shadows: bool,
    /// There is ambient light or an environment.
    pub ambient: bool,
    pub occlusion: bool,
    /// It is a draft that is to look like a still picture with bounced light.
    pub bounced_light: bool,
    /// The studio's floor has something to show.
    pub ground: bool,
    pub subsurface: bool,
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
    /// Whether a material is drawn in layers, and not into the opaque G-buffer.
    pub fn peels(&self, material: &Features) -> bool {
        self.transparency && is_peeled(self.method, material)
    }

    /// Whether rays do the work of the passes for shadows, occlusion, reflections and solids.
    pub fn traced(&self) -> bool {
        self.method == Method::Hybrid
    }

    pub fn new(scene: &GpuScene, request: &Request) -> Self {
        let settings = &scene.settings;
        let materials = scene.materials.any;
        let channel = request.channel;
        let source = channel.map(Channel::source);
        let last_stage = source.map_or(Stage::Camera, Source::stage);
        let reaches = |stage: Stage| last_stage >= stage;
        let inspected = !reaches(Stage::Shadows);
        let method = match channel {
            // The channels of the passes before this are the raster method's.
            _ if request.is_draft || !reaches(Stage::AntiAliasing) => Method::Raster,
            Some(Channel::Bounce) if scene.is_traceable && settings.ambient_occlusion => Method::Hybrid,
            _ => scene.method(),
        };
        let is_raster = method == Method::Raster;
        let shows_indirect = channel != Some(Channel::DirectLight);
        let shows_reflections = channel != Some(Channel::Bounce);

        let ambient = scene.environment.is_some() || scene.has_ambient_light();
        let shadows = is_raster && !inspected && !scene.shadowed_lights().is_empty();
        let occlusion = is_raster
            && reaches(Stage::Lighting)
            && settings.ambient_occlusion
            && (ambient || channel == Some(Channel::AmbientOcclusion));
        let temporal = request.temporal && settings.anti_aliasing && reaches(Stage::AntiAliasing);
        let has_samples = request.sample.count > 1 && !temporal;
        let shades_ground =
            if is_raster { shadows || occlusion } else { settings.shadows || settings.ambient_occlusion };
        let is_above_ground = scene.floor.is_some_and(|floor| is_raster || request.camera.position.y > floor);

        let is_tone_mapped = request.output == Output::Display && channel.is_none_or(Channel::is_light);
        let metered = settings.exposure == Exposure::Auto && (is_tone_mapped || channel == Some(Channel::Exposure));
        let bloom = (settings.bloom > 0.0 && is_tone_mapped && channel.is_none()) || channel == Some(Channel::Bloom);
        let has_lens =
            bloom || settings.chromatic_aberration > 0.0 || settings.white_balance != Settings::default().white_balance;
        let plain_camera = is_tone_mapped && channel.is_none() && !metered && !has_lens;
        Self {
            method,
            shows_direct: !matches!(channel, Some(Channel::IndirectLight | Channel::Bounce)),
            shows_indirect,
            shows_reflections,
            inspected,
            lighting_channel: if let Some(Source::Lighting(shown)) = source { Some(shown) } else { None },
            shadows,
            ambient,
            occlusion,
            bounced_light: request.is_draft
                && request.keeps_bounced_light
                && scene.method() == Method::Hybrid
                && settings.ambient_occlusion
                && channel.is_none(),
            ground: is_above_ground && shades_ground && reaches(Stage::Subsurface),
            subsurface: materials.subsurface && reaches(Stage::Subsurface),
            reflections: is_raster
                && settings.reflections
                && shows_indirect
                && shows_reflections
                && (materials.glossy || scene.materials.editable)
                && reaches(Stage::Reflections),
            transparency: materials.translucent
                && scene.materials.each.iter().any(|material| is_peeled(method, material))
                && reaches(Stage::Transparency),
            specular_anti_aliasing: !inspected && settings.anti_aliasing && (temporal || request.sample.count > 1),
            temporal,
            accumulate: has_samples,
            tone_maps_samples: has_samples && plain_camera && method != Method::Path,
            metered,
            bloom,
            plain_camera,
        }
    }
}

/// The hybrid method draws solids as opaque, and traces what they show.
fn is_peeled(method: Method, material: &Features) -> bool {
    material.translucent && !(method == Method::Hybrid && material.solid)
}
