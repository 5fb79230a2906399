//! One frame, top to bottom. The viewer, `render` and `bench` all call [`draw`].

mod anti_aliasing;
mod area;
mod background;
mod bloom;
mod bounce;
mod channel;
mod clip_box;
mod coplanar;
mod draw_list;
mod exposure;
mod gbuffer;
mod inspect;
mod layer_count;
mod layers;
mod light_cull;
mod lighting;
mod lighting_channel;
mod lights;
mod occlusion;
mod occlusion_cull;
mod placements;
mod plan;
mod pre_exposure;
mod probe;
mod radiance;
mod reflections;
mod request;
mod scene_query;
mod shadow_casters;
mod shadow_maps;
mod shadow_mask;
mod shadows;
mod subsurface;
mod tile_sort;
mod tone_map;
mod transparency;
mod view;
pub mod wireframe;

pub use channel::Channel;
pub use probe::{Probe, probe};
pub use radiance::Finished;
pub use request::{Output, Request, Reuse, Sample, Tile};
pub use scene_query::scene_points;
pub use tone_map::backdrop;
pub use view::View;

use crate::{gpu::Recorder, gpu_scene::GpuScene};
use anyhow::Result;
use lighting::LightingOutputs;
use lights::LightingInputs;

/// All that one frame leaves for the next.
#[derive(Default)]
pub struct History {
    /// Maps that needn't be drawn again while their light and their casters stay as they are.
    pub shadows: Option<shadows::Drawn>,
    pub camera: Option<anti_aliasing::EarlierFrame>,
    pub layer_count: layer_count::LayerCount,
}

/// Order on the page is order on the device. A pass that `view.plan` leaves out records nothing, and hands on its
/// input or a stand-in. Those that take `&mut radiance` change it in place.
pub fn draw(rec: &mut Recorder, scene: &GpuScene, view: &View, history: &mut History) -> Result<Finished> {
    let shadows = shadows::draw(rec, scene, view, &mut history.shadows)?;
    let gbuffer = gbuffer::draw(rec, scene, view)?;
    let occlusion = occlusion::run(rec, view, &gbuffer)?;

    let lights = LightingInputs::new(rec, scene, view, &shadows, &occlusion)?;
    // This sorts the tiles, fills the background and culls the lights too.
    let LightingOutputs { mut radiance, subsurface_irradiance, specular_lobe, .. } =
        lighting::run(rec, &lights, &gbuffer)?;
    subsurface::run(rec, view, &gbuffer, subsurface_irradiance, &mut radiance)?;
    bounce::run(rec, &lights, &gbuffer, &mut radiance)?;
    reflections::run(rec, view, &gbuffer, specular_lobe, &mut radiance)?;
    transparency::run(rec, &lights, &gbuffer, &mut history.layer_count, &mut radiance)?;
    inspect::run(rec, scene, view, &gbuffer, &shadows, &mut radiance)?;

    if view.plan.tone_maps_samples {
        return Ok(Finished::Display(anti_aliasing::mean_after_tone_mapping(rec, scene, view, radiance)?));
    }
    let mut radiance = anti_aliasing::run(rec, scene, view, &gbuffer, radiance, &mut history.camera)?;
    let metered = exposure::run(rec, view, &mut radiance)?;
    let glow = bloom::run(rec, view, &mut radiance)?;
    inspect::show_camera(rec, view, &metered, &glow, &mut radiance)?;
    Ok(match view.output {
        Output::Linear => Finished::Linear(radiance.into_image(rec)?),
        Output::Display => Finished::Display(tone_map::run(rec, scene, view, radiance, &metered, &glow)?),
    })
}
