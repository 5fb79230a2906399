//! Lights a G-buffer, a band of the picture and a batch of lights at a time.

use super::{
    area::Area,
    background, bounced_light,
    gbuffer::{self, Gbuffer, Kind},
    light_cull::{self, TileLists},
    lighting_channel,
    lights::{Batch, LightingInputs},
    radiance::{Destination, Display, Radiance},
    shadow_mask,
    tile_sort::Tiles,
    tone_map,
    view::View,
};
use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::GpuScene,
    shaders::{self, LAYERED_TILES, LightingPush, LightingVariant, PLAIN_TILES},
};
use anyhow::Result;
use glam::Vec4;

/// Unrolling the loop over three lights takes a sixth off the pass on lavapipe.
const UNROLLED_LIGHTS: u32 = 4;
/// A half float holds every whole number up to this, and the subsurface irradiance's alpha is a material's number.
const MOST_MATERIALS_IN_HALF: usize = 2048;

/// `shaders/parts/lighting_outputs.glsl` describes all but the first. Those that no pass will read are stand-ins.
pub struct LightingOutputs<'a> {
    /// The others are written when this is.
    pub radiance: Radiance<'a>,
    pub subsurface_irradiance: Image,
    pub transmittance: Image,
    pub specular_lobe: SpecularLobe,
}

/// See `shaders/inputs/specular_lobe.glsl`.
#[derive(Clone)]
pub struct SpecularLobe {
    pub albedo: Image,
    pub environment: Image,
}

/// The opaque surfaces and each translucent layer go through the same pass.
pub fn run<'a>(rec: &mut Recorder, inputs: &'a LightingInputs, gbuffer: &'a Gbuffer) -> Result<LightingOutputs<'a>> {
    let view = inputs.view;
    let is_opaque = gbuffer.kind == Kind::Opaque;
    let has_subsurface = is_opaque && view.plan.subsurface;
    let has_reflections = is_opaque && view.plan.reflections;
    let lets_through = !is_opaque || (view.plan.traced() && inputs.scene.materials.any.solid);
    let format = view.radiance_format();
    let has_many_materials = inputs.scene.materials.each.len() > MOST_MATERIALS_IN_HALF;
    let subsurface_format = if has_many_materials { Format::R32G32B32A32_SFLOAT } else { format };
    let pass = Pass {
        inputs,
        gbuffer,
        has_subsurface,
        has_reflections,
        lets_through,
        subsurface_irradiance: rec.image_if(has_subsurface, "subsurface_irradiance", subsurface_format, view.size)?,
        transmittance: rec.image_if(lets_through, "transmittance", format, view.size)?,
        specular_lobe: SpecularLobe {
            albedo: rec.image_if(has_reflections, "lobe_albedo", format, view.size)?,
            environment: rec.image_if(has_reflections, "lobe_environment", format, view.size)?,
        },
    };
    Ok(LightingOutputs {
        subsurface_irradiance: pass.subsurface_irradiance.clone(),
        transmittance: pass.transmittance.clone(),
        specular_lobe: pass.specular_lobe.clone(),
        radiance: match view.plan.lighting_channel {
            Some(shown) => Radiance::Stored(lighting_channel::run(rec, inputs, gbuffer, shown)?),
            None => Radiance::Pending(Box::new(move |rec, destination| pass.clone().record(rec, destination))),
        },
    })
}

#[derive(Clone)]
struct Pass<'a> {
    inputs: &'a LightingInputs<'a>,
    gbuffer: &'a Gbuffer,
    has_subsurface: bool,
    has_reflections: bool,
    lets_through: bool,
    subsurface_irradiance: Image,
    transmittance: Image,
    specular_lobe: SpecularLobe,
}

impl Pass<'_> {
    fn record(mut self, rec: &mut Recorder, destination: Destination) -> Result<Image> {
        let LightingInputs { scene, view, batches, .. } = self.inputs;
        let is_opaque = self.gbuffer.kind == Kind::Opaque;
        let is_stored = destination == Destination::Radiance || batches.len() > 1;
        let name = if is_opaque { "radiance" } else { "layer_radiance" };
        let mut radiance = rec.image_if(is_stored, name, view.radiance_format(), view.size)?;
        let mut target = match destination {
            Destination::Radiance => radiance.clone(),
            Destination::Display => rec.image("display", Display::FORMAT, view.size)?,
        };
        let fills_background = is_opaque && !background::is_black(scene, view);
        if is_opaque && !fills_background {
            rec.clear_image("background", &mut target, Vec4::W)?;
        }
        // These are stored only at the pixels that have a use for them.
        if self.has_subsurface {
            rec.clear_image("background", &mut self.subsurface_irradiance, Vec4::ZERO)?;
        }
        if self.has_reflections {
            rec.clear_image("background", &mut self.specular_lobe.albedo, Vec4::ZERO)?;
        }

        let shaders = TileShader::for_gbuffer(scene, view, self.gbuffer.kind);
        let is_mixed = shaders.len() > 1;
        for band in light_cull::bands(rec, self.gbuffer.area, batches) {
            let tiles = match is_mixed || fills_background || !is_opaque {
                true => Tiles::sorted(rec, view, self.gbuffer, band, is_mixed)?,
                false => Tiles::unsorted(rec, band)?,
            };
            if fills_background {
                background::run(rec, self.inputs, self.gbuffer, &tiles, destination, &mut target)?;
            }
            for (index, batch) in batches.iter().enumerate() {
                let is_last = index + 1 == batches.len();
                let earlier = radiance.clone();
                let step = Step { band, tiles: &tiles, batch, earlier: &earlier };
                match is_last {
                    true => self.add_batch(rec, step, &shaders, destination, &mut target)?,
                    false => self.add_batch(rec, step, &shaders, Destination::Radiance, &mut radiance)?,
                }
            }
        }
        Ok(target)
    }

    fn add_batch(
        &mut self,
        rec: &mut Recorder,
        Step { band, tiles, batch, earlier }: Step,
        shaders: &[TileShader],
        destination: Destination,
        target: &mut Image,
    ) -> Result<()> {
        let LightingInputs { scene, view, shadows, .. } = *self.inputs;
        rec.make_room_for(band.pixel_count() * u64::from(batch.count))?;
        let lists = TileLists::of(rec, view, self.gbuffer, batch, band, light_cull::is_worthwhile(scene, batch))?;
        let shadow_masks = shadow_mask::run(rec, self.inputs, self.gbuffer, batch, &lists, band)?;
        let bounced = self.inputs.bounced_light.clone().map_or_else(|| rec.stand_in(bounced_light::FORMAT), Ok)?;
        for tile_shader in shaders {
            let variant = LightingVariant {
                masked: batch.mask_count > 0,
                saves_registers: rec.gpu().tuning.splits_lighting,
                culled: lists.are_culled,
                queued: tiles.are_sorted,
                group_width: rec.gpu().tuning.threads_per_tile,
                ..self.variant(tile_shader, batch, destination)
            };
            let push = LightingPush {
                band: tiles.band,
                tile_kind: tile_shader.tile_kind,
                light_count: batch.count,
                shadow_count: batch.shadow_count,
                ..Default::default()
            };
            let shader = shaders::Lighting {
                gbuffer: self.gbuffer.input(view),
                tiles: tiles.input(),
                lights: lists.input(batch),
                shadows: shadows.input(),
                visibility: self.inputs.visibility(self.gbuffer),
                environment: self.inputs.environment_beside_lights(),
                materials: &scene.materials.buffer,
                shadow_masks: &shadow_masks,
                bounced: &bounced,
                earlier,
                target,
                earlier_subsurface_irradiance: &self.subsurface_irradiance.clone(),
                subsurface_irradiance: &mut self.subsurface_irradiance,
                transmittance: &mut self.transmittance,
                lobe_albedo: &mut self.specular_lobe.albedo,
                lobe_environment: &mut self.specular_lobe.environment,
            };
            tiles.dispatch(rec, tile_shader.tile_kind, variant, push, shader)?;
        }
        Ok(())
    }

    fn variant(&self, tile_shader: &TileShader, batch: &Batch, destination: Destination) -> LightingVariant {
        let LightingInputs { scene, view, shadows, .. } = *self.inputs;
        let is_opaque = self.gbuffer.kind == Kind::Opaque;
        let bounced = is_opaque && batch.is_first && self.inputs.bounced_light.is_some();
        let has_shadows = batch.shadow_count > 0;
        let to_display = destination == Destination::Display;
        // Shadows are too much code to repeat, and an edited scene's count may change.
        let is_unrolled = batch.count <= UNROLLED_LIGHTS && !has_shadows && !scene.materials.editable;
        LightingVariant {
            possible_lobes: tile_shader.possible_lobes,
            certain_lobes: tile_shader.certain_lobes,
            shading: shaders::shading_index(scene.settings.shading),
            later_batch: !batch.is_first,
            sized_lights: self.inputs.are_sized && batch.count > 0,
            unshadowed: batch.count > batch.shadow_count,
            unrolled_lights: if is_unrolled { batch.count } else { 0 },
            shadows: has_shadows,
            soft_taps: if has_shadows { shadows.soft_taps } else { 0 },
            tinted_shadows: has_shadows && shadows.is_tinted,
            ambient: (view.plan.ambient || bounced) && !view.plan.traced(),
            bounced,
            environment_map: scene.environment.is_some() && !view.plan.traced(),
            occluded: view.plan.occlusion && is_opaque,
            subsurface: self.has_subsurface && tile_shader.possible_lobes & shaders::EXTRA_LOBES != 0,
            reflections: self.has_reflections,
            translucent: self.lets_through,
            traced: view.plan.traced(),
            to_display,
            curve: if to_display { tone_map::curve(scene, view) } else { 0 },
            ..Default::default()
        }
    }
}

/// One batch of lights on one band, to be added to what the `earlier` batches left.
struct Step<'a> {
    band: Area,
    tiles: &'a Tiles,
    batch: &'a Batch,
    earlier: &'a Image,
}

/// The lobes to compile for the tiles of one queue.
struct TileShader {
    tile_kind: u32,
    possible_lobes: u32,
    certain_lobes: u32,
}

impl TileShader {
    const PLAIN: Self = Self { tile_kind: PLAIN_TILES, possible_lobes: 0, certain_lobes: 0 };

    /// One, unless the G-buffer may hold both plain and layered materials.
    fn for_gbuffer(scene: &GpuScene, view: &View, kind: Kind) -> Vec<Self> {
        if scene.materials.editable {
            let possible_lobes = scene.materials.any.with_common_lobes();
            return vec![Self::PLAIN, Self { tile_kind: LAYERED_TILES, possible_lobes, certain_lobes: 0 }];
        }
        let lobes = Vec::from_iter(gbuffer::drawn_materials(scene, view, kind).map(|material| material.lobes()));
        let possible_lobes = lobes.iter().fold(0, |all, one| all | one);
        let certain_lobes = lobes.iter().fold(possible_lobes, |all, one| all & one);
        match possible_lobes != 0 && lobes.contains(&0) {
            true => vec![Self::PLAIN, Self { tile_kind: LAYERED_TILES, possible_lobes, certain_lobes }],
            false => vec![Self { tile_kind: PLAIN_TILES, possible_lobes, certain_lobes }],
        }
    }
}
