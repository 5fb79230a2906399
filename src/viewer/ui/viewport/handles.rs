//! What is drawn over the picture: the divider of a split view, the probe's crosshair, and the lights' markers.

use super::Area;
use crate::{
    scene::{Light, LightKind, srgb_from_linear},
    viewer::{
        canvas::Look,
        state::State,
        ui::{study, theme},
    },
};
use egui::{Align2, Color32, CursorIcon, FontId, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, pos2, vec2};
use glam::{DVec2, DVec3};
use std::f64::consts::TAU;

/// More markers than this would hide the picture, so then only the selected light has one.
const MOST_MARKERS: usize = 200;

/// Names what is shown, unless it is only the lit picture.
pub fn sides(ui: &Ui, Area(area): Area, state: &mut State) {
    let look = state.study.look;
    let top = area.top() + 14.0;
    if state.study.sides().len() == 1 {
        if look != Look::Lit {
            tag(ui, pos2(area.left() + 16.0, top), Align2::LEFT_TOP, study::name(look));
        }
        return;
    }
    let x = area.left() + state.split_at * area.width();
    let grip = Rect::from_x_y_ranges(x - 7.0..=x + 7.0, area.y_range());
    let response =
        ui.interact(grip, ui.id().with("divider"), Sense::DRAG).on_hover_cursor(CursorIcon::ResizeHorizontal);
    if let Some(position) = response.interact_pointer_pos() {
        state.split_at = ((position.x - area.left()) / area.width()).clamp(0.02, 0.98);
    }
    ui.painter().vline(x, area.y_range(), Stroke::new(1.5, Color32::WHITE));
    ui.painter().circle(pos2(x, area.center().y), 7.0, theme::PANEL, Stroke::new(1.5, Color32::WHITE));
    let left = match (look, state.scene()) {
        (Look::Shading(_), Some(scene)) => Look::Shading(scene.settings.shading),
        (Look::Method(_), Some(scene)) => Look::Method(scene.settings.method),
        _ => Look::Lit,
    };
    tag(ui, pos2(x - 16.0, top), Align2::RIGHT_TOP, study::name(left));
    tag(ui, pos2(x + 16.0, top), Align2::LEFT_TOP, study::name(look));
}

fn tag(ui: &Ui, position: Pos2, align: Align2, text: &str) {
    let text = ui.painter().layout_no_wrap(text.into(), FontId::proportional(13.0), Color32::WHITE);
    let place = align.anchor_size(position, text.size());
    ui.painter().rect_filled(place.expand2(vec2(8.0, 4.0)), 4.0, Color32::from_black_alpha(170));
    ui.painter().galley(place.min, text, Color32::WHITE);
}

pub fn crosshair(ui: &Ui, center: Pos2) {
    for stroke in [Stroke::new(3.5, Color32::BLACK), Stroke::new(1.5, theme::ACCENT)] {
        for way in [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN] {
            ui.painter().line_segment([center + 4.0 * way, center + 12.0 * way], stroke);
        }
    }
}

/// A marker moves its light parallel to the picture.
pub fn lights(ui: &Ui, area: Area, state: &mut State, selected: &mut usize) {
    let (Some(document), view) = (&mut state.document, &state.navigation) else { return };
    let lights = &document.scene().lights;
    let marked =
        if lights.len() <= MOST_MARKERS { 0..lights.len() } else { *selected..lights.len().min(*selected + 1) };
    let mut moved = None;
    for (index, light) in marked.map(|index| (index, &lights[index])) {
        let Some(place) = view.place_of(light.position).filter(|_| light.kind.has_position()) else { continue };
        let center = area.position(place);
        let depth = view.depth_of(light.position);
        let grip = Rect::from_center_size(center, Vec2::splat(22.0)).intersect(area.0);
        let response = ui.interact(grip, ui.id().with(index), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
        if response.dragged() {
            *selected = index;
        }
        if response.drag_delta() != Vec2::ZERO {
            moved = Some(view.point_at(area.place(center + response.drag_delta()), depth));
        }

        let painter = ui.painter().with_clip_rect(area.0);
        let ring = Stroke::new(2.0, if index == *selected { theme::ACCENT } else { Color32::WHITE });
        let ahead = view.place_of(light.position + light.direction.as_dvec3() * depth * 0.04);
        if let Some(ahead) = ahead.filter(|_| light.kind.has_direction()) {
            painter.line_segment([center, area.position(ahead)], ring);
        }
        let outline: Option<Vec<_>> = outline(light).map(|point| Some(area.position(view.place_of(point)?))).collect();
        painter.add(Shape::closed_line(outline.unwrap_or_default(), Stroke::new(1.0, ring.color)));
        let hue = light.color / light.color.max_element().max(1e-6);
        let [r, g, b] = hue.to_array().map(|part| (srgb_from_linear(part) * 255.0) as u8);
        painter.circle(center, 8.0, Color32::from_black_alpha(190), ring);
        painter.circle_filled(center, 4.0, Color32::from_rgb(r, g, b));
    }
    if let Some(position) = moved {
        document.edit(|scene| scene.lights[*selected].position = position);
    }
}

/// The corners of an area light. Any other has none.
fn outline(light: &Light) -> impl Iterator<Item = DVec3> {
    let [half_width, half_height] = light.half_sides();
    let (count, first) = match light.kind {
        LightKind::Rectangle => (4, DVec2::ONE),
        LightKind::Disc => (32, DVec2::X),
        _ => (0, DVec2::ZERO),
    };
    let places =
        (0..count).map(move |corner| DVec2::from_angle(TAU * f64::from(corner) / f64::from(count)).rotate(first));
    places.map(move |place| light.position + place.x * half_width + place.y * half_height)
}
