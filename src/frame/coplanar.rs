//! Deciding between surfaces that lie in one plane, whose depths differ only by rounding.
//!
//! Each is moved by a few steps. A step is larger than any rounding, in a pass or between two passes, and far smaller
//! than a pixel.

/// As a share of the depth.
const STEP: f32 = 4e-6;
/// As a share of the depth's change over a pixel. Most rasterisers move each vertex by up to 1/256 of one.
const SLOPE_STEP: f32 = 1.0 / 32.0;
/// A face that looks away goes this many steps behind its twin.
const YIELDING_STEPS: f32 = 4.0;
/// Translucent materials take turns among this many steps.
const RANKS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub struct Bias {
    /// Towards the eye.
    steps: f32,
    /// How far behind a layer it must lie to be in the next.
    gap_steps: f32,
}

impl Bias {
    pub const NONE: Self = Self { steps: 0.0, gap_steps: 0.5 };
    /// A face that lost to its twin is no layer of its own either.
    pub const YIELDING: Self = Self { steps: -YIELDING_STEPS, gap_steps: 2.0 * YIELDING_STEPS };

    /// For the translucent material that has so many others before it. Of two in one plane, each is a layer.
    pub fn of_rank(rank: usize) -> Self {
        Self { steps: (rank % RANKS) as f32, ..Self::NONE }
    }

    pub fn depth_scale(self) -> f32 {
        1.0 + STEP * self.steps
    }

    pub fn slope(self) -> f32 {
        SLOPE_STEP * self.steps
    }

    pub fn gap(self) -> f32 {
        STEP * self.gap_steps
    }

    pub fn slope_gap(self) -> f32 {
        SLOPE_STEP * self.gap_steps
    }
}
