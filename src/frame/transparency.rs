//! Surfaces that light passes through. They are peeled into layers, nearest first, so their order in the file never
//! matters. Then, farthest first, each is lit as a G-buffer of its own and put over what lies behind it.

use super::{
    Channel,
    area::{Area, dealt},
    channel,
    draw_list::{self, Draw},
    gbuffer::{Gbuffer, Kind, Peel},
    lighting::Lighting,
};
use crate::{
    gpu::{Image, Load, Recorder},
    scene::limits,
    shaders,
};
use anyhow::Result;
use glam::UVec2;

pub fn run(rec: &mut Recorder, lighting: &Lighting, opaque: &Gbuffer, radiance: &mut Image) -> Result<()> {
    let Lighting { scene, view, .. } = *lighting;
    channel::keep_before(rec, view, Channel::Transparency, radiance)?;
    if !view.plan.transparency {
        return Ok(());
    }
    let features = |draw: &Draw| scene.materials.each[draw.material as usize];
    let translucent = |material: usize| scene.materials.each[material].translucent.then_some(material as u32);
    let mut draws = draw_list::build(scene, view, &view.viewpoint(), translucent);
    draw_list::batch(rec, &mut draws);
    let has_solids = draws.iter().any(|draw| features(draw).solid);
    let peel = |rec: &mut Recorder, kind, nearer: Option<&Gbuffer>, area: Area| {
        let is_wanted = |draw: &&Draw| {
            let (low, high, _) = draw.bounds.footprint();
            (kind != Kind::Exits || features(draw).solid) && area.overlaps(Area::under(low, high, view.size))
        };
        let draws = Vec::from_iter(draws.iter().filter(is_wanted).copied());
        let (mut layer, commands) = (Gbuffer::new(rec, scene, view, kind, area)?, draw_list::upload(rec, &draws)?);
        let peel = Peel { nearer: nearer.map(|nearer| &nearer.depth), opaque: &opaque.depth };
        layer.fill(rec, scene, view, (&draws, &commands), Load::Clear, Some(peel))?;
        anyhow::Ok(layer)
    };

    // Each layer lies within the one before, so the work shrinks as it goes.
    let mut layers: Vec<Gbuffer> = Vec::new();
    while !draws.is_empty() && layers.len() < limits::TRANSLUCENT_LAYERS {
        let mut layer = peel(rec, Kind::Layer(layers.len()), layers.last(), layers.last().unwrap_or(opaque).area)?;
        let Some(area) = drawn_area(rec, &layer)? else { break };
        layer.area = area;
        layers.push(layer);
    }

    let count = layers.len();
    while let Some(mut layer) = layers.pop() {
        // The layers share their planes, so all but the last must be drawn again.
        if layers.len() + 1 < count {
            layer = peel(rec, layer.kind, layers.last(), layer.area)?;
        }
        let exits = has_solids.then(|| peel(rec, Kind::Exits, Some(&layer), layer.area)).transpose()?;
        combine(rec, lighting, opaque, &layer, exits.as_ref(), radiance)?;
    }
    Ok(())
}

/// Lights a layer, and puts it over `radiance`.
fn combine(
    rec: &mut Recorder,
    lighting: &Lighting,
    opaque: &Gbuffer,
    layer: &Gbuffer,
    exits: Option<&Gbuffer>,
    radiance: &mut Image,
) -> Result<()> {
    let Lighting { scene, view, .. } = *lighting;
    let (lit, mut combined) = (lighting.run(rec, layer)?, rec.image("combined", view.radiance_format(), view.size)?);
    let (corner, size) = layer.area.pixels(view.size);
    let variant = shaders::TransparencyVariant { solids: exits.is_some(), environment: scene.environment.is_some() };
    let shader = shaders::Transparency {
        gbuffer: layer.input(view),
        surroundings: lighting.surroundings(),
        identity: &layer.identity,
        materials: &scene.materials.buffer,
        layer: &lit.radiance,
        passed: &lit.beneath,
        behind: radiance,
        opaque_depth: &opaque.depth,
        exit_depth: &exits.unwrap_or(layer).depth,
        exit_core: &exits.unwrap_or(layer).core,
        combined: &mut combined,
    };
    rec.dispatch(dealt(size), variant, shaders::TransparencyPush { corner }, shader)?;
    rec.copy_rectangle("transparency", &combined, radiance, corner, size)
}

/// The tiles that hold any of a layer. It waits for the device to find out.
fn drawn_area(rec: &mut Recorder, layer: &Gbuffer) -> Result<Option<Area>> {
    let (Area { first_tile, end_tile }, depth) = (layer.area, &layer.depth);
    let mut corners = rec.buffer("layer_corners", 2)?;
    rec.write_buffer(&mut corners, 0, &[UVec2::MAX, UVec2::ZERO])?;
    let push = shaders::LayerBoundsPush { inverse_size: depth.size().as_vec2().recip(), first_tile, end_tile };
    rec.dispatch(layer.area.tiles().extend(1), (), push, shaders::LayerBounds { depth, corners: &mut corners })?;
    let corners = rec.read_buffer(&corners)?;
    Ok((corners[1] != UVec2::ZERO).then(|| Area { first_tile: corners[0], end_tile: corners[1] }))
}
