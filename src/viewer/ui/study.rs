//! The panel's page for looking inside the renderer: channels, comparisons and the time of each pass.

use super::{
    Device, theme,
    widgets::{self, flag, row, section},
};
use crate::{
    Channel,
    scene::Shading,
    viewer::{canvas::Look, session::Session},
};
use egui::{Align2, Rect, Sense, TextStyle, Ui, vec2};
use strum::VariantArray;

pub fn show(ui: &mut Ui, session: &mut Session, device: &Device) {
    section(ui, "Show");
    let mut look = session.study.look;
    let mut list = |label, is_shown: bool, looks: &mut dyn Iterator<Item = Look>| {
        row(ui, label, |ui| {
            widgets::menu(ui, if is_shown { name(look) } else { "none" }, |ui| {
                ui.selectable_value(&mut look, Look::Lit, "none");
                looks.for_each(|option| drop(ui.selectable_value(&mut look, option, name(option))));
            });
        });
    };
    let shown = session.study.look;
    list("channel", matches!(shown, Look::Channel(_)), &mut Channel::VARIANTS.iter().map(|&it| Look::Channel(it)));
    list(
        "other shading",
        matches!(shown, Look::Shading(_)),
        &mut Shading::VARIANTS.iter().map(|&it| Look::Shading(it)),
    );
    if look != shown {
        session.show(look);
    }
    ui.add_enabled_ui(look != Look::Lit, |ui| flag(ui, "beside the lit picture", &mut session.study.split));
    times(ui, device);
}

pub fn name(look: Look) -> &'static str {
    match look {
        Look::Lit => "lit",
        Look::Channel(channel) => channel.into(),
        Look::Shading(shading) => shading.into(),
    }
}

fn times(ui: &mut Ui, device: &Device) {
    section(ui, "Last frame");
    let (passes, size) = (&device.pace.passes, device.pace.size);
    ui.add(egui::Label::new(egui::RichText::new(&device.gpu.info().name).weak()).truncate());
    if passes.is_empty() {
        ui.weak("No pass has been timed.");
        return;
    }
    ui.weak(format!("{} × {} pixels, {} MB on the device", size.x, size.y, device.gpu.allocated_bytes() >> 20));
    let total_ms: f64 = passes.iter().map(|(_, ms)| ms).sum();
    ui.spacing_mut().item_spacing.y = 2.0;
    for &(name, ms) in passes {
        bar(ui, name, ms, (ms / total_ms.max(1e-9)) as f32);
    }
    bar(ui, "total", total_ms, 0.0);
}

fn bar(ui: &mut Ui, name: &str, ms: f64, share: f32) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 17.0), Sense::hover());
    let (painter, color) = (ui.painter(), ui.visuals().text_color());
    let filled = Rect::from_min_size(area.min, area.size() * vec2(share, 1.0));
    painter.rect_filled(filled, 2.0, theme::ACCENT.gamma_multiply(0.3));
    let font = TextStyle::Monospace.resolve(ui.style());
    painter.text(area.left_center() + vec2(4.0, 0.0), Align2::LEFT_CENTER, name, font.clone(), color);
    painter.text(area.right_center(), Align2::RIGHT_CENTER, format!("{ms:.2} ms"), font, color);
}
