//! Rasterises the scene into the G-buffer, whose bits `shaders/lib/gbuffer.glsl` lays out.

use super::{
    area::Area,
    channel::Channel,
    coplanar::Bias,
    draw_list::{self, Draw},
    occlusion_cull,
    view::View,
};
use crate::{
    gpu::{Blend, Buffer, Cull, Depth, DrawCommand, Faces, Format, Image, Load, Raster, Recorder, Targets},
    gpu_scene::{Features, GpuScene},
    scene::{MapKey, Material},
    shaders::{self, GbufferInput, GbufferPush, GbufferVariant},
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
    /// The others are stand-ins.
    planes: Planes,
    pub kind: Kind,
    /// Nothing is drawn outside this.
    pub area: Area,
}

/// Some of the planes beside the core.
#[derive(Clone, Copy, Default)]
struct Planes {
    identity: bool,
    coat: bool,
    extras: bool,
}

impl Planes {
    // Those that are present follow the core in this order.
    fn identity_target(self) -> u32 {
        u32::from(self.identity)
    }

    fn coat_target(self) -> u32 {
        self.identity_target() + u32::from(self.coat)
    }

    fn extras_target(self) -> u32 {
        self.coat_target() + u32::from(self.extras)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Opaque,
    /// A layer of translucent surfaces.
    Layer,
    /// The faces by which light leaves the solids of a layer.
    Exits,
}

/// The depths that a layer lies between.
#[derive(Clone, Copy)]
pub struct Peel<'a> {
    pub nearer: Option<&'a Image>,
    pub opaque: &'a Image,
    /// Whether it stands for all the layers that are left, by dithering them.
    pub takes_the_rest: bool,
}

/// The opaque surfaces.
pub fn draw(rec: &mut Recorder, scene: &GpuScene, view: &View) -> Result<Gbuffer> {
    let mut gbuffer = Gbuffer::new(rec, scene, view, Kind::Opaque, Area::whole(view.size))?;
    let is_peeled = |material: usize| view.plan.peels(&scene.materials.each[material]);
    let draws = draw_list::build(scene, view, &view.viewpoint(), |it| (!is_peeled(it)).then_some(it as u32));
    let (mut occluders, mut rest) = occlusion_cull::choose_occluders(rec, scene, view, draws);
    for draws in [&mut occluders, &mut rest] {
        draw_list::batch(rec, draws);
    }

    let commands = draw_list::upload(rec, &occluders)?;
    gbuffer.fill(rec, scene, view, DrawList { draws: &occluders, commands }, Load::Clear, None)?;
    if !rest.is_empty() {
        let commands = occlusion_cull::run(rec, view, &gbuffer.depth, &rest)?;
        gbuffer.fill(rec, scene, view, DrawList { draws: &rest, commands }, Load::Keep, None)?;
    }
    Ok(gbuffer)
}

/// Those that a G-buffer of this kind may hold.
pub fn drawn_materials<'a>(scene: &'a GpuScene, view: &View, kind: Kind) -> impl Iterator<Item = &'a Features> {
    let plan = view.plan;
    scene.materials.each.iter().filter(move |material| plan.peels(material) == (kind != Kind::Opaque))
}

pub struct DrawList<'a> {
    pub draws: &'a [Draw],
    /// One for each, on the device.
    pub commands: Buffer<DrawCommand>,
}

impl Gbuffer {
    pub fn new(rec: &mut Recorder, scene: &GpuScene, view: &View, kind: Kind, area: Area) -> Result<Self> {
        let plan = view.plan;
        let coat = drawn_materials(scene, view, kind).any(|material| material.coat || material.film);
        let extras = drawn_materials(scene, view, kind).any(|material| material.extras);
        let planes = match kind {
            _ if plan.inspected => Planes { identity: true, coat: true, extras: true },
            Kind::Opaque => Planes { identity: plan.shadows || plan.subsurface || plan.traced(), coat, extras },
            Kind::Layer => Planes { identity: true, coat, extras },
            Kind::Exits => Planes::default(),
        };
        let name = |opaque, layer, exits| match kind {
            Kind::Opaque => opaque,
            Kind::Layer => layer,
            Kind::Exits => exits,
        };
        // Few scenes need the second half of these two planes.
        let format = |is_wide: fn(&Features) -> bool| match drawn_materials(scene, view, kind).any(is_wide) {
            true => Format::R32G32B32A32_UINT,
            false => Format::R32G32_UINT,
        };
        let identity_format = format(|material| material.has_map(MapKey::Transmission));
        let coat_format = if plan.inspected { Format::R32G32B32A32_UINT } else { format(|it| it.rare_lobes() != 0) };
        let mut plane = |is_used, name, format| rec.image_if(is_used, name, format, view.size);
        Ok(Self {
            depth: plane(true, name("depth", "layer_depth", "exit_depth"), Format::D32_SFLOAT)?,
            core: plane(true, name("core", "layer_core", "exit_core"), Format::R32G32B32A32_UINT)?,
            identity: plane(planes.identity, name("identity", "layer_identity", ""), identity_format)?,
            coat: plane(planes.coat, name("coat", "layer_coat", ""), coat_format)?,
            extras: plane(planes.extras, name("extras", "layer_extras", ""), Format::R32G32B32A32_UINT)?,
            planes,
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
        list: DrawList,
        load: Load,
        peel: Option<Peel>,
    ) -> Result<()> {
        for piece in draw_list::pieces(rec, list.draws.iter().map(Draw::work)) {
            rec.make_room_for(piece.work)?;
            let load = if piece.range.start == 0 { load } else { Load::Keep };
            let commands = list.commands.slice(piece.range.clone());
            self.fill_piece(rec, scene, view, DrawList { draws: &list.draws[piece.range], commands }, load, peel)?;
        }
        Ok(())
    }

    fn fill_piece(
        &mut self,
        rec: &mut Recorder,
        scene: &GpuScene,
        view: &View,
        list: DrawList,
        load: Load,
        peel: Option<Peel>,
    ) -> Result<()> {
        let Self { kind, planes, area, .. } = *self;
        let no_depth = rec.stand_in(Format::D32_SFLOAT)?;
        let nearer = peel.and_then(|peel| peel.nearer);
        let geometry = &scene.geometry;
        let shader = shaders::Gbuffer {
            view: &view.uniform,
            maps: view.maps(),
            nearer_depth: nearer.unwrap_or(&no_depth),
            opaque_depth: peel.map_or(&no_depth, |peel| peel.opaque),
            placement: view.placements.input(scene),
            normal: &geometry.normals.attribute,
            uv: &geometry.uvs.attribute,
            second_uv: &geometry.uvs.last_set,
            radius: &geometry.radii.attribute,
            tangent: &geometry.tangents.attribute,
            color: &geometry.colors.attribute,
            normal_x: &view.placements.normal_x,
            normal_y: &view.placements.normal_y,
            normal_z: &view.placements.normal_z,
        };
        let name = if kind == Kind::Opaque { "gbuffer" } else { "layers" };
        let mut pass = rec.render(name, self.targets(load), &geometry.indices, Some(&list.commands), shader)?;
        pass.scissor(area.corner(), area.size_within(view.size));

        let pixel_variance = PIXEL_VARIANCE / (view.sample.count * view.tile.stride.pow(2)) as f32;
        // Over a traced picture's samples, the codes' mean is the true colour.
        let rounding = if view.plan.traced() { view.sample_share + 0.5 / view.sample.count as f32 } else { 0.5 };
        for (range, Draw { material, faces, has_twins, is_points, .. }) in draw_list::runs(list.draws) {
            let index = material as usize;
            let features = scene.materials.each[index];
            let variant = variant(scene, view, kind, planes, features, is_points);
            let sides: &[Cull] = match faces.cull {
                _ if kind == Kind::Exits => &[Cull::Neither],
                _ if features.one_sided => &[Cull::Back],
                // The faces that look away are drawn apart, to yield to their twins.
                Cull::Neither if has_twins => &[Cull::Back, Cull::Front],
                cull => &[cull],
            };
            for &cull in sides {
                let bias = match cull {
                    Cull::Front => Bias::YIELDING,
                    _ if kind == Kind::Layer && !has_twins => Bias::of_rank(scene.materials.translucent_ranks[index]),
                    _ => Bias::NONE,
                };
                let depth = if kind == Kind::Layer || bias != Bias::NONE { Depth::Biased } else { Depth::Nearest };
                let raster = Raster { depth, blend: blend(variant), depth_only: false, points: is_points };
                pass.pipeline(variant, raster, Faces { cull, ..faces })?;
                if depth == Depth::Biased {
                    pass.slope_bias(bias.slope());
                }
                pass.material(&scene.materials.sets[index]);
                pass.push(GbufferPush {
                    color_words: color_words(&scene.materials.sources[index], rounding),
                    material_index: material,
                    pixel_variance,
                    is_first_layer: nearer.is_none().into(),
                    depth_scale: bias.depth_scale(),
                    gap: bias.gap(),
                    slope_gap: bias.slope_gap(),
                    takes_the_rest: peel.is_some_and(|peel| peel.takes_the_rest).into(),
                    sample_share: view.sample_share,
                    ..Default::default()
                });
                pass.draw_indirect(range.clone());
            }
        }
        Ok(())
    }

    fn targets(&mut self, load: Load) -> Targets<'_> {
        // Depth alone says which pixels were drawn, so the planes need no clearing.
        let plane_load = if load == Load::Clear { Load::Discard } else { Load::Keep };
        let mut colors = vec![self.core.attached(plane_load)];
        colors.extend(self.planes.identity.then_some(self.identity.attached(plane_load)));
        colors.extend(self.planes.coat.then_some(self.coat.attached(plane_load)));
        colors.extend(self.planes.extras.then_some(self.extras.attached(plane_load)));
        Targets { colors, depth: Some(self.depth.attached(load)) }
    }
}

/// The shader's `pack_color`. lavapipe would work these out again for every block of 4 x 4 pixels. `rounding` is added
/// to a colour's codes before they are rounded down.
fn color_words(material: &Material, rounding: f32) -> UVec3 {
    let pack = |color: Vec3, fraction: f32| {
        let codes = (255.0 * color.map(f32::sqrt) + rounding).extend((255.0 * fraction).round_ties_even());
        u32::from_le_bytes(codes.to_array().map(|code| code as u8))
    };
    let Material { base_color, metallic, specular_color, ambient_exposure, coat_color, coat, .. } = *material;
    UVec3::new(pack(base_color, metallic), pack(specular_color, ambient_exposure), pack(coat_color, coat))
}

/// A material writes only the planes that it uses, unless a channel wants them all.
fn variant(
    scene: &GpuScene,
    view: &View,
    kind: Kind,
    planes: Planes,
    material: Features,
    points: bool,
) -> GbufferVariant {
    let inspected = view.plan.inspected;
    let sides = match kind {
        Kind::Layer if material.solid => shaders::OUTER_SIDE,
        Kind::Exits => shaders::INNER_SIDE,
        _ => shaders::BOTH_SIDES,
    };
    GbufferVariant {
        maps: material.maps,
        clamped_maps: material.clamped_maps,
        pixel_stride: view.tile.stride,
        vertex_colors: material.vertex_colors,
        anisotropic: material.anisotropy || inspected,
        marks_metal: material.metal && !inspected,
        film: material.film || inspected,
        points,
        cut_out: material.cut_out,
        dithered: material.dithered && !view.channel.is_some_and(Channel::is_data),
        two_sided: points || scene.settings.back_faces || sides != shaders::BOTH_SIDES,
        bulges: (view.plan.traced() || !scene.shadowed_lights().is_empty()) && kind != Kind::Exits && !points,
        specular_aa: view.plan.specular_anti_aliasing,
        peeled: kind != Kind::Opaque,
        sides,
        identity_target: planes.identity_target(),
        coat_target: if planes.coat && (material.coat || material.film || inspected) {
            planes.coat_target()
        } else {
            0
        },
        extras_target: if planes.extras && (material.extras || inspected) { planes.extras_target() } else { 0 },
    }
}

/// By target.
fn blend(variant: GbufferVariant) -> [Blend; 4] {
    const CORE_TARGET: u32 = 0;
    let mut blend = [Blend::Keep; 4];
    for target in [CORE_TARGET, variant.identity_target, variant.coat_target, variant.extras_target] {
        blend[target as usize] = Blend::Replace;
    }
    blend
}
