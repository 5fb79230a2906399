//! Tells what a model or a scene is of from specks that lie far from it: a marker that was left at the origin, or a
//! stray face. Pieces count by their area, so one that has none counts for nothing.

use glam::DVec3;
use rayon::prelude::*;

use super::{Bounds, Instance, Scene};

/// The bulk is what lies within this many standard deviations of the centre. By Chebyshev's inequality, that leaves
/// out at most 1% of the area.
const BULK: f64 = 10.0;
/// A piece belongs to the subject if it is within this many of the subject's radii of it.
const NEAR: f64 = 4.0;
/// Most scenes are plainly of one piece, which this many triangles are enough to show.
pub const SAMPLES: usize = 4096;
/// A mesh with more instances than this is taken whole.
const CROWD: usize = 16;
const MOST_ROUNDS: usize = 8;

#[derive(Clone, Copy)]
pub struct Piece {
    bounds: Bounds,
    area: f64,
}

impl Piece {
    /// A triangle has no area if it is no wider than rounding could make it. `magnitude` is that of the numbers that
    /// were rounded.
    pub fn triangle([a, b, c]: [DVec3; 3], magnitude: f64) -> Self {
        let bounds = Bounds::of([a, b, c]);
        let length = 2.0 * bounds.radius();
        let area = (b - a).cross(c - a).length() / 2.0;
        Self { bounds, area: if area > 2e-7 * length * length.max(magnitude) { area } else { 0.0 } }
    }
}

/// The box around all but the specks. `pieces` gives about every nth triangle, and `whole` holds them all.
pub fn bounds<P: ParallelIterator<Item = Piece>>(whole: Bounds, stride: usize, pieces: impl Fn(usize) -> P) -> Bounds {
    let whole = with_area(whole, stride, &pieces);
    let is_compact = |spread: &Spread| whole.radius() <= BULK / 2.0 * spread.deviation;
    let everything = Spread { center: whole.center(), deviation: f64::INFINITY };
    if stride > 1 && everything.of_bulk(pieces(stride)).is_some_and(|sampled| is_compact(&sampled)) {
        return whole;
    }

    // A far piece widens the spread, so this is repeated until it stops narrowing.
    let mut spread = everything;
    for _ in 0..MOST_ROUNDS {
        let Some(narrower) = spread.of_bulk(pieces(1)).filter(|narrower| !is_compact(narrower)) else { return whole };
        if std::mem::replace(&mut spread, narrower).deviation < 2.0 * narrower.deviation {
            break;
        }
    }

    // A mast or a cable is far from the bulk at its end, but leads there without a gap.
    let around = |is_in: &(dyn Fn(&Piece) -> bool + Sync)| {
        let kept = pieces(1).filter(|piece| piece.area > 0.0 && is_in(piece));
        kept.map(|piece| piece.bounds).reduce(Bounds::default, Bounds::union)
    };
    let mut subject = around(&|piece| spread.holds(piece));
    for _ in 0..MOST_ROUNDS {
        let grown = around(&|piece| piece.bounds.distance(&subject) <= NEAR * subject.radius());
        if grown == subject {
            return if whole.radius() > 2.0 * subject.radius() && !subject.is_empty() { subject } else { whole };
        }
        subject = grown;
    }
    whole
}

/// `whole`, unless faces of no area reach well out of the rest.
fn with_area<P: ParallelIterator<Item = Piece>>(whole: Bounds, stride: usize, pieces: &impl Fn(usize) -> P) -> Bounds {
    let around = |stride: usize, least_area: f64| {
        let kept = pieces(stride).filter(|piece| piece.area >= least_area);
        kept.map(|piece| piece.bounds).reduce(Bounds::default, Bounds::union)
    };
    let fills = |inner: Bounds, outer: Bounds, margin: f64| {
        (inner.min - outer.min).max(outer.max - inner.max).max_element() <= margin * inner.radius()
    };
    if stride > 1 && fills(around(stride, f64::MIN_POSITIVE), whole, 0.1) {
        return whole;
    }
    let solid = around(1, f64::MIN_POSITIVE);
    if solid.is_empty() || fills(solid, around(1, 0.0), 0.02) { whole } else { solid }
}

/// Where the area lies.
#[derive(Clone, Copy)]
struct Spread {
    center: DVec3,
    deviation: f64,
}

/// Sums over pieces, each times its area.
#[derive(Default)]
struct Moments {
    area: f64,
    offset: DVec3,
    squared_distance: f64,
}

impl Spread {
    fn holds(&self, piece: &Piece) -> bool {
        piece.bounds.center().distance(self.center) <= BULK * self.deviation
    }

    /// That of the pieces that this one holds. `None` if they have no area.
    fn of_bulk(&self, pieces: impl ParallelIterator<Item = Piece>) -> Option<Self> {
        let moments = pieces.filter(|piece| self.holds(piece)).map(|Piece { bounds, area }| {
            let offset = bounds.center() - self.center;
            let squared_distance = offset.length_squared() + bounds.radius().powi(2) / 3.0;
            Moments { area, offset: area * offset, squared_distance: area * squared_distance }
        });
        let sum = moments.reduce(Moments::default, |a, b| Moments {
            area: a.area + b.area,
            offset: a.offset + b.offset,
            squared_distance: a.squared_distance + b.squared_distance,
        });
        let shift = sum.offset / sum.area;
        // The margin covers what the subtraction loses to rounding.
        let variance = sum.squared_distance / sum.area - (1.0 - 1e-12) * shift.length_squared();
        (sum.area > 0.0).then(|| Self { center: self.center + shift, deviation: variance.max(0.0).sqrt() })
    }
}

/// A scene, cut into pieces.
struct Pieces<'a> {
    scene: &'a Scene,
    /// Each is one piece, as a cloud is.
    crowds: Vec<&'a Instance>,
    /// Each of their triangles is one.
    others: Vec<&'a Instance>,
}

impl<'a> Pieces<'a> {
    fn of(scene: &'a Scene) -> Self {
        let mut instance_counts = vec![0; scene.meshes.len()];
        scene.instances.iter().for_each(|instance| instance_counts[instance.mesh] += 1);
        let is_whole = |instance: &&Instance| {
            instance_counts[instance.mesh] > CROWD || !scene.meshes[instance.mesh].patches.is_empty()
        };
        let (crowds, others) = scene.instances.iter().partition(is_whole);
        Self { scene, crowds, others }
    }

    /// The stride that gives about `SAMPLES` triangles.
    fn sampling_stride(&self) -> usize {
        let count: usize = self.others.iter().map(|instance| self.scene.meshes[instance.mesh].indices.len() / 3).sum();
        count.div_ceil(SAMPLES)
    }

    fn every(&self, stride: usize) -> impl ParallelIterator<Item = Piece> {
        let whole_instance = |instance: &&Instance| {
            let bounds = self.scene.meshes[instance.mesh].bounds.transformed(&instance.world_from_model);
            Piece { bounds, area: bounds.radius().powi(2) }
        };
        let triangles = move |instance: &&Instance| {
            let mesh = &*self.scene.meshes[instance.mesh];
            // A small mesh is looked at closely, however large the others are.
            let stride = stride.clamp(1, 1 + mesh.indices.len() / 3 / 256);
            let world_from_model = instance.world_from_model;
            let scale = world_from_model.matrix3.determinant().abs().cbrt();
            mesh.indices.as_chunks::<3>().0.par_iter().step_by(stride).map(move |triangle| {
                let in_mesh = triangle.map(|vertex| mesh.positions[vertex as usize].as_dvec3());
                let in_world = in_mesh.map(|position| world_from_model.transform_point3(mesh.origin + position));
                let piece = Piece::triangle(in_world, scale * in_mesh[0].length());
                Piece { area: piece.area * stride as f64, ..piece }
            })
        };
        self.others.par_iter().flat_map(triangles).chain(self.crowds.par_iter().map(whole_instance))
    }
}

pub fn of_scene(scene: &Scene) -> Bounds {
    let pieces = Pieces::of(scene);
    bounds(scene.bounds(), pieces.sampling_stride(), |stride| pieces.every(stride))
}

/// Whether the subject is in parts that lie so far apart that each is a dot in a picture of them all.
pub fn is_scattered(scene: &Scene) -> bool {
    const SLICES: f64 = 64.0;
    const MOST_FILLED: u32 = 6;
    let pieces = Pieces::of(scene);
    let filled_slices = |around: Bounds| {
        let axis = (around.max - around.min).max_position();
        let slice =
            |point: DVec3| ((point - around.min) / (around.max - around.min) * SLICES)[axis].clamp(0.0, 63.0) as u32;
        let slices = |Piece { bounds, .. }| {
            let first = slice(bounds.center() - bounds.radius());
            let last = slice(bounds.center() + bounds.radius());
            (u64::MAX << first) & (u64::MAX >> (63 - last))
        };
        pieces.every(pieces.sampling_stride()).map(slices).reduce(|| 0, |a, b| a | b).count_ones()
    };
    let is_sparse = |around: Bounds| around.radius() > 0.0 && filled_slices(around) <= MOST_FILLED;
    is_sparse(scene.bounds()) && is_sparse(scene.subject_bounds())
}
