//! What `shaders/inputs/rays.glsl` finds hits in: the device's own structure, or else our trees.

use super::{
    geometry::Geometry,
    tables::Tables,
    wide_tree::{Placed, WideTree},
};
use crate::{
    gpu::{Buffer, Format, Image, ImageSpec, Recorder, Shape, Structure, StructureInstance, Triangles},
    scene::Instance,
    shaders::{NODES_PER_ROW, TRIANGLES_PER_ROW, TreeInstance},
};
use anyhow::Result;
use bytemuck::Pod;
use glam::{DAffine3, DVec3, UVec2};

pub struct Tree {
    /// In the world. It is amid the scene, where floats are finest.
    pub origin: DVec3,
    pub structure: Structure,
    pub nodes: Image,
    pub triangles: Image,
    pub instances: Buffer<TreeInstance>,
    pub is_instanced: bool,
}

impl Tree {
    pub fn new(
        rec: &mut Recorder,
        geometry: &Geometry,
        tables: &Tables,
        instances: &[Instance],
        origin: DVec3,
    ) -> Result<Self> {
        let place = |instance: &Instance| {
            let model_from_mesh = DAffine3::from_translation(geometry.sources[instance.mesh].origin);
            let tree_from_mesh = DAffine3::from_translation(-origin) * instance.world_from_model * model_from_mesh;
            Placed { mesh: instance.mesh, tree_from_mesh }
        };
        let placed = Vec::from_iter(instances.iter().map(place));
        let mut structure = Structure::default();
        let mut wide = WideTree::default();
        if rec.gpu().uses_ray_queries() {
            structure = build_structure(rec, geometry, tables, &placed)?;
        } else {
            wide = WideTree::build(&geometry.sources, &placed)?;
        }
        Ok(Self {
            origin,
            structure,
            is_instanced: !wide.instances.is_empty(),
            instances: rec.create_buffer("tree_instances", &wide.instances)?,
            nodes: table(rec, "tree_nodes", wide.nodes, NODES_PER_ROW)?,
            triangles: table(rec, "tree_triangles", wide.triangles, TRIANGLES_PER_ROW)?,
        })
    }
}

fn build_structure(rec: &mut Recorder, geometry: &Geometry, tables: &Tables, placed: &[Placed]) -> Result<Structure> {
    let mut meshes = Vec::new();
    // A mesh with no triangles has no structure.
    let mut numbers = Vec::new();
    let mut first_index = 0;
    for (mesh, range) in geometry.sources.iter().zip(&geometry.meshes) {
        let first_vertex = range.first_vertex as usize;
        numbers.push((!mesh.indices.is_empty()).then_some(meshes.len()));
        if !mesh.indices.is_empty() {
            meshes.push(Triangles {
                positions: geometry.positions.buffer.slice(first_vertex..first_vertex + mesh.positions.len()),
                indices: tables.indices.slice(first_index..first_index + mesh.indices.len()),
                count: mesh.indices.len() as u32 / 3,
            });
        }
        first_index += mesh.indices.len();
    }
    let instance = |(number, placed): (u32, &Placed)| {
        Some(StructureInstance {
            mesh: numbers[placed.mesh]?,
            tree_from_mesh: placed.tree_from_mesh.as_affine3a(),
            number,
        })
    };
    rec.build_structure(&meshes, &Vec::from_iter((0..).zip(placed).filter_map(instance)))
}

/// Records in rows of an image, each a few texels wide.
fn table<T: Pod>(rec: &mut Recorder, name: &str, mut records: Vec<T>, per_row: u32) -> Result<Image> {
    const TEXEL_BYTES: usize = 16;
    let count = records.len().max(1) as u32;
    let grid = UVec2::new(count.min(per_row), count.div_ceil(per_row));
    records.resize(grid.element_product() as usize, T::zeroed());
    let size = grid * UVec2::new((size_of::<T>() / TEXEL_BYTES) as u32, 1);
    let spec = ImageSpec { shape: Shape::Table, ..ImageSpec::target(Format::R32G32B32A32_UINT, size) };
    let mut image = Image::new(rec.gpu(), name, spec)?;
    rec.write_image(&mut image, 0, bytemuck::cast_slice(&records))?;
    Ok(image)
}
