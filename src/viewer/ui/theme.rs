//! The interface's colours and spacing: neutral greys, which leave the judging of colour to the picture.

use egui::{Color32, Context, CornerRadius, FontId, Shadow, Stroke, TextStyle, Theme, vec2};

pub const BACKDROP: Color32 = Color32::from_gray(20);
pub const PANEL: Color32 = Color32::from_gray(31);
pub const ACCENT: Color32 = Color32::from_rgb(226, 160, 78);
pub const WARNING: Color32 = Color32::from_rgb(232, 200, 90);
pub const ERROR: Color32 = Color32::from_rgb(240, 96, 88);

pub fn context() -> Context {
    let context = Context::default();
    context.set_theme(Theme::Dark);
    // A slow frame may come between a press and its release.
    context.options_mut(|options| options.input_options.max_click_duration = f64::MAX);
    context.all_styles_mut(|style| {
        // On a software driver every frame of an animation costs as much as one of a drag.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.interaction.selectable_labels = false;
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.0));
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.spacing.button_padding = vec2(7.0, 2.0);
        style.spacing.interact_size.y = 20.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.combo_height = 420.0;
        style.spacing.window_margin = 14.into();

        let visuals = &mut style.visuals;
        visuals.panel_fill = PANEL;
        visuals.window_fill = PANEL;
        visuals.extreme_bg_color = BACKDROP;
        visuals.window_shadow = Shadow::NONE;
        visuals.popup_shadow = Shadow::NONE;
        visuals.selection.bg_fill = Color32::from_rgb(138, 92, 38);
        visuals.selection.stroke = Stroke::new(1.0, Color32::WHITE);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
        visuals.text_cursor.blink = false;
        let widgets = &mut visuals.widgets;
        widgets.noninteractive.fg_stroke.color = Color32::from_gray(190);
        widgets.noninteractive.bg_stroke.color = Color32::from_gray(54);
        widgets.inactive.fg_stroke.color = Color32::from_gray(214);
        widgets.inactive.weak_bg_fill = Color32::from_gray(50);
        widgets.inactive.bg_fill = Color32::from_gray(58);
        for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
            state.corner_radius = CornerRadius::same(4);
        }
    });
    context
}
