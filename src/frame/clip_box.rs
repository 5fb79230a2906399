//! Boxes as a camera or a light sees them.

use crate::gpu_scene::Extent;
use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};

/// A box in clip space, as its centre and three half-edges.
#[derive(Clone, Copy)]
pub struct ClipBox {
    center: Vec4,
    axes: [Vec4; 3],
}

impl ClipBox {
    pub fn new(clip_from_mesh: &Mat4, extent: &Extent) -> Self {
        let half = (extent.max - extent.min) / 2.0;
        Self {
            center: clip_from_mesh * extent.center().extend(1.0),
            axes: [0, 1, 2].map(|i| clip_from_mesh.col(i) * half[i]),
        }
    }

    /// The least and greatest of a linear function over the box.
    fn range(&self, function: impl Fn(Vec4) -> Vec4) -> (Vec4, Vec4) {
        let (middle, reach) = (function(self.center), self.axes.iter().map(|&axis| function(axis).abs()).sum::<Vec4>());
        // The margin covers rounding, which is large for a box that reaches far out of the view.
        let reach = reach * 1.000_001;
        (middle - reach, middle + reach)
    }

    pub fn is_outside(&self, range: Option<f32>) -> bool {
        let inside_sides = self.range(|p| p.wwww() + p.xxyy() * Vec4::new(1.0, -1.0, 1.0, -1.0)).1;
        let inside_ends = self.range(|p| Vec4::new(p.z, p.w - p.z, -p.w, 0.0)).1 + Vec4::Z * range.unwrap_or(f32::MAX);
        inside_sides.min(inside_ends).min_element() < 0.0
    }

    pub fn is_past_near_plane(&self) -> bool {
        self.range(|p| p.wwww() - p.zzzz()).0.x > 0.0
    }

    /// The least distance along the axis, or 1 for an orthographic projection.
    pub fn least_w(&self) -> f32 {
        self.range(|p| p).0.w
    }

    /// Grows with the distance, for either kind of projection.
    pub fn order(&self) -> f32 {
        self.center.w - self.center.z
    }

    /// The rectangle that it covers, from -1 to 1, and its nearest depth.
    pub fn footprint(&self) -> (Vec2, Vec2, f32) {
        if !self.is_past_near_plane() {
            return (Vec2::NEG_ONE, Vec2::ONE, 1.0);
        }
        let corners = (0..8).map(|corner| {
            let side = |axis: usize| if corner >> axis & 1 == 0 { self.axes[axis] } else { -self.axes[axis] };
            let point = self.center + side(0) + side(1) + side(2);
            point / point.w
        });
        let (low, high) = corners.fold((Vec4::MAX, Vec4::MIN), |(low, high), point| (low.min(point), high.max(point)));
        (low.xy().clamp(Vec2::NEG_ONE, Vec2::ONE), high.xy().clamp(Vec2::NEG_ONE, Vec2::ONE), high.z)
    }
}
