//! The picture, and the mouse and keys that move through it.

mod handles;

use super::{Selection, Tab, theme};
use crate::viewer::{
    overlay::picture_id,
    pick::{self, Hit},
    probe::PixelProbe,
    state::State,
};
use egui::{
    Color32, Event, Key, MouseWheelUnit, PointerButton, Pos2, Rect, Response, Sense, Ui, emath::GuiRounding, pos2,
};
use glam::{DVec2, DVec3, UVec2};
use std::time::Instant;

const RADIANS_PER_POINT: f64 = 0.007;
/// For one notch of a mouse's wheel, which is worth this many points of a touchpad's scrolling.
const ZOOM_PER_NOTCH: f64 = 1.15;
const POINTS_PER_NOTCH: f32 = 40.0;
/// In distances to the target per second.
const FLYING_SPEED: f64 = 0.6;
const FLYING_KEYS: [(Key, DVec3); 6] = [
    (Key::W, DVec3::NEG_Z),
    (Key::S, DVec3::Z),
    (Key::A, DVec3::NEG_X),
    (Key::D, DVec3::X),
    (Key::Q, DVec3::NEG_Y),
    (Key::E, DVec3::Y),
];

#[derive(Default)]
pub struct Viewport {
    /// The point that a drag holds, and where the pointer last was.
    grab: Option<(DVec3, Pos2)>,
    /// The point being zoomed to. While it stays under the cursor, no new ray is needed.
    anchor: Option<DVec3>,
    /// The keys that were pressed in order to fly, as the S of Ctrl+S is not.
    flying: Vec<(Key, DVec3)>,
    flown_at: Option<Instant>,
}

/// Where the picture is in the window.
#[derive(Clone, Copy)]
struct Area(Rect);

impl Area {
    fn place(self, position: Pos2) -> DVec2 {
        let offset = (position - self.0.center()) / (self.0.height() / 2.0);
        DVec2::new(offset.x.into(), (-offset.y).into())
    }

    fn position(self, place: DVec2) -> Pos2 {
        self.0.center() + egui::vec2(place.x as f32, -place.y as f32) * (self.0.height() / 2.0)
    }
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, state: &mut State, selection: &mut Selection) {
        let area = Area(ui.max_rect().round_to_pixels(ui.pixels_per_point()));
        let pixels = (area.0.size() * ui.pixels_per_point()).round();
        state.picture_size = UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE);
        let response = ui.allocate_rect(area.0, Sense::CLICK | Sense::DRAG);
        if state.document.is_none() {
            ui.painter().rect_filled(area.0, 0.0, theme::BACKDROP);
            return;
        }

        self.drag(ui, &response, area, state);
        self.zoom(ui, &response, area, state);
        self.fly(ui, state);
        if let Some(position) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            click(area, position, state, selection);
        }

        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        let divide = area.0.left() + state.split_at * area.0.width();
        for side in 0..state.study.sides().len() {
            let shown = if side == 0 { area.0 } else { area.0.with_min_x(divide) };
            ui.painter().with_clip_rect(shown).image(picture_id(side), area.0, whole, Color32::WHITE);
        }
        handles::sides(ui, area, state);
        state.probe.take_if(|_| selection.tab != Tab::Study || state.hides_panel);
        if let Some(probe) = &state.probe {
            handles::crosshair(ui, area.0.lerp_inside(probe.place.to_array()));
        }
        if selection.tab == Tab::Lights && !state.hides_panel {
            handles::lights(ui, area, state, &mut selection.light);
        }
    }

    fn drag(&mut self, ui: &Ui, response: &Response, area: Area, state: &mut State) {
        let (origin, modifiers) = ui.input(|input| (input.pointer.press_origin(), input.modifiers));
        if response.drag_started() {
            let grabbed =
                |origin| hit(state, area.place(origin)).map_or(state.navigation.camera.target, |hit| hit.point);
            self.grab = origin.map(|origin| (grabbed(origin), origin));
        }
        let Some(((point, from), to)) = self.grab.zip(response.interact_pointer_pos()).filter(|_| response.dragged())
        else {
            self.grab = None;
            return;
        };
        self.grab = Some((point, to));
        if from == to {
            return;
        }
        let view = &mut state.navigation;
        let radians = DVec2::new((to.x - from.x).into(), (from.y - to.y).into()) * RADIANS_PER_POINT;
        if modifiers.shift || !response.dragged_by(PointerButton::Primary) {
            view.pan(point, area.place(to) - area.place(from));
        } else if modifiers.command {
            view.orbit(view.camera.position, radians / 3.0);
        } else {
            view.orbit(point, radians);
        }
    }

    fn zoom(&mut self, ui: &Ui, response: &Response, area: Area, state: &mut State) {
        let factor = |event: &Event| match *event {
            Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                ZOOM_PER_NOTCH.powf((delta.y / POINTS_PER_NOTCH).into())
            }
            Event::MouseWheel { delta, .. } => ZOOM_PER_NOTCH.powf(delta.y.into()),
            Event::Zoom(factor) => factor.into(),
            _ => 1.0,
        };
        let factor: f64 = ui.input(|input| input.events.iter().map(factor).product());
        let Some(place) = response.hover_pos().filter(|_| factor != 1.0).map(|position| area.place(position)) else {
            return;
        };
        let view = state.navigation;
        let is_under_cursor = |&point: &DVec3| view.place_of(point).is_some_and(|at| at.distance(place) < 1e-6);
        let anchor = (self.anchor.filter(is_under_cursor))
            .or_else(|| hit(state, place).map(|hit| hit.point))
            .unwrap_or_else(|| view.point_at(place, view.depth_of(view.camera.target)));
        state.navigation.zoom(*self.anchor.insert(anchor), factor);
    }

    fn fly(&mut self, ui: &Ui, state: &mut State) {
        let is_typing = ui.ctx().egui_wants_keyboard_input() || state.question.is_some();
        let is_fast = ui.input(|input| {
            self.flying.retain(|(key, _)| input.key_down(*key) && input.focused);
            for event in &input.events {
                if let Event::Key { key, pressed: true, repeat: false, modifiers, .. } = event {
                    self.flying
                        .extend(FLYING_KEYS.iter().filter(|(own, _)| own == key && !modifiers.command && !is_typing));
                }
            }
            input.modifiers.shift
        });
        let last = std::mem::replace(&mut self.flown_at, (!self.flying.is_empty()).then(Instant::now));
        if self.flying.is_empty() {
            return;
        }
        // A frame that stalls must not throw the camera across the scene.
        let seconds = last.map_or(1.0 / 60.0, |last| last.elapsed().as_secs_f64().min(0.25));
        let way: DVec3 = self.flying.iter().map(|(_, way)| way).sum();
        state.navigation.fly(way * seconds * FLYING_SPEED * if is_fast { 4.0 } else { 1.0 });
        ui.ctx().request_repaint();
    }
}

/// Picks a material and shows its page, unless the click is the probe's.
fn click(area: Area, position: Pos2, state: &mut State, selection: &mut Selection) {
    let hit = hit(state, area.place(position));
    selection.material = hit.map_or(selection.material, |hit| hit.material);
    if selection.tab == Tab::Study {
        let share = (position - area.0.min) / area.0.size();
        state.probe = Some(PixelProbe::at(glam::Vec2::new(share.x, share.y)));
    } else if hit.is_some() {
        selection.tab = Tab::Material;
    }
}

fn hit(state: &State, place: DVec2) -> Option<Hit> {
    let view = &state.navigation;
    let origin = view.point_at(place, 0.0);
    pick::cast(state.scene()?, origin, view.point_at(place, view.depth_of(view.camera.target)) - origin)
}
