//! Opening files, good and bad, and following them on disk.

use crate::{MODEL, SCENE, make_right_tile_metal, save, shows_an_error, viewing_tiles};

#[test]
fn a_changed_file_reloads_and_the_camera_and_the_edits_stay() {
    let mut desktop = viewing_tiles();
    make_right_tile_metal(&desktop);
    desktop.wait_for_title("*tiles.toml");
    let as_seen = "tiles.toml --set materials.right.metallic=1 --set camera.position=[0,0,4]";
    desktop.write("tiles.toml", &SCENE.replace("#c03020", "#f0f020").replace("[0, 0, 4]", "[3, 1, 2]"));
    desktop.wait_for_picture(as_seen);
    desktop.write("tiles.obj", &MODEL.replace("f 1 2 3 4", "f 1 2 3"));
    desktop.wait_for_picture(as_seen);
    // The edits that were carried over are not one step to undo.
    desktop.press("ctrl+z");
    save(&mut desktop);
    let saved = desktop.read("tiles.toml");
    assert!(saved.contains("#f0f020") && saved.contains("metallic = 1"), "{saved}");
    desktop.quit_with("ctrl+q");
}

#[test]
fn a_bad_file_shows_its_message_and_leaves_the_scene_up() {
    let mut desktop = viewing_tiles();
    let picture = desktop.wait_for_picture("tiles.toml");
    desktop.write("bad.toml", "[render]\nshdows = true\n");
    desktop.press("ctrl+o");
    desktop.answer("bad.toml");
    desktop.wait_for("the message", shows_an_error);
    assert!(desktop.stderr().contains("bad.toml:2"), "{}", desktop.stderr());
    desktop.press("Escape");
    desktop.wait_for("the old scene", |desktop| crate::desktop::shows(&desktop.screen(), &picture));

    // Half-way through an edit in another program, the file is not ours to save over.
    desktop.write("tiles.toml", "[camera");
    desktop.wait_for("the message", shows_an_error);
    desktop.press("ctrl+s Escape Escape");
    desktop.wait_for("the old scene", |desktop| crate::desktop::shows(&desktop.screen(), &picture));
    assert_eq!(desktop.read("tiles.toml"), "[camera");
    desktop.write("tiles.toml", &SCENE.replace("2.5", "1"));
    desktop.wait_for_picture("tiles.toml");
    desktop.quit_with("ctrl+q");
}

#[test]
fn the_arrows_go_round_the_folder_and_past_a_bad_file() {
    let mut desktop = viewing_tiles();
    desktop.write("a.toml", "nonsense");
    desktop.write("b.toml", &SCENE.replace("[0, 0, 4]", "[3, 1, 2]"));
    desktop.press("Right");
    desktop.wait_for("the message", shows_an_error);
    desktop.press("Right");
    desktop.wait_for_picture("b.toml");
    desktop.press("Left Left");
    desktop.wait_for_title("tiles.toml");
    desktop.quit_with("ctrl+q");
}

#[test]
fn an_environment_and_an_up_axis_join_the_open_scene() {
    let mut desktop = viewing_tiles();
    image::Rgb32FImage::from_pixel(16, 8, [0.2, 0.5, 0.9].into()).save(desktop.path("sky.hdr")).unwrap();
    desktop.press("ctrl+o");
    desktop.answer("sky.hdr");
    desktop.wait_for_title("*tiles.toml");
    save(&mut desktop);
    desktop.wait_for_title("tiles.toml");
    desktop.press("u");
    desktop.wait_for_title("*tiles.toml");
    desktop.press("7");
    save(&mut desktop);
    let saved = desktop.read("tiles.toml");
    assert!(saved.contains("path = \"sky.hdr\"") && saved.contains("up = \"z\""), "{saved}");
    desktop.wait_for_picture("tiles.toml");
    desktop.quit_with("ctrl+q");
}
