//! One frame, top to bottom. The viewer, `render` and `bench` all call [`draw`].

mod anti_aliasing;
mod area;
mod background;
mod bloom;
mod bounced_light;
mod channel;
mod clip_box;
mod compose;
mod coplanar;
mod denoise;
mod draw_list;
mod exposure;
mod gather;
mod gbuffer;
mod inspect;
mod layer_count;
mod layers;
mod lens;
mod light_cull;
mod light_layers;
mod light_quality;
mod lighting;
mod lighting_channel;
mod lights;
mod mirrors;
mod occlusion;
mod occlusion_cull;
mod path;
mod photons;
mod placements;
mod plan;
mod pre_exposure;
mod probe;
mod radiance;
mod radiance_cache;
mod reflections;
mod request;
mod scene_query;
mod shadow_casters;
mod shadow_maps;
mod shadow_mask;
mod shadow_rays;
mod shadows;
mod sites;
mod subsurface;
mod tile_sort;
mod tone_map;
mod traced_light;
mod traced_sources;
mod tracer;
mod transparency;
mod view;
pub mod wireframe;

pub use channel::Channel;
pub use lens::LENS_SAMPLES;
pub use probe::{Probe, probe};
pub use radiance::Finished;
pub use request::{Output, Request, Reuse, Sample, Tile};
pub use scene_query::scene_points;
pub use tone_map::backdrop;
pub use traced_light::step as trace_one_step;
pub use view::View;

use crate::{gpu::Recorder, gpu_scene::GpuScene, scene::Method};
use anyhow::Result;
use gbuffer::Gbuffer;
use lighting::LightingOutputs;
use lights::LightingInputs;
use radiance::Radiance;

/// All that one frame leaves for the next.
#[derive(Default)]
pub struct History {
    /// Maps that needn't be drawn again while their light and their casters stay as they are.
    pub shadows: Option<shadows::Drawn>,
    pub camera: Option<anti_aliasing::EarlierFrame>,
    pub layer_count: layer_count::LayerCount,
    /// It serves all the samples of a still picture.
    pub traced_light: Option<traced_light::TracedLight>,
    /// What the last still picture left for drafts. It holds until the scene changes.
    pub bounced_light: Option<bounced_light::BouncedLight>,
}

/// Order on the page is order on the device. A pass that `view.plan` leaves out records nothing, and hands on its
/// input or a stand-in. Those that take `&mut radiance` change it in place.
pub fn draw(rec: &mut Recorder, scene: &GpuScene, view: &View, history: &mut History) -> Result<Finished> {
    let traced = traced_light::run(rec, scene, view, &mut history.traced_light)?;
    let shadows = shadows::draw(rec, scene, view, &mut history.shadows)?;
    if view.plan.method == Method::Path {
        let radiance = path::run(rec, scene, view, &shadows)?;
        return photograph(rec, scene, view, None, radiance, &mut history.camera);
    }
    let gbuffer = gbuffer::draw(rec, scene, view)?;
    let occlusion = occlusion::run(rec, view, &gbuffer)?;
    let kept_light = bounced_light::Lookup::new(rec, scene, view, history.bounced_light.as_ref())?;
    let bounced = bounced_light::look_up(rec, view, &gbuffer, kept_light.as_ref())?;

    let lights = LightingInputs::new(rec, scene, view, &shadows, &occlusion)?.with_bounced_light(bounced);
    // This sorts the tiles, fills the background and culls the lights too.
    let LightingOutputs { mut radiance, mut subsurface_irradiance, specular_lobe, .. } =
        lighting::run(rec, &lights, &gbuffer)?;
    compose::run(rec, &lights, &gbuffer, traced, &mut subsurface_irradiance, &mut radiance)?;
    subsurface::run(rec, scene, view, &gbuffer, subsurface_irradiance, &mut radiance)?;
    reflections::run(rec, &lights, &gbuffer, specular_lobe, kept_light.as_ref(), &mut radiance)?;
    transparency::run(rec, &lights, &gbuffer, traced, &mut history.layer_count, &mut radiance)?;
    inspect::run(rec, scene, view, &gbuffer, &shadows, &mut radiance)?;
    photograph(rec, scene, view, Some(&gbuffer), radiance, &mut history.camera)
}

/// What the camera makes of one sample's radiance.
fn photograph<'a>(
    rec: &mut Recorder,
    scene: &'a GpuScene,
    view: &'a View,
    gbuffer: Option<&'a Gbuffer>,
    radiance: Radiance<'a>,
    earlier: &mut Option<anti_aliasing::EarlierFrame>,
) -> Result<Finished> {
    if view.plan.tone_maps_samples {
        return Ok(Finished::Display(anti_aliasing::mean_after_tone_mapping(rec, scene, view, radiance)?));
    }
    let mut radiance = anti_aliasing::run(rec, scene, view, gbuffer, radiance, earlier)?;
    let metered = exposure::run(rec, scene, view, &mut radiance)?;
    let glow = bloom::run(rec, view, &mut radiance)?;
    inspect::show_camera(rec, view, &metered, &glow, &mut radiance)?;
    Ok(match view.output {
        Output::Linear => Finished::Linear(radiance.into_image(rec)?),
        Output::Display => Finished::Display(tone_map::run(rec, scene, view, radiance, &metered, &glow)?),
    })
}
