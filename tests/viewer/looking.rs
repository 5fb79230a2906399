//! Moving the camera, and the views for study.

use crate::{
    RIGHT_TILE,
    desktop::{Desktop, shows},
    in_panel, save, saved_camera, viewing_tiles,
};
use glam::DVec3;
use image::{GenericImage, GenericImageView, RgbImage};

#[test]
fn orbiting_turns_about_the_point_grabbed_and_refines_to_the_render() {
    let mut desktop = viewing_tiles();
    let before = desktop.wait_for_picture("tiles.toml");
    desktop.drag(1, RIGHT_TILE, (150, 220));
    save(&mut desktop);
    assert!(!shows(&desktop.wait_for_picture("tiles.toml"), &before));

    // 70 pixels right of the centre, of the 180 that span 20 degrees from 4 away.
    let grabbed = DVec3::X * 70.0 / 180.0 * 4.0 * 20f64.to_radians().tan();
    let position = saved_camera(&desktop, "position");
    assert!(position.x > 1.0 && position.y > 0.5, "{position}");
    assert!((position.distance(grabbed) - (4.0 * DVec3::Z).distance(grabbed)).abs() < 1e-4, "{position}");
    desktop.quit_with("ctrl+q");
}

#[test]
fn the_camera_pans_zooms_flies_and_snaps() {
    let mut desktop = viewing_tiles();
    let mut moved_by = |input: &str| {
        let before = saved_camera(&desktop, "position");
        desktop.xdotool(input);
        save(&mut desktop);
        (saved_camera(&desktop, "position") - before).normalize()
    };
    assert!(moved_by("mousemove 230 180 mousedown 3 mousemove 250 180 mouseup 3").x < -0.999);
    let zoomed = moved_by("click 4");
    assert!(zoomed.z < -0.9 && zoomed.x > 0.1, "{zoomed}");
    assert!(moved_by("key w").z < -0.999);
    assert!(moved_by("key e").y > 0.999);

    desktop.press("7 5");
    save(&mut desktop);
    let back = (saved_camera(&desktop, "position") - saved_camera(&desktop, "target")).normalize();
    assert!(back.y > 0.999_999 && desktop.read("tiles.toml").contains("height ="), "{back}");
    desktop.press("ctrl+1");
    save(&mut desktop);
    let from_behind = desktop.wait_for_picture("tiles.toml");
    assert!(from_behind[(80, 180)][2] >= from_behind[(80, 180)][0] && from_behind[(80, 180)] != from_behind[(0, 0)]);
    desktop.quit_with("ctrl+q");
}

#[test]
fn a_screenshot_holds_the_split_view_and_replaces_no_file() {
    let mut desktop = viewing_tiles();
    desktop.write("tiles-1.png", "someone else's");
    desktop.press("v F12");
    desktop.wait_for("the screenshot", |desktop| desktop.path("tiles-2.png").exists());
    let screenshot: RgbImage = image::open(desktop.path("tiles-2.png")).unwrap().into_rgb8();
    let mut expected = desktop.render("tiles.toml --channel normal");
    expected.copy_from(&*desktop.render("tiles.toml").view(0, 0, 160, 360), 0, 0).unwrap();
    assert!(shows(&screenshot, &expected));
    assert_eq!(desktop.read("tiles-1.png"), "someone else's");
    let is_on_screen = |screen: RgbImage| [(90, 180), RIGHT_TILE].iter().all(|&at| screen[at] == screenshot[at]);
    desktop.wait_for("both sides", |desktop| is_on_screen(desktop.screen()));
    desktop.quit_with("ctrl+q");
}

#[test]
fn the_probe_shows_a_light_s_share_where_it_shines() {
    let mut desktop = viewing_tiles();
    // The only light's bar is the one thing in the page's upper part that is tinted across its whole width.
    let has_full_bar = |desktop: &Desktop| {
        let screen = desktop.screen();
        let is_tinted = |at| screen[at][0] > screen[at][2].saturating_add(20);
        (200..300).any(|y| (20..290).step_by(3).filter(|&x| is_tinted(in_panel(x, y))).count() > 85)
    };
    desktop.click(in_panel(270, 76));
    desktop.click(RIGHT_TILE);
    desktop.wait_for("the light's bar", has_full_bar);
    desktop.click((20, 20));
    desktop.wait_for("the background", |desktop| !has_full_bar(desktop));
    desktop.quit_with("ctrl+q");
}

#[test]
fn the_wireframe_crosses_a_tile_once() {
    let mut desktop = viewing_tiles();
    let plain = desktop.wait_for_picture("tiles.toml");
    desktop.press("z");
    desktop.wait_for("one diagonal", |desktop| {
        let screen = desktop.screen();
        (1..=2).contains(&(50..135).filter(|&x| screen[(x, 170)] != plain[(x, 170)]).count())
    });
    desktop.quit_with("ctrl+q");
}
