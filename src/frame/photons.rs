//! Shares out the photons of `shaders/photons.comp` among the lamps and the solids.

use super::{
    lights::LightingInputs,
    tracer::{Tracer, traced_variant},
    view::View,
};
use crate::{
    gpu::{Buffer, Image, Recorder},
    gpu_scene::{Solid, importance},
    scene::Method,
    shaders::{self, Beam, CacheCell, CameraInput, PhotonsPush},
};
use anyhow::Result;
use glam::UVec3;

/// The light of any further lamps, or of all if there are more solids, goes through unbent.
const MOST_LAMPS: usize = 8;
const MOST_SOLIDS: usize = 1024;
/// Photons are sent in workgroups of this many.
const GROUP: u32 = 64;
/// Of one half. The cache has room for them all to land apart.
const MOST_PHOTONS: f64 = 131_072.0;
/// A cell's side, as a share of the picture's height.
pub const CELL_SHARE: f32 = 1.0 / 160.0;
/// How many photons of a half would land in a cell, if the solid didn't bend them.
const PHOTONS_PER_CELL: f64 = 48.0;

/// The lamps whose caustics a frame has, by their places in `lights.order`.
pub fn lamps(lights: &LightingInputs) -> Vec<usize> {
    let LightingInputs { scene, view, .. } = *lights;
    if !scene.materials.any.solid || !scene.settings.shadows {
        return Vec::new();
    }
    let light = |place: usize| scene.light(lights.order[place]);
    let mut places = Vec::from_iter((0..lights.order.len()).filter(|&place| light(place).shadows));
    if view.plan.method == Method::Path {
        // It has no photons, and its rays can't hit a point.
        places.retain(|&place| light(place).radius > 0.0);
        return places;
    }
    let has_photons = scene.settings.ambient_occlusion && (1..=MOST_SOLIDS).contains(&scene.solids().len());
    let importance = |&place: &usize| importance(light(place), &scene.bounds);
    places.sort_by(|a, b| importance(b).total_cmp(&importance(a)));
    places.truncate(if has_photons { MOST_LAMPS } else { 0 });
    places
}

pub fn shoot(rec: &mut Recorder, tracer: &Tracer, ground_map: &Image, cells: &mut Buffer<CacheCell>) -> Result<()> {
    let view = tracer.lights.view;
    let beams = beams(tracer.lights);
    let Some(&Beam { end: photon_count, .. }) = beams.last() else { return Ok(()) };
    let buffer = rec.upload("beams", &beams)?;
    for which_half in 0..2 {
        let shader = shaders::Photons {
            camera: CameraInput { view: &view.uniform },
            environment: tracer.lights.environment(),
            scene: tracer.scene(),
            rays: tracer.rays(),
            sources: tracer.sources(),
            ground_map,
            beams: &buffer,
            cells,
        };
        let push = PhotonsPush { beam_count: beams.len() as u32, which_half };
        rec.dispatch(UVec3::new(photon_count, 1, 1), traced_variant!(PhotonsVariant, tracer), push, shader)?;
    }
    Ok(())
}

fn beams(lights: &LightingInputs) -> Vec<Beam> {
    let LightingInputs { scene, view, .. } = *lights;
    let lamps = lamps(lights);
    if lamps.is_empty() {
        return Vec::new();
    }
    let wanted_by_lamp: f64 = scene.solids().iter().map(|solid| wanted_photons(solid, view)).sum();
    let share = (MOST_PHOTONS / (wanted_by_lamp * lamps.len() as f64)).min(1.0);
    let mut beams = Vec::new();
    let mut end = 0;
    for &lamp in &lamps {
        for solid in scene.solids() {
            end += ((share * wanted_photons(solid, view)) as u32).max(1).next_multiple_of(GROUP);
            beams.push(Beam {
                center: view.view_from_world.transform_point3(solid.center).as_vec3(),
                radius: solid.radius as f32,
                lamp: lamp as u32,
                instance: solid.instance,
                material: solid.material,
                end,
            });
        }
    }
    beams
}

/// By how many cells its shadow has. A window that fills the picture mustn't take them all from a glass on the sill.
fn wanted_photons(solid: &Solid, view: &View) -> f64 {
    let distance = view.camera.position.distance(solid.center).max(solid.radius);
    let spread = if view.parameters.perspective > 0.0 { distance } else { 1.0 };
    let cell_size = f64::from(CELL_SHARE * view.picture_height()) * spread;
    (PHOTONS_PER_CELL * std::f64::consts::PI * (solid.radius / cell_size).powi(2)).min(MOST_PHOTONS)
}
