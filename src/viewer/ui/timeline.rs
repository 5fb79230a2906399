//! The bar under an animated scene: play, pause, scrub, and choose the animation.

use super::{theme, widgets};
use crate::{
    scene::printable,
    viewer::{commands::Command, state::State},
};
use egui::{Button, Frame, Margin, Panel, Slider, Ui};

const BUTTON_WIDTH: f32 = 52.0;
const MENU_WIDTH: f32 = 130.0;
const CLOCK_WIDTH: f32 = 104.0;

pub fn show(ui: &mut Ui, state: &mut State) {
    let Some((motion, time)) = state.scene().and_then(|scene| Some((scene.motion.clone()?, scene.time))) else {
        return;
    };
    let frame = Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(12, 8));
    Panel::bottom("timeline").resizable(false).show_separator_line(false).frame(frame).show(ui, |ui| {
        ui.horizontal(|ui| {
            let label = if state.playback.is_some() { "Pause" } else { "Play" };
            if ui.add_sized([BUTTON_WIDTH, 22.0], Button::new(label)).on_hover_text("Space").clicked() {
                state.perform(Command::TogglePlaying);
            }
            if motion.animations().nth(1).is_some() {
                let chosen = motion.chosen_animation().unwrap_or_default();
                ui.allocate_ui([MENU_WIDTH, 22.0].into(), |ui| {
                    widgets::menu(ui, &printable(chosen), |ui| {
                        for name in motion.animations() {
                            if ui.selectable_label(name == chosen, printable(name)).clicked() {
                                state.choose_animation(name);
                            }
                        }
                    });
                });
            }

            let duration = motion.duration();
            let mut scrubbed = time.unwrap_or(0.0);
            ui.spacing_mut().slider_width = (ui.available_width() - CLOCK_WIDTH).max(20.0);
            let slider = Slider::new(&mut scrubbed, 0.0..=duration).show_value(false).smart_aim(false);
            if ui.add(slider.clamping(egui::SliderClamping::Edits)).changed() {
                state.playback = None;
                state.pose(scrubbed);
            }
            ui.label(time.map_or("at rest".into(), |time| format!("{time:.2} / {duration:.2} s")));
        });
    });
}
