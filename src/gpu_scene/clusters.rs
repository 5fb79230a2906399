//! Clusters: the runs of triangles that are culled, sorted and simplified as one.

use super::{
    components::{self, Triangle},
    extent::{Extent, halve},
};
use crate::scene::{Mesh, Patch};
use glam::Vec3;
use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;
use std::ops::Range;

/// Small pieces are gathered into clusters of up to this many triangles, since each draw has a cost.
const GATHERED_TRIANGLES: usize = 2048;
/// Larger pieces are cut up. The cuts can't be simplified, so there should be few.
const MOST_TRIANGLES: usize = 16_384;
/// Each level has about this share of the triangles of the one before.
const LEVEL_RATIO: f32 = 0.65;
/// How far a change of 1 in an attribute counts as moving the surface, in edge lengths.
const NORMAL_WEIGHT: f32 = 0.7;
const COLOR_WEIGHT: f32 = 2.0;
const UV_WEIGHT: f32 = 100.0;
/// A level of a patch serves while its points, drawn at their least size, still leave no gaps. This is in radii.
const POINT_ERROR: f32 = 0.7;

pub struct Cluster {
    pub part: usize,
    pub extent: Extent,
    /// The box around the closed surfaces that these triangles belong to, if they all do.
    pub solid: Option<Extent>,
    /// Of a patch of points, whose levels then count vertices from this one.
    pub first_point: Option<u32>,
    /// The triangles as they are, then ever fewer.
    pub levels: Vec<Level>,
}

pub struct Level {
    pub indices: Range<u32>,
    /// How far it strays from the original, in the mesh's units.
    pub error: f32,
}

impl Cluster {
    /// Cuts each part's own indices into runs.
    pub fn in_file_order(mesh: &Mesh) -> Vec<Self> {
        let length = 3 * GATHERED_TRIANGLES as u32 * 2;
        let runs = mesh.parts.iter().enumerate().flat_map(|(part, range)| {
            let Range { start, end } = range.indices;
            (start..end).step_by(length as usize).map(move |first| (part, first..end.min(first + length)))
        });
        let cluster = |(part, indices): (usize, Range<u32>)| {
            let extent = Extent::of(&mesh.indices[indices.start as usize..indices.end as usize], mesh);
            Self { part, extent, solid: None, first_point: None, levels: vec![Level { indices, error: 0.0 }] }
        };
        let patches = mesh.patches.par_iter().map(|patch| Self::of_patch(mesh, patch));
        runs.collect::<Vec<_>>().into_par_iter().map(cluster).chain(patches).collect()
    }

    /// Each level has a quarter of the points of the one before, which lie twice as far apart.
    fn of_patch(mesh: &Mesh, Patch { part, vertices }: &Patch) -> Self {
        let run = vertices.start as usize..vertices.end as usize;
        let radius = mesh.radii[run.clone()].iter().copied().fold(0.0, f32::max);
        let min = mesh.positions[run.clone()].iter().copied().fold(Vec3::MAX, Vec3::min) - radius;
        let max = mesh.positions[run].iter().copied().fold(Vec3::MIN, Vec3::max) + radius;
        let level = |halvings: u32| Level {
            indices: 0..(vertices.len() as u32).div_ceil(4u32.pow(halvings)),
            error: if halvings == 0 { 0.0 } else { POINT_ERROR * radius * (1 << halvings) as f32 },
        };
        Self {
            part: *part,
            extent: Extent { min: min.into(), max: max.into() },
            solid: None,
            first_point: Some(vertices.start),
            levels: (0..=Patch::MOST_POINTS.ilog(4)).map(level).collect(),
        }
    }
}

/// A mesh as compact clusters with simplified levels, and the indices that they refer to.
#[derive(Default)]
pub struct Clustered {
    pub indices: Vec<u32>,
    pub clusters: Vec<Cluster>,
}

/// Triangles on their way to becoming a cluster.
struct Piece {
    triangles: Vec<Triangle>,
    extent: Extent,
    solid: Option<Extent>,
}

impl Clustered {
    /// This takes about a second for each million triangles, so it only pays over many frames.
    pub fn build(mesh: &Mesh, keep_uvs: bool) -> Self {
        // What is simple in one pose need not be in another.
        if mesh.indices.is_empty() || !mesh.sources.is_empty() {
            return Self { indices: mesh.indices.clone(), clusters: Cluster::in_file_order(mesh) };
        }
        let clusters = mesh.patches.iter().map(|patch| Cluster::of_patch(mesh, patch)).collect();
        let mut built = Self { indices: Vec::new(), clusters };
        let place = meshopt::generate_position_remap(&adapter(&mesh.positions));
        let pieces = mesh.parts.par_iter().enumerate().flat_map(|(part, range)| {
            pieces(mesh, bytemuck::cast_slice(mesh.indices_of(range)), &place)
                .into_par_iter()
                .map(move |piece| (part, piece))
        });
        let simplified: Vec<_> = pieces.map(|(part, piece)| (part, simplify(mesh, &piece, keep_uvs), piece)).collect();
        for (part, levels, Piece { extent, solid, .. }) in simplified {
            let append = |(indices, error): (Vec<u32>, f32)| {
                let first = built.indices.len() as u32;
                built.indices.extend(indices);
                Level { indices: first..built.indices.len() as u32, error }
            };
            let levels = levels.into_iter().map(append).collect();
            built.clusters.push(Cluster { part, extent, solid, first_point: None, levels });
        }
        built
    }
}

fn adapter(positions: &[Vec3]) -> VertexDataAdapter<'_> {
    VertexDataAdapter::new(bytemuck::cast_slice(positions), size_of::<Vec3>(), 0).expect("the stride divides the data")
}

fn pieces(mesh: &Mesh, triangles: &[Triangle], place: &[u32]) -> Vec<Piece> {
    let mut done = Vec::new();
    let mut small = [Vec::new(), Vec::new()];
    for mut triangles in components::split(triangles, place) {
        let extent = Extent::of(triangles.as_flattened(), mesh);
        let solid = components::is_solid(&triangles, place, &mesh.positions).then_some(extent);
        if triangles.len() <= MOST_TRIANGLES {
            small[usize::from(solid.is_some())].push(Piece { triangles, extent, solid });
            continue;
        }
        let corner = |triangle: &Triangle| mesh.positions[triangle[0] as usize];
        for group in halve(&mut triangles, &corner, &|group| group.len() <= MOST_TRIANGLES) {
            done.push(Piece { triangles: group.to_vec(), extent: Extent::of(group.as_flattened(), mesh), solid });
        }
    }
    for mut alike in small.into_iter().filter(|alike| !alike.is_empty()) {
        let fits =
            |group: &[Piece]| group.iter().map(|piece| piece.triangles.len()).sum::<usize>() <= GATHERED_TRIANGLES;
        for group in halve(&mut alike, &|piece| piece.extent.center().into(), &fits) {
            let extent = Extent::around(group.iter().map(|piece| piece.extent));
            let triangles = group.iter().flat_map(|piece| &piece.triangles).copied().collect();
            done.push(Piece { triangles, extent, solid: group[0].solid.map(|_| extent) });
        }
    }
    done
}

/// Each level's indices and error. Open edges stay where they are, so that neighbouring clusters never crack.
fn simplify(mesh: &Mesh, piece: &Piece, keep_uvs: bool) -> Vec<(Vec<u32>, f32)> {
    let mut vertices = piece.triangles.as_flattened().to_vec();
    vertices.sort_unstable();
    vertices.dedup();
    let positions: Vec<Vec3> = vertices.iter().map(|&vertex| mesh.positions[vertex as usize]).collect();
    let attributes = vertices.iter().flat_map(|&vertex| {
        let [x, y, z] = mesh.normals[vertex as usize].to_array();
        let [u, v] = mesh.uvs.get(vertex as usize).copied().unwrap_or_default().to_array();
        let [r, g, b, _] =
            mesh.colors.get(vertex as usize).copied().unwrap_or_default().map(|code| f32::from(code) / 255.0);
        [x, y, z, u, v, r, g, b]
    });
    let attributes: Vec<f32> = attributes.collect();
    let uv = if keep_uvs { UV_WEIGHT } else { 0.0 };
    let color = if mesh.colors.is_empty() { 0.0 } else { COLOR_WEIGHT };
    let weights = [NORMAL_WEIGHT, NORMAL_WEIGHT, NORMAL_WEIGHT, uv, uv, color, color, color];
    let unlocked = vec![false; vertices.len()];

    let local = |vertex: &u32| vertices.partition_point(|other| other < vertex) as u32;
    let mut indices: Vec<u32> = piece.triangles.as_flattened().iter().map(local).collect();
    let mut levels = Vec::new();
    let mut error = 0.0f32;
    loop {
        meshopt::optimize_vertex_cache_in_place(&mut indices, vertices.len());
        levels.push((indices.iter().map(|&vertex| vertices[vertex as usize]).collect(), error));
        let mut added = 0.0;
        let fewer = meshopt::simplify_with_attributes_and_locks(
            &indices,
            &adapter(&positions),
            &attributes,
            &weights,
            size_of_val(&weights),
            &unlocked,
            (indices.len() as f32 * LEVEL_RATIO) as usize,
            f32::MAX,
            SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute,
            Some(&mut added),
        );
        if fewer.len() < 3 * 32 || fewer.len() * 10 > indices.len() * 9 {
            return levels;
        }
        // Each step's error is measured from the level before, and the steps' errors are independent.
        indices = fewer;
        error = error.hypot(added);
    }
}
