//! What floats above the picture: progress, messages and the help overlay.

use super::{theme, widgets};
use crate::viewer::{
    commands::{Binding, GROUPS},
    state::State,
};
use egui::{Align2, Area, Color32, Frame, Grid, Id, Margin, ProgressBar, Rect, RichText, ScrollArea, Stroke, Ui, vec2};
use std::time::Duration;

const MARGIN: f32 = 12.0;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

pub fn show(ui: &Ui, area: Rect, state: &mut State) {
    let width = (area.width() - 4.0 * MARGIN).clamp(40.0, 560.0);
    let quiet = ui.visuals().window_stroke.color;
    if let Some(loading) = &state.loading {
        let (task, done) = loading.progress();
        let place = if state.document.is_some() { Align2::CENTER_TOP } else { Align2::CENTER_CENTER };
        card(ui, "progress", area, place, quiet, |ui| {
            ui.set_width(width.min(240.0));
            ui.add(egui::Label::new(format!("Loading {task}")).truncate());
            ui.add(ProgressBar::new(done).desired_height(4.0).fill(theme::ACCENT));
        });
        ui.ctx().request_repaint_after(PROGRESS_INTERVAL);
    } else if let Some((note, left)) = state.messages.current_note() {
        card(ui, "note", area, Align2::CENTER_TOP, quiet, |ui| {
            ui.set_max_width(width);
            ui.label(note);
        });
        ui.ctx().request_repaint_after(left);
    }

    let messages = &mut state.messages;
    if messages.error.is_some() || !messages.warnings.is_empty() {
        let (title, color) = match (&messages.error, messages.warnings.len()) {
            (Some(_), _) => ("That didn't work".into(), theme::ERROR),
            (None, 1) => ("Warning".into(), theme::WARNING),
            (None, count) => (format!("{count} warnings"), theme::WARNING),
        };
        card(ui, "messages", area, Align2::LEFT_BOTTOM, color, |ui| {
            ui.set_width(width);
            let heading = |ui: &mut Ui| ui.label(RichText::new(title).color(color));
            if egui::Sides::new().show(ui, heading, |ui| ui.button("Dismiss").on_hover_text("Esc").clicked()).1 {
                messages.dismiss();
            }
            let most = area.height() / 4.0;
            ScrollArea::vertical().max_height(most).min_scrolled_height(most).show(ui, |ui| {
                messages.error.iter().for_each(|error| drop(ui.strong(error)));
                messages.warnings.iter().for_each(|warning| drop(ui.label(warning)));
            });
        });
    }

    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        card(ui, "drop", area, Align2::CENTER_CENTER, theme::ACCENT, |ui| drop(ui.heading("Drop to open")));
    }
    if state.shows_help {
        let window = ui.ctx().content_rect();
        let help = egui::Modal::new(Id::new("help")).frame(Frame::window(ui.style())).show(ui.ctx(), |ui| {
            let room = (window.size() - vec2(60.0, 60.0)).max(egui::Vec2::ZERO);
            let scroll = ScrollArea::both().max_width(room.x).max_height(room.y);
            scroll.min_scrolled_width(room.x).min_scrolled_height(room.y).show(ui, help);
        });
        state.shows_help = !help.backdrop_response.clicked();
    }
}

fn card(ui: &Ui, id: &str, area: Rect, place: Align2, edge: Color32, contents: impl FnOnce(&mut Ui)) {
    let frame = Frame::new().fill(theme::PANEL).stroke(Stroke::new(1.0, edge)).corner_radius(6.0);
    let card = Area::new(Id::new(id)).pivot(place).fixed_pos(place.pos_in_rect(&area.shrink(MARGIN))).fade_in(false);
    card.show(ui.ctx(), |ui| frame.inner_margin(Margin::symmetric(12, 8)).show(ui, contents));
}

fn help(ui: &mut Ui) {
    ui.horizontal_top(|ui| {
        for column in GROUPS.chunks(2) {
            ui.vertical(|ui| {
                for (title, bindings) in column {
                    widgets::section(ui, title);
                    Grid::new(title).min_col_width(124.0).min_row_height(16.0).show(ui, |ui| {
                        for Binding { keys, does, .. } in *bindings {
                            ui.strong(*keys);
                            ui.label(*does);
                            ui.end_row();
                        }
                    });
                }
            });
            ui.add_space(20.0);
        }
    });
}
