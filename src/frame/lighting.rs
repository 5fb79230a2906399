//! Lights the G-buffer, a batch of lights and a band of the picture at a time.

use super::{
    Output, View,
    gbuffer::Gbuffer,
    light_cull::{self, TileLists},
    lights::Lights,
    tone_map,
};
use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::{Features, GpuScene},
    shaders::{self, BATCH_SIZE, BLOCK_SIZE, LightingPush, LightingVariant, TILE_SIZE},
};
use anyhow::Result;
use glam::{UVec3, Vec3};

/// With no more lights than this, testing each at every pixel is quicker than culling.
const FEW_LIGHTS: usize = 6;

/// Returns radiance, or the display's image if no pass lies between the two.
pub fn run(rec: &mut Recorder, scene: &GpuScene, view: &View, gbuffer: &Gbuffer) -> Result<Image> {
    let lights = Lights::new(scene, view);
    let presence =
        |has: fn(&Features) -> bool| match scene.materials.each.iter().filter(|material| has(material)).count() {
            _ if scene.materials.editable => shaders::IN_SOME,
            0 => shaders::IN_NONE,
            count if count == scene.materials.each.len() => shaders::IN_ALL,
            _ => shaders::IN_SOME,
        };
    let batch_count = lights.shaded.len().div_ceil(BATCH_SIZE as usize).max(1);
    let mut lit = rec.unused_image("no_radiance", Format::R16G16B16A16_SFLOAT)?;

    for batch in 0..batch_count {
        let range = batch * BATCH_SIZE as usize..lights.shaded.len().min((batch + 1) * BATCH_SIZE as usize);
        let variant = LightingVariant {
            metal: presence(|material| material.metal),
            anisotropy: presence(|material| material.anisotropy),
            coat: presence(|material| material.coat),
            coat_anisotropy: presence(|material| material.coat_anisotropy),
            extras: presence(|material| material.extras),
            culled: scene.settings.optimize && range.len() > FEW_LIGHTS,
            ambient: lights.ambient != Vec3::ZERO,
            later_batch: batch > 0,
            to_display: batch + 1 == batch_count && view.sample.count == 1 && view.output == Output::Display,
            group_width: if rec.gpu().is_software() { 8 } else { TILE_SIZE * TILE_SIZE },
            curve: tone_map::curve(scene, view),
        };
        let earlier = lit;
        lit = match variant.to_display {
            true => tone_map::display(rec, view)?,
            false => rec.image(["radiance", "radiance_2"][batch % 2], Format::R16G16B16A16_SFLOAT, view.size)?,
        };
        let shaded = rec.upload("lights", &lights.shaded[range.clone()])?;

        let bands = light_cull::bands(view.size, range.len());
        for &band in &bands {
            let lists = match variant.culled {
                true => light_cull::run(rec, view, gbuffer, &lights.volumes[range.clone()], band)?,
                false => TileLists::unused(rec)?,
            };
            let push = LightingPush {
                backdrop: tone_map::backdrop(&scene.settings),
                ambient: lights.ambient,
                light_count: range.len() as u32,
                first_tile_row: band.first_tile_row,
                tiles_per_row: band.tiles.x,
                ..Default::default()
            };
            let shader = shaders::Lighting {
                view: &view.uniform,
                depth: &gbuffer.depth,
                core: &gbuffer.core,
                coat: &gbuffer.coat,
                extras: &gbuffer.extras,
                lights: &shaded,
                tiles: &lists.tiles,
                light_lists: &lists.lists,
                earlier: &earlier,
                target: &mut lit,
            };
            rec.dispatch(UVec3::new(band.tiles.x, band.tiles.y / BLOCK_SIZE, BLOCK_SIZE), variant, push, shader)?;
            if batch_count * bands.len() > 1 {
                rec.submit()?;
            }
        }
    }
    Ok(lit)
}
