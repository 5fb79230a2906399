//! The interface: the panel, the viewport beside it, and what floats above them.

mod browser;
mod dialogs;
mod lights;
mod material;
mod notices;
mod render;
mod study;
mod theme;
mod timeline;
mod viewport;
mod widgets;

use super::{commands, commands::Command, folder, pace::Pace, state::State};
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
    pub fn show(&mut self, ui: &mut Ui, state: &mut State, device: &Device) {
        // A key that opens a dialog must not answer it too, so dialogs come first.
        let was_asking = state.question.is_some();
        dialogs::show(ui, state, &mut self.browser);
        if !was_asking {
            take_commands(ui, state);
        }
        if !state.hides_panel && ui.available_width() >= LEAST_WIDTH_FOR_PANEL {
            let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(12, 10));
            let panel = Panel::right("panel").exact_size(PANEL_WIDTH).resizable(false).show_separator_line(false);
            panel.frame(frame).show(ui, |ui| self.panel(ui, state, device));
        }
        if !state.hides_panel {
            timeline::show(ui, state);
        }
        CentralPanel::no_frame().show(ui, |ui| {
            let area = ui.max_rect();
            self.viewport.show(ui, state, &mut self.selection);
            notices::show(ui, area, state);
        });
        if let Some(document) = state.document.as_mut().filter(|_| !ui.input(|input| input.pointer.any_down())) {
            document.end_gesture();
        }
    }

    fn panel(&mut self, ui: &mut Ui, state: &mut State, device: &Device) {
        heading(ui, state);
        ui.add_space(4.0);
        widgets::tabs(ui, &mut self.selection.tab);
        ScrollArea::vertical().id_salt(self.selection.tab as u8).auto_shrink(false).show(ui, |ui| {
            let Some(document) = &mut state.document else { return };
            match self.selection.tab {
                Tab::Material => material::show(ui, document, &mut self.selection.material),
                Tab::Lights => lights::show(ui, state, &mut self.selection.light),
                Tab::Render => render::show(ui, state, device),
                Tab::Study => study::show(ui, state, device),
            }
        });
    }
}

fn heading(ui: &mut Ui, state: &mut State) {
    let document = state.document.as_ref();
    let name = document.map_or("burnish".into(), |document| folder::name_of(document.inputs.main()));
    let is_edited = document.is_some_and(|document| document.is_edited());
    let triangles = state.scene().map_or(0, |scene| scene.triangles());
    let points = state.scene().map_or(0, |scene| scene.points());
    let unit = if points > triangles { "points" } else { "triangles" };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.weak(format!("{} {unit}", widgets::grouped(triangles.max(points))));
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
                state.perform(command);
            }
        }
    });
}

fn take_commands(ui: &Ui, state: &mut State) {
    let is_typing = ui.ctx().egui_wants_keyboard_input();
    let (events, dropped) = ui.input(|input| (input.events.clone(), input.raw.dropped_files.clone()));
    for event in events {
        if let Event::Key { key, pressed: true, repeat: false, modifiers, .. } = event
            && let Some(command) = commands::for_key(key, modifiers)
            // A field that is being typed in has its own undo.
            && (!is_typing || (modifiers.command && !matches!(command, Command::StepEdit(_))))
        {
            state.perform(command);
            ui.ctx().request_repaint();
        }
    }
    if !dropped.is_empty() {
        state.open(dropped.iter().map(|file| file.path().to_owned()).collect());
    }
}
