//! What one frame is asked for.

use super::{Channel, RADIANCE};
use crate::{gpu::Format, scene::Camera};
use glam::{UVec2, Vec2};

#[derive(Clone, Copy, PartialEq)]
pub struct Request {
    pub camera: Camera,
    pub size: UVec2,
    /// The width over the height of what the camera sees. Only a draft's pixels may be other than square.
    pub aspect: f32,
    pub sample: Sample,
    /// Whether this is one of a run of frames with a moving camera, to be blended with those before it.
    pub temporal: bool,
    pub channel: Option<Channel>,
    pub output: Output,
    pub reuse: Reuse,
}

impl Request {
    /// One sample of a still picture.
    pub fn still(camera: Camera, size: UVec2, sample: Sample) -> Self {
        let (aspect, output, reuse) = (size.x as f32 / size.y as f32, Output::Display, Reuse::Unchanged);
        Self { camera, size, aspect, sample, temporal: false, channel: None, output, reuse }
    }

    /// Half floats serve a display, once the light is exposed. A linear picture must hold any light.
    pub fn radiance_format(&self) -> Format {
        if self.output == Output::Linear { Format::R32G32B32A32_SFLOAT } else { RADIANCE }
    }

    pub fn moving(camera: Camera, size: UVec2, reuse: Reuse) -> Self {
        Self { temporal: true, reuse, ..Self::still(camera, size, Sample::ONLY) }
    }
}

/// Which shadow maps may be kept from earlier frames.
#[derive(Clone, Copy, PartialEq)]
pub enum Reuse {
    /// For a benchmark.
    Nothing,
    Unchanged,
    /// A sun's cascades also stay where they were, and so get coarse as the camera leaves them.
    WithoutFollowing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    /// 8-bit sRGB codes.
    Display,
    /// Exposed radiance, or a channel's raw values, as 32-bit floats.
    Linear,
}

/// Which of a picture's jittered frames this is.
#[derive(Clone, Copy, PartialEq)]
pub struct Sample {
    pub index: u32,
    pub count: u32,
}

impl Sample {
    pub const ONLY: Self = Self { index: 0, count: 1 };

    /// From the pixel's centre: a Hammersley set, moved so that its mean is that centre.
    pub(super) fn jitter(self) -> Vec2 {
        let inverse = |index: u32| index.reverse_bits() as f32 / 2f32.powi(32);
        let mean = (0..self.count).map(inverse).sum::<f32>() / self.count as f32;
        Vec2::new(inverse(self.index) - mean, (self.index as f32 + 0.5) / self.count as f32 - 0.5)
    }
}
