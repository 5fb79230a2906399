//! Surfaces that light passes through. They are peeled into layers, nearest first, so their order in the file never
//! matters. Then, farthest first, each is lit as a G-buffer of its own and put over what lies behind it.

use super::{
    Channel, RADIANCE, View, channel, draw_list,
    gbuffer::{Between, Gbuffer, Kind},
    lighting::Lighting,
};
use crate::{
    gpu::{Image, ImageSpec, Load, Recorder},
    gpu_scene::GpuScene,
    scene::limits,
    shaders::{self, TILE_SIZE},
};
use anyhow::Result;

pub fn run(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    lighting: &Lighting,
    opaque: &Gbuffer,
    radiance: Image,
) -> Result<Image> {
    let combined = if view.plan.transparency {
        combine(rec, scene, view, lighting, opaque, radiance.clone())?
    } else {
        radiance.clone()
    };
    channel::change(rec, view, Channel::Transparency, &radiance, combined)
}

fn combine(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    lighting: &Lighting,
    opaque: &Gbuffer,
    mut behind: Image,
) -> Result<Image> {
    let each = &scene.materials.each;
    let mut draws = draw_list::build(scene, &view.placements, &view.viewpoint(), |material| each[material].translucent);
    draw_list::batch(rec, &mut draws);
    let solids = Vec::from_iter(draws.iter().filter(|draw| each[draw.material as usize].solid).copied());
    let (commands, solid_commands) = (draw_list::upload(rec, &draws)?, draw_list::upload(rec, &solids)?);
    let peel = |rec: &mut Recorder, kind, nearer: Option<&Image>| {
        let mut layer = Gbuffer::new(rec, scene, view, kind)?;
        let draws = if kind == Kind::Exits { (&solids[..], &solid_commands) } else { (&draws[..], &commands) };
        layer.fill(rec, scene, view, draws, Load::Clear, Some(Between { nearer, opaque: &opaque.depth }))?;
        anyhow::Ok(layer)
    };

    let mut depths = Vec::new();
    while !draws.is_empty() && depths.len() < limits::TRANSLUCENT_LAYERS {
        let layer = peel(rec, Kind::Layer(depths.len()), depths.last())?;
        if is_empty(rec, &layer.depth)? {
            break;
        }
        depths.push(layer.depth);
    }

    while depths.pop().is_some() {
        // The layers share their planes, so each is drawn again.
        let layer = peel(rec, Kind::Layer(depths.len()), depths.last())?;
        let exits = if solids.is_empty() { None } else { Some(peel(rec, Kind::Exits, Some(&layer.depth))?) };
        let (lit, exits, maps) =
            (lighting.run(rec, &layer)?, exits.as_ref().unwrap_or(&layer), &scene.environment_maps);
        let mut combined = rec.numbered_image("combined", depths.len() % 2, ImageSpec::target(RADIANCE, view.size))?;
        let shader = shaders::Transparency {
            view: &view.uniform,
            depth: &layer.depth,
            core: &layer.core,
            coat: &layer.coat,
            extras: &layer.extras,
            identity: &layer.identity,
            materials: &scene.materials.buffer,
            layer: &lit.radiance,
            passed: &lit.beneath,
            behind: &behind,
            surroundings: &lighting.surroundings,
            panorama: &maps.panorama,
            glossy: &maps.glossy,
            irradiance: &maps.irradiance,
            opaque_depth: &opaque.depth,
            exit_depth: &exits.depth,
            exit_core: &exits.core,
            combined: &mut combined,
        };
        let variant =
            shaders::TransparencyVariant { solids: !solids.is_empty(), environment: scene.environment.is_some() };
        rec.dispatch(view.size.extend(1), variant, (), shader)?;
        behind = combined;
    }
    Ok(behind)
}

/// Waits for the device to find out.
fn is_empty(rec: &mut Recorder, depth: &Image) -> Result<bool> {
    let mut found = rec.buffer("layer_found", 1)?;
    rec.write_buffer(&mut found, 0, &[0u32])?;
    let push = shaders::LayerCheckPush { inverse_size: depth.size().as_vec2().recip() };
    let tiles = (depth.size() + TILE_SIZE - 1) / TILE_SIZE;
    rec.dispatch(tiles.extend(1), (), push, shaders::LayerCheck { depth, found: &mut found })?;
    Ok(rec.read_buffer(&found)?[0] == 0)
}
