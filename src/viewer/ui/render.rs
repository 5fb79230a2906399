//! The panel's page for the camera and the scene's `[render]` table.

use super::{
    Device,
    widgets::{self, Scale, choice, flag, number, row, section},
};
use crate::{
    scene::{Background, Exposure, Projection, Settings},
    viewer::{commands::Command, state::State},
};
use egui::Ui;
use glam::{DVec3, Vec3};

pub fn show(ui: &mut Ui, state: &mut State, device: &Device) {
    view(ui, state, device);
    let Some(document) = &mut state.document else { return };
    let mut settings = document.scene().settings;
    picture(ui, &mut settings);
    effects(ui, &mut settings);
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

fn picture(ui: &mut Ui, settings: &mut Settings) {
    section(ui, "Picture");
    choice(ui, "shading", &mut settings.shading);
    choice(ui, "tone_map", &mut settings.tone_map);
    let mut is_automatic = settings.exposure == Exposure::Auto;
    if row(ui, "automatic exposure", |ui| ui.checkbox(&mut is_automatic, "").changed()) {
        settings.exposure = if is_automatic { Exposure::Auto } else { Exposure::Stops(0.0) };
    }
    if let Exposure::Stops(stops) = &mut settings.exposure {
        number(ui, "exposure", stops, Scale::even(-6.0..=6.0).within(-64.0..=64.0));
    }
    number(ui, "white_balance", &mut settings.white_balance, Scale::even(2000.0..=12_000.0).within(1000.0..=40_000.0));

    let name = |background: Background| match background {
        Background::Environment => "environment",
        Background::Transparent => "transparent",
        Background::Color(_) => "a colour",
    };
    row(ui, "background", |ui| {
        let shown = name(settings.background);
        widgets::menu(ui, shown, |ui| {
            for option in [Background::Environment, Background::Color(Vec3::splat(0.2)), Background::Transparent] {
                if ui.selectable_label(name(option) == shown, name(option)).clicked() && name(option) != shown {
                    settings.background = option;
                }
            }
        });
    });
    match &mut settings.background {
        Background::Environment => number(ui, "background_blur", &mut settings.background_blur, Scale::even(0.0..=1.0)),
        Background::Color(color) => row(ui, "", |ui| widgets::color(ui, color, 1.0)),
        Background::Transparent => {}
    }
}

fn effects(ui: &mut Ui, settings: &mut Settings) {
    section(ui, "Effects");
    flag(ui, "shadows", &mut settings.shadows);
    flag(ui, "ambient_occlusion", &mut settings.ambient_occlusion);
    flag(ui, "reflections", &mut settings.reflections);
    flag(ui, "anti_aliasing", &mut settings.anti_aliasing);
    flag(ui, "back_faces", &mut settings.back_faces);
    flag(ui, "optimize", &mut settings.optimize);
    let strength = Scale::even(0.0..=1.0).within(0.0..=f32::MAX);
    number(ui, "bloom", &mut settings.bloom, strength.clone());
    number(ui, "chromatic_aberration", &mut settings.chromatic_aberration, strength);
}
