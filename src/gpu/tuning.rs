//! All that is done differently on different devices, for speed. None of it changes a still picture.

use super::DeviceKind;
use anyhow::{Context, Result};
use std::env;

/// How work is arranged for a kind of device.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// Of a lighting tile's 64 pixels. A GPU wants a thread for each. A software driver is quickest with one vector
    /// that steps through them.
    pub threads_per_tile: u32,
    /// Whether shadows, the environment and the lights each get a pass of their own. A GPU hides the wait for memory
    /// by running many waves, and the one shader that does all three takes too many registers for that. A software
    /// driver would only pay for reading each pixel three times.
    pub splits_lighting: bool,
    /// Whether rays go through `VK_KHR_ray_query`, if the device has it. lavapipe's is slower than our own walk of a
    /// tree.
    pub ray_queries: bool,
    /// Whether compiled compute shaders are kept on disk, by `shader_object.rs`. A GPU's driver does that itself.
    pub keeps_shader_binaries: bool,
    /// A GPU gains more from few changes of state than from strict depth order, and a software driver the opposite.
    pub sorts_draws_by_state: bool,
    /// Occlusion culling costs more than it saves with fewer triangles than this...
    pub occlusion_culling_triangles: f32,
    /// ...plus this many for each pixel.
    pub occlusion_culling_triangles_per_pixel: f32,
    /// Whether a moving view has anisotropic filtering, as a still picture always does. It costs a software driver up
    /// to ten times as much as trilinear.
    pub anisotropic_while_moving: bool,
    /// Whether soft shadows get all their taps in the viewer's frames on the way to a traced picture. With few they
    /// are stippled, but all are too slow for a software driver.
    pub smooth_shadows_while_moving: bool,
    /// The most work in one submission, which the system's watchdog allows about two seconds. One unit is the shading
    /// of one pixel by one light, of which an old laptop does 2^29 a second.
    pub work_per_submission: u64,
    /// The viewer answers its user between steps of tracing, which each measure this many pixels.
    pub traced_pixels_per_step: u64,
    /// The viewer's first draft has this share of the window's width and height.
    pub first_draft_scale: f32,
    /// Frames in flight keep a GPU busy. On the processor they would only make the window lag.
    pub viewer_waits_for_frames: bool,
    /// Mesa 26's lavapipe compiles about 1 MB of code for each size of picture, and frees it only when the device
    /// closes. So the viewer opens the device afresh after this many.
    pub most_picture_sizes: usize,
}

impl Tuning {
    /// For a GPU with memory of its own.
    pub const DISCRETE: Self = Self {
        threads_per_tile: 64,
        splits_lighting: true,
        ray_queries: true,
        keeps_shader_binaries: false,
        sorts_draws_by_state: true,
        occlusion_culling_triangles: 100_000.0,
        occlusion_culling_triangles_per_pixel: 0.0,
        anisotropic_while_moving: true,
        smooth_shadows_while_moving: true,
        work_per_submission: 1 << 32,
        traced_pixels_per_step: 1 << 22,
        first_draft_scale: 1.0,
        viewer_waits_for_frames: false,
        most_picture_sizes: usize::MAX,
    };

    /// For a GPU that may be small and old.
    pub const INTEGRATED: Self =
        Self { work_per_submission: 1 << 28, traced_pixels_per_step: 1 << 18, ..Self::DISCRETE };

    /// For a driver that runs on the processor.
    pub const SOFTWARE: Self = Self {
        threads_per_tile: 8,
        splits_lighting: false,
        ray_queries: false,
        keeps_shader_binaries: true,
        sorts_draws_by_state: false,
        occlusion_culling_triangles: 0.0,
        occlusion_culling_triangles_per_pixel: 1.0 / 8.0,
        anisotropic_while_moving: false,
        smooth_shadows_while_moving: false,
        work_per_submission: 1 << 32,
        traced_pixels_per_step: 1 << 16,
        first_draft_scale: 0.5,
        viewer_waits_for_frames: true,
        most_picture_sizes: 48,
    };

    /// `BURNISH_TUNING` may name another kind than the device's own.
    pub(super) fn for_device(kind: DeviceKind) -> Result<Self> {
        let kind = match env::var("BURNISH_TUNING") {
            Ok(name) => name.parse().context("BURNISH_TUNING must be discrete, integrated or software")?,
            Err(_) => kind,
        };
        Ok(match kind {
            DeviceKind::Discrete => Self::DISCRETE,
            DeviceKind::Integrated | DeviceKind::Virtual => Self::INTEGRATED,
            DeviceKind::Software => Self::SOFTWARE,
        })
    }
}
