//! What every pass that traces rays takes: the scene, its trees and its sources of light, as one view sees them.

use super::{
    area::{Area, interleaved_rows},
    background,
    lights::LightingInputs,
    pre_exposure, scene_query,
    traced_sources::{PHOTON_CELL_SHARE, area_lights, lamps},
    view::View,
};
use crate::{
    gpu::{Buffer, Recorder},
    gpu_scene::{Emitters, Features, GpuScene, SkyShares, Tables, Tree, bit, is_partial},
    scene::Method,
    shaders::{self, AreaLight, Lamp, RaysInput, SceneInput, Sources, SourcesInput, TILE_SIZE},
};
use anyhow::Result;
use glam::{DAffine3, DVec3, IVec2, Mat4, UVec2, UVec3};
use std::f64::consts::PI;

/// What one pixel of a pass that traces counts as. See `Tuning::work_per_submission`.
const WORK_PER_PIXEL: u64 = 512;

pub struct Tracer<'a> {
    pub lights: &'a LightingInputs<'a>,
    pub constants: Constants,
    tables: &'a Tables,
    tree: &'a Tree,
    emitters: &'a Emitters,
    sky: &'a SkyShares,
    tree_from_view: Buffer<Mat4>,
    sources: Buffer<Sources>,
    lamps: Buffer<Lamp>,
    area_lights: Buffer<AreaLight>,
}

/// The specialisation constants that all those passes share. `traced_variant!` copies them.
#[derive(Clone, Copy)]
pub struct Constants {
    pub shading: u32,
    pub environment_map: bool,
    pub background: u32,
    pub instanced: bool,
    pub scene_maps: u32,
    pub scene_tangents: bool,
    pub scene_colors: bool,
    pub scene_lobes: u32,
    pub sources: u32,
    pub sized_lights: bool,
    pub features: u32,
}

/// A program's variant, from a tracer's constants and its own.
macro_rules! traced_variant {
    ($variant:ident, $tracer:expr $(, $field:ident: $value:expr)*) => {{
        let shared = $tracer.constants;
        crate::shaders::$variant {
            shading: shared.shading,
            environment_map: shared.environment_map,
            background: shared.background,
            instanced: shared.instanced,
            scene_maps: shared.scene_maps,
            scene_tangents: shared.scene_tangents,
            scene_colors: shared.scene_colors,
            scene_lobes: shared.scene_lobes,
            sources: shared.sources,
            sized_lights: shared.sized_lights,
            features: shared.features,
            $($field: $value,)*
        }
    }};
}
pub(super) use traced_variant;

impl<'a> Tracer<'a> {
    pub fn new(rec: &mut Recorder, lights: &'a LightingInputs) -> Result<Self> {
        let LightingInputs { scene, view, .. } = *lights;
        let tables = scene.tables(rec)?;
        let tree = scene.tree(rec)?;
        let emitters = scene.emitters(rec)?;
        let sky = scene.sky_shares(rec)?;
        let lamps = lamps(lights);
        let area_lights = area_lights(scene, view);
        let tree_from_view = DAffine3::from_translation(-tree.origin) * view.view_from_world.inverse();
        let sources = Sources {
            sky_size: sky.size,
            lamp_count: lamps.len() as u32,
            emitter_count: emitters.count,
            area_light_count: area_lights.len() as u32,
            emitter_density: (f64::from(scene.materials.emission_scale()) / emitters.power) as f32,
            ..measurements(scene, view, tree, emitters)
        };

        let has_caustics = lamps.iter().any(|lamp| lamp.has_caustics != 0);
        let features = features(scene, view) | bit(has_caustics, shaders::CAUSTICS_FEATURE);
        let has_bright_sky = features & shaders::SKY_FEATURE != 0 && sky.size != UVec2::ZERO;
        let materials = scene.materials.any;
        let constants = Constants {
            shading: shaders::shading_index(scene.settings.shading),
            environment_map: scene.environment.is_some(),
            background: background::kind(scene),
            instanced: tree.is_instanced,
            scene_maps: scene_query::without_missing_uvs(materials.maps, scene),
            scene_tangents: materials.anisotropy || materials.is_bumpy(),
            scene_colors: materials.vertex_colors,
            scene_lobes: compiled_lobes(materials),
            sources: bit(!lamps.is_empty(), shaders::LAMP_SOURCES)
                | bit(emitters.count > 0, shaders::EMITTER_SOURCES)
                | bit(!area_lights.is_empty(), shaders::AREA_SOURCES)
                | bit(has_bright_sky, shaders::SKY_SOURCE),
            sized_lights: lights.are_sized,
            features,
        };
        Ok(Self {
            lights,
            constants,
            tables,
            tree,
            emitters,
            sky,
            tree_from_view: rec.upload("tree_from_view", &[Mat4::from(tree_from_view.as_affine3a())])?,
            sources: rec.upload("sources", &[sources])?,
            lamps: rec.upload("lamps", &lamps)?,
            area_lights: rec.upload("area_lights", &area_lights)?,
        })
    }

    pub fn scene(&self) -> SceneInput<'_> {
        scene_query::input(self.lights.scene, self.tables, self.lights.view)
    }

    pub fn rays(&self) -> RaysInput<'_> {
        let Tree { nodes, triangles, instances, structure, .. } = self.tree;
        RaysInput {
            tree_from_view: &self.tree_from_view,
            tree_nodes: nodes,
            tree_triangles: triangles,
            tree_instances: instances,
            structure,
        }
    }

    pub fn sources(&self) -> SourcesInput<'_> {
        SourcesInput {
            sources: &self.sources,
            lamps: &self.lamps,
            area_lights: &self.area_lights,
            emitters: &self.emitters.buffer,
            sky_shares: &self.sky.buffer,
        }
    }
}

/// A part of the picture that one dispatch may trace.
pub struct Strip {
    pub first_pixel: IVec2,
    pub threads: UVec3,
}

/// Calls `dispatch` for strips of an area that each fit in a submission.
pub fn in_strips(
    rec: &mut Recorder,
    area: Area,
    mut dispatch: impl FnMut(&mut Recorder, Strip) -> Result<()>,
) -> Result<()> {
    for strip in area.strips(rec.gpu().tuning.work_per_submission / WORK_PER_PIXEL) {
        rec.make_room_for(strip.pixel_count() * WORK_PER_PIXEL)?;
        let threads = interleaved_rows(strip.tiles() * TILE_SIZE);
        dispatch(rec, Strip { first_pixel: strip.corner().as_ivec2(), threads })?;
    }
    Ok(())
}

/// These programs are slow to compile, so many scenes share each of a few sets of lobes.
fn compiled_lobes(materials: Features) -> u32 {
    let lobes = materials.lobes();
    let sets = [0, shaders::METAL_LOBE, shaders::METAL_LOBE | shaders::EXTRA_LOBES];
    sets.into_iter().find(|set| lobes & !set == 0).unwrap_or(materials.with_common_lobes())
}

fn features(scene: &GpuScene, view: &View) -> u32 {
    let materials = &scene.materials;
    let has_holes = |(features, material): (&Features, &crate::scene::Material)| match features.solid {
        true => is_partial(material),
        false => !features.is_opaque(),
    };
    let is_one_sided = !scene.settings.back_faces;
    let is_studio = scene.environment.as_ref().is_some_and(|given| given.image.is_none());
    let is_studio_fill = is_studio && scene.subject.distance_to(view.camera.position) <= 0.0;
    let culls = is_one_sided || (materials.any.one_sided && view.plan.method == Method::Path);
    bit(culls || materials.each.iter().zip(&materials.sources).any(has_holes), shaders::HOLES_FEATURE)
        | bit(materials.any.solid, shaders::SOLIDS_FEATURE)
        | bit(materials.any.subsurface, shaders::SUBSURFACE_FEATURE)
        | bit(scene.has_ambient_light() || is_studio_fill, shaders::FILL_FEATURE)
        | bit(scene.environment.is_some() && !is_studio_fill, shaders::SKY_FEATURE)
        | bit(view.plan.ground, shaders::GROUND_FEATURE)
        | bit(is_one_sided, shaders::ONE_SIDED_FEATURE)
        | bit(materials.brightest_emission > 0.0 || materials.any.unlit, shaders::EMISSION_FEATURE)
        | bit(materials.any.dispersion, shaders::DISPERSION_FEATURE)
}

/// The fields that give the scene's lengths and brightness.
fn measurements(scene: &GpuScene, view: &View, tree: &Tree, emitters: &Emitters) -> Sources {
    let exposure = view.parameters.exposure;
    let radius = scene.subject.radius().max(f64::from(f32::MIN_POSITIVE).sqrt());
    let rounding = 1e-6 * view.camera.position.distance(tree.origin) + 3e-7 * scene.largest_radius;
    Sources {
        ground_x: view.view_from_world.transform_vector3(DVec3::X).as_vec3(),
        ground_z: view.view_from_world.transform_vector3(DVec3::Z).as_vec3(),
        rounding: rounding as f32,
        typical_radiance: exposure * pre_exposure::typical_radiance(scene),
        emitters_radiance: exposure * (emitters.power / (PI * radius * radius)) as f32,
        picture_height: view.picture_height(),
        photon_cell: PHOTON_CELL_SHARE * view.picture_height(),
        ..Default::default()
    }
}
