//! One frame, top to bottom. The viewer, `render` and `bench` all call [`draw`].

mod accumulate;
mod channel;
mod draw_list;
mod gbuffer;
mod light_cull;
mod lighting;
mod lights;
mod occlusion_cull;
mod tone_map;
mod view;
pub mod wireframe;

pub use channel::Channel;
pub use tone_map::backdrop;
pub use view::{Output, Request, Sample, View};

use crate::{
    gpu::{Image, Recorder},
    gpu_scene::GpuScene,
};
use anyhow::Result;

/// Order on the page is order on the device. A pass that has nothing to do hands its input on.
pub fn draw(rec: &mut Recorder, scene: &GpuScene, view: &View) -> Result<Image> {
    let gbuffer = gbuffer::draw(rec, scene, view)?;
    let radiance = match view.channel {
        Some(channel) => channel::run(rec, scene, view, &gbuffer, channel)?,
        None => lighting::run(rec, scene, view, &gbuffer)?,
    };
    let radiance = accumulate::run(rec, view, radiance)?;
    tone_map::run(rec, scene, view, radiance)
}
