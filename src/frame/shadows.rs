//! The atlas of shadow maps: where each lies, and which must be drawn again.

use super::{
    clip_box::Viewpoint,
    request::Reuse,
    shadow_casters::{self, Job},
    shadow_maps::{LightMaps, Watcher},
    view::View,
};
use crate::{
    gpu::{Buffer, Format, Image, ImageSpec, Load, Recorder},
    gpu_scene::GpuScene,
    scene::{Light, LightKind},
    shaders::{self, ShadowsInput},
};
use anyhow::Result;
use glam::{DMat4, UVec2};

const TINT_FORMAT: Format = Format::R16G16B16A16_SFLOAT;
/// Maps shrink to keep the atlas within this many texels a side.
const ATLAS_SIDE: u32 = 8192;
/// Up to this, maps of half the size serve where there are several.
const SMALL_PICTURE_HEIGHT: u32 = 1080;
const SOFT_TAPS: u32 = 14;
/// For the frames that the viewer blends on its way to a traced picture.
const DRAFT_TAPS: u32 = 3;

pub struct Shadows {
    /// The scene's index of each light that has a record.
    pub lights: Vec<usize>,
    records: Buffer<shaders::Shadow>,
    layout: Buffer<shaders::Atlas>,
    pub depth: Image,
    tint: Image,
    /// Of the filter for soft shadows, or 0 if there are none.
    pub soft_taps: u32,
    pub is_tinted: bool,
}

impl Shadows {
    pub fn input(&self) -> ShadowsInput<'_> {
        let Self { records, layout, depth, tint, .. } = self;
        ShadowsInput { shadows: records, atlas: layout, shadow_test: depth, shadow_depth: depth, shadow_tint: tint }
    }
}

/// An atlas, and what it was drawn from.
pub struct Drawn {
    depth: Image,
    tint: Image,
    inputs: Inputs,
    maps: Vec<Map>,
    watcher: Watcher,
}

/// What every map depends on.
#[derive(PartialEq)]
struct Inputs {
    scene_revision: u64,
    back_faces: bool,
    map_size: u32,
}

#[derive(Clone, Copy, PartialEq)]
struct Map {
    clip_from_world: DMat4,
    range: Option<f32>,
    corner: UVec2,
}

pub fn draw(rec: &mut Recorder, scene: &GpuScene, view: &View, drawn: &mut Option<Drawn>) -> Result<Shadows> {
    let indices = if view.plan.shadows { scene.shadowed_lights() } else { &[] };
    let lights = Vec::from_iter(indices.iter().map(|&index| scene.light(index)));
    let held = drawn.as_ref().filter(|_| view.reuse == Reuse::WithoutFollowing);
    let watcher = held.map_or_else(|| Watcher::of(view), |held| held.watcher);
    let placed = Vec::from_iter(indices.iter().map(|&index| {
        let clearance = scene.stand_in(index).map_or(0.0, |stand_in| stand_in.clearance);
        LightMaps::new(scene.light(index), clearance, view.bounds, &watcher)
    }));
    let count = placed.iter().map(LightMaps::count).sum::<u32>();
    let columns = ((count as f32).sqrt().ceil() as u32).max(1);
    let grid = UVec2::new(columns, count.div_ceil(columns).max(1));
    let largest = match count {
        0 => 1,
        3.. if view.picture_size.y <= SMALL_PICTURE_HEIGHT => 1024,
        _ => 2048,
    };
    let map_size = largest.min(ATLAS_SIDE.min(rec.gpu().max_image_size()) / columns);

    let mut records = Vec::new();
    let mut maps = Vec::new();
    let mut sources = Vec::new();
    for (placed, light) in placed.iter().zip(&lights) {
        let (record, matrices) = placed.finish(maps.len() as u32, map_size, view);
        records.push(record);
        for clip_from_world in matrices {
            let corner = UVec2::new(maps.len() as u32 % columns, maps.len() as u32 / columns) * map_size;
            maps.push(Map { clip_from_world, range: light.reach(), corner });
            sources.push(*light);
        }
    }

    let is_tinted = count > 0 && scene.materials.any.translucent;
    let inputs = Inputs { scene_revision: scene.revision, back_faces: scene.settings.back_faces, map_size };
    let depth_size = grid * map_size;
    let tint_size = if is_tinted { depth_size } else { UVec2::ONE };
    let kept = drawn.take().filter(|kept| kept.depth.size() == depth_size && kept.tint.size() == tint_size);
    let image = |name, format, size| Image::new(rec.gpu(), name, ImageSpec::target(format, size));
    let mut depth = match &kept {
        Some(kept) => kept.depth.clone(),
        None => image("shadow_depth", Format::D32_SFLOAT, depth_size)?,
    };
    let mut tint = match &kept {
        Some(kept) => kept.tint.clone(),
        None => image("shadow_tint", TINT_FORMAT, tint_size)?,
    };
    let is_current = |kept: &Drawn| kept.inputs == inputs && view.reuse != Reuse::Nothing;
    let current = kept.filter(is_current).map_or(Vec::new(), |kept| kept.maps);
    let stale = maps.iter().zip(sources).enumerate().filter(|(index, (map, _))| current.get(*index) != Some(map));
    let jobs = Vec::from_iter(stale.map(|(_, (map, light))| map.job(light, map_size, view)));
    if !jobs.is_empty() {
        let load = if jobs.len() == maps.len() { Load::Clear } else { Load::Keep };
        shadow_casters::draw(rec, scene, view, &jobs, load, &mut depth, is_tinted.then_some(&mut tint))?;
    }
    *drawn = Some(Drawn { depth: depth.clone(), tint: tint.clone(), inputs, maps, watcher });

    // A triangle is clipped with the precision of its furthest corner, for the camera and again for the light.
    let rounding = f32::EPSILON * scene.largest_radius as f32;
    let layout = shaders::Atlas { maps: grid.as_vec2(), map_size: map_size as f32, rounding };
    let any_soft = lights.iter().any(|light| light.round_radius() > 0.0);
    let is_draft = view.plan.temporal && view.plan.bounced_light;
    let taps = if is_draft && !rec.gpu().tuning.smooth_shadows_while_moving { DRAFT_TAPS } else { SOFT_TAPS };
    Ok(Shadows {
        soft_taps: if any_soft { taps } else { 0 },
        is_tinted,
        lights: indices.to_vec(),
        records: rec.upload("shadow_records", &records)?,
        layout: rec.upload("atlas_layout", &[layout])?,
        depth,
        tint,
    })
}

impl Map {
    fn job(&self, light: &Light, map_size: u32, view: &View) -> Job {
        let clip_from_view = (self.clip_from_world * DMat4::from(view.view_from_world.inverse())).as_mat4();
        let light = match light.kind {
            LightKind::Directional => view.view_from_world.transform_vector3(-light.direction.as_dvec3()).extend(0.0),
            _ => view.view_from_world.transform_point3(light.position).extend(1.0),
        };
        Job {
            corner: self.corner,
            size: UVec2::splat(map_size),
            // The filter is three texels wide, so a mesh may stray twice as far as it may in the picture.
            from: Viewpoint { clip_from_view, pixels: map_size as f32 / 2.0, range: self.range },
            light: light.as_vec4(),
        }
    }
}
