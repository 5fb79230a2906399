//! The material editor, which the table of material keys drives.

use super::widgets::{self, Scale, row, section};
use crate::{
    scene::{KeyKind, KeyValue, MapKey, Material, MaterialKey, presets, printable},
    viewer::{document::Document, folder},
};
use egui::{Button, Ui};
use glam::Vec3;

/// The key that each group starts with.
const SECTIONS: [(&str, &str); 10] = [
    ("base_color", "Base"),
    ("coat", "Coat"),
    ("iridescence", "Film"),
    ("sheen_color", "Sheen"),
    ("emission_color", "Light"),
    ("opacity", "Coverage"),
    ("transmission", "Transmission"),
    ("subsurface", "Subsurface"),
    ("tangent_axis", "Tangent"),
    ("nearest_filter", "Maps"),
];

pub fn show(ui: &mut Ui, document: &mut Document, selected: &mut usize) {
    let materials = &document.scene().materials;
    ui.add_space(6.0);
    if materials.is_empty() {
        ui.weak("This scene has no surfaces.");
        return;
    }
    *selected = (*selected).min(materials.len() - 1);
    row(ui, "material", |ui| {
        widgets::long_menu(ui, selected, materials.len(), |index| printable(&materials[index].name))
    });

    let before = materials[*selected].clone();
    let mut after = before.clone();
    let mut reverts = false;
    row(ui, "preset", |ui| {
        let is_edited = document.saved().materials[*selected] != before;
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            reverts = ui.add_enabled(is_edited, Button::new("Revert")).on_hover_text("As last saved").clicked();
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                choose_preset(ui, &mut after, || document.scene().object_sizes()[*selected])
            });
        });
    });
    let scene_size = (2.0 * document.scene().bounds().radius() as f32).max(1e-6);
    for key in Material::KEYS {
        if let Some((_, title)) = SECTIONS.iter().find(|(first, _)| *first == key.name) {
            section(ui, title);
        }
        row(ui, key.name, |ui| edit_key(ui, key, &mut after, scene_size));
    }
    for (&key, map) in &before.maps {
        let name = folder::name_of(&document.scene().textures[map.texture].path);
        row(ui, key.into(), |ui| ui.add(egui::Label::new(egui::RichText::new(name).weak()).truncate()));
    }

    if reverts {
        document.revert_material(&before.name);
    } else if after != before {
        document.edit_material(&before, &after);
    }
}

fn choose_preset(ui: &mut Ui, material: &mut Material, object_size: impl Fn() -> f64) {
    let current = presets::names().find(|name| presets::preset(name).is_some_and(|preset| is_alike(material, &preset)));
    widgets::menu(ui, current.unwrap_or("choose…"), |ui| {
        for name in presets::names() {
            if ui.selectable_label(current == Some(name), name).clicked()
                && let Some(preset) = presets::preset_for(name, object_size())
            {
                *material = Material { name: std::mem::take(&mut material.name), ..preset };
            }
        }
    });
}

/// A preset's lengths depend on the object that it was chosen for, so they don't count.
fn is_alike(material: &Material, preset: &Material) -> bool {
    let lengths = presets::lengths(preset);
    material.maps.is_empty()
        && !material.vertex_colors
        && material.differences(preset).all(|key| lengths.contains(&key))
}

fn edit_key(ui: &mut Ui, key: &MaterialKey, material: &mut Material, scene_size: f32) {
    let mut value = key.get(material);
    let range = key.range.clone();
    if matches!(key.kind, KeyKind::OptionalNumber | KeyKind::OptionalDirection) {
        let mut is_set = value != KeyValue::Unset;
        // An opacity map may bring a cutoff by itself, which a scene file has no way to take back.
        let is_bound = is_set && key.kind == KeyKind::OptionalNumber && material.maps.contains_key(&MapKey::Opacity);
        if ui.add_enabled(!is_bound, egui::Checkbox::without_text(&mut is_set)).changed() {
            let first = if key.kind == KeyKind::OptionalNumber { KeyValue::Number(0.5) } else { Vec3::Y.into() };
            value = if is_set { first } else { KeyValue::Unset };
        }
    }
    match (&mut value, key.kind) {
        (KeyValue::Unset, _) => {}
        (KeyValue::Flag(flag), _) => drop(ui.add(egui::Checkbox::without_text(flag))),
        (KeyValue::Number(nanometres), _) if key.name == "iridescence_thickness" => {
            widgets::slider(ui, nanometres, Scale::even(0.0..=1200.0).within(range));
        }
        (KeyValue::Number(angle), KeyKind::Angle) => {
            widgets::slider(ui, angle, Scale::even(-180.0..=180.0).within(range))
        }
        (KeyValue::Number(length), _) if *range.end() == f32::MAX => {
            widgets::slider(ui, length, Scale::amount(scene_size).within(range));
        }
        (KeyValue::Number(number), _) => {
            widgets::slider(ui, number, Scale::even(*range.start()..=range.end().min(3.0)).within(range));
        }
        (KeyValue::Triple(color), KeyKind::Color) => widgets::color(ui, color, *range.end()),
        (KeyValue::Triple(lengths), KeyKind::Lengths) => {
            widgets::triple(ui, lengths.as_mut(), range, f64::from(scene_size) * 2e-4);
        }
        (KeyValue::Triple(axis), _) => widgets::triple(ui, axis.as_mut(), range, 0.01),
    }
    // Only an axis of no length gets past the widgets, and the key then keeps the value that it had.
    key.set(material, value).ok();
}
