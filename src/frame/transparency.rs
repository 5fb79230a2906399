//! Surfaces that light passes through. Farthest first, each layer of them is lit as a G-buffer of its own and put over
//! what lies behind it.

use super::{
    channel::Stage,
    compose,
    gbuffer::Gbuffer,
    inspect,
    layer_count::LayerCount,
    layers::{Layer, Layers},
    lighting,
    lights::LightingInputs,
    radiance::Radiance,
    tile_sort::Tiles,
    traced_light::TracedLight,
};
use crate::{
    gpu::{Image, Recorder},
    shaders::{self, PLAIN_TILES},
};
use anyhow::Result;

pub fn run(
    rec: &mut Recorder,
    inputs: &LightingInputs,
    opaque: &Gbuffer,
    traced: Option<&TracedLight>,
    layer_count: &mut LayerCount,
    radiance: &mut Radiance,
) -> Result<()> {
    let LightingInputs { scene, view, .. } = *inputs;
    inspect::keep_before(rec, view, Stage::Transparency, radiance)?;
    if !view.plan.transparency {
        return Ok(());
    }
    let radiance = radiance.image(rec)?;
    let Some(mut layers) = Layers::peel(rec, scene, view, opaque, layer_count)? else { return Ok(()) };
    while let Some(layer) = layers.take_farthest(rec)? {
        composite(rec, inputs, opaque, traced, &layer, radiance)?;
    }
    Ok(())
}

/// Lights a layer, and puts it over `radiance`.
fn composite(
    rec: &mut Recorder,
    inputs: &LightingInputs,
    opaque: &Gbuffer,
    traced: Option<&TracedLight>,
    Layer { gbuffer, exits }: &Layer,
    radiance: &mut Image,
) -> Result<()> {
    let LightingInputs { scene, view, .. } = *inputs;
    let mut lit = lighting::run(rec, inputs, gbuffer)?;
    compose::run(rec, inputs, gbuffer, traced, &mut lit.subsurface_irradiance, &mut lit.radiance)?;
    let mut layer = lit.radiance.into_image(rec)?;
    let tiles = Tiles::sorted(rec, view, gbuffer, gbuffer.area, false)?;
    let group_width = rec.gpu().tuning.threads_per_tile;

    let variant = shaders::TransparencyVariant {
        solids: exits.is_some(),
        environment_map: scene.environment.is_some(),
        queued: true,
        group_width,
        ..Default::default()
    };
    let exits = exits.as_ref().unwrap_or(gbuffer);
    let shader = shaders::Transparency {
        gbuffer: gbuffer.input(view),
        environment: inputs.environment(),
        tiles: tiles.input(),
        identity: &gbuffer.identity,
        materials: &scene.materials.buffer,
        layer: &layer.clone(),
        transmittance: &lit.transmittance,
        behind: radiance,
        opaque_depth: &opaque.depth,
        exit_depth: &exits.depth,
        exit_core: &exits.core,
        combined: &mut layer,
    };
    tiles.dispatch(rec, PLAIN_TILES, variant, shaders::TransparencyPush { band: tiles.band }, shader)?;

    // A pixel refracts what its neighbours were, so none may change until all are done.
    let variant = shaders::LayerCopyVariant { queued: true, group_width };
    let shader = shaders::LayerCopy { tiles: tiles.input(), depth: &gbuffer.depth, combined: &layer, radiance };
    tiles.dispatch(rec, PLAIN_TILES, variant, shaders::LayerCopyPush { band: tiles.band }, shader)
}
