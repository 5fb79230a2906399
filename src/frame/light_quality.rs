//! How finely and how hard the hybrid method measures light.

use super::{lens::LENS_SAMPLES, light_layers::Effort};
use crate::{gpu::Gpu, gpu_scene::GpuScene};
use glam::{UVec2, Vec2};

/// A frame of more pixels has its light measured on a G-buffer of this many.
const MOST_PIXELS: f32 = 2560.0 * 1440.0;
/// One for each part of the BSDF, and one for shadows.
const MOST_LAYERS: f32 = 5.0;
/// The efforts below are for a picture of this many pixels and samples.
const USUAL_PIXELS: f32 = 640.0 * 360.0;
pub const USUAL_SAMPLES: u32 = 8;

#[derive(Clone, Copy)]
pub struct Quality {
    /// Of the G-buffer that light is measured on.
    pub size: UVec2,
    /// Light from wide sources has no sharp edges, so in a large picture it is measured at every so manyth pixel.
    pub stride: u32,
    pub effort: Effort,
}

impl Quality {
    /// More samples than the usual also buy finer and smoother light.
    pub fn new(gpu: &Gpu, scene: &GpuScene, frame_size: UVec2, samples: u32) -> Self {
        let frame_size = frame_size.as_vec2();
        let fitting = gpu.max_image_size() as f32 / (frame_size * Vec2::new(1.0, MOST_LAYERS)).max_element();
        let size = frame_size * (MOST_PIXELS / frame_size.element_product()).sqrt().min(fitting).min(1.0);

        let samples = if scene.settings.aperture > 0.0 { samples / LENS_SAMPLES } else { samples };
        let samples = samples.max(USUAL_SAMPLES);
        let care = (samples as f32 / USUAL_SAMPLES as f32).sqrt();
        let fineness = (size.element_product() / USUAL_PIXELS).sqrt();
        let coarseness = if scene.environment_maps.has_sun { fineness / 2.0 } else { fineness.powf(0.8) };
        let stride = (coarseness / care).round().max(1.0);
        // A finer layer has more neighbours to blur with.
        let layer_fineness = (fineness / stride).max(1.0);
        let effort = Effort {
            most_rounds: samples / 2,
            most_noise: 0.1 * layer_fineness / care,
            samples: if layer_fineness < 1.5 * care { 2 } else { 1 },
        };
        Self { size: size.as_uvec2().max(UVec2::ONE), stride: stride as u32, effort }
    }
}
