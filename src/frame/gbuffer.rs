//! Rasterises the scene into the G-buffer, whose bits `shaders/lib/gbuffer.glsl` lays out.

use super::{
    View,
    draw_list::{self, Draw, Placements, Viewpoint},
    occlusion_cull,
};
use crate::{
    gpu::{Blend, Buffer, Depth, Format, Image, Load, Raster, Recorder, RenderPass, Targets},
    gpu_scene::GpuScene,
    shaders::{self, DrawCommand, GbufferPush, GbufferVariant},
};
use anyhow::Result;
use glam::{Mat4, UVec2};

pub struct Gbuffer {
    pub depth: Image,
    pub core: Image,
    pub coat: Image,
    pub extras: Image,
    pub identity: Image,
    /// Whether the last three are more than stand-ins.
    has: [bool; 3],
}

pub fn draw(rec: &mut Recorder, scene: &GpuScene, view: &View) -> Result<Gbuffer> {
    let (features, inspected) = (scene.materials.features, view.channel.is_some());
    let has = [features.coat || inspected, features.extras || inspected, inspected];
    let mut plane = |name, format, used| rec.image(name, format, if used { view.size } else { UVec2::ONE });
    let mut gbuffer = Gbuffer {
        depth: plane("depth", Format::D32_SFLOAT, true)?,
        core: plane("core", Format::R32G32B32A32_UINT, true)?,
        coat: plane("coat", Format::R32G32_UINT, has[0])?,
        extras: plane("extras", Format::R32G32B32A32_UINT, has[1])?,
        identity: plane("identity", Format::R32G32_UINT, has[2])?,
        has,
    };

    let placements = Placements::new(rec, scene, view)?;
    let camera = Viewpoint { clip_from_view: view.parameters.clip_from_view, pixels: view.size.y as f32 };
    let draws = draw_list::build(scene, &placements, &camera, |_| true);
    let (mut occluders, mut rest) = occlusion_cull::choose_occluders(rec, scene, view, draws);
    for draws in [&mut occluders, &mut rest] {
        batch(rec, draws);
    }

    let commands = rec.upload("draws", &occluders.iter().map(|draw| draw.command).collect::<Vec<_>>())?;
    gbuffer.fill(rec, scene, view, &placements, (&occluders, &commands), Load::Clear)?;
    if !rest.is_empty() {
        let commands = occlusion_cull::run(rec, view, &gbuffer.depth, &rest)?;
        gbuffer.fill(rec, scene, view, &placements, (&rest, &commands), Load::Keep)?;
    }
    Ok(gbuffer)
}

/// A GPU gains more from few state changes than from strict depth order, and a software driver the opposite.
pub fn batch(rec: &Recorder, draws: &mut [Draw]) {
    if !rec.gpu().is_software() {
        draws.sort_by_key(|draw| (draw.material, draw.faces));
    }
}

impl Gbuffer {
    fn fill(
        &mut self,
        rec: &mut Recorder,
        scene: &GpuScene,
        view: &View,
        placements: &Placements,
        (draws, commands): (&[Draw], &Buffer<DrawCommand>),
        load: Load,
    ) -> Result<()> {
        // Depth alone says which pixels were drawn, so the planes need no clearing.
        let plane_load = if load == Load::Clear { Load::Discard } else { Load::Keep };
        let planes = [&mut self.core, &mut self.coat, &mut self.extras, &mut self.identity];
        let used = [true].into_iter().chain(self.has);
        let colors = planes.into_iter().zip(used).map(|(plane, used)| used.then_some((plane, plane_load))).collect();
        let targets = Targets { colors, depth: Some((&mut self.depth, load)) };
        let shader = bindings(scene, view, placements);
        let mut pass = rec.render("gbuffer", targets, &scene.geometry.indices, Some(commands), shader)?;

        submit(&mut pass, scene, view.parameters.clip_from_view, draws, 0, |material| {
            let mut variant = GbufferVariant { two_sided: scene.settings.back_faces, ..material };
            if view.channel.is_some() {
                variant = GbufferVariant { anisotropic: true, coat: true, extras: true, identity: true, ..variant };
            }
            let written = [true, variant.coat, variant.extras, variant.identity];
            let blend = written.map(|written| if written { Blend::Replace } else { Blend::Keep });
            (variant, Raster { blend, depth: Depth::Nearest, depth_only: false })
        })
    }
}

pub fn bindings<'a>(scene: &'a GpuScene, view: &'a View, placements: &'a Placements) -> shaders::Gbuffer<'a> {
    let (geometry, [view_x, view_y, view_z, normal_x, normal_y, normal_z]) = (&scene.geometry, &placements.rows);
    shaders::Gbuffer {
        view: &view.uniform,
        materials: &scene.materials.buffer,
        position: &geometry.position,
        normal: &geometry.normal,
        uv: &geometry.uv,
        tangent: &geometry.tangent,
        color: &geometry.color,
        view_x,
        view_y,
        view_z,
        normal_x,
        normal_y,
        normal_z,
    }
}

/// Draws each run of one material with one call. Their commands start at `first` in the pass's buffer.
pub fn submit<'a>(
    pass: &mut RenderPass<shaders::Gbuffer<'a>>,
    scene: &GpuScene,
    clip_from_view: Mat4,
    draws: &[Draw],
    mut first: usize,
    state: impl Fn(GbufferVariant) -> (GbufferVariant, Raster),
) -> Result<()> {
    for run in draws.chunk_by(|a, b| (a.material, a.faces) == (b.material, b.faces)) {
        let Draw { material, faces, .. } = run[0];
        let (variant, raster) = state(scene.materials.variants[material as usize]);
        pass.pipeline(variant, raster, faces)?;
        pass.textures(&scene.materials.texture_sets[material as usize]);
        pass.push(GbufferPush { clip_from_view, material, ..Default::default() });
        pass.draw_indirect(first..first + run.len());
        first += run.len();
    }
    Ok(())
}
