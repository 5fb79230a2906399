//! Surfaces that light passes through. They are peeled into layers, nearest first, so their order in the file never
//! matters. Then, farthest first, each is lit as a G-buffer of its own and put over what lies behind it.

use super::{
    area::{Area, interleaved_rows},
    channel::Stage,
    draw_list::{self, Draw},
    gbuffer::{DrawList, Gbuffer, Kind, Peel},
    inspect, lighting,
    lights::LightingInputs,
    radiance::Radiance,
};
use crate::{
    gpu::{Image, Load, Recorder},
    shaders,
};
use anyhow::Result;
use glam::UVec2;

/// The last of these stands for all that are left. Each sample keeps one of those, by chance.
const MOST_LAYERS: usize = 64;

/// What is kept of a layer until it is lit. Its planes would take too much memory, so they are drawn again then.
struct Peeled {
    depth: Image,
    area: Area,
}

pub fn run(rec: &mut Recorder, inputs: &LightingInputs, opaque: &Gbuffer, radiance: &mut Radiance) -> Result<()> {
    let LightingInputs { scene, view, .. } = *inputs;
    inspect::keep_before(rec, view, Stage::Transparency, radiance)?;
    if !view.plan.transparency {
        return Ok(());
    }
    let radiance = radiance.image(rec)?;
    let features = |draw: &Draw| scene.materials.each[draw.material as usize];
    let translucent = |material: usize| scene.materials.each[material].translucent.then_some(material as u32);
    let mut draws = draw_list::build(scene, view, &view.viewpoint(), translucent);
    draw_list::batch(rec, &mut draws);
    let has_solids = draws.iter().any(|draw| features(draw).solid);
    let peel = |rec: &mut Recorder, kind, nearer: Option<&Image>, area: Area, takes_the_rest: bool| {
        let is_wanted = |draw: &&Draw| {
            (kind != Kind::Exits || features(draw).solid)
                && area.overlaps(Area::under(draw.bounds.footprint(), view.size))
        };
        let draws = Vec::from_iter(draws.iter().filter(is_wanted).copied());
        let list = DrawList { commands: draw_list::upload(rec, &draws)?, draws: &draws };
        let mut layer = Gbuffer::new(rec, scene, view, kind, area)?;
        layer.fill(
            rec,
            scene,
            view,
            list,
            Load::Clear,
            Some(Peel { nearer, opaque: &opaque.depth, takes_the_rest }),
        )?;
        anyhow::Ok(layer)
    };

    // Each layer lies within the one before, so the work shrinks as it goes.
    let mut layers: Vec<Peeled> = Vec::new();
    while !draws.is_empty() && layers.len() < MOST_LAYERS {
        let nearer = layers.last();
        let within = nearer.map_or(opaque.area, |nearer| nearer.area);
        let layer = peel(rec, Kind::Layer, nearer.map(|nearer| &nearer.depth), within, false)?;
        let Some(area) = drawn_area(rec, &layer)? else { break };
        layers.push(Peeled { depth: layer.depth, area });
    }

    while let Some(area) = layers.pop().map(|farthest| farthest.area) {
        let is_last = layers.len() + 1 == MOST_LAYERS;
        let layer = peel(rec, Kind::Layer, layers.last().map(|nearer| &nearer.depth), area, is_last)?;
        let exits = has_solids.then(|| peel(rec, Kind::Exits, Some(&layer.depth), area, false)).transpose()?;
        composite(rec, inputs, opaque, &layer, exits.as_ref(), radiance)?;
    }
    Ok(())
}

/// Lights a layer, and puts it over `radiance`.
fn composite(
    rec: &mut Recorder,
    inputs: &LightingInputs,
    opaque: &Gbuffer,
    layer: &Gbuffer,
    exits: Option<&Gbuffer>,
    radiance: &mut Image,
) -> Result<()> {
    let LightingInputs { scene, view, .. } = *inputs;
    let lit = lighting::run(rec, inputs, layer)?;
    let reflected = lit.radiance.into_image(rec)?;
    let mut combined = rec.image("combined", view.radiance_format(), view.size)?;
    let corner = layer.area.corner();
    let size = layer.area.size_within(view.size);
    let variant =
        shaders::TransparencyVariant { solids: exits.is_some(), environment_map: scene.environment.is_some() };
    let shader = shaders::Transparency {
        gbuffer: layer.input(view),
        environment: inputs.environment(),
        identity: &layer.identity,
        materials: &scene.materials.buffer,
        layer: &reflected,
        transmittance: &lit.transmittance,
        behind: radiance,
        opaque_depth: &opaque.depth,
        exit_depth: &exits.unwrap_or(layer).depth,
        exit_core: &exits.unwrap_or(layer).core,
        combined: &mut combined,
    };
    rec.dispatch(interleaved_rows(size), variant, shaders::TransparencyPush { corner }, shader)?;
    rec.copy_rectangle("transparency", &combined, radiance, corner, size)
}

/// The tiles that hold any of a layer. It waits for the device to find out.
fn drawn_area(rec: &mut Recorder, layer: &Gbuffer) -> Result<Option<Area>> {
    let Area { first_tile, end_tile } = layer.area;
    let depth = &layer.depth;
    let mut corners = rec.buffer("layer_corners", 2)?;
    rec.reset_buffer("layer_bounds", &mut corners, &[UVec2::MAX, UVec2::ZERO])?;
    let push = shaders::LayerBoundsPush { inverse_size: depth.size().as_vec2().recip(), first_tile, end_tile };
    rec.dispatch(layer.area.tiles().extend(1), (), push, shaders::LayerBounds { depth, corners: &mut corners })?;
    let corners = rec.read_buffer(&corners)?;
    Ok((corners[1] != UVec2::ZERO).then(|| Area { first_tile: corners[0], end_tile: corners[1] }))
}
