//! Every mesh, in one set of vertex buffers and one index buffer.

use super::{
    clusters::{Cluster, Clustered},
    extent::Extent,
};
use crate::{
    gpu::{Attribute, Buffer, Format, Recorder},
    scene::{Mesh, Patch},
};
use anyhow::{Result, ensure};
use bytemuck::Pod;
use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use std::sync::{Arc, OnceLock};

pub struct Geometry {
    pub sources: Vec<Arc<Mesh>>,
    pub meshes: Vec<MeshRange>,
    pub indices: Buffer<u32>,
    pub positions: Stream<Vec3>,
    pub normals: Stream<Vec3>,
    /// If any mesh has a second set, that of them all follows the first.
    pub uvs: Stream<Vec2>,
    pub has_second_uvs: bool,
    pub tangents: Stream<Vec4>,
    pub colors: Stream<[u8; 4]>,
    pub radii: Stream<f32>,
}

pub struct MeshRange {
    pub first_vertex: i32,
    pub first_index: u32,
    pub extent: Extent,
    pub clusters: Vec<Cluster>,
    /// For each part. It is found out when it first matters.
    pub has_twins: OnceLock<Vec<bool>>,
}

impl Geometry {
    /// The triangles stay in the file's order, which is ready at once. See `set_clusters`.
    pub fn new(rec: &mut Recorder, sources: &[Arc<Mesh>]) -> Result<Self> {
        Mesh::check_all(sources)?;
        let vertices: usize = sources.iter().map(|mesh| mesh.positions.len()).sum();
        ensure!(i32::try_from(vertices).is_ok(), "the scene has {vertices} vertices, and the limit is {}", i32::MAX);
        let clusters = sources.par_iter().map(|mesh| Cluster::in_file_order(mesh)).collect();
        let (meshes, indices) = pack(rec, sources, sources.iter().map(|mesh| &mesh.indices[..]).collect(), clusters)?;
        const TRIPLE: Format = Format::R32G32B32_SFLOAT;
        const QUADRUPLE: Format = Format::R32G32B32A32_SFLOAT;
        let has_second_uvs = sources.iter().any(|mesh| !mesh.second_uvs.is_empty());
        let uv_sets: &[Values<Vec2>] = &[|mesh| &mesh.uvs, |mesh| mesh.uvs_for(true)];
        let uv_sets = &uv_sets[..if has_second_uvs { 2 } else { 1 }];
        Ok(Self {
            sources: sources.to_vec(),
            meshes,
            indices,
            has_second_uvs,
            positions: Stream::new(rec, "positions", sources, &[|mesh| &mesh.positions], Vec3::ZERO, TRIPLE)?,
            normals: Stream::new(rec, "normals", sources, &[|mesh| &mesh.normals], Vec3::ZERO, TRIPLE)?,
            uvs: Stream::new(rec, "uvs", sources, uv_sets, Vec2::ZERO, Format::R32G32_SFLOAT)?,
            tangents: Stream::new(rec, "tangents", sources, &[|mesh| &mesh.tangents], Vec4::ZERO, QUADRUPLE)?,
            colors: Stream::new(rec, "colors", sources, &[|mesh| &mesh.colors], [255; 4], Format::R8G8B8A8_UNORM)?,
            radii: Stream::new(rec, "radii", sources, &[|mesh| &mesh.radii], 0.0, Format::R32_SFLOAT)?,
        })
    }

    /// Takes on meshes that are the same as these, or the same in another pose, and uploads only what has moved.
    /// Returns false, with nothing changed, if they are any others.
    pub fn follow_pose(&mut self, rec: &mut Recorder, meshes: &[Arc<Mesh>]) -> Result<bool> {
        if !Mesh::are_posed_alike(&self.sources, meshes) {
            return Ok(false);
        }
        for ((source, range), mesh) in self.sources.iter_mut().zip(&mut self.meshes).zip(meshes) {
            if Arc::ptr_eq(source, mesh) {
                continue;
            }
            let first = range.first_vertex as usize;
            rec.write_buffer(&mut self.positions.buffer, first, &mesh.positions)?;
            rec.write_buffer(&mut self.normals.buffer, first, &mesh.normals)?;
            if !mesh.tangents.is_empty() {
                rec.write_buffer(&mut self.tangents.buffer, first, &mesh.tangents)?;
            }
            range.clusters = Cluster::in_file_order(mesh);
            range.extent = Extent::around(range.clusters.iter().map(|cluster| cluster.extent));
            source.clone_from(mesh);
        }
        Ok(true)
    }

    /// This must come before that many are drawn.
    pub fn reserve_instances(&mut self, rec: &mut Recorder, count: usize) -> Result<()> {
        self.uvs.reserve_instances(rec, count)?;
        self.tangents.reserve_instances(rec, count)?;
        self.radii.reserve_instances(rec, count)?;
        self.colors.reserve_instances(rec, count)
    }

    /// Takes on clusters that draw faster but were slow to build, one entry for each mesh.
    pub fn set_clusters(&mut self, rec: &mut Recorder, built: Vec<Clustered>) -> Result<()> {
        let (indices, mut clusters): (Vec<_>, Vec<_>) =
            built.into_iter().map(|mesh| (mesh.indices, mesh.clusters)).unzip();
        // The pose may have changed since they were built.
        for (mesh, clusters) in self.sources.iter().zip(&mut clusters).filter(|(mesh, _)| !mesh.sources.is_empty()) {
            *clusters = Cluster::in_file_order(mesh);
        }
        (self.meshes, self.indices) = pack(rec, &self.sources, indices.iter().map(Vec::as_slice).collect(), clusters)?;
        Ok(())
    }
}

fn pack(
    rec: &mut Recorder,
    sources: &[Arc<Mesh>],
    indices: Vec<&[u32]>,
    clusters: Vec<Vec<Cluster>>,
) -> Result<(Vec<MeshRange>, Buffer<u32>)> {
    // A patch's points are drawn in order, so they all share a run of indices that counts up from 0.
    let counting = Vec::from_iter(0..Patch::MOST_POINTS as u32);
    let counting = if sources.iter().any(|mesh| !mesh.patches.is_empty()) { &counting[..] } else { &[] };
    let total = counting.len() + indices.iter().map(|list| list.len()).sum::<usize>();
    ensure!(u32::try_from(total).is_ok(), "the scene has more than the limit of {} triangles", u32::MAX / 3);
    let mut buffer = Buffer::new(rec.gpu(), "indices", total)?;
    rec.write_buffer(&mut buffer, 0, counting)?;
    let mut first_vertex = 0;
    let mut first_index = counting.len() as u32;
    let mut meshes = Vec::new();
    for ((mesh, indices), clusters) in sources.iter().zip(indices).zip(clusters) {
        rec.write_buffer(&mut buffer, first_index as usize, indices)?;
        let extent = Extent::around(clusters.iter().map(|cluster| cluster.extent));
        meshes.push(MeshRange { first_vertex, first_index, extent, clusters, has_twins: OnceLock::new() });
        first_vertex += mesh.positions.len() as i32;
        first_index += indices.len() as u32;
    }
    Ok((meshes, buffer))
}

type Values<T> = fn(&Mesh) -> &Vec<T>;

/// One attribute of all meshes.
pub struct Stream<T> {
    pub buffer: Buffer<T>,
    pub attribute: Attribute,
    /// The same as `attribute`, unless it has several sets.
    pub last_set: Attribute,
    name: &'static str,
    format: Format,
    /// If no mesh has the attribute, the value that stands for it. The buffer then holds that for each instance, since
    /// not every device takes a stride of 0.
    constant: Option<T>,
    len: usize,
}

impl<T: Pod> Stream<T> {
    /// A mesh that lacks the attribute gets `absent`.
    fn new(
        rec: &mut Recorder,
        name: &'static str,
        meshes: &[Arc<Mesh>],
        sets: &[Values<T>],
        absent: T,
        format: Format,
    ) -> Result<Self> {
        if sets.iter().all(|values| meshes.iter().all(|mesh| values(mesh).is_empty())) {
            return Self::constant(rec, name, absent, format, 1);
        }
        let vertices: usize = meshes.iter().map(|mesh| mesh.positions.len()).sum();
        let len = sets.len() * vertices;
        let mut buffer = Buffer::new(rec.gpu(), name, len)?;
        let mut first = 0;
        for values in sets {
            for mesh in meshes {
                let given = values(mesh);
                rec.write_buffer(&mut buffer, first, given)?;
                rec.write_buffer(&mut buffer, first + given.len(), &vec![absent; mesh.positions.len() - given.len()])?;
                first += mesh.positions.len();
            }
        }
        let last_set = buffer.slice(len - vertices..len).per_vertex(format, 0);
        Ok(Self { attribute: buffer.per_vertex(format, 0), last_set, buffer, name, format, constant: None, len })
    }

    fn constant(rec: &mut Recorder, name: &'static str, value: T, format: Format, len: usize) -> Result<Self> {
        let buffer = rec.create_buffer(name, &vec![value; len])?;
        let attribute = buffer.per_instance(format, 0);
        let last_set = buffer.per_instance(format, 0);
        Ok(Self { attribute, last_set, buffer, name, format, constant: Some(value), len })
    }

    fn reserve_instances(&mut self, rec: &mut Recorder, count: usize) -> Result<()> {
        if let Some(value) = self.constant.filter(|_| self.len < count) {
            *self = Self::constant(rec, self.name, value, self.format, count)?;
        }
        Ok(())
    }
}
