//! Rasterises the scene into the G-buffer, whose bits `shaders/lib/gbuffer.glsl` lays out.

use super::{
    View,
    area::Area,
    draw_list::{self, Draw},
    occlusion_cull,
};
use crate::{
    gpu::{Blend, Buffer, Cull, Depth, Faces, Format, Image, ImageSpec, Load, Raster, Recorder, Targets},
    gpu_scene::{Features, GpuScene},
    scene::Material,
    shaders::{self, DrawCommand, GbufferInput, GbufferPush, GbufferVariant},
};
use anyhow::Result;
use glam::{UVec3, Vec3};

/// The variance of the pixel's filter that specular anti-aliasing makes up for, in pixels squared. Samples that are
/// averaged do part of that themselves.
const PIXEL_VARIANCE: f32 = 0.15;

pub struct Gbuffer {
    pub depth: Image,
    pub core: Image,
    pub coat: Image,
    pub extras: Image,
    pub identity: Image,
    /// Whether the last three are more than stand-ins.
    has: [bool; 3],
    pub kind: Kind,
    /// Nothing is drawn outside this.
    pub area: Area,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Opaque,
    /// A translucent layer, counted from the nearest. Each has its own depth, and all share the other planes.
    Layer(usize),
    /// The faces by which light leaves the solids of a layer.
    Exits,
}

/// The depths that a layer lies between.
#[derive(Clone, Copy)]
pub struct Peel<'a> {
    pub nearer: Option<&'a Image>,
    pub opaque: &'a Image,
}

/// The opaque surfaces.
pub fn draw(rec: &mut Recorder, scene: &GpuScene, view: &View) -> Result<Gbuffer> {
    let mut gbuffer = Gbuffer::new(rec, scene, view, Kind::Opaque, Area::whole(view.size))?;
    let is_peeled = |material: usize| view.plan.transparency && scene.materials.each[material].translucent;
    let draws = draw_list::build(scene, view, &view.viewpoint(), |it| (!is_peeled(it)).then_some(it as u32));
    let (mut occluders, mut rest) = occlusion_cull::choose_occluders(rec, scene, view, draws);
    for draws in [&mut occluders, &mut rest] {
        draw_list::batch(rec, draws);
    }

    let commands = draw_list::upload(rec, &occluders)?;
    gbuffer.fill(rec, scene, view, (&occluders, &commands), Load::Clear, None)?;
    if !rest.is_empty() {
        let commands = occlusion_cull::run(rec, view, &gbuffer.depth, &rest)?;
        gbuffer.fill(rec, scene, view, (&rest, &commands), Load::Keep, None)?;
    }
    Ok(gbuffer)
}

impl Gbuffer {
    pub fn new(rec: &mut Recorder, scene: &GpuScene, view: &View, kind: Kind, area: Area) -> Result<Self> {
        let (any, inspected) = (scene.materials.any, view.plan.inspected);
        let (names, number, has) = match kind {
            Kind::Opaque => (
                ["depth", "core", "coat", "extras", "identity"],
                0,
                [any.coat || inspected, any.extras || inspected, inspected || view.plan.shadows],
            ),
            Kind::Layer(number) => (
                ["layer_depth", "layer_core", "layer_coat", "layer_extras", "layer_identity"],
                number,
                [any.coat, any.extras, true],
            ),
            Kind::Exits => (["exit_depth", "exit_core", "", "", ""], 0, [false; 3]),
        };
        let depth = rec.numbered_image(names[0], number, ImageSpec::target(Format::D32_SFLOAT, view.size))?;
        let mut plane =
            |name, format, used| if used { rec.image(name, format, view.size) } else { rec.stand_in(format) };
        Ok(Self {
            depth,
            core: plane(names[1], Format::R32G32B32A32_UINT, true)?,
            coat: plane(names[2], Format::R32G32_UINT, has[0])?,
            extras: plane(names[3], Format::R32G32B32A32_UINT, has[1])?,
            identity: plane(names[4], Format::R32G32_UINT, has[2])?,
            has,
            kind,
            area,
        })
    }

    pub fn input<'a>(&'a self, view: &'a View) -> GbufferInput<'a> {
        let Self { depth, core, coat, extras, .. } = self;
        GbufferInput { view: &view.uniform, depth, core, coat, extras }
    }

    pub fn fill(
        &mut self,
        rec: &mut Recorder,
        scene: &GpuScene,
        view: &View,
        (draws, commands): (&[Draw], &Buffer<DrawCommand>),
        load: Load,
        peel: Option<Peel>,
    ) -> Result<()> {
        let (kind, has, no_depth) = (self.kind, self.has, rec.stand_in(Format::D32_SFLOAT)?);
        let nearer = peel.and_then(|peel| peel.nearer);
        let (geometry, [normal_x, normal_y, normal_z]) = (&scene.geometry, &view.placements.normal_rows);
        let shader = shaders::Gbuffer {
            view: &view.uniform,
            materials: &scene.materials.buffer,
            nearer_depth: nearer.unwrap_or(&no_depth),
            opaque_depth: peel.map_or(&no_depth, |peel| peel.opaque),
            placement: view.placements.input(scene),
            normal: &geometry.normal,
            uv: &geometry.uv,
            tangent: &geometry.tangent,
            color: &geometry.color,
            normal_x,
            normal_y,
            normal_z,
        };
        // Depth alone says which pixels were drawn, so the planes need no clearing. Layers keep each other's.
        let plane_load = if load == Load::Clear && peel.is_none() { Load::Discard } else { Load::Keep };
        let planes = [&mut self.core, &mut self.coat, &mut self.extras, &mut self.identity];
        let used = planes.into_iter().zip([true].into_iter().chain(has)).filter(|(_, used)| *used);
        let targets = Targets {
            colors: used.map(|(plane, _)| (plane, plane_load)).collect(),
            depth: Some((&mut self.depth, load)),
        };
        let name = if kind == Kind::Opaque { "gbuffer" } else { "layers" };
        let mut pass = rec.render(name, targets, &geometry.indices, Some(commands), shader)?;
        let (corner, size) = self.area.pixels(view.size);
        pass.scissor(corner, size);

        let pixel_variance = PIXEL_VARIANCE / view.sample.count as f32;
        for (range, Draw { material, faces, has_twins, .. }) in draw_list::runs(draws) {
            let (variant, raster) = pipeline(scene, view, kind, has, scene.materials.each[material as usize]);
            let sides: &[Cull] = match faces.cull {
                _ if kind == Kind::Exits => &[Cull::Neither],
                // The faces that look away are drawn apart, to yield to their twins.
                Cull::Neither if has_twins => &[Cull::Back, Cull::Front],
                cull => &[cull],
            };
            for &cull in sides {
                let depth = if cull == Cull::Front { Depth::Yielding } else { Depth::Nearest };
                pass.pipeline(variant, Raster { depth, ..raster }, Faces { cull, ..faces })?;
                pass.textures(&scene.materials.texture_sets[material as usize]);
                pass.push(GbufferPush {
                    color_words: color_words(&scene.materials.sources[material as usize]),
                    material,
                    pixel_variance,
                    is_first_layer: nearer.is_none().into(),
                    yields: (depth == Depth::Yielding).into(),
                    ..Default::default()
                });
                pass.draw_indirect(range.clone());
            }
        }
        Ok(())
    }
}

/// The shader's `pack_color`. lavapipe would work these out again for every block of 4 x 4 pixels.
fn color_words(material: &Material) -> UVec3 {
    let pack = |color: Vec3, fraction| {
        u32::from_le_bytes(
            (255.0 * color.map(f32::sqrt).extend(fraction)).to_array().map(|code| code.round_ties_even() as u8),
        )
    };
    let Material { base_color, metallic, specular_color, ambient_exposure, coat_color, coat, .. } = *material;
    UVec3::new(pack(base_color, metallic), pack(specular_color, ambient_exposure), pack(coat_color, coat))
}

/// A material writes only the planes that it uses, unless a channel wants them all.
fn pipeline(scene: &GpuScene, view: &View, kind: Kind, has: [bool; 3], material: Features) -> (GbufferVariant, Raster) {
    let inspected = view.plan.inspected;
    let writes = [material.coat || inspected, material.extras || inspected, true];
    let count_to = |end: usize| has[..end].iter().filter(|&&has| has).count() as u32;
    let places = [0, 1, 2].map(|plane| if has[plane] && writes[plane] { count_to(plane + 1) } else { 0 });
    let sides = match kind {
        Kind::Layer(_) if material.solid => shaders::OUTER_SIDE,
        Kind::Exits => shaders::INNER_SIDE,
        _ => shaders::BOTH_SIDES,
    };
    let variant = GbufferVariant {
        maps: material.maps,
        vertex_colors: material.vertex_colors,
        anisotropic: material.anisotropy || inspected,
        cut_out: material.cut_out,
        two_sided: scene.settings.back_faces || sides != shaders::BOTH_SIDES,
        bulges: !scene.shadowed_lights().is_empty() && kind != Kind::Exits,
        specular_aa: view.plan.specular_anti_aliasing,
        peeled: kind != Kind::Opaque,
        sides,
        plane_count: 1 + count_to(3),
        coat_plane: places[0],
        extras_plane: places[1],
        identity_plane: places[2],
    };
    let blend =
        [0, 1, 2, 3].map(|place| if place == 0 || places.contains(&place) { Blend::Replace } else { Blend::Keep });
    (variant, Raster { blend, depth: Depth::Nearest, depth_only: false })
}
