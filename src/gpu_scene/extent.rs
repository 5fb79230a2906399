//! Boxes around things, and cutting things into compact sets.

use crate::scene::Mesh;
use glam::{Vec3, Vec3A};

/// A box in a mesh's own coordinates.
#[derive(Clone, Copy)]
pub struct Extent {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Extent {
    pub fn around(boxes: impl Iterator<Item = Self>) -> Self {
        let empty = Self { min: Vec3A::MAX, max: Vec3A::MIN };
        boxes.fold(empty, |all, one| Self { min: all.min.min(one.min), max: all.max.max(one.max) })
    }

    fn of_points(points: impl Iterator<Item = Vec3>) -> Self {
        Self::around(points.map(|point| Self { min: point.into(), max: point.into() }))
    }

    pub fn of(indices: &[u32], mesh: &Mesh) -> Self {
        Self::of_points(indices.iter().map(|&vertex| mesh.positions[vertex as usize]))
    }

    pub fn center(&self) -> Vec3A {
        self.min.midpoint(self.max)
    }
}

/// Splits `items` at the median of their longest axis until each set fits.
pub fn halve<'a, T>(items: &'a mut [T], position: &impl Fn(&T) -> Vec3, fits: &impl Fn(&[T]) -> bool) -> Vec<&'a [T]> {
    if items.len() == 1 || fits(items) {
        return vec![items];
    }
    let Extent { min, max } = Extent::of_points(items.iter().map(position));
    let axis = (max - min).max_position();
    let middle = items.len() / 2;
    items.select_nth_unstable_by(middle, |a, b| position(a)[axis].total_cmp(&position(b)[axis]));
    let (low, high) = items.split_at_mut(middle);
    [low, high].into_iter().flat_map(|half| halve(half, position, fits)).collect()
}
