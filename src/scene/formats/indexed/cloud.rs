//! Readies a cloud of points to be drawn as a surface. It is halved again and again, into patches and then into
//! clumps of neighbours. How a clump is spread gives its points a normal, and a radius that closes the gaps between them
//! (Pauly, Gross and Kobbelt 2002).

use glam::{Mat3A, Vec3, Vec3A};
use rayon::prelude::*;

use crate::scene::data::{Mesh, Patch};

const CLUMP_POINTS: usize = 24;
/// As a multiple of the points' spacing. Discs of this radius, strewn at random, cover 99% of a surface.
const RADIUS: f32 = 1.2;
/// As a share of the model's diagonal.
const MOST_RADIUS: f64 = 1.0 / 200.0;
/// A stray point's clump is wide, so no radius is more than this many times its patch's median.
const MOST_OVER_MEDIAN: f32 = 2.0;

#[derive(Clone, Copy)]
struct Point {
    position: Vec3,
    vertex: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Surfel {
    pub vertex: u32,
    normal: Vec3,
    pub radius: f32,
}

pub struct Survey {
    /// Patch by patch.
    pub points: Vec<Surfel>,
    patch_sizes: Vec<usize>,
}

/// A mesh of these vertices alone, all in `part`.
pub fn of(mesh: &Mesh, vertices: Vec<u32>, part: usize, model_size: f64) -> Mesh {
    let Survey { points, patch_sizes } = survey(mesh, vertices, (model_size * MOST_RADIUS) as f32);
    let mut cloud = mesh.select_vertices(&Vec::from_par_iter(points.par_iter().map(|point| point.vertex)));
    let normal = |(index, point): (usize, &Surfel)| {
        cloud.normals.get(index).copied().filter(|given| *given != Vec3::ZERO).unwrap_or(point.normal)
    };
    cloud.normals = points.par_iter().enumerate().map(normal).collect();
    cloud.radii = points.par_iter().map(|point| point.radius).collect();
    let mut end = 0;
    for size in patch_sizes {
        cloud.patches.push(Patch { part, vertices: end..end + size as u32 });
        end += size as u32;
    }
    cloud
}

pub fn survey(mesh: &Mesh, vertices: Vec<u32>, most_radius: f32) -> Survey {
    let point = |vertex: u32| Point { position: mesh.positions[vertex as usize], vertex };
    let mut all: Vec<Point> = vertices.into_par_iter().map(point).collect();
    let mut points = vec![Surfel::default(); all.len()];
    let patch_sizes = survey_patches(&mut all, &mut points, most_radius);
    Survey { points, patch_sizes }
}

/// Returns their sizes.
fn survey_patches(points: &mut [Point], surfels: &mut [Surfel], most_radius: f32) -> Vec<usize> {
    if points.len() <= Patch::MOST_POINTS {
        survey_patch(points, surfels, most_radius);
        return vec![points.len()];
    }
    let middle = halve(points);
    let (low_points, high_points) = points.split_at_mut(middle);
    let (low_surfels, high_surfels) = surfels.split_at_mut(middle);
    let (low, high) = rayon::join(
        || survey_patches(low_points, low_surfels, most_radius),
        || survey_patches(high_points, high_surfels, most_radius),
    );
    [low, high].concat()
}

fn survey_patch(points: &mut [Point], surfels: &mut [Surfel], most_radius: f32) {
    let mut in_order = Vec::with_capacity(points.len());
    survey_clumps(points, &mut in_order);
    let mut radii = Vec::from_iter(in_order.iter().step_by(CLUMP_POINTS).map(|surfel| surfel.radius));
    radii.sort_unstable_by(f32::total_cmp);
    let median = radii.get(radii.len() / 2).copied().filter(|median| *median > 0.0).unwrap_or(most_radius);
    let most_radius = most_radius.min(MOST_OVER_MEDIAN * median);

    // Every 4^k-th comes first, for ever smaller k. Neighbours are in order, so each of those is an even sample.
    let coarsest = 4usize.pow(Patch::MOST_POINTS.ilog(4));
    let strides = std::iter::successors(Some(coarsest), |stride| (*stride > 1).then_some(stride / 4));
    let count = in_order.len();
    let at_stride =
        |stride: usize| (0..count).step_by(stride).filter(move |index| stride == coarsest || index % (4 * stride) != 0);
    for (surfel, index) in surfels.iter_mut().zip(strides.flat_map(at_stride)) {
        let radius = in_order[index].radius;
        *surfel =
            Surfel { radius: if radius > 0.0 { radius.min(most_radius) } else { most_radius }, ..in_order[index] };
    }
}

fn survey_clumps(points: &mut [Point], surfels: &mut Vec<Surfel>) {
    if points.len() > CLUMP_POINTS {
        let middle = halve(points);
        survey_clumps(&mut points[..middle], surfels);
        return survey_clumps(&mut points[middle..], surfels);
    }
    let count = points.len() as f32;
    let mean = points.iter().map(|point| Vec3A::from(point.position)).sum::<Vec3A>() / count;
    let mut covariance = Mat3A::ZERO;
    for point in points.iter() {
        let offset = Vec3A::from(point.position) - mean;
        covariance += Mat3A::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
    }
    let variance = (covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z) / count;
    let Mat3A { x_axis, y_axis, z_axis } = covariance / (variance * count);

    // The adjugate's largest eigenvalue is the product of the two largest here, and its vector is the normal.
    let adjugate = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    let diagonal = Vec3::new(adjugate.x_axis.x, adjugate.y_axis.y, adjugate.z_axis.z);
    let normal = (adjugate * (adjugate * adjugate.col(diagonal.max_position()))).normalize_or(Vec3A::Y).into();
    // An even spread over a length s has a variance of s^2 / 12.
    let area = 12.0 * variance * diagonal.element_sum().max(0.0).sqrt();
    let length = (12.0 * variance).sqrt();
    let radius = RADIUS * (area / count).sqrt().max(length / count);
    surfels.extend(points.iter().map(|point| Surfel { vertex: point.vertex, normal, radius }));
}

/// Parts the points across their longest side, near the median, and returns how many come first.
fn halve(points: &mut [Point]) -> usize {
    const SAMPLES: usize = 32;
    let sample = points.iter().step_by(points.len().div_ceil(SAMPLES)).map(|point| Vec3A::from(point.position));
    let size = sample.clone().fold(Vec3A::MIN, Vec3A::max) - sample.clone().fold(Vec3A::MAX, Vec3A::min);
    let axis = size.max_position();
    let pivot = sample.clone().sum::<Vec3A>()[axis] / sample.len() as f32;
    // It has no branch, which would be mispredicted every other time.
    let mut below = 0;
    for index in 0..points.len() {
        let is_below = points[index].position[axis] < pivot;
        points.swap(below, index);
        below += usize::from(is_below);
    }
    if below.min(points.len() - below) >= points.len() / 4 {
        return below;
    }
    points.select_nth_unstable_by(points.len() / 2, |a, b| a.position[axis].total_cmp(&b.position[axis]));
    points.len() / 2
}
