//! Picking, editing and saving.

use crate::{SCENE, desktop::shows, in_panel, make_right_tile_metal, save, viewing_tiles};

#[test]
fn a_picked_material_is_edited_and_saved_with_nothing_else_changed() {
    let mut desktop = viewing_tiles();
    let before = desktop.wait_for_picture("tiles.toml");
    make_right_tile_metal(&desktop);
    desktop.wait_for_title("*tiles.toml");
    assert!(!shows(&desktop.wait_for_picture("tiles.toml --set materials.right.metallic=1"), &before));
    save(&mut desktop);
    assert_eq!(desktop.read("tiles.toml"), SCENE.replace("metallic = 0", "metallic = 1"));
    desktop.wait_for_title("tiles.toml");
    desktop.quit_with("ctrl+q");
}

#[test]
fn a_light_is_added_and_dragged() {
    let mut desktop = viewing_tiles();
    let before = desktop.render("tiles.toml");
    desktop.click(in_panel(122, 76));
    desktop.click(in_panel(130, 184));
    // A new light appears up and to the left.
    desktop.drag(1, (52, 54), (260, 54));
    desktop.click(in_panel(48, 76));
    save(&mut desktop);
    let scene: toml::Table = desktop.read("tiles.toml").parse().unwrap();
    assert!(scene["lights"][1]["position"][0].as_float().unwrap() > 0.0, "{scene}");
    assert!(!shows(&desktop.wait_for_picture("tiles.toml"), &before));
    desktop.quit_with("ctrl+q");
}

#[test]
fn a_rectangle_light_is_added_and_rolled() {
    let mut desktop = crate::desktop();
    desktop.open("tiles.toml --set render.method=raster");
    desktop.xdotool("windowsize --sync WINDOW 640 700");
    desktop.click(in_panel(122, 76));
    desktop.click(in_panel(60, 208));
    desktop.drag(1, in_panel(200, 440), in_panel(310, 440));
    save(&mut desktop);
    let scene: toml::Table = desktop.read("tiles.toml").parse().unwrap();
    assert_eq!(scene["lights"][1]["type"].as_str(), Some("rectangle"), "{scene}");
    assert_eq!(scene["lights"][1]["roll"].to_string(), "90", "{scene}");
    desktop.quit_with("ctrl+q");
}

#[test]
fn saving_over_another_file_asks_first() {
    let mut desktop = viewing_tiles();
    desktop.write("other.toml", "# Someone else's.");
    desktop.press("ctrl+shift+s");
    desktop.answer("other");
    desktop.press("Return Escape ctrl+shift+s");
    desktop.answer("third");
    desktop.wait_for_title("third.toml");
    assert_eq!(desktop.read("other.toml"), "# Someone else's.");

    desktop.press("ctrl+shift+s");
    desktop.answer("other.toml");
    desktop.press("r");
    desktop.wait_for_title("other.toml");
    assert_eq!(desktop.read("other.toml"), SCENE);
    desktop.quit_with("ctrl+q");
}

#[test]
fn a_failed_save_keeps_the_window_and_the_edits() {
    let mut desktop = crate::desktop();
    desktop.open("tiles.obj");
    make_right_tile_metal(&desktop);
    desktop.press("ctrl+q Return");
    desktop.answer("no/such/folder");
    desktop.wait_for("the message", |desktop| desktop.stderr().contains("could not write"));
    desktop.press("ctrl+s");
    desktop.answer("kept");
    desktop.wait_for_title("kept.toml");
    assert!(desktop.read("kept.toml").contains("metallic = 1"));
    desktop.press("Escape");
    desktop.wait_for_picture("kept.toml");
    desktop.quit_with("ctrl+q");
}

#[test]
fn each_gesture_is_one_step_to_undo_and_redo() {
    let mut desktop = viewing_tiles();
    make_right_tile_metal(&desktop);
    desktop.xdotool("mousemove 520 228 mousedown 1 mousemove 490 228 sleep 0.3 mousemove 630 228 mouseup 1");
    let metal = "tiles.toml --set materials.right.metallic=1";
    desktop.wait_for_picture(&format!("{metal} --set materials.right.roughness=1"));
    desktop.press("ctrl+z");
    desktop.wait_for_picture(metal);
    desktop.press("ctrl+z ctrl+z");
    desktop.wait_for_picture("tiles.toml");
    desktop.wait_for_title("tiles.toml");
    desktop.press("ctrl+y");
    save(&mut desktop);
    assert_eq!(desktop.read("tiles.toml"), SCENE.replace("metallic = 0", "metallic = 1"));
    desktop.quit_with("ctrl+q");
}
