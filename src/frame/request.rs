//! What one frame is asked for.

use super::channel::Channel;
use crate::{gpu::Format, scene::Camera};
use glam::{UVec2, Vec2};

#[derive(Clone, Copy, PartialEq)]
pub struct Request {
    pub camera: Camera,
    /// Of the finished picture, which gives the camera its aspect.
    pub picture_size: UVec2,
    /// Of this frame. It is smaller for a draft, which is stretched over the picture, and for a tile.
    pub size: UVec2,
    pub tile: Tile,
    pub sample: Sample,
    /// Whether this is one of a run of frames with a moving camera, to be blended with those before it.
    pub temporal: bool,
    /// Whether it is to be quick, and so by the raster method whatever the scene's is.
    pub is_draft: bool,
    /// Whether a still picture measures bounced light for the drafts after it, and a draft shows that.
    pub keeps_bounced_light: bool,
    pub channel: Option<Channel>,
    pub output: Output,
    pub reuse: Reuse,
}

impl Request {
    /// One sample of a still picture.
    pub fn still(camera: Camera, size: UVec2, sample: Sample) -> Self {
        Self {
            camera,
            picture_size: size,
            size,
            tile: Tile::WHOLE,
            sample,
            temporal: false,
            is_draft: false,
            keeps_bounced_light: false,
            channel: None,
            output: Output::Display,
            reuse: Reuse::Unchanged,
        }
    }

    pub fn moving(camera: Camera, size: UVec2, reuse: Reuse) -> Self {
        Self { temporal: true, is_draft: true, reuse, ..Self::still(camera, size, Sample::ONLY) }
    }

    pub fn for_tile(self, tile: Tile) -> Self {
        Self { tile, size: (self.picture_size + tile.stride - 1) / tile.stride, ..self }
    }

    pub fn starts_a_still(&self) -> bool {
        !self.temporal && self.sample.index == 0
    }

    /// Half floats serve a display, once the light is exposed. A linear picture must hold any light.
    pub fn radiance_format(&self) -> Format {
        if self.output == Output::Linear { Format::R32G32B32A32_SFLOAT } else { Format::R16G16B16A16_SFLOAT }
    }
}

/// A part of a large picture: every `stride`th pixel each way, from `offset` on (interleaved sampling: Keller and
/// Heidrich 2001). Each tile sees the whole view, so the passes that look across the picture leave no seams.
#[derive(Clone, Copy, PartialEq)]
pub struct Tile {
    pub stride: u32,
    pub offset: UVec2,
}

impl Tile {
    pub const WHOLE: Self = Self { stride: 1, offset: UVec2::ZERO };

    pub fn all(stride: u32) -> impl Iterator<Item = Self> {
        (0..stride * stride).map(move |index| Self { stride, offset: UVec2::new(index % stride, index / stride) })
    }

    /// The others keep what this one finds out about the whole picture.
    pub fn is_first(self) -> bool {
        self.offset == UVec2::ZERO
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
