//! What shows where there is no surface: the environment, the studio's paper and floor, or a backdrop.

use super::{gbuffer::Gbuffer, lights::LightingInputs, radiance::Destination, tile_sort::Tiles, tone_map, view::View};
use crate::{
    gpu::{Image, Recorder},
    gpu_scene::GpuScene,
    scene::{Background, Ground},
    shaders,
};
use anyhow::Result;

/// Then clearing the target is quicker than this pass.
pub fn is_black(scene: &GpuScene, view: &View) -> bool {
    kind(scene) == shaders::BACKGROUND_BLACK && (!view.plan.ground || view.plan.traced())
}

pub fn kind(scene: &GpuScene) -> u32 {
    match &scene.environment {
        _ if scene.settings.background != Background::Environment => shaders::BACKGROUND_BACKDROP,
        None => shaders::BACKGROUND_BLACK,
        Some(environment) if environment.paper().is_some() => shaders::BACKGROUND_STUDIO,
        Some(_) if scene.settings.ground == Ground::Projected => shaders::BACKGROUND_PROJECTED,
        Some(_) => shaders::BACKGROUND_ENVIRONMENT,
    }
}

pub fn run(
    rec: &mut Recorder,
    inputs: &LightingInputs,
    gbuffer: &Gbuffer,
    tiles: &Tiles,
    destination: Destination,
    target: &mut Image,
) -> Result<()> {
    let LightingInputs { scene, view, shadows, .. } = *inputs;
    // Rays light the ground later.
    let ground = view.plan.ground && !view.plan.traced();
    let batch = inputs.batches.iter().find(|batch| batch.has_first_light).unwrap_or(&inputs.batches[0]);
    let to_display = destination == Destination::Display;
    let background = kind(scene);
    let shows_environment = matches!(background, shaders::BACKGROUND_ENVIRONMENT | shaders::BACKGROUND_PROJECTED);
    let variant = shaders::BackgroundVariant {
        background,
        environment_map: scene.environment.is_some() && (ground || shows_environment),
        ground,
        sized_lights: ground && inputs.are_sized,
        shadows: ground && view.plan.shadows,
        soft_taps: if ground { shadows.soft_taps } else { 0 },
        tinted_shadows: ground && shadows.is_tinted,
        occluded: ground && view.plan.occlusion,
        to_display,
        curve: if to_display { tone_map::curve(scene, view) } else { 0 },
        has_backdrop: to_display && tone_map::has_backdrop(scene),
        queued: tiles.are_sorted,
        group_width: rec.gpu().tuning.threads_per_tile,
    };
    let shader = shaders::Background {
        gbuffer: gbuffer.input(view),
        environment: inputs.environment(),
        shadows: shadows.input(),
        visibility: inputs.visibility(gbuffer),
        tiles: tiles.input(),
        lights: &batch.lights,
        target,
    };
    let light_count = batch.count.min(shaders::MOST_GROUND_LIGHTS);
    let push = shaders::BackgroundPush { band: tiles.band, light_count, shadow_count: batch.shadow_count };
    tiles.dispatch(rec, shaders::BACKGROUND_TILES, variant, push, shader)
}
