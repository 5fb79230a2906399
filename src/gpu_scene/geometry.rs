//! Every mesh, in one set of vertex buffers and one index buffer.

use super::{Cluster, Clustered, Extent};
use crate::{
    gpu::{Attribute, Buffer, Format, Recorder},
    scene::Mesh,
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
    pub position: Attribute,
    pub normal: Attribute,
    pub uv: Attribute,
    pub tangent: Attribute,
    pub color: Attribute,
}

pub struct MeshRange {
    pub first_vertex: i32,
    pub first_index: u32,
    pub extent: Extent,
    pub clusters: Vec<Cluster>,
    /// Found out when it first matters.
    pub has_twins: OnceLock<bool>,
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
        Ok(Self {
            sources: sources.to_vec(),
            meshes,
            indices,
            position: stream(rec, "positions", sources, |mesh| &mesh.positions, Vec3::ZERO, TRIPLE)?,
            normal: stream(rec, "normals", sources, |mesh| &mesh.normals, Vec3::ZERO, TRIPLE)?,
            uv: stream(rec, "uvs", sources, |mesh| &mesh.uvs, Vec2::ZERO, Format::R32G32_SFLOAT)?,
            tangent: stream(rec, "tangents", sources, |mesh| &mesh.tangents, Vec4::ZERO, Format::R32G32B32A32_SFLOAT)?,
            color: stream(rec, "colors", sources, |mesh| &mesh.colors, [255; 4], Format::R8G8B8A8_UNORM)?,
        })
    }

    /// Takes on clusters that draw faster but were slow to build, one entry for each mesh.
    pub fn set_clusters(&mut self, rec: &mut Recorder, built: Vec<Clustered>) -> Result<()> {
        let (indices, clusters): (Vec<_>, _) = built.into_iter().map(|mesh| (mesh.indices, mesh.clusters)).unzip();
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
    let total = indices.iter().map(|list| list.len()).sum();
    ensure!(u32::try_from(total).is_ok(), "the scene has more than the limit of {} triangles", u32::MAX / 3);
    let mut buffer = Buffer::new(rec.gpu(), "indices", total)?;
    let (mut first_vertex, mut first_index, mut meshes) = (0, 0, Vec::new());
    for ((mesh, indices), clusters) in sources.iter().zip(indices).zip(clusters) {
        rec.write_buffer(&mut buffer, first_index as usize, indices)?;
        let extent = Extent::around(clusters.iter().map(|cluster| cluster.extent));
        meshes.push(MeshRange { first_vertex, first_index, extent, clusters, has_twins: OnceLock::new() });
        first_vertex += mesh.positions.len() as i32;
        first_index += indices.len() as u32;
    }
    Ok((meshes, buffer))
}

/// One attribute of all meshes. A mesh that lacks it gets `absent`, which takes no memory if they all do.
fn stream<T: Pod>(
    rec: &mut Recorder,
    name: &'static str,
    meshes: &[Arc<Mesh>],
    values: impl Fn(&Mesh) -> &Vec<T>,
    absent: T,
    format: Format,
) -> Result<Attribute> {
    if meshes.iter().all(|mesh| values(mesh).is_empty()) {
        return Ok(rec.create_buffer(name, &[absent])?.constant(format));
    }
    let mut buffer = Buffer::new(rec.gpu(), name, meshes.iter().map(|mesh| mesh.positions.len()).sum())?;
    let mut first = 0;
    for mesh in meshes {
        let (count, given) = (mesh.positions.len(), values(mesh));
        rec.write_buffer(&mut buffer, first, given)?;
        rec.write_buffer(&mut buffer, first + given.len(), &vec![absent; count - given.len()])?;
        first += count;
    }
    Ok(buffer.per_vertex(format, 0))
}
