//! Axis-aligned boxes.

use glam::{BVec3, DAffine3, DVec3};
use serde::Serialize;

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bounds {
    /// Its least corner.
    pub min: DVec3,
    /// Its greatest corner.
    pub max: DVec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    /// Holds no point, so its union with any box is that box.
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    /// The least box around the points.
    pub fn of(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    /// Whether it holds no point.
    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// The origin for an empty box.
    pub fn center(&self) -> DVec3 {
        if self.is_empty() { DVec3::ZERO } else { self.min.midpoint(self.max) }
    }

    /// Half the diagonal; 0 for an empty box.
    pub fn radius(&self) -> f64 {
        if self.is_empty() { 0.0 } else { self.min.distance(self.max) / 2.0 }
    }

    /// Its longest side once it is placed, however that turns it. 0 for an empty box.
    pub(crate) fn longest_side(&self, transform: &DAffine3) -> f64 {
        let stretch = DVec3::from_array([0, 1, 2].map(|axis| transform.matrix3.col(axis).length()));
        ((self.max - self.min) * stretch).max_element().max(0.0)
    }

    /// The gap between two boxes, or 0 if they meet.
    pub(crate) fn distance(&self, other: &Self) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(DVec3::ZERO).length()
    }

    pub(crate) fn distance_to(&self, point: DVec3) -> f64 {
        self.distance(&Self { min: point, max: point })
    }

    pub(crate) fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|i| DVec3::select(BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0), self.max, self.min))
    }

    pub(crate) fn including(self, point: DVec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    /// The least box around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// The box around the transformed box.
    pub fn transformed(&self, transform: &DAffine3) -> Self {
        if self.is_empty() { *self } else { Self::of(self.corners().map(|corner| transform.transform_point3(corner))) }
    }
}
