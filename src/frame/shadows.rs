//! Draws every shadow map into one atlas, leaving those that haven't changed.

use super::{
    View,
    draw_list::{self, Draw, Viewpoint},
    shadow_maps::LightMaps,
};
use crate::{
    gpu::{Blend, Buffer, Depth, Format, Image, ImageSpec, Load, Raster, Recorder, RenderPass, Shader, Targets},
    gpu_scene::GpuScene,
    scene::{Light, LightKind, limits},
    shaders::{self, DrawCommand},
};
use anyhow::Result;
use glam::{DMat4, Mat4, UVec2, Vec4};

const TINT_FORMAT: Format = Format::R16G16B16A16_SFLOAT;
/// Maps shrink to keep the atlas within this many texels a side.
const ATLAS_SIDE: u32 = 8192;
/// Stands for the material of every draw that needs no fragment shader, so that they are drawn together.
const SOLID: u32 = u32::MAX;

pub struct Shadows {
    /// The scene's index of each light that has a record.
    pub lights: Vec<usize>,
    pub records: Buffer<shaders::Shadow>,
    pub layout: Buffer<shaders::Atlas>,
    pub depth: Image,
    pub tint: Image,
    pub any_soft: bool,
}

/// An atlas, and what it was drawn from.
pub struct Drawn {
    depth: Image,
    tint: Image,
    inputs: (u64, [bool; 2], u32),
    maps: Vec<Map>,
}

#[derive(Clone, Copy, PartialEq)]
struct Map {
    clip_from_world: DMat4,
    range: Option<f32>,
    corner: UVec2,
}

/// A map that is to be drawn, with the light's position or the direction to it.
struct Job {
    corner: UVec2,
    size: UVec2,
    from: Viewpoint,
    light: Vec4,
}

pub fn draw(rec: &mut Recorder, scene: &GpuScene, view: &View, drawn: &mut Option<Drawn>) -> Result<Shadows> {
    let lights: Vec<_> =
        scene.shadowed_lights().take(if view.plan.shadows { limits::SHADOWED_LIGHTS } else { 0 }).collect();
    let placed = Vec::from_iter(lights.iter().map(|(_, light)| LightMaps::new(light, scene.bounds, view)));
    let count = placed.iter().map(LightMaps::count).sum::<u32>();
    let columns = ((count as f32).sqrt().ceil() as u32).max(1);
    let grid = UVec2::new(columns, count.div_ceil(columns).max(1));
    let largest = if count == 0 {
        1
    } else if rec.gpu().is_software() && count > 2 {
        1024
    } else {
        2048
    };
    let map_size = largest.min(ATLAS_SIDE.min(rec.gpu().max_image_size()) / columns);

    let (mut records, mut maps, mut sources) = (Vec::new(), Vec::new(), Vec::new());
    for (placed, (_, light)) in placed.iter().zip(&lights) {
        let (record, matrices) = placed.finish(maps.len() as u32, map_size, view);
        records.push(record);
        for clip_from_world in matrices {
            let corner = UVec2::new(maps.len() as u32 % columns, maps.len() as u32 / columns) * map_size;
            maps.push(Map {
                clip_from_world,
                range: light.range.filter(|_| light.kind != LightKind::Directional),
                corner,
            });
            sources.push(*light);
        }
    }

    let is_tinted = count > 0 && scene.materials.any.translucent;
    let inputs = (scene.revision, [scene.settings.back_faces, scene.settings.optimize], map_size);
    let kept = drawn
        .take()
        .filter(|kept| kept.depth.size() == grid * map_size && (kept.tint.size() != UVec2::ONE) == is_tinted);
    let (mut depth, mut tint, current) = match kept {
        Some(kept) => {
            (kept.depth, kept.tint, if kept.inputs == inputs && view.reuses { kept.maps } else { Vec::new() })
        }
        None => {
            let image = |name, format, size| Image::new(rec.gpu(), name, ImageSpec::target(format, size));
            let tint_size = if is_tinted { grid * map_size } else { UVec2::ONE };
            (
                image("shadow_depth", Format::D32_SFLOAT, grid * map_size)?,
                image("shadow_tint", TINT_FORMAT, tint_size)?,
                Vec::new(),
            )
        }
    };
    let stale = maps.iter().zip(sources).enumerate().filter(|(index, (map, _))| current.get(*index) != Some(map));
    let jobs = Vec::from_iter(stale.map(|(_, (map, light))| Job::new(map, light, map_size, view)));
    if !jobs.is_empty() {
        let load = if jobs.len() == maps.len() { Load::Clear } else { Load::Keep };
        draw_depth(rec, scene, view, &jobs, (&mut depth, load))?;
        if is_tinted {
            draw_tint(rec, scene, view, &jobs, (&mut tint, load), &mut depth)?;
        }
    }
    *drawn = Some(Drawn { depth: depth.clone(), tint: tint.clone(), inputs, maps });

    let layout = shaders::Atlas { maps: grid.as_vec2(), map_size: map_size as f32, ..Default::default() };
    Ok(Shadows {
        any_soft: lights.iter().any(|(_, light)| light.radius > 0.0),
        lights: lights.into_iter().map(|(index, _)| index).collect(),
        records: rec.upload("shadow_records", &records)?,
        layout: rec.upload("atlas_layout", &[layout])?,
        depth,
        tint,
    })
}

impl Job {
    fn new(map: &Map, light: &Light, map_size: u32, view: &View) -> Self {
        let clip_from_view = (map.clip_from_world * DMat4::from(view.view_from_world.inverse())).as_mat4();
        let light = match light.kind {
            LightKind::Directional => view.view_from_world.transform_vector3(-light.direction.as_dvec3()).extend(0.0),
            _ => view.view_from_world.transform_point3(light.position).extend(1.0),
        };
        Self {
            corner: map.corner,
            size: UVec2::splat(map_size),
            // The filter is three texels wide, so a mesh may stray twice as far as it may in the picture.
            from: Viewpoint { clip_from_view, pixels: map_size as f32 / 2.0, range: map.range },
            light: light.as_vec4(),
        }
    }
}

fn draw_depth(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    jobs: &[Job],
    depth: (&mut Image, Load),
) -> Result<()> {
    let (geometry, materials, [view_x, view_y, view_z, ..]) =
        (&scene.geometry, &scene.materials, &view.placements.rows);
    let (lists, commands) = draw_lists(rec, scene, view, jobs, false)?;
    let shader = shaders::Shadows {
        materials: &materials.buffer,
        position: &geometry.position,
        uv: &geometry.uv,
        view_x,
        view_y,
        view_z,
    };
    let load = depth.1;
    let mut pass = rec.render(
        "shadows",
        Targets { colors: Vec::new(), depth: Some(depth) },
        &geometry.indices,
        Some(&commands),
        shader,
    )?;
    submit(&mut pass, scene, jobs, &lists, load, |clip_from_view, light, material| {
        let maps = materials.each.get(material as usize).map_or(0, |features| features.maps);
        let raster = Raster { depth: Depth::Shadow, depth_only: material == SOLID, ..Default::default() };
        (
            shaders::ShadowsVariant { maps },
            raster,
            shaders::ShadowsPush { clip_from_view, light, material, ..Default::default() },
        )
    })
}

fn draw_tint(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    jobs: &[Job],
    tint: (&mut Image, Load),
    depth: &mut Image,
) -> Result<()> {
    let (geometry, materials, [view_x, view_y, view_z, ..]) =
        (&scene.geometry, &scene.materials, &view.placements.rows);
    let (lists, commands) = draw_lists(rec, scene, view, jobs, true)?;
    let shader = shaders::ShadowTint {
        materials: &materials.buffer,
        position: &geometry.position,
        uv: &geometry.uv,
        view_x,
        view_y,
        view_z,
    };
    let load = tint.1;
    let targets = Targets { colors: vec![tint], depth: Some((depth, Load::Keep)) };
    let mut pass = rec.render("shadow_tint", targets, &geometry.indices, Some(&commands), shader)?;
    submit(&mut pass, scene, jobs, &lists, load, |clip_from_view, light, material| {
        let variant = shaders::ShadowTintVariant { maps: materials.each[material as usize].maps };
        let raster = Raster { depth: Depth::Hidden, blend: [Blend::Absorb; 4], depth_only: false };
        (variant, raster, shaders::ShadowTintPush { clip_from_view, light, material, ..Default::default() })
    })
}

/// Each job's draws, and all their commands in a row.
fn draw_lists(
    rec: &mut Recorder,
    scene: &GpuScene,
    view: &View,
    jobs: &[Job],
    translucent: bool,
) -> Result<(Vec<Vec<Draw>>, Buffer<DrawCommand>)> {
    let each = &scene.materials.each;
    let list = |job: &Job| {
        let mut draws =
            draw_list::build(scene, &view.placements, &job.from, |material| each[material].translucent == translucent);
        for draw in draws.iter_mut().filter(|draw| scene.materials.is_opaque(draw.material as usize)) {
            draw.material = SOLID;
        }
        draws.sort_by_key(|draw| (draw.material, draw.faces));
        draws
    };
    let lists = Vec::from_iter(jobs.iter().map(list));
    let commands = draw_list::upload(rec, &lists.concat())?;
    Ok((lists, commands))
}

fn submit<S: Shader>(
    pass: &mut RenderPass<S>,
    scene: &GpuScene,
    jobs: &[Job],
    lists: &[Vec<Draw>],
    load: Load,
    state: impl Fn(Mat4, Vec4, u32) -> (S::Variant, Raster, S::Push),
) -> Result<()> {
    let mut first = 0;
    for (job, draws) in jobs.iter().zip(lists) {
        pass.viewport(job.corner, job.size);
        if load == Load::Keep {
            pass.clear(job.corner, job.size);
        }
        for (range, Draw { material, faces, .. }) in draw_list::runs(draws) {
            let (variant, raster, push) = state(job.from.clip_from_view, job.light, material);
            pass.pipeline(variant, raster, faces)?;
            if let Some(textures) = scene.materials.texture_sets.get(material as usize) {
                pass.textures(textures);
            }
            pass.push(push);
            pass.draw_indirect(first + range.start..first + range.end);
        }
        first += draws.len();
    }
    Ok(())
}
