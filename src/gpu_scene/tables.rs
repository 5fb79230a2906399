//! What `shaders/inputs/scene.glsl` needs beyond the buffers that rasterising does. It is made when first asked for.

use super::{
    atlas::Atlas,
    geometry::Geometry,
    groups::Groups,
    materials::{Materials, placement},
    wide_tree,
};
use crate::{
    gpu::{Buffer, Gpu, Image, Recorder},
    scene::{Instance, Map, MapKey, Material, Mesh},
    shaders::{AtlasTile, InstanceRecord, PartRecord, TRIANGLES_PER_ROW},
};
use anyhow::Result;
use rayon::prelude::*;
use std::borrow::Cow;

pub struct Tables {
    // The vertex buffers, as the types that GLSL can lay out so tightly.
    pub positions: Buffer<f32>,
    pub normals: Buffer<f32>,
    pub colors: Buffer<u32>,
    /// The meshes' own. Those that are drawn from may have been put in another order.
    pub indices: Buffer<u32>,
    pub instances: Buffer<InstanceRecord>,
    pub parts: Buffer<PartRecord>,
    pub atlas_tiles: Buffer<AtlasTile>,
    pub map_atlas: Image,
}

/// Whether a shader can read all of the meshes, and their trees.
pub fn fit(gpu: &Gpu, geometry: &Geometry) -> bool {
    let index_count: u64 = geometry.sources.iter().map(|mesh| mesh.indices.len() as u64).sum();
    let Geometry { positions, tangents, uvs, .. } = geometry;
    let largest = positions
        .buffer
        .bytes()
        .max(tangents.buffer.bytes())
        .max(uvs.buffer.bytes())
        .max(index_count * size_of::<u32>() as u64);
    // Half is left for the copies that merging makes.
    let most_triangles = u64::from(TRIANGLES_PER_ROW * gpu.max_image_size()) / 2;
    largest <= gpu.most_storage_bytes() && (gpu.uses_ray_queries() || index_count / 3 <= most_triangles)
}

impl Tables {
    pub fn new(
        rec: &mut Recorder,
        geometry: &Geometry,
        materials: &Materials,
        instances: &[Instance],
        groups: &Groups,
    ) -> Result<Self> {
        let index_count = geometry.sources.iter().map(|mesh| mesh.indices.len()).sum();
        let mut indices = Buffer::new(rec.gpu(), "mesh_indices", index_count)?;
        let mut first_indices = Vec::new();
        let mut written = 0;
        for mesh in &geometry.sources {
            // These serve every pose, and a triangle with no area in one may have some in the next.
            let may_have_strays = rec.gpu().uses_ray_queries() && mesh.sources.is_empty();
            let own = if may_have_strays { without_strays(mesh).into() } else { Cow::from(&mesh.indices) };
            rec.write_buffer(&mut indices, written, &own)?;
            first_indices.push(written as u32);
            written += mesh.indices.len();
        }

        let mut records = Vec::new();
        let mut parts = Vec::new();
        for instance in instances {
            let own = parts_of(instance, geometry, materials);
            records.push(InstanceRecord {
                placement: 0,
                first_vertex: geometry.meshes[instance.mesh].first_vertex as u32,
                first_index: first_indices[instance.mesh],
                first_part: parts.len() as u32,
                part_count: own.len() as u32,
            });
            parts.extend(own);
        }
        for (placement, &instance) in (0..).zip(&groups.order) {
            records[instance].placement = placement;
        }

        let atlas = Atlas::new(rec, &materials.images)?;
        let tile = |material: &Material, map: &Map| AtlasTile {
            corner: atlas.tiles[map.texture].corner.as_ivec2(),
            size: atlas.tiles[map.texture].size.as_ivec2(),
            flags: placement(material, map).flags,
            ..Default::default()
        };
        let mut tiles = Vec::new();
        for (material, features) in materials.sources.iter().zip(&materials.each) {
            let own = MapKey::ALL.map(|key| material.maps.get(&key).map(|map| tile(material, map)).unwrap_or_default());
            tiles.extend(own.map(|tile| AtlasTile { material_maps: features.maps, ..tile }));
        }
        Ok(Self {
            positions: geometry.positions.buffer.cast(),
            normals: geometry.normals.buffer.cast(),
            colors: geometry.colors.buffer.cast(),
            indices,
            instances: rec.create_buffer("instance_records", &records)?,
            parts: rec.create_buffer("part_records", &parts)?,
            atlas_tiles: rec.create_buffer("atlas_tiles", &tiles)?,
            map_atlas: atlas.image,
        })
    }
}

/// Its indices, with each triangle of no area moved to a corner of one that has some. A device's tree keeps such
/// triangles, and one that is far away costs the others their precision.
fn without_strays(mesh: &Mesh) -> Vec<u32> {
    let has_area = |vertices: &[u32; 3]| wide_tree::has_area(vertices.map(|vertex| mesh.positions[vertex as usize]));
    let triangles = mesh.indices.as_chunks::<3>().0;
    let anchor = triangles.iter().find(|vertices| has_area(vertices)).map_or(0, |vertices| vertices[0]);
    triangles.par_iter().flat_map_iter(|vertices| if has_area(vertices) { *vertices } else { [anchor; 3] }).collect()
}

fn parts_of(instance: &Instance, geometry: &Geometry, materials: &Materials) -> Vec<PartRecord> {
    let mut parts = Vec::new();
    for (part, &material) in geometry.sources[instance.mesh].parts.iter().zip(&instance.materials) {
        if !part.indices.is_empty() {
            parts.push(PartRecord {
                first_triangle: part.indices.start / 3,
                material: material as u32,
                has_vertex_colors: materials.each[material].vertex_colors.into(),
            });
        }
    }
    parts.sort_by_key(|part| part.first_triangle);
    parts
}
