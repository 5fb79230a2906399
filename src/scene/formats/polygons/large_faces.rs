//! Triangulating an outline of very many corners in O(n log n).

use std::{cmp::Ordering, collections::BTreeSet};

use glam::DVec2;
use i_triangle::{i_overlay::i_float::int::point::IntPoint, int::unchecked::IntUncheckedTriangulatable};
use rustc_hash::FxHashMap;

/// On a grid of 2^29 steps, where products are exact.
type Point = [i64; 2];

/// Indices into a counter-clockwise outline, three to a triangle. `None` if the outline touches or crosses itself.
pub fn sweep(outline: &[DVec2]) -> Option<Vec<u32>> {
    let scale = f64::from(1 << 28) / outline.iter().map(|point| point.abs().max_element()).fold(0.0, f64::max);
    let mut points: Vec<Point> = outline.iter().map(|point| (*point * scale).round().as_i64vec2().into()).collect();
    let corner_at = FxHashMap::from_iter(points.iter().copied().zip(0..));
    points.dedup();
    points.truncate(points.len() - usize::from(points.first() == points.last()));
    // i_triangle's own validation looks for every crossing, which takes 5 s on a star of 100,000 corners.
    if points.len() < 3 || points.len() != corner_at.len() || !is_simple_and_counter_clockwise(&points) {
        return None;
    }
    let result = Vec::from_iter(points.iter().map(|&[x, y]| IntPoint::new(x as i32, y as i32))).uncheck_triangulate();
    let corner = |index: usize| corner_at.get(&[result.points()[index].x, result.points()[index].y].map(i64::from));
    result.triangle_indices().into_iter().map(|index| corner(index).copied()).collect()
}

/// `Greater` if `point` is to the left of the line from `a` to `b`.
fn side(a: Point, b: Point, point: Point) -> Ordering {
    ((b[0] - a[0]) * (point[1] - a[1])).cmp(&((b[1] - a[1]) * (point[0] - a[0])))
}

/// Its ends are in sweep order. Edges that the sweep line cuts are ordered from bottom to top.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Edge(Point, Point);

impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.0 < other.0 {
            return other.cmp(self).reverse();
        }
        side(other.0, other.1, self.0).then(side(other.0, other.1, self.1))
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Edge {
    /// Whether two edges meet anywhere but at a shared end.
    fn meets(self, other: Self) -> bool {
        let sides = |edge: Self, of: Self| [edge.0, edge.1].map(|end| side(of.0, of.1, end));
        let straddles = |edge, of| sides(edge, of).iter().map(|&side| side as i8).product::<i8>() < 0;
        let ends_on = |edge: Self, on: Self| {
            [edge.0, edge.1].into_iter().any(|end| on.0 < end && end < on.1 && side(on.0, on.1, end).is_eq())
        };
        (straddles(self, other) && straddles(other, self)) || ends_on(self, other) || ends_on(other, self)
    }
}

/// Shamos and Hoey (1976): the first two edges to meet are neighbours on the sweep line just before they do.
/// The points must all differ.
fn is_simple_and_counter_clockwise(points: &[Point]) -> bool {
    let around = |corner: usize| [points.len() - 1, 0, 1].map(|step| points[(corner + step) % points.len()]);
    let mut order = Vec::from_iter(0..points.len());
    order.sort_unstable_by_key(|&corner| points[corner]);
    let [previous, leftmost, next] = around(order[0]);
    let mut cut = BTreeSet::new();
    let neighbours =
        |cut: &BTreeSet<Edge>, edge| [cut.range(..edge).next_back().copied(), cut.range(edge..).next().copied()];
    side(previous, leftmost, next).is_gt()
        && order.into_iter().map(around).all(|[previous, here, next]| {
            let ending = [previous, next].into_iter().filter(|&end| end < here).all(|start| {
                cut.remove(&Edge(start, here))
                    && !matches!(neighbours(&cut, Edge(start, here)), [Some(below), Some(above)] if below.meets(above))
            });
            ending
                && [previous, next].into_iter().filter(|&end| end > here).map(|end| Edge(here, end)).all(|edge| {
                    !neighbours(&cut, edge).into_iter().flatten().any(|other| edge.meets(other)) && cut.insert(edge)
                })
        })
}

/// Whether an outline crosses itself more often than it has corners, judged by a sample of its pairs of edges.
/// Such a scribble has no inside to speak of, and ear clipping would search it for minutes.
pub fn is_tangled(outline: &[DVec2]) -> bool {
    const SAMPLES_PER_EDGE: usize = 16;
    let edge = |index: usize| [outline[index % outline.len()], outline[(index + 1) % outline.len()]];
    let straddles = |[a, b]: [DVec2; 2], [c, d]: [DVec2; 2]| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    let crosses = |&sample: &usize| {
        let scattered = (sample as f64 * 0.618_033_988_749_895).fract() * outline.len() as f64;
        let one = edge(sample);
        let other = edge(scattered as usize);
        straddles(one, other) && straddles(other, one)
    };
    (0..SAMPLES_PER_EDGE * outline.len()).filter(crosses).count() > 2 * SAMPLES_PER_EDGE
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Outlines on a tiny grid are full of touching, overlapping and vertical edges.
    #[test]
    fn sweeps_exactly_the_simple_outlines() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut swept = 0;
        for _ in 0..100_000 {
            let mut points = Vec::from_iter((0..25).map(|cell| [cell % 5, cell / 5]));
            random.shuffle(&mut points);
            points.truncate(random.usize(3..9));
            let ends = || points.iter().zip(points.iter().cycle().skip(1));
            let edges = Vec::from_iter(ends().map(|(&a, &b)| Edge(a.min(b), a.max(b))));
            let is_simple = !edges.iter().any(|edge| edges.iter().any(|other| edge.meets(*other)));
            let twice_area: i64 = ends().map(|(a, b)| a[0] * b[1] - a[1] * b[0]).sum();
            assert_eq!(is_simple_and_counter_clockwise(&points), is_simple && twice_area > 0, "{points:?}");

            let outline = Vec::from_iter(points.iter().map(|&[x, y]| DVec2::new(x as f64, y as f64)));
            if let Some(indices) = sweep(&outline).filter(|_| is_simple) {
                let triangles = indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|i| outline[i as usize]));
                assert_eq!(triangles.map(|[a, b, c]| (b - a).perp_dot(c - a).abs()).sum::<f64>(), twice_area as f64);
                swept += 1;
            }
        }
        assert!(swept > 1000);
    }
}
