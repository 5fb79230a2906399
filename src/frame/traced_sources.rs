//! A scene's lights in the forms that `shaders/inputs/sources.glsl` samples.

use super::{
    lights::{self, LightingInputs},
    photons,
    view::View,
};
use crate::{
    gpu_scene::GpuScene,
    scene::{Light, LightKind},
    shaders::{AreaLight, Lamp},
};
use std::f32::consts::PI;

pub fn lamps(lights: &LightingInputs) -> Vec<Lamp> {
    let LightingInputs { scene, view, .. } = *lights;
    let mut lamps = Vec::from_iter(lights.order.iter().map(|&index| Lamp {
        light: lights::place(scene, index, view).0,
        casts_shadows: (scene.light(index).shadows && scene.settings.shadows).into(),
        ..Default::default()
    }));
    for place in photons::lamps(lights) {
        lamps[place].has_caustics = 1;
    }
    lamps
}

pub fn area_lights(scene: &GpuScene, view: &View) -> Vec<AreaLight> {
    let power = |light: &Light| f64::from(light.color.element_sum()) * f64::from(light.intensity);
    let shining = || scene.lights.iter().filter(|light| light.kind.is_area() && power(light) > 0.0);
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
