//! Lights a G-buffer, a batch of lights and a band of the picture at a time.

use super::{
    RADIANCE, View,
    channel::Source,
    gbuffer::{Gbuffer, Kind},
    light_cull::{self, TileLists},
    lights::{self, Lights},
    shadows::Shadows,
    tone_map,
};
use crate::{
    gpu::{Buffer, Image, Recorder},
    gpu_scene::{EnvironmentMaps, Features, GpuScene},
    scene::Background,
    shaders::{self, BATCH_SIZE, BLOCK_SIZE, LightingPush, LightingVariant, SurroundingsInput, TILE_SIZE},
};
use anyhow::Result;
use glam::{IVec2, UVec2, UVec3, Vec4};
use std::ops::Range;

/// With no more lights than this, testing each at every pixel is quicker than culling.
const FEW_LIGHTS: usize = 6;
/// Unrolling the loop over three lights takes a sixth off the pass on lavapipe.
const UNROLLED_LIGHTS: usize = 4;

/// What lights a frame. The opaque surfaces and each translucent layer go through the same pass.
pub struct Lighting<'a> {
    pub scene: &'a GpuScene,
    pub view: &'a View,
    shadows: &'a Shadows,
    pub occlusion: &'a Image,
    pub lights: Lights,
    surroundings: Buffer<shaders::Surroundings>,
    /// A pixel, and where to note what each light adds to it.
    pub probed: Option<(IVec2, Buffer<Vec4>)>,
}

/// The pass's outputs, which `shaders/lighting.comp` describes. Those that no later pass needs are stand-ins.
pub struct Lit {
    /// Or the display's image, if no pass lies between the two.
    pub radiance: Image,
    pub beneath: Image,
    pub mirror: Mirror,
}

/// See `shaders/inputs/mirror.glsl`.
pub struct Mirror {
    pub lobe: Image,
    pub light: Image,
}

impl<'a> Lighting<'a> {
    pub fn new(
        rec: &mut Recorder,
        scene: &'a GpuScene,
        view: &'a View,
        shadows: &'a Shadows,
        occlusion: &'a Image,
    ) -> Result<Self> {
        let lights = Lights::new(scene, view, &shadows.lights);
        let surroundings = rec.upload("surroundings", &[lights::surroundings(scene, view, lights.ambient)])?;
        Ok(Self { scene, view, shadows, occlusion, lights, surroundings, probed: None })
    }

    pub fn surroundings(&self) -> SurroundingsInput<'_> {
        let EnvironmentMaps { panorama, glossy, irradiance, .. } = &self.scene.environment_maps;
        SurroundingsInput { surroundings: &self.surroundings, panorama, glossy, irradiance }
    }

    pub fn run(&self, rec: &mut Recorder, gbuffer: &Gbuffer) -> Result<Lit> {
        let (view, count, whole) = (self.view, self.lights.shaded.len(), self.variant(rec, gbuffer));
        let mut output =
            |name, used| rec.image(name, view.radiance_format(), if used { view.size } else { UVec2::ONE });
        let mut lit = Lit {
            beneath: output("beneath", view.plan.subsurface || view.plan.transparency)?,
            mirror: Mirror {
                lobe: output("mirror_lobe", view.plan.reflections)?,
                light: output("mirror_light", view.plan.reflections)?,
            },
            radiance: rec.stand_in(RADIANCE)?,
        };
        // These are stored only at the pixels that have a use for them.
        for (image, is_sparse) in [(&mut lit.beneath, whole.subsurface), (&mut lit.mirror.lobe, whole.reflections)] {
            if is_sparse {
                rec.clear_image("background", image, Vec4::ZERO)?;
            }
        }

        let batch_count = if view.plan.inspected { 0 } else { count.div_ceil(BATCH_SIZE as usize).max(1) };
        let names = if whole.translucent { ["layer_radiance", "layer_radiance_2"] } else { ["radiance", "radiance_2"] };
        for batch in 0..batch_count {
            let range = batch * BATCH_SIZE as usize..count.min((batch + 1) * BATCH_SIZE as usize);
            // Shadows are too much code to repeat, and an edited scene's count may change.
            let is_unrolled = range.len() <= UNROLLED_LIGHTS && !whole.shadows && !self.scene.materials.editable;
            let is_worth_culling = range.len() > FEW_LIGHTS || whole.show == shaders::SHOW_LIGHT_COUNT;
            let variant = LightingVariant {
                culled: self.scene.settings.optimize && is_worth_culling,
                few_lights: if is_unrolled { range.len() as u32 } else { 0 },
                later_batch: batch > 0,
                to_display: batch + 1 == batch_count && view.plan.ends_with_lighting(),
                ..whole
            };
            let target = match variant.to_display {
                true => tone_map::display(rec, view)?,
                false => rec.image(names[batch % 2], view.radiance_format(), view.size)?,
            };
            let earlier = std::mem::replace(&mut lit.radiance, target);
            if variant.starts_black {
                rec.clear_image("background", &mut lit.radiance, Vec4::W)?;
            }
            self.add_batch(rec, gbuffer, variant, range, &earlier, &mut lit)?;
        }
        Ok(lit)
    }

    /// Culls and shades a range of the lights, on top of what `earlier` batches left.
    fn add_batch(
        &self,
        rec: &mut Recorder,
        gbuffer: &Gbuffer,
        variant: LightingVariant,
        range: Range<usize>,
        earlier: &Image,
        lit: &mut Lit,
    ) -> Result<()> {
        let lights = rec.upload("lights", &self.lights.shaded[range.clone()])?;
        let (probed_pixel, mut contributions) = match &self.probed {
            Some((pixel, all)) => (*pixel, all.slice(range.clone())),
            None => (IVec2::NEG_ONE, rec.buffer("no_contributions", 0)?),
        };
        let bands = light_cull::bands(gbuffer.area, range.len());
        for &band in &bands {
            let TileLists { tiles, lists } = match variant.culled {
                true => light_cull::run(rec, self.view, gbuffer, &self.lights.volumes[range.clone()], band)?,
                false => TileLists::unused(rec)?,
            };
            let (first_tile, UVec2 { x: tiles_per_row, y: rows }) = (band.first_tile, band.tiles());
            let push = LightingPush { probed_pixel, first_tile, light_count: range.len() as u32, tiles_per_row };
            let shader = shaders::Lighting {
                gbuffer: gbuffer.input(self.view),
                shadows: self.shadows.input(),
                surroundings: self.surroundings(),
                identity: &gbuffer.identity,
                materials: &self.scene.materials.buffer,
                lights: &lights,
                tiles: &tiles,
                light_lists: &lists,
                occlusion: self.occlusion,
                earlier,
                target: &mut lit.radiance,
                earlier_beneath: &lit.beneath.clone(),
                beneath: &mut lit.beneath,
                mirror_lobe: &mut lit.mirror.lobe,
                mirror_light: &mut lit.mirror.light,
                contributions: &mut contributions,
            };
            rec.dispatch(UVec3::new(tiles_per_row, rows / BLOCK_SIZE, BLOCK_SIZE), variant, push, shader)?;
            if bands.len() > 1 || range.len() < self.lights.shaded.len() {
                rec.submit()?;
            }
        }
        Ok(())
    }

    /// What all batches have in common.
    fn variant(&self, rec: &Recorder, gbuffer: &Gbuffer) -> LightingVariant {
        let (scene, view, plan) = (self.scene, self.view, self.view.plan);
        let (materials, is_opaque) = (&scene.materials, gbuffer.kind == Kind::Opaque);
        let presence = |has: fn(&Features) -> bool| match materials.each.iter().filter(|material| has(material)).count()
        {
            _ if materials.editable => shaders::IN_SOME,
            0 => shaders::IN_NONE,
            count if count == materials.each.len() => shaders::IN_ALL,
            _ => shaders::IN_SOME,
        };
        let show = match view.channel.map(|channel| channel.source()) {
            Some(Source::Lighting(show)) => show,
            _ => shaders::SHOW_ALL,
        };
        let background = match (scene.settings.background, &scene.environment) {
            _ if show != shaders::SHOW_ALL || !is_opaque => shaders::BACKGROUND_BLACK,
            (Background::Environment, None) => shaders::BACKGROUND_BLACK,
            (Background::Environment, Some(given)) if given.image.is_some() => shaders::BACKGROUND_ENVIRONMENT,
            (Background::Environment, Some(_)) => shaders::BACKGROUND_STUDIO,
            _ => shaders::BACKGROUND_BACKDROP,
        };
        LightingVariant {
            metal: presence(|material| material.metal),
            anisotropy: presence(|material| material.anisotropy),
            coat: presence(|material| material.coat),
            coat_anisotropy: presence(|material| material.coat_anisotropy),
            extras: presence(|material| material.extras),
            shading: shaders::shading_index(scene.settings.shading),
            shadows: plan.shadows,
            soft_shadows: self.shadows.any_soft,
            tinted_shadows: plan.shadows && materials.any.translucent,
            surrounded: plan.surrounded,
            environment: scene.environment.is_some(),
            occluded: plan.occlusion && is_opaque,
            ground: plan.ground && is_opaque,
            background,
            starts_black: background == shaders::BACKGROUND_BLACK && is_opaque && !plan.ground,
            subsurface: plan.subsurface && is_opaque,
            reflections: plan.reflections && is_opaque,
            translucent: !is_opaque,
            curve: if plan.ends_with_lighting() { tone_map::curve(scene, view) } else { 0 },
            has_backdrop: plan.ends_with_lighting() && tone_map::has_backdrop(scene),
            show,
            probed: self.probed.is_some(),
            group_width: if rec.gpu().is_software() { 8 } else { TILE_SIZE * TILE_SIZE },
            ..Default::default()
        }
    }
}
