//! Draws what stands in the light into shadow maps: the depth of what blocks it, and the colour of what tints it.

use super::{
    View,
    draw_list::{self, Draw, Viewpoint},
};
use crate::{
    gpu::{Blend, Buffer, Depth, Image, Load, Raster, Recorder, RenderPass, Shader, Targets},
    gpu_scene::GpuScene,
    shaders::{self, DrawCommand},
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
    let (placement, materials) = (view.placements.input(scene), &scene.materials.buffer);
    let (uv, indices) = (&scene.geometry.uv, &scene.geometry.indices);
    let maps = |material: u32| scene.materials.each.get(material as usize).map_or(0, |features| features.maps);

    let casters = Casters::new(rec, scene, view, jobs, false)?;
    let targets = Targets { colors: Vec::new(), depth: Some((depth, load)) };
    let shader = shaders::Shadows { placement, materials, uv };
    casters.draw(
        rec.render("shadows", targets, indices, Some(&casters.commands), shader)?,
        load,
        |job, material| {
            let (clip_from_view, light) = (job.from.clip_from_view, job.light);
            let push = shaders::ShadowsPush { clip_from_view, light, material, ..Default::default() };
            let raster = Raster { depth: Depth::Shadow, depth_only: material == SOLID, ..Default::default() };
            (shaders::ShadowsVariant { maps: maps(material) }, raster, push)
        },
    )?;

    let Some(tint) = tint else { return Ok(()) };
    let casters = Casters::new(rec, scene, view, jobs, true)?;
    let targets = Targets { colors: vec![(tint, load)], depth: Some((depth, Load::Keep)) };
    let shader = shaders::ShadowTint { placement, materials, uv };
    casters.draw(
        rec.render("shadow_tint", targets, indices, Some(&casters.commands), shader)?,
        load,
        |job, material| {
            let (clip_from_view, light) = (job.from.clip_from_view, job.light);
            let push = shaders::ShadowTintPush { clip_from_view, light, material, ..Default::default() };
            let raster = Raster { depth: Depth::Hidden, blend: [Blend::Absorb; 4], depth_only: false };
            (shaders::ShadowTintVariant { maps: maps(material) }, raster, push)
        },
    )
}

/// Each job's draws, and all their commands in a row.
struct Casters<'a> {
    scene: &'a GpuScene,
    lists: Vec<(&'a Job, Vec<Draw>)>,
    commands: Buffer<DrawCommand>,
}

impl<'a> Casters<'a> {
    fn new(rec: &mut Recorder, scene: &'a GpuScene, view: &View, jobs: &'a [Job], translucent: bool) -> Result<Self> {
        let drawn_as = |material: usize| {
            let is_wanted = scene.materials.each[material].translucent == translucent;
            is_wanted.then(|| if scene.materials.is_opaque(material) { SOLID } else { material as u32 })
        };
        let list = |job: &'a Job| {
            let mut draws = draw_list::build(scene, view, &job.from, drawn_as);
            draws.sort_by_key(Draw::state);
            (job, draws)
        };
        let lists = Vec::from_iter(jobs.iter().map(list));
        let commands = draw_list::upload(rec, lists.iter().flat_map(|(_, draws)| draws))?;
        Ok(Self { scene, lists, commands })
    }

    fn draw<S: Shader>(
        &self,
        mut pass: RenderPass<S>,
        load: Load,
        state: impl Fn(&Job, u32) -> (S::Variant, Raster, S::Push),
    ) -> Result<()> {
        let mut first = 0;
        for (job, draws) in &self.lists {
            pass.viewport(job.corner, job.size);
            if load == Load::Keep {
                pass.clear(job.corner, job.size);
            }
            for (range, Draw { material, faces, .. }) in draw_list::runs(draws) {
                let (variant, raster, push) = state(job, material);
                pass.pipeline(variant, raster, faces)?;
                if let Some(textures) = self.scene.materials.texture_sets.get(material as usize) {
                    pass.textures(textures);
                }
                pass.push(push);
                pass.draw_indirect(first + range.start..first + range.end);
            }
            first += draws.len();
        }
        Ok(())
    }
}
