//! The panel's page for the camera and the scene's `[render]` table.

use super::{
    Device,
    widgets::{self, Scale, choice, flag, number, row, section},
};
use crate::{
    scene::{
        Background, Exposure, Projection, Settings,
        keys::{Field, Key, Keyed},
    },
    viewer::{commands::Command, state::State},
};
use egui::Ui;
use glam::{DVec3, Vec3};

pub fn show(ui: &mut Ui, state: &mut State, device: &Device) {
    view(ui, state, device);
    let Some(document) = &mut state.document else { return };
    let mut settings = document.scene().settings;
    section(ui, "Picture");
    for key in Settings::KEYS {
        match key.name {
            "background_blur" if settings.background != Background::Environment => continue,
            "shadows" => section(ui, "Effects"),
            _ => {}
        }
        edit(ui, key, &mut settings);
    }
    if settings != document.scene().settings {
        document.edit(|scene| scene.settings = settings);
    }
}

fn view(ui: &mut Ui, state: &mut State, device: &Device) {
    section(ui, "View");
    let buttons = [
        ("Frame all", Command::FrameAll),
        ("Front", Command::LookFrom(DVec3::Z)),
        ("Right", Command::LookFrom(DVec3::X)),
        ("Top", Command::LookFrom(DVec3::Y)),
        ("Y or Z up", Command::ToggleUpAxis),
    ];
    ui.horizontal(|ui| {
        for (label, command) in buttons {
            if ui.button(label).clicked() {
                state.perform(command);
            }
        }
    });
    if row(ui, "orthographic", |ui| ui.checkbox(&mut state.navigation.is_orthographic(), "").changed()) {
        state.perform(Command::ToggleProjection);
    }
    if let Projection::Perspective { fov } = state.navigation.camera.projection {
        let mut edited = fov as f32;
        number(ui, "fov", &mut edited, Scale::even(5.0..=120.0).within(0.01..=179.0));
        if edited != fov as f32 {
            state.navigation.set_fov(edited.into());
        }
    }
    let wireframe = ui.add_enabled_ui(device.gpu.draws_edges(), |ui| flag(ui, "wireframe", &mut state.study.wireframe));
    wireframe.response.on_disabled_hover_text("This device lacks fillModeNonSolid");
}

fn edit(ui: &mut Ui, key: &Key<Settings>, settings: &mut Settings) {
    let scale = Scale::even(key.usual.clone()).within(key.range.clone());
    match (key.field)(settings) {
        Field::Flag(value) => flag(ui, key.name, value),
        Field::Number(value) => number(ui, key.name, value, scale),
        Field::Ground(value) => choice(ui, key.name, value),
        Field::Method(value) => choice(ui, key.name, value),
        Field::Shading(value) => choice(ui, key.name, value),
        Field::ToneMap(value) => choice(ui, key.name, value),
        Field::Exposure(value) => edit_exposure(ui, value, scale),
        Field::Background(value) => edit_background(ui, value),
        _ => unreachable!("no setting is of another kind"),
    }
}

fn edit_exposure(ui: &mut Ui, exposure: &mut Exposure, scale: Scale) {
    let mut is_automatic = *exposure == Exposure::Auto;
    if row(ui, "automatic exposure", |ui| ui.checkbox(&mut is_automatic, "").changed()) {
        *exposure = if is_automatic { Exposure::Auto } else { Exposure::Stops(0.0) };
    }
    let mut follows_environment = *exposure == Exposure::Environment;
    if !is_automatic && row(ui, "by the environment", |ui| ui.checkbox(&mut follows_environment, "").changed()) {
        *exposure = if follows_environment { Exposure::Environment } else { Exposure::Stops(0.0) };
    }
    if let Exposure::Stops(stops) = exposure {
        number(ui, "exposure", stops, scale);
    }
}

fn edit_background(ui: &mut Ui, background: &mut Background) {
    let name = |background: Background| match background {
        Background::Environment => "environment",
        Background::Transparent => "transparent",
        Background::Color(_) => "a colour",
    };
    row(ui, "background", |ui| {
        let shown = name(*background);
        widgets::menu(ui, shown, |ui| {
            for option in [Background::Environment, Background::Color(Vec3::splat(0.2)), Background::Transparent] {
                if ui.selectable_label(name(option) == shown, name(option)).clicked() && name(option) != shown {
                    *background = option;
                }
            }
        });
    });
    if let Background::Color(color) = background {
        row(ui, "", |ui| widgets::color(ui, color, 1.0));
    }
}
