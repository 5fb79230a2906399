//! Boxes as a camera or a light sees them.

use crate::gpu_scene::Extent;
use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

/// The camera, or a light that casts shadows.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    pub clip_from_view: Mat4,
    /// The height of its target. If that is infinite, nothing is simplified.
    pub pixels: f32,
    /// Nothing further along its axis matters.
    pub range: Option<f32>,
}

/// A box in clip space, as its centre and three half-edges.
#[derive(Clone, Copy)]
pub struct ClipBox {
    center: Vec4,
    axes: [Vec4; 3],
}

/// The rectangle that a box covers, in a picture that runs from -1 to 1.
#[derive(Clone, Copy)]
pub struct Footprint {
    pub low: Vec2,
    pub high: Vec2,
    pub nearest_depth: f32,
}

/// Of a function over a box.
struct Range {
    least: Vec4,
    greatest: Vec4,
}

impl ClipBox {
    pub fn new(clip_from_mesh: &Mat4, extent: &Extent) -> Self {
        let half = (extent.max - extent.min) / 2.0;
        Self {
            center: clip_from_mesh * extent.center().extend(1.0),
            axes: [0, 1, 2].map(|i| clip_from_mesh.col(i) * half[i]),
        }
    }

    /// The function must be linear.
    fn range(&self, function: impl Fn(Vec4) -> Vec4) -> Range {
        let middle = function(self.center);
        // The margin covers rounding, which is large for a box that reaches far out of the view.
        let reach = 1.000_001 * self.axes.iter().map(|&axis| function(axis).abs()).sum::<Vec4>();
        Range { least: middle - reach, greatest: middle + reach }
    }

    pub fn is_outside(&self, range: Option<f32>) -> bool {
        let inside_sides = self.range(|p| p.wwww() + p.xxyy() * Vec4::new(1.0, -1.0, 1.0, -1.0)).greatest;
        let inside_ends = self.range(|p| Vec4::new(p.z, p.w - p.z, -p.w, 0.0)).greatest;
        inside_sides.min(inside_ends + Vec4::Z * range.unwrap_or(f32::MAX)).min_element() < 0.0
    }

    pub fn is_past_near_plane(&self) -> bool {
        self.range(|p| p.wwww() - p.zzzz()).least.x > 0.0
    }

    /// The least distance along the axis, or 1 for an orthographic projection.
    pub fn least_w(&self) -> f32 {
        self.range(|p| p).least.w
    }

    /// Grows with the distance, for either kind of projection.
    pub fn order(&self) -> f32 {
        self.center.w - self.center.z
    }

    pub fn footprint(&self) -> Footprint {
        if !self.is_past_near_plane() {
            return Footprint { low: Vec2::NEG_ONE, high: Vec2::ONE, nearest_depth: 1.0 };
        }
        let mut low = Vec4::MAX;
        let mut high = Vec4::MIN;
        for corner in 0..8 {
            let side = |axis: usize| if corner >> axis & 1 == 0 { self.axes[axis] } else { -self.axes[axis] };
            let point = self.center + side(0) + side(1) + side(2);
            low = low.min(point / point.w);
            high = high.max(point / point.w);
        }
        let within_picture = |point: Vec4| point.xy().clamp(Vec2::NEG_ONE, Vec2::ONE);
        Footprint { low: within_picture(low), high: within_picture(high), nearest_depth: high.z }
    }
}

impl Viewpoint {
    /// At a distance of 1, or at any if the view is orthographic.
    pub fn pixels_per_unit(&self) -> f32 {
        0.5 * self.pixels * self.clip_from_view.row(1).truncate().length()
    }
}
