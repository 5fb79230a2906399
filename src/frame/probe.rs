//! Everything about one pixel: the G-buffer decoded, and what each light adds.

use super::{
    channel::{Channel, Source},
    gbuffer::{self, Gbuffer},
    inspect,
    lights::LightingInputs,
    occlusion,
    request::Request,
    shadows::{self, Drawn},
    view::View,
};
use crate::{
    gpu::{Format, Recorder},
    gpu_scene::GpuScene,
    scene::printable,
    shaders::{self, CHANNEL_COUNT, CHANNEL_DEPTH, CHANNEL_MATERIAL, ChannelPush},
};
use anyhow::Result;
use glam::{DVec3, UVec2, UVec3, Vec3, Vec4};
use std::fmt;
use strum::VariantArray;

/// What there is at a pixel. A translucent surface is reported as if it were opaque.
#[derive(Clone, Debug)]
pub struct Probe {
    /// An index into the scene's materials.
    pub material: usize,
    /// That material's name.
    pub name: String,
    /// In world space.
    pub position: DVec3,
    /// Each channel of the G-buffer. A single number is there three times.
    pub values: Vec<(Channel, Vec3)>,
    /// The radiance from each light that adds any, with its index in the scene, the brightest first. The studio's
    /// key light has index 0.
    pub lights: Vec<(usize, Vec3)>,
    /// The radiance from emission, emitters, ambient light and the environment.
    pub other_light: Vec3,
}

pub fn probe(
    rec: &mut Recorder,
    scene: &GpuScene,
    request: Request,
    shadow_maps: &mut Option<Drawn>,
    pixel: UVec2,
) -> Result<Option<Probe>> {
    // The picture's own planes lack some of what is asked for here.
    let inspecting = View::new(rec, scene, Request { channel: Some(Channel::Material), ..request })?;
    let gbuffer = gbuffer::draw(rec, scene, &inspecting)?;
    let push = ChannelPush { probed_pixel: pixel.as_ivec2(), scale: 1.0, ..Default::default() };
    let row = rec.image("probed_values", Format::R32G32B32A32_SFLOAT, UVec2::new(CHANNEL_COUNT, 1))?;
    let row = inspect::decode(rec, scene, &inspecting, &gbuffer, push, row)?;
    let row: Vec<Vec4> = rec.read_image(&row)?;
    if row[0].w == 0.0 {
        return Ok(None);
    }

    let view = View::new(rec, scene, request)?;
    let shadows = shadows::draw(rec, scene, &view, shadow_maps)?;
    let occlusion = occlusion::run(rec, &view, &gbuffer)?;
    let inputs = LightingInputs::new(rec, scene, &view, &shadows, &occlusion)?;
    let mut contributions = contributions(rec, &inputs, &gbuffer, pixel)?;
    let mut other_light = contributions.pop().unwrap_or_default();
    let mut lights = Vec::from_iter(inputs.order.iter().copied().zip(contributions));
    let stand_ins = lights.extract_if(.., |(index, _)| scene.stand_in(*index).is_some());
    other_light += stand_ins.map(|(_, radiance)| radiance).sum::<Vec3>();
    lights.retain(|(_, radiance)| *radiance != Vec3::ZERO);
    lights.sort_by(|a, b| b.1.element_sum().total_cmp(&a.1.element_sum()));

    let distance = row[CHANNEL_DEPTH as usize].x;
    let material = row[CHANNEL_MATERIAL as usize].x as usize;
    let plane =
        (pixel.as_vec2() + 0.5) * view.parameters.plane_from_pixel_scale + view.parameters.plane_from_pixel_offset;
    let in_view = (plane * if view.parameters.perspective > 0.0 { distance } else { 1.0 }).extend(-distance);
    let value = |&channel: &Channel| match channel.source() {
        Source::Gbuffer(index, _) => Some((channel, row[index as usize].truncate())),
        _ => None,
    };
    Ok(Some(Probe {
        material,
        name: scene.materials.sources[material].name.clone(),
        position: view.view_from_world.inverse().transform_point3(in_view.as_dvec3()),
        values: Channel::VARIANTS.iter().filter_map(value).collect(),
        other_light,
        lights,
    }))
}

/// The radiance from each light in order, and last that from all else.
fn contributions(rec: &mut Recorder, inputs: &LightingInputs, gbuffer: &Gbuffer, pixel: UVec2) -> Result<Vec<Vec3>> {
    let LightingInputs { scene, view, shadows, .. } = *inputs;
    let variant = shaders::LightingProbeVariant {
        shading: shaders::shading_index(scene.settings.shading),
        shadows: view.plan.shadows,
        soft_taps: shadows.soft_taps,
        tinted_shadows: shadows.is_tinted,
        occluded: view.plan.occlusion,
        environment_map: scene.environment.is_some(),
        sized_lights: inputs.are_sized,
        saves_registers: false,
    };
    let mut all = Vec::new();
    for batch in &inputs.batches {
        let mut contributions = rec.buffer("contributions", batch.count as usize + 1)?;
        let push = shaders::LightingProbePush {
            pixel: pixel.as_ivec2(),
            light_count: batch.count,
            shadow_count: batch.shadow_count,
        };
        let shader = shaders::LightingProbe {
            gbuffer: gbuffer.input(view),
            shadows: shadows.input(),
            visibility: inputs.visibility(gbuffer),
            environment: inputs.environment_beside_lights(),
            lights: &batch.lights,
            contributions: &mut contributions,
        };
        rec.dispatch(UVec3::new(batch.count + 1, 1, 1), variant, push, shader)?;
        // Each batch ends with the light from all else.
        all.pop();
        all.extend(rec.read_buffer(&contributions)?.iter().map(|light| light.truncate() / view.parameters.exposure));
    }
    Ok(all)
}

impl fmt::Display for Probe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{:<24}{}\n{:<24}{:.4}", "name", printable(&self.name), "position", self.position)?;
        let values = self.values.iter().map(|(channel, value)| (channel.to_string(), *value));
        let lights = self.lights.iter().map(|(index, radiance)| (format!("light {index}"), *radiance));
        for (name, value) in values.chain(lights).chain([("other light".into(), self.other_light)]) {
            if value == Vec3::splat(value.x) {
                writeln!(f, "{name:<24}{:.4}", value.x)?
            } else {
                writeln!(f, "{name:<24}{value:.4}")?
            }
        }
        Ok(())
    }
}
