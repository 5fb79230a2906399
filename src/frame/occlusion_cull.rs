//! Two-phase occlusion culling: draw what hides much for little, then only those of the rest that still show.
//! Nothing is carried over from the frame before, so a moving camera can't make anything pop.

use super::{area::Area, draw_list::Draw, view::View};
use crate::{
    gpu::{Buffer, DrawCommand, Image, Recorder, Shader},
    gpu_scene::GpuScene,
    shaders::{self, Footprint},
};
use anyhow::Result;
use glam::{UVec2, UVec3};

/// A draw is an occluder if its box covers this many pixels for each of its triangles.
const OCCLUDER_PIXELS_PER_TRIANGLE: f32 = 64.0;
/// So are the nearest draws, up to this share of all the triangles.
const NEAREST_SHARE: f32 = 0.1;

/// Splits `draws`, which are nearest first, into the occluders and the rest. All are occluders where testing the
/// rest would cost more than it could save.
pub fn choose_occluders(rec: &Recorder, scene: &GpuScene, view: &View, draws: Vec<Draw>) -> (Vec<Draw>, Vec<Draw>) {
    let triangles = |draw: &Draw| draw.triangles() as f32;
    let total: f32 = draws.iter().map(triangles).sum();
    let pixels = view.size.as_vec2().element_product();
    let tuning = &rec.gpu().tuning;
    let worthwhile = tuning.occlusion_culling_triangles + tuning.occlusion_culling_triangles_per_pixel * pixels;
    if !scene.settings.optimize || total < worthwhile {
        return (draws, Vec::new());
    }
    let mut nearer = 0.0;
    draws.into_iter().partition(|draw| {
        let footprint = draw.bounds.footprint();
        nearer += triangles(draw);
        let covered = (footprint.high - footprint.low).element_product() / 4.0 * pixels;
        nearer < NEAREST_SHARE * total || covered > OCCLUDER_PIXELS_PER_TRIANGLE * triangles(draw)
    })
}

/// The commands of `draws`, with no instances for those that lie wholly behind `depth`.
pub fn run(rec: &mut Recorder, view: &View, depth: &Image, draws: &[Draw]) -> Result<Buffer<DrawCommand>> {
    let tile_count = Area::whole(view.size).tiles();
    let mut farthest = rec.buffer("occluder_depth", tile_count.element_product() as usize)?;
    let push = shaders::OccluderDepthPush { inverse_size: view.size.as_vec2().recip(), tile_count };
    rec.dispatch(tile_count.extend(1), (), push, shaders::OccluderDepth { depth, farthest: &mut farthest })?;
    test(rec, view, &farthest, draws)
}

/// The same, given the farthest depth of each tile under the draws.
pub fn test(rec: &mut Recorder, view: &View, farthest: &Buffer<f32>, draws: &[Draw]) -> Result<Buffer<DrawCommand>> {
    let tile_count = Area::whole(view.size).tiles();
    let footprint = |draw: &Draw| {
        let footprint = draw.bounds.footprint();
        let area = Area::under(footprint, view.size);
        Footprint {
            first_tile: area.first_tile,
            tile_count: area.tiles(),
            // The margin covers rounding, for a flat box that lies in the occluder's own plane.
            nearest: footprint.nearest_depth * 1.0001,
            instance_count: draw.command.instance_count,
        }
    };
    let footprints = rec.upload("footprints", &draws.iter().map(footprint).collect::<Vec<_>>())?;
    let hidden: Vec<_> = draws.iter().map(|draw| DrawCommand { instance_count: 0, ..draw.command }).collect();
    let mut commands = rec.buffer("tested_draws", draws.len())?;
    rec.write_buffer(&mut commands, 0, &hidden)?;

    let draw_count = draws.len() as u32;
    let groups = UVec2::new(draw_count.min(4096), draw_count.div_ceil(4096));
    let threads = groups.extend(1) * UVec3::from(shaders::OcclusionCull::PROGRAM.group_size);
    let push = shaders::OcclusionCullPush { tiles_per_row: tile_count.x, draw_count };
    let shader = shaders::OcclusionCull { farthest, footprints: &footprints, commands: &mut commands.cast() };
    rec.dispatch(threads, (), push, shader)?;
    Ok(commands)
}
