//! A scene's lights in the forms that `shaders/inputs/sources.glsl` samples.

use super::{
    lights::{self, LightingInputs},
    view::View,
};
use crate::{
    gpu_scene::{GpuScene, importance},
    scene::{Light, LightKind, Method},
    shaders::{AreaLight, Lamp},
};
use std::f32::consts::PI;

/// The light of any further lamps, or of all if there are more solids, goes through solids unbent.
const MOST_CAUSTIC_LAMPS: usize = 8;
const MOST_SOLIDS: usize = 1024;
/// The side of a cell that photons are summed in, as a share of the picture's height.
pub const PHOTON_CELL_SHARE: f32 = 1.0 / 160.0;

pub fn lamps(lights: &LightingInputs) -> Vec<Lamp> {
    let LightingInputs { scene, view, .. } = *lights;
    let mut lamps = Vec::from_iter(lights.order.iter().map(|&index| Lamp {
        light: lights::place(scene, index, view).0,
        casts_shadows: (scene.light(index).shadows && scene.settings.shadows).into(),
        ..Default::default()
    }));
    for place in caustic_lamps(lights) {
        lamps[place].has_caustics = 1;
    }
    lamps
}

/// The lamps whose caustics a frame has, by their places in `lights.order`.
pub fn caustic_lamps(lights: &LightingInputs) -> Vec<usize> {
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
    places.truncate(if has_photons { MOST_CAUSTIC_LAMPS } else { 0 });
    places
}

pub fn area_lights(scene: &GpuScene, view: &View) -> Vec<AreaLight> {
    let power = |light: &Light| f64::from(light.color.element_sum()) * f64::from(light.intensity);
    let shaped = || (0..scene.lights.len()).filter(|&index| scene.has_true_shape(index));
    let shining = || shaped().map(|index| &scene.lights[index]).filter(|light| power(light) > 0.0);
    let all_power: f64 = shining().map(power).sum();
    let in_view = |vector| view.view_from_world.transform_vector3(vector).as_vec3();
    let place = |light: &Light| {
        let [half_width, half_height] = light.half_sides().map(in_view);
        let area = (PI * light.round_radius().powi(2)).max(f32::MIN_POSITIVE.sqrt());
        AreaLight {
            center: view.view_from_world.transform_point3(light.position).as_vec3(),
            normal: in_view(light.direction.as_dvec3()),
            half_width,
            half_height,
            area,
            radiance: lights::exposed_color(light, view) / area,
            chance: (power(light) / all_power) as f32,
            is_round: (light.kind == LightKind::Disc).into(),
            casts_shadows: (light.shadows && scene.settings.shadows).into(),
            ..Default::default()
        }
    };
    shining().map(place).collect()
}
