//! The panel's page for lights and the environment.

use super::widgets::{self, Scale, flag, number, row, section};
use crate::{
    scene::{Bounds, Light, LightKind, limits},
    viewer::{commands::Command, document::Document, navigation::Navigation, state::State},
};
use egui::Ui;
use glam::{DVec3, Vec3};
use strum::VariantArray;

pub fn show(ui: &mut Ui, state: &mut State, selected: &mut usize) {
    let Some(document) = &mut state.document else { return };
    let wants_file = environment(ui, document);

    section(ui, "Lights");
    let bounds = document.scene().bounds();
    ui.horizontal_wrapped(|ui| {
        for &kind in LightKind::VARIANTS {
            if ui.button(format!("+ {kind}")).clicked() && document.scene().lights.len() < limits::LIGHTS {
                *selected = document.add_light(new_light(kind, &state.navigation, &bounds));
            }
        }
    });
    ui.add_space(4.0);
    let lights = &document.scene().lights;
    if !lights.is_empty() {
        *selected = (*selected).min(lights.len() - 1);
        let name = |index: usize| format!("{index}: {}", lights[index].kind);
        row(ui, "light", |ui| widgets::long_menu(ui, selected, lights.len(), name));
        let mut light = lights[*selected].clone();
        edit_light(ui, &mut light, &bounds);
        if row(ui, "", |ui| ui.button("Remove this light").clicked()) {
            document.remove_light(*selected);
        } else if light != lights[*selected] {
            document.edit(|scene| scene.lights[*selected] = light);
        }
        ui.add_space(4.0);
        ui.weak("Drag a light's marker in the picture to move it.");
    }
    if wants_file {
        state.perform(Command::Open);
    }
}

/// Returns whether a file was asked for.
fn environment(ui: &mut Ui, document: &mut Document) -> bool {
    section(ui, "Environment");
    let scene = document.scene();
    let before = scene.environment.clone().or_else(|| scene.lights.is_empty().then(Default::default));
    let shown = before.as_ref().map_or("none", |it| if it.image.is_some() { "from a file" } else { "studio" });
    let mut after = before.clone();
    let mut is_changed = false;
    let mut wants_file = false;
    row(ui, "source", |ui| {
        widgets::menu(ui, shown, |ui| {
            // With no lights either, none would mean the studio.
            let choices = [("studio", Some(Default::default())), ("none", None)];
            for (name, choice) in choices.into_iter().take(if scene.lights.is_empty() { 1 } else { 2 }) {
                if ui.selectable_label(shown == name, name).clicked() && shown != name {
                    after = choice;
                    is_changed = true;
                }
            }
            wants_file = ui.selectable_label(false, "open an image…").clicked();
        });
    });
    if let Some(environment) = &mut after {
        let unedited = (environment.intensity, environment.rotation);
        number(ui, "intensity", &mut environment.intensity, Scale::amount(100.0));
        number(ui, "rotation", &mut environment.rotation, Scale::even(-180.0..=180.0).within(-360.0..=360.0));
        is_changed |= unedited != (environment.intensity, environment.rotation);
    }
    if is_changed {
        document.edit(|scene| scene.environment = after);
    }
    wants_file
}

fn radius_of(bounds: &Bounds) -> f64 {
    if bounds.radius() > 0.0 { bounds.radius() } else { 1.0 }
}

/// Up and to the left of what the camera looks at, in view, and bright enough to be seen there.
fn new_light(kind: LightKind, view: &Navigation, bounds: &Bounds) -> Light {
    let target = view.camera.target;
    let depth = view.depth_of(target);
    let position = view.point_at(glam::DVec2::new(-0.6, 0.7), depth - radius_of(bounds).min(depth / 3.0));
    let direction = (target - position).normalize_or(DVec3::NEG_Y).as_vec3();
    let intensity = 2.0 * target.distance_squared(position) as f32;
    let size = (target.distance(position) / 2.0) as f32;
    let light = Light { kind, shadows: true, ..Light::default() };
    match kind {
        LightKind::Ambient => Light { intensity: 0.2, shadows: false, ..light },
        LightKind::Directional => Light { intensity: 2.0, direction, ..light },
        LightKind::Point => Light { intensity, position, ..light },
        LightKind::Spot => Light { intensity, position, direction, ..light },
        LightKind::Rectangle => Light { intensity, position, direction, width: size, height: size, ..light },
        LightKind::Disc => Light { intensity, position, direction, radius: size / 2.0, ..light },
    }
}

fn edit_light(ui: &mut Ui, light: &mut Light, bounds: &Bounds) {
    let size = 2.0 * radius_of(bounds) as f32;
    let is_placed = light.kind.has_position();
    row(ui, "color", |ui| widgets::color(ui, &mut light.color, f32::MAX));
    ui.push_id("light", |ui| {
        number(ui, "intensity", &mut light.intensity, Scale::amount(100.0 * if is_placed { size * size } else { 1.0 }));
    });
    if is_placed {
        let anywhere = -limits::COORDINATE..=limits::COORDINATE;
        row(ui, "position", |ui| widgets::triple(ui, light.position.as_mut(), anywhere, f64::from(size) / 300.0));
    }
    if is_placed && !light.kind.is_area() {
        row(ui, "range", |ui| {
            let mut is_limited = light.range.is_some();
            if ui.add(egui::Checkbox::without_text(&mut is_limited)).changed() {
                light.range = is_limited.then_some(2.0 * size);
            }
            if let Some(range) = &mut light.range {
                widgets::slider(ui, range, Scale::amount(10.0 * size).within(size * 1e-6..=f32::MAX));
            }
        });
    }
    if light.kind.has_direction() {
        edit_direction(ui, &mut light.direction);
    }
    if light.kind == LightKind::Spot {
        number(ui, "inner_angle", &mut light.inner_angle, Scale::even(0.0..=90.0).within(0.0..=light.outer_angle));
        number(ui, "outer_angle", &mut light.outer_angle, Scale::even(0.0..=90.0).within(0.1..=180.0));
        light.inner_angle = light.inner_angle.min(light.outer_angle);
    }
    if light.kind != LightKind::Ambient {
        flag(ui, "shadows", &mut light.shadows);
        light.shadows_are_optional &= light.shadows;
    }
    let side = || Scale::amount(2.0 * size).within(size * 1e-6..=limits::COORDINATE as f32);
    match light.kind {
        LightKind::Ambient => {}
        LightKind::Directional => number(ui, "radius", &mut light.radius, Scale::even(0.0..=20.0).within(0.0..=90.0)),
        LightKind::Point | LightKind::Spot => number(ui, "radius", &mut light.radius, Scale::amount(size)),
        LightKind::Disc => number(ui, "radius", &mut light.radius, side()),
        LightKind::Rectangle => {
            number(ui, "width", &mut light.width, side());
            number(ui, "height", &mut light.height, side());
            number(ui, "roll", &mut light.roll, Scale::even(-90.0..=90.0).within(-360.0..=360.0));
        }
    }
}

/// As the angles that the light comes from, measured as the camera's are.
fn edit_direction(ui: &mut Ui, direction: &mut Vec3) {
    let from = -*direction;
    let before = [from.x.atan2(from.z), from.y.clamp(-1.0, 1.0).asin()].map(f32::to_degrees);
    let mut after = before;
    number(ui, "azimuth", &mut after[0], Scale::even(-179.9..=179.9));
    // At the pole itself the azimuth would be forgotten.
    number(ui, "elevation", &mut after[1], Scale::even(-89.9..=89.9));
    if after != before {
        let [(sin_azimuth, cos_azimuth), (height, across)] = after.map(|angle| angle.to_radians().sin_cos());
        *direction = -Vec3::new(sin_azimuth * across, height, cos_azimuth * across);
    }
}
