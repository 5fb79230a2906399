//! The scene as the input of a compute shader, and the simplest use of that: asking what is at some of its points.

use super::view::View;
use crate::{
    gpu::Recorder,
    gpu_scene::{GpuScene, Tables, bit},
    shaders::{self, Hit, SceneInput, ScenePoint},
};
use anyhow::Result;
use glam::UVec3;

pub fn input<'a>(scene: &'a GpuScene, tables: &'a Tables, view: &'a View) -> SceneInput<'a> {
    SceneInput {
        positions: &tables.positions,
        normals: &tables.normals,
        uvs: &scene.geometry.uvs.buffer,
        tangents: &scene.geometry.tangents.buffer,
        colors: &tables.colors,
        indices: &tables.indices,
        placements: &view.placements.buffer,
        instances: &tables.instances,
        parts: &tables.parts,
        materials: &scene.materials.buffer,
        atlas_tiles: &tables.atlas_tiles,
        map_atlas: &tables.map_atlas,
    }
}

/// A mask of maps and traits. If no mesh has second texture coordinates, the first serve.
pub fn without_missing_uvs(maps: u32, scene: &GpuScene) -> u32 {
    maps & !bit(!scene.geometry.has_second_uvs, 1 << shaders::TRAIT_SECOND_UVS)
}

/// Each hit must be on one of the scene's triangles.
pub fn scene_points(rec: &mut Recorder, scene: &GpuScene, view: &View, hits: &[Hit]) -> Result<Vec<ScenePoint>> {
    let tables = scene.tables(rec)?;
    let mut points = rec.buffer("scene_points", hits.len())?;
    let shader = shaders::SurfaceProbe {
        scene: input(scene, tables, view),
        hits: &rec.upload("hits", hits)?,
        points: &mut points,
    };
    let variant = shaders::SurfaceProbeVariant {
        scene_maps: without_missing_uvs(u32::MAX, scene),
        scene_tangents: true,
        scene_colors: true,
    };
    rec.dispatch(UVec3::new(hits.len() as u32, 1, 1), variant, (), shader)?;
    rec.read_buffer(&points)
}
