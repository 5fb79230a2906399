//! Draws what stands in the light into shadow maps: the depth of what blocks it, and the colour of what tints it.

use super::{
    clip_box::Viewpoint,
    draw_list::{self, Draw},
    view::View,
};
use crate::{
    gpu::{Blend, Depth, Image, Load, Raster, Recorder, RenderPass, Shader, Targets},
    gpu_scene::{Features, GpuScene},
    shaders,
};
use anyhow::Result;
use glam::{UVec2, Vec4};

/// Stands for the material of every draw that needs no fragment shader, so that they are drawn together.
const SOLID: u32 = u32::MAX;

/// A map that is to be drawn.
pub struct Job {
    pub corner: UVec2,
    pub size: UVec2,
    pub from: Viewpoint,
    /// The light's position in view space, or with a `w` of 0 the direction to it.
    pub light: Vec4,
}

/// `load` is `Keep` where other maps of the atlas must stay.
pub fn draw(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    jobs: &[Job],
    load: Load,
    depth: &mut Image,
    tint: Option<&mut Image>,
) -> Result<()> {
    let placement = view.placements.input(scene);
    let uv = &scene.geometry.uvs.attribute;
    let second_uv = &scene.geometry.uvs.last_set;
    let color = &scene.geometry.colors.attribute;
    let radius = &scene.geometry.radii.attribute;
    let indices = &scene.geometry.indices;
    let features = |material: u32| scene.materials.each.get(material as usize).copied().unwrap_or_default();

    let blockers = Vec::from_iter(jobs.iter().map(|job| Casters::new(scene, view, job, false)));
    for piece in draw_list::pieces(rec, blockers.iter().map(Casters::work)) {
        rec.make_room_for(piece.work)?;
        let atlas_load = if piece.range.start == 0 { load } else { Load::Keep };
        let maps = &blockers[piece.range];
        let commands = draw_list::upload(rec, maps.iter().flat_map(|map| &map.draws))?;
        let targets = Targets { colors: Vec::new(), depth: Some(depth.attached(atlas_load)) };
        let shader = shaders::Shadows { placement, maps: view.maps(), uv, second_uv, color, radius };
        let pass = rec.render("shadows", targets, indices, Some(&commands), shader)?;
        draw_maps(pass, scene, maps, load, |job, material, points| {
            let Features { maps, clamped_maps, dithered, .. } = features(material);
            State {
                variant: shaders::ShadowsVariant { maps, clamped_maps, dithered, points, pixel_stride: 1 },
                raster: Raster { depth: Depth::Shadow, depth_only: material == SOLID, points, ..Default::default() },
                push: shaders::ShadowsPush {
                    clip_from_view: job.from.clip_from_view,
                    light: job.light,
                    material_index: material,
                    pixels_per_unit: job.from.pixels_per_unit(),
                    ..Default::default()
                },
            }
        })?;
    }

    let Some(tint) = tint else { return Ok(()) };
    let filters = Vec::from_iter(jobs.iter().map(|job| Casters::new(scene, view, job, true)));
    for piece in draw_list::pieces(rec, filters.iter().map(Casters::work)) {
        rec.make_room_for(piece.work)?;
        let atlas_load = if piece.range.start == 0 { load } else { Load::Keep };
        let maps = &filters[piece.range];
        let commands = draw_list::upload(rec, maps.iter().flat_map(|map| &map.draws))?;
        let targets = Targets { colors: vec![tint.attached(atlas_load)], depth: Some(depth.attached(Load::Keep)) };
        let shader = shaders::ShadowTint { placement, maps: view.maps(), uv, second_uv, color, radius };
        let pass = rec.render("shadow_tint", targets, indices, Some(&commands), shader)?;
        draw_maps(pass, scene, maps, load, |job, material, points| {
            let Features { maps, clamped_maps, .. } = features(material);
            State {
                variant: shaders::ShadowTintVariant { maps, clamped_maps, points, pixel_stride: 1 },
                raster: Raster { depth: Depth::Hidden, blend: [Blend::Absorb; 4], depth_only: false, points },
                push: shaders::ShadowTintPush {
                    clip_from_view: job.from.clip_from_view,
                    light: job.light,
                    material_index: material,
                    pixels_per_unit: job.from.pixels_per_unit(),
                    ..Default::default()
                },
            }
        })?;
    }
    Ok(())
}

/// What is drawn into one map.
struct Casters<'a> {
    job: &'a Job,
    draws: Vec<Draw>,
}

impl<'a> Casters<'a> {
    fn new(scene: &GpuScene, view: &View, job: &'a Job, translucent: bool) -> Self {
        let drawn_as = |material: usize| {
            let is_wanted = scene.materials.each[material].translucent == translucent;
            is_wanted.then(|| if scene.materials.is_opaque(material) { SOLID } else { material as u32 })
        };
        let mut draws = draw_list::build(scene, view, &job.from, drawn_as);
        draws.sort_by_key(Draw::state);
        Self { job, draws }
    }

    fn work(&self) -> u64 {
        u64::from(self.job.size.element_product()) + self.draws.iter().map(Draw::work).sum::<u64>()
    }
}

/// How a material is drawn into a map.
struct State<S: Shader> {
    variant: S::Variant,
    raster: Raster,
    push: S::Push,
}

/// The pass must have been begun with the commands of all these maps.
fn draw_maps<S: Shader>(
    mut pass: RenderPass<S>,
    scene: &GpuScene,
    maps: &[Casters],
    load: Load,
    state: impl Fn(&Job, u32, bool) -> State<S>,
) -> Result<()> {
    let mut first = 0;
    for Casters { job, draws } in maps {
        pass.viewport(job.corner, job.size);
        if load == Load::Keep {
            pass.clear(job.corner, job.size);
        }
        for (range, Draw { material, faces, is_points, .. }) in draw_list::runs(draws) {
            let State { variant, raster, push } = state(job, material, is_points);
            pass.pipeline(variant, raster, faces)?;
            if let Some(set) = scene.materials.sets.get(material as usize) {
                pass.material(set);
            }
            pass.push(push);
            pass.draw_indirect(first + range.start..first + range.end);
        }
        first += draws.len();
    }
    Ok(())
}
