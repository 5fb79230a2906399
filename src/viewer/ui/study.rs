//! The panel's page for looking inside the renderer: channels, comparisons, the probe and the time of each pass.

use super::{
    Device, theme,
    widgets::{self, flag, row, section},
};
use crate::{
    Channel, Probe,
    scene::{Method, Shading, printable},
    viewer::{canvas::Look, probe::Reading, state::State},
};
use egui::{Align2, Rect, Sense, TextStyle, Ui, vec2};
use glam::{DVec3, Vec3};
use strum::VariantArray;

/// The dimmer ones are summed.
const MOST_LIGHTS_LISTED: usize = 32;

pub fn show(ui: &mut Ui, state: &mut State, device: &Device) {
    section(ui, "Show");
    let mut look = state.study.look;
    let mut list = |label, is_shown: bool, looks: &mut dyn Iterator<Item = Look>| {
        row(ui, label, |ui| {
            widgets::menu(ui, if is_shown { name(look) } else { "none" }, |ui| {
                ui.selectable_value(&mut look, Look::Lit, "none");
                looks.for_each(|option| drop(ui.selectable_value(&mut look, option, name(option))));
            });
        });
    };
    let shown = state.study.look;
    list("channel", matches!(shown, Look::Channel(_)), &mut Channel::VARIANTS.iter().map(|&it| Look::Channel(it)));
    list(
        "other shading",
        matches!(shown, Look::Shading(_)),
        &mut Shading::VARIANTS.iter().map(|&it| Look::Shading(it)),
    );
    list("other method", matches!(shown, Look::Method(_)), &mut Method::VARIANTS.iter().map(|&it| Look::Method(it)));
    if look != shown {
        state.show(look);
    }
    ui.add_enabled_ui(look != Look::Lit, |ui| flag(ui, "beside the lit picture", &mut state.study.split));
    probe(ui, state);
    times(ui, device);
}

pub fn name(look: Look) -> &'static str {
    match look {
        Look::Lit => "lit",
        Look::Channel(channel) => channel.into(),
        Look::Shading(shading) => shading.into(),
        Look::Method(method) => method.into(),
    }
}

fn probe(ui: &mut Ui, state: &mut State) {
    section(ui, "Pixel probe");
    let Some(Reading { pixel, found, .. }) = state.probe.as_ref().and_then(|probe| probe.reading.as_ref()) else {
        ui.weak(if state.probe.is_some() { "Probing…" } else { "Click a pixel in the picture." });
        return;
    };
    let heading = |ui: &mut Ui| ui.weak(format!("Pixel {},{}", pixel.x, pixel.y));
    let is_cleared = egui::Sides::new().show(ui, heading, |ui| ui.button("Clear").clicked()).1;
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        match found {
            Some(found) => readings(ui, found),
            None => drop(ui.weak("There is no surface here.")),
        }
    });
    state.probe.take_if(|_| is_cleared);
}

fn readings(ui: &mut Ui, probe: &Probe) {
    let numbers = |value: DVec3| {
        let count = if value == DVec3::splat(value.x) { 1 } else { 3 };
        Vec::from_iter(value.to_array().into_iter().take(count).map(|part| format!("{:>6}", widgets::brief(part))))
            .join(" ")
    };
    line(ui, "name", &printable(&probe.name), 0.0);
    line(ui, "position", &numbers(probe.position), 0.0);
    let total = probe.lights.iter().map(|(_, radiance)| *radiance).sum::<Vec3>() + probe.other_light;
    let (brightest, rest) = probe.lights.split_at(probe.lights.len().min(MOST_LIGHTS_LISTED));
    let lights = brightest.iter().map(|(index, radiance)| (format!("light {index}"), *radiance));
    let rest = (!rest.is_empty()).then(|| (format!("{} more", rest.len()), rest.iter().map(|(_, light)| *light).sum()));
    for (name, radiance) in lights.chain(rest).chain([("other light".into(), probe.other_light)]) {
        line(ui, &name, &numbers(radiance.as_dvec3()), radiance.element_sum() / total.element_sum().max(1e-20));
    }
    ui.add_space(6.0);
    probe.values.iter().for_each(|(channel, value)| line(ui, channel.into(), &numbers(value.as_dvec3()), 0.0));
}

fn times(ui: &mut Ui, device: &Device) {
    section(ui, "Last frame");
    let passes = &device.pace.passes;
    let size = device.pace.size;
    ui.add(egui::Label::new(egui::RichText::new(&device.gpu.info().name).weak()).truncate());
    if passes.is_empty() {
        ui.weak("No pass has been timed.");
        return;
    }
    ui.weak(format!("{} × {} pixels, {} MB on the device", size.x, size.y, device.gpu.allocated_bytes() >> 20));
    let total_ms: f64 = passes.iter().map(|(_, ms)| ms).sum();
    ui.spacing_mut().item_spacing.y = 2.0;
    for &(name, ms) in passes {
        line(ui, name, &format!("{ms:.2} ms"), (ms / total_ms.max(1e-9)) as f32);
    }
    line(ui, "total", &format!("{total_ms:.2} ms"), 0.0);
}

/// A name and a value, over a bar that fills `share` of the width.
fn line(ui: &mut Ui, name: &str, value: &str, share: f32) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 15.0), Sense::hover());
    let painter = ui.painter();
    let color = ui.visuals().text_color();
    let filled = Rect::from_min_size(area.min, area.size() * vec2(share, 1.0));
    painter.rect_filled(filled, 2.0, theme::ACCENT.gamma_multiply(0.3));
    let font = TextStyle::Monospace.resolve(ui.style());
    painter.text(area.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER, name, font.clone(), color);
    painter.text(area.right_center(), Align2::RIGHT_CENTER, value, font, color);
}
