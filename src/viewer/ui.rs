//! The interface: the panel, the viewport beside it, and what floats above them.

mod browser;
mod dialogs;
mod lights;
mod material;
mod notices;
mod render;
mod study;
mod theme;
mod viewport;
mod widgets;

use super::{commands, commands::Command, folder, pace::Pace, session::Session};
use crate::gpu::Gpu;
use egui::{Align, Button, CentralPanel, Event, Frame, Layout, Margin, Panel, RichText, ScrollArea, Ui};
pub use theme::context;

const PANEL_WIDTH: f32 = 320.0;
/// In a window narrower than this, the panel would leave no room for the picture.
const LEAST_WIDTH_FOR_PANEL: f32 = 440.0;

/// What the interface shows of the device.
pub struct Device<'a> {
    pub gpu: &'a Gpu,
    pub pace: &'a Pace,
}

#[derive(Clone, Copy, Default, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
enum Tab {
    #[default]
    Material,
    Lights,
    Render,
    Study,
}

/// What the panel is editing. The indices may be left over from an earlier scene.
#[derive(Default)]
struct Selection {
    tab: Tab,
    material: usize,
    light: usize,
}

#[derive(Default)]
pub struct Interface {
    selection: Selection,
    viewport: viewport::Viewport,
    browser: Option<browser::Browser>,
}

impl Interface {
    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, device: &Device) {
        // A key that opens a dialog must not answer it too, so dialogs come first.
        let was_asking = session.question.is_some();
        dialogs::show(ui, session, &mut self.browser);
        if !was_asking {
            take_commands(ui, session);
        }
        if !session.hides_panel && ui.available_width() >= LEAST_WIDTH_FOR_PANEL {
            let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(12, 10));
            let panel = Panel::right("panel").exact_size(PANEL_WIDTH).resizable(false).show_separator_line(false);
            panel.frame(frame).show(ui, |ui| self.panel(ui, session, device));
        }
        CentralPanel::no_frame().show(ui, |ui| {
            let area = ui.max_rect();
            self.viewport.show(ui, session, &mut self.selection);
            notices::show(ui, area, session);
        });
    }

    fn panel(&mut self, ui: &mut Ui, session: &mut Session, device: &Device) {
        heading(ui, session);
        ui.add_space(4.0);
        widgets::tabs(ui, &mut self.selection.tab);
        ScrollArea::vertical().id_salt(self.selection.tab as u8).auto_shrink(false).show(ui, |ui| {
            let Some(document) = &mut session.document else { return };
            match self.selection.tab {
                Tab::Material => material::show(ui, document, &mut self.selection.material),
                Tab::Lights => lights::show(ui, session, &mut self.selection.light),
                Tab::Render => render::show(ui, session, device),
                Tab::Study => study::show(ui, session, device),
            }
        });
    }
}

fn heading(ui: &mut Ui, session: &mut Session) {
    let (name, is_edited, triangles) = session.document.as_ref().map_or(("burnish".into(), false, 0), |document| {
        let scene = document.scene();
        let triangles = scene.instances.iter().map(|instance| scene.meshes[instance.mesh].indices.len() / 3).sum();
        (folder::name_of(document.inputs.main()), document.is_edited(), triangles)
    });
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.weak(format!("{} triangles", widgets::grouped(triangles)));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(RichText::new(name).size(16.0).strong()).truncate());
            });
        });
    });
    let buttons = [
        ("Open…", "Ctrl+O", Command::Open),
        ("Save", "Ctrl+S", Command::Save),
        ("Save as…", "Ctrl+Shift+S", Command::SaveAs),
        ("Help", "H", Command::ToggleHelp),
    ];
    ui.columns(buttons.len(), |columns| {
        for (ui, (label, keys, command)) in columns.iter_mut().zip(buttons) {
            let button = Button::new(label).selected(is_edited && command == Command::Save);
            if ui.add_sized([ui.available_width(), 22.0], button).on_hover_text(keys).clicked() {
                session.perform(command);
            }
        }
    });
}

fn take_commands(ui: &Ui, session: &mut Session) {
    let is_typing = ui.ctx().egui_wants_keyboard_input();
    let (events, dropped) = ui.input(|input| (input.events.clone(), input.raw.dropped_files.clone()));
    for event in events {
        if let Event::Key { key, pressed: true, repeat: false, modifiers, .. } = event
            && let Some(command) = commands::for_key(key, modifiers).filter(|_| modifiers.command || !is_typing)
        {
            session.perform(command);
            ui.ctx().request_repaint();
        }
    }
    if !dropped.is_empty() {
        session.open(dropped.iter().map(|file| file.path().to_owned()).collect());
    }
}
