//! Puts the pending question, and acts on the answer.

use super::browser::Browser;
use crate::viewer::{
    folder,
    state::{Question, State},
};
use egui::{Align, Button, Frame, Id, Key, Layout, Modal, Ui};

pub fn show(ui: &Ui, state: &mut State, browser: &mut Option<Browser>) {
    browser.take_if(|browser| Some(&browser.question) != state.question.as_ref());
    let Some(question) = state.question.clone() else { return };
    let id = Id::new(("question", std::mem::discriminant(&question)));
    let modal = Modal::new(id).frame(Frame::window(ui.style())).show(ui.ctx(), |ui| {
        ui.set_width((ui.ctx().content_rect().width() - 60.0).clamp(100.0, 460.0));
        match &question {
            Question::FileToOpen | Question::WhereToSave => {
                browser.get_or_insert_with(|| Browser::new(question.clone(), state)).show(ui, state);
            }
            Question::WhetherToSave => {
                ui.heading("Save your edits?");
                ui.label("The scene has edits that aren't in any file yet.");
                match buttons(ui, &[("Save", Key::Enter), ("Discard", Key::D), ("Cancel", Key::Escape)]) {
                    Some(Key::Enter) => state.save(),
                    Some(Key::D) => state.go_on(),
                    Some(_) => state.cancel(),
                    None => {}
                }
            }
            Question::WhetherToRestore(input) => {
                ui.heading(format!("Restore your edits of {}?", folder::name_of(input)));
                ui.label("burnish ended before they were saved.");
                match buttons(ui, &[("Restore", Key::Enter), ("Discard", Key::D), ("Later", Key::Escape)]) {
                    Some(Key::Enter) => state.restore_left_behind(),
                    Some(Key::D) => state.discard_left_behind(),
                    Some(_) => state.cancel(),
                    None => {}
                }
            }
            Question::WhetherToReplace(path) => {
                ui.heading(format!("Replace {}?", folder::name_of(path)));
                ui.label("That file holds something other than what this scene was read from, which would be lost.");
                // Enter has just confirmed the name, so it must not be able to confirm this as well.
                match buttons(ui, &[("Replace", Key::R), ("Cancel", Key::Escape)]) {
                    Some(Key::R) => state.write(path),
                    Some(_) => state.cancel(),
                    None => {}
                }
            }
        }
    });
    if modal.backdrop_response.clicked() {
        state.cancel();
    }
}

/// A row of answers from the right, the first one stressed. Returns the key of the one that was given.
pub fn buttons(ui: &mut Ui, answers: &[(&str, Key)]) -> Option<Key> {
    let mut given = None;
    ui.add_space(8.0);
    ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 26.0), Layout::right_to_left(Align::Center), |ui| {
        for (index, &(label, key)) in answers.iter().enumerate() {
            let hint = if key == Key::Escape { "Esc" } else { key.name() };
            let button = Button::new(label).shortcut_text(hint).selected(index == 0).min_size(egui::vec2(0.0, 26.0));
            if ui.add(button).clicked() || ui.input(|input| input.key_pressed(key) && !input.modifiers.command) {
                given = Some(key);
            }
        }
    });
    given
}
