//! Texture coordinates for faces that have none. Each is projected along the axis that it faces most, and the map
//! spans the model's longest side once.

use glam::{DVec2, DVec3, Vec2};

use crate::scene::data::Bounds;

pub struct BoxMapping {
    corner: DVec3,
    side: f64,
}

impl BoxMapping {
    pub fn around(bounds: Bounds) -> Self {
        Self { corner: bounds.min, side: (bounds.max - bounds.min).max_element().max(f64::MIN_POSITIVE) }
    }

    pub fn axis([a, b, c]: [DVec3; 3]) -> usize {
        (b - a).cross(c - a).abs().max_position()
    }

    pub fn uv(&self, position: DVec3, axis: usize) -> Vec2 {
        let at = (position - self.corner) / self.side;
        [DVec2::new(-at.z, at.y), DVec2::new(at.x, -at.z), DVec2::new(at.x, at.y)][axis].as_vec2()
    }
}
