//! The rows that the panel is built from. None changes a value unless the user does.

use super::theme;
use crate::scene::{linear_from_srgb, srgb_from_linear};
use egui::{
    Align, Button, ComboBox, DragValue, Layout, RichText, Slider, SliderClamping, Stroke, Ui, emath::Numeric, vec2,
};
use glam::Vec3;
use std::ops::RangeInclusive;
use strum::VariantArray;

const LABEL_WIDTH: f32 = 128.0;
const VALUE_WIDTH: f32 = 52.0;
const ROW_HEIGHT: f32 = 20.0;

pub fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(RichText::new(title.to_uppercase()).size(10.5).extra_letter_spacing(1.0).color(theme::ACCENT));
}

pub fn tabs<T: VariantArray + Copy + PartialEq + Into<&'static str>>(ui: &mut Ui, current: &mut T) {
    ui.columns(T::VARIANTS.len(), |columns| {
        for (ui, &tab) in columns.iter_mut().zip(T::VARIANTS) {
            let text = RichText::new(tab.into());
            let button = Button::new(if tab == *current { text.strong() } else { text.weak() }).frame(false);
            let response = ui.add_sized([ui.available_width(), 24.0], button);
            let line = if tab == *current { Stroke::new(2.0, theme::ACCENT) } else { ui.visuals().window_stroke };
            ui.painter().hline(response.rect.expand(3.0).x_range(), response.rect.bottom(), line);
            if response.clicked() {
                *current = tab;
            }
        }
    });
}

/// A label, which is a scene key where there is one, and then `contents`.
pub fn row<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let row = |ui: &mut Ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.set_width(LABEL_WIDTH);
            ui.add(egui::Label::new(label.replace('_', " ")).truncate());
        });
        ui.push_id(label, contents).inner
    };
    ui.horizontal(row).inner
}

/// What a number may be, and the part of that which its slider covers.
#[derive(Clone)]
pub struct Scale {
    valid: RangeInclusive<f32>,
    usual: RangeInclusive<f32>,
    is_logarithmic: bool,
}

impl Scale {
    pub fn even(usual: RangeInclusive<f32>) -> Self {
        Self { valid: usual.clone(), usual, is_logarithmic: false }
    }

    /// From nothing to `most`, with equal ratios in equal steps. More may be typed.
    pub fn amount(most: f32) -> Self {
        Self { valid: 0.0..=f32::MAX, usual: 0.0..=most, is_logarithmic: true }
    }

    pub fn within(self, valid: RangeInclusive<f32>) -> Self {
        Self { valid, ..self }
    }
}

pub fn slider(ui: &mut Ui, value: &mut f32, Scale { valid, usual, is_logarithmic }: Scale) {
    let mut edited = *value;
    let most = f64::from(*usual.end());
    let speed =
        if is_logarithmic { f64::from(edited).max(most * 1e-4) } else { most - f64::from(*usual.start()) } / 200.0;
    ui.spacing_mut().slider_width = (ui.available_width() - VALUE_WIDTH - ui.spacing().item_spacing.x).max(20.0);
    let slider = Slider::new(&mut edited, usual).logarithmic(is_logarithmic).smallest_positive(most * 1e-4);
    if ui.add(slider.show_value(false).clamping(SliderClamping::Edits)).changed() {
        *value = edited.clamp(*valid.start(), *valid.end());
    }
    field(ui, value, valid, speed, VALUE_WIDTH);
}

pub fn number(ui: &mut Ui, label: &str, value: &mut f32, scale: Scale) {
    row(ui, label, |ui| slider(ui, value, scale));
}

/// A number to drag or type.
fn field<T: Numeric>(ui: &mut Ui, value: &mut T, valid: RangeInclusive<T>, speed: f64, width: f32) {
    let mut edited = *value;
    let field = DragValue::new(&mut edited).range(valid).clamp_existing_to_range(false).speed(speed);
    let field = field.update_while_editing(false).custom_formatter(|number, _| brief(number));
    ui.spacing_mut().button_padding.x = 1.0;
    if ui.add_sized([width, ROW_HEIGHT], field).changed() && edited.to_f64().is_finite() {
        *value = edited;
    }
}

pub fn triple<T: Numeric>(ui: &mut Ui, values: &mut [T; 3], valid: RangeInclusive<T>, speed: f64) {
    ui.spacing_mut().item_spacing.x = 3.0;
    let width = ((ui.available_width() - 6.0) / 3.0).floor();
    values.iter_mut().for_each(|value| field(ui, value, valid.clone(), speed, width));
}

/// A swatch that opens a picker, and the linear values. A colour brighter than 1 keeps its brightness in the picker.
pub fn color(ui: &mut Ui, value: &mut Vec3, most: f32) {
    let brightness = value.max_element().max(1.0);
    let mut codes = (*value / brightness).to_array().map(|part| (srgb_from_linear(part) * 255.0).round() as u8);
    ui.spacing_mut().interact_size.x = 20.0;
    if ui.color_edit_button_srgb(&mut codes).changed() {
        *value = Vec3::from(codes.map(|code| linear_from_srgb(f32::from(code) / 255.0).min(1.0))) * brightness;
    }
    triple(ui, value.as_mut(), 0.0..=most, 0.004 * f64::from(brightness));
}

pub fn flag(ui: &mut Ui, label: &str, value: &mut bool) {
    row(ui, label, |ui| ui.checkbox(value, ""));
}

/// A drop-down list that fills the row.
pub fn menu(ui: &mut Ui, shown: &str, entries: impl FnOnce(&mut Ui)) {
    ComboBox::from_id_salt("menu").width(ui.available_width()).truncate().selected_text(shown).show_ui(ui, entries);
}

pub fn choice<T: VariantArray + Copy + PartialEq + Into<&'static str>>(ui: &mut Ui, label: &str, value: &mut T) {
    row(ui, label, |ui| {
        menu(ui, (*value).into(), |ui| {
            for &variant in T::VARIANTS {
                ui.selectable_value(value, variant, variant.into());
            }
        });
    });
}

/// A list to choose one of `count` things from, which lays out only the entries in view.
pub fn long_menu(ui: &mut Ui, chosen: &mut usize, count: usize, name: impl Fn(usize) -> String) {
    menu(ui, &name(*chosen), |ui| {
        egui::ScrollArea::vertical().max_height(400.0).show_rows(ui, ROW_HEIGHT, count, |ui, visible| {
            for index in visible {
                ui.selectable_value(chosen, index, name(index));
            }
        });
    });
}

/// About three significant digits.
pub fn brief(number: f64) -> String {
    let size = number.abs();
    if size != 0.0 && !(1e-3..1e7).contains(&size) {
        return format!("{number:.1e}");
    }
    let decimals = 3 - [1.0, 10.0, 100.0].iter().filter(|&&step| size >= step).count();
    let text = format!("{number:.decimals$}");
    if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

/// With commas between the thousands.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}
