//! The texels of an image that triangles use, found by drawing them at their texture coordinates.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use glam::{Affine2, UVec2, Vec2};
use rayon::prelude::*;

use crate::scene::data::Mesh;

/// A chart's edge often lies on that of a texel. It must cross by this much of one for the next to count.
const TOLERANCE: f32 = 1.0 / 64.0;
/// Triangles over more rows than this are drawn once however often they are repeated, as a tree's leaves are.
const LARGE: f32 = 32.0;

/// Triangles, and how a map is laid on them.
#[derive(Clone, Copy)]
pub struct Mapped<'a> {
    pub mesh: &'a Mesh,
    pub part: usize,
    pub image_from_uv: Affine2,
    pub second_uvs: bool,
    /// Along both axes. Otherwise it repeats along both.
    pub clamp: bool,
}

/// A bit for each texel, with the top row first.
pub struct Charts {
    size: UVec2,
    words: Vec<AtomicU64>,
}

impl Charts {
    /// `None` if the triangles lie over each other so often that the image can't be an atlas of them.
    pub fn draw(size: UVec2, all: &[Mapped]) -> Option<Self> {
        let words = (0..size.x.div_ceil(64) * size.y).map(|_| AtomicU64::new(0)).collect();
        let charts = Self { size, words };
        let mut large = Vec::new();
        for mapped in all {
            let triangles = mapped.mesh.indices_of(&mapped.mesh.parts[mapped.part]).as_chunks::<3>().0;
            let placed = triangles.par_iter().map(|triangle| charts.place(mapped, triangle));
            large.par_extend(placed.filter(|triangle| {
                let is_large = triangle.extent().y > LARGE;
                if !is_large {
                    charts.fill(triangle);
                }
                is_large
            }));
        }
        let bits = |triangle: &Triangle| (bytemuck::cast::<_, [u32; 6]>(triangle.corners), triangle.clamp);
        large.par_sort_unstable_by_key(bits);
        large.dedup_by_key(|triangle| bits(triangle));

        let words_under = |triangle: &Triangle| triangle.extent().y * (1.0 + triangle.extent().x / 64.0);
        let work: f64 = large.iter().map(|triangle| f64::from(words_under(triangle))).sum();
        if work > 1e6 + size.as_dvec2().element_product() || work.is_nan() {
            return None;
        }
        large.par_iter().for_each(|triangle| charts.fill(triangle));
        Some(charts)
    }

    /// For each texel of a row, whether it is used.
    pub fn row(&self, y: usize) -> impl Iterator<Item = bool> {
        let words = self.words_of_row(y).iter().map(|word| word.load(Relaxed));
        words.flat_map(|word| (0..64).map(move |bit| word >> bit & 1 == 1)).take(self.size.x as usize)
    }

    pub fn use_every_texel(&self) -> bool {
        let used: u64 = self.words.iter().map(|word| u64::from(word.load(Relaxed).count_ones())).sum();
        used == self.size.as_u64vec2().element_product()
    }

    fn words_of_row(&self, y: usize) -> &[AtomicU64] {
        let count = self.size.x.div_ceil(64) as usize;
        &self.words[y * count..][..count]
    }

    fn place(&self, mapped: &Mapped, vertices: &[u32; 3]) -> Triangle {
        let corner = |vertex: u32| {
            let uv = mapped.mesh.uvs_for(mapped.second_uvs).get(vertex as usize).copied().unwrap_or_default();
            let uv = mapped.image_from_uv.transform_point2(uv);
            Vec2::new(uv.x, 1.0 - uv.y) * self.size.as_vec2()
        };
        Triangle { corners: vertices.map(corner), clamp: mapped.clamp }
    }

    /// Marks every texel that the triangle touches.
    fn fill(&self, triangle: &Triangle) {
        let [a, b, c] = triangle.corners;
        let (first_row, last_row) = touched(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
        let (width, height) = self.size.as_i64vec2().into();
        for row in first_row..=last_row {
            let (left, right) = triangle.span_between(row as f32, row as f32 + 1.0);
            let (first, last) = touched(left, right);
            if triangle.clamp {
                self.mark(row.clamp(0, height - 1), first.clamp(0, width - 1), last.clamp(0, width - 1));
            } else {
                let start = first.rem_euclid(width);
                let end = start + (last - first).min(width - 1);
                self.mark(row.rem_euclid(height), start, end.min(width - 1));
                self.mark(row.rem_euclid(height), 0, end - width);
            }
        }
    }

    /// From `first` to `last`, both included.
    fn mark(&self, row: i64, first: i64, last: i64) {
        let words = self.words_of_row(row as usize);
        for index in first >> 6..=last >> 6 {
            let from = (first - 64 * index).max(0);
            let to = (last - 64 * index).min(63);
            let bits = u64::MAX << from & u64::MAX >> (63 - to);
            let word = &words[index as usize];
            if word.load(Relaxed) & bits != bits {
                word.fetch_or(bits, Relaxed);
            }
        }
    }
}

/// The first and last texel that a stretch touches. A point on the edge between two touches both.
fn touched(from: f32, to: f32) -> (i64, i64) {
    let texel = |at: f32| i64::from(at.floor() as i32);
    let first = texel(from + TOLERANCE);
    let last = texel(to - TOLERANCE);
    (first.min(last), first.max(last))
}

struct Triangle {
    /// In texels.
    corners: [Vec2; 3],
    clamp: bool,
}

impl Triangle {
    fn extent(&self) -> Vec2 {
        let [a, b, c] = self.corners;
        a.max(b).max(c) - a.min(b).min(c)
    }

    /// Its least and greatest x between two heights.
    fn span_between(&self, top: f32, bottom: f32) -> (f32, f32) {
        let mut left = f32::MAX;
        let mut right = f32::MIN;
        let mut include = |x: f32| (left, right) = (left.min(x), right.max(x));
        for (index, from) in self.corners.into_iter().enumerate() {
            let to = self.corners[(index + 1) % 3];
            if (top - TOLERANCE..=bottom + TOLERANCE).contains(&from.y) {
                include(from.x);
            }
            for y in [top, bottom].into_iter().filter(|&y| (from.y < y) != (to.y < y)) {
                include(from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y));
            }
        }
        (left, right)
    }
}
