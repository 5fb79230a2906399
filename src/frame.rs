//! One frame, top to bottom. The viewer, `render` and `bench` all call [`draw`].

mod anti_aliasing;
mod area;
mod bloom;
mod bounce;
mod channel;
mod clip_box;
mod draw_list;
mod exposure;
mod gbuffer;
mod light_cull;
mod lighting;
mod lights;
mod occlusion;
mod occlusion_cull;
mod placements;
mod plan;
mod probe;
mod reflections;
mod request;
mod shadow_casters;
mod shadow_maps;
mod shadows;
mod subsurface;
mod tone_map;
mod transparency;
mod view;
pub mod wireframe;

pub use channel::Channel;
pub use probe::{Probe, probe};
pub use request::{Output, Request, Reuse, Sample};
pub use tone_map::backdrop;
pub use view::View;

use crate::{
    gpu::{Format, Image, Recorder},
    gpu_scene::GpuScene,
};
use anyhow::Result;
use lighting::{Lighting, Lit};

/// Exposed, so that it neither overflows nor loses precision, and premultiplied by its coverage.
const RADIANCE: Format = Format::R16G16B16A16_SFLOAT;

/// All that one frame leaves for the next.
#[derive(Default)]
pub struct History {
    /// Maps that needn't be drawn again while their light and their casters stay as they are.
    pub shadows: Option<shadows::Drawn>,
    pub camera: Option<anti_aliasing::EarlierFrame>,
}

/// Order on the page is order on the device. A pass that `view.plan` leaves out records nothing, and hands on its
/// input or a stand-in. Those that take `&mut radiance` change it in place.
pub fn draw(rec: &mut Recorder, scene: &GpuScene, view: &View, history: &mut History) -> Result<Image> {
    let shadows = shadows::draw(rec, scene, view, &mut history.shadows)?;
    let gbuffer = gbuffer::draw(rec, scene, view)?;
    let occlusion = occlusion::run(rec, view, &gbuffer)?;

    let lighting = Lighting::new(rec, scene, view, &shadows, &occlusion)?;
    // This culls the lights too, a batch at a time.
    let Lit { mut radiance, beneath, mirror } = lighting.run(rec, &gbuffer)?;
    subsurface::run(rec, view, &gbuffer, &beneath, &mut radiance)?;
    bounce::run(rec, &lighting, &gbuffer, &mut radiance)?;
    reflections::run(rec, view, &gbuffer, &mirror, &mut radiance)?;
    transparency::run(rec, &lighting, &gbuffer, &mut radiance)?;
    let radiance = channel::run(rec, scene, view, &gbuffer, &shadows, radiance)?;

    let radiance = anti_aliasing::run(rec, scene, view, &gbuffer, radiance, &mut history.camera)?;
    let metered = exposure::run(rec, view, &radiance)?;
    let glow = bloom::run(rec, view, &radiance)?;
    tone_map::run(rec, scene, view, radiance, &metered, &glow)
}
