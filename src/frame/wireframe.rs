//! Draws the visible edges of every triangle over a finished picture.

use super::{clip_box::Viewpoint, draw_list, view::View};
use crate::{
    gpu::{Blend, Depth, Format, Image, Load, Raster, Recorder, Targets},
    gpu_scene::GpuScene,
    shaders,
};
use anyhow::Result;

pub fn draw(rec: &mut Recorder, scene: &GpuScene, view: &View, picture: &mut Image) -> Result<()> {
    // With pixels this small no simplified mesh will do, so the edges are the file's own.
    let draws = draw_list::build(scene, view, &Viewpoint { pixels: f32::INFINITY, ..view.viewpoint() }, |_| Some(0));

    let mut depth = rec.image("wireframe_depth", Format::D32_SFLOAT, view.size)?;
    let targets = Targets { colors: vec![picture.attached(Load::Keep)], depth: Some(depth.attached(Load::Clear)) };
    let shader = shaders::Wireframe { placement: view.placements.input(scene) };
    let mut pass = rec.render("wireframe", targets, &scene.geometry.indices, None, shader)?;
    pass.push(shaders::WireframePush { clip_from_view: view.steady_projection });

    // The faces go in first, pushed back as for a shadow map, so that they hide all edges but their own.
    let faces = Raster { depth: Depth::Shadow, depth_only: true, ..Raster::default() };
    let edges = Raster { blend: [Blend::Over; 4], depth: Depth::Nearest, ..Raster::default() };
    for raster in [faces, edges] {
        for draw in draws.iter().filter(|draw| !draw.is_points) {
            pass.pipeline((), raster, draw.faces)?;
            pass.draw(&draw.command);
        }
        pass.edges_only();
    }
    Ok(())
}
