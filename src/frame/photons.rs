//! Shares out the photons of `shaders/photons.comp` among the lamps and the solids.

use super::{
    lights::LightingInputs,
    traced_sources::{PHOTON_CELL_SHARE, caustic_lamps},
    tracer::{Tracer, traced_variant},
    view::View,
};
use crate::{
    gpu::{Buffer, Image, Recorder},
    gpu_scene::Solid,
    shaders::{self, Beam, CacheCell, CameraInput, PhotonsPush},
};
use anyhow::Result;
use glam::UVec3;

/// Photons are sent in workgroups of this many.
const GROUP: u32 = 64;
/// Of one half. Each takes several cells, so the cache would fill up if most of them landed apart.
const MOST_PHOTONS: f64 = 131_072.0;
/// How many photons of a half would land in a cell, if the solid didn't bend them.
const PHOTONS_PER_CELL: f64 = 48.0;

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
    let lamps = caustic_lamps(lights);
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
    let cell_size = f64::from(PHOTON_CELL_SHARE * view.picture_height()) * spread;
    (PHOTONS_PER_CELL * std::f64::consts::PI * (solid.radius / cell_size).powi(2)).min(MOST_PHOTONS)
}
