//! Rasterises the scene into the G-buffer, whose bits `shaders/lib/gbuffer.glsl` lays out.

use super::{
    View,
    draw_list::{self, Draw, Placements, Viewpoint},
    occlusion_cull,
};
use crate::{
    gpu::{Blend, Buffer, Depth, Format, Image, Load, Raster, Recorder, Targets},
    gpu_scene::{Features, GpuScene},
    shaders::{self, DrawCommand, GbufferPush, GbufferVariant},
};
use anyhow::Result;
use glam::UVec2;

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
    let (features, inspected) = (scene.materials.any, view.channel.is_some());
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
        draw_list::batch(rec, draws);
    }

    let commands = rec.upload("draws", &occluders.iter().map(|draw| draw.command).collect::<Vec<_>>())?;
    gbuffer.fill(rec, scene, view, &placements, (&occluders, &commands), Load::Clear)?;
    if !rest.is_empty() {
        let commands = occlusion_cull::run(rec, view, &gbuffer.depth, &rest)?;
        gbuffer.fill(rec, scene, view, &placements, (&rest, &commands), Load::Keep)?;
    }
    Ok(gbuffer)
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
        let colors =
            planes.into_iter().zip(used).filter(|(_, used)| *used).map(|(plane, _)| (plane, plane_load)).collect();
        let targets = Targets { colors, depth: Some((&mut self.depth, load)) };
        let shader = bindings(scene, view, placements);
        let mut pass = rec.render("gbuffer", targets, &scene.geometry.indices, Some(commands), shader)?;

        for (range, Draw { material, faces, .. }) in draw_list::runs(draws) {
            let (variant, raster) = pipeline(scene, view, self.has, scene.materials.each[material as usize]);
            pass.pipeline(variant, raster, faces)?;
            pass.textures(&scene.materials.texture_sets[material as usize]);
            pass.push(GbufferPush { material });
            pass.draw_indirect(range);
        }
        Ok(())
    }
}

/// A material writes only the planes that it uses, unless a channel wants them all.
fn pipeline(scene: &GpuScene, view: &View, has: [bool; 3], material: Features) -> (GbufferVariant, Raster) {
    let inspected = view.channel.is_some();
    let writes = [material.coat || inspected, material.extras || inspected, inspected];
    let count_to = |end: usize| has[..end].iter().filter(|&&has| has).count() as u32;
    let places = [0, 1, 2].map(|plane| if writes[plane] { count_to(plane + 1) } else { 0 });
    let variant = GbufferVariant {
        maps: material.maps,
        vertex_colors: material.vertex_colors,
        anisotropic: material.anisotropy || inspected,
        cut_out: material.cut_out,
        two_sided: scene.settings.back_faces,
        plane_count: 1 + count_to(3),
        coat_plane: places[0],
        extras_plane: places[1],
        identity_plane: places[2],
    };
    let blend =
        [0, 1, 2, 3].map(|place| if place == 0 || places.contains(&place) { Blend::Replace } else { Blend::Keep });
    (variant, Raster { blend, depth: Depth::Nearest, depth_only: false })
}

fn bindings<'a>(scene: &'a GpuScene, view: &'a View, placements: &'a Placements) -> shaders::Gbuffer<'a> {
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
