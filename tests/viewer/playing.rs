//! The timeline of an animated model.

use crate::{
    desktop::{Desktop, PICTURE},
    gltf::Gltf,
    save,
};
use serde_json::json;

const SCENE: &str = "\
camera = { position = [0, 0, 8], target = [0, 0, 0] }
models = [{ path = 'card.gltf' }]
render = { method = 'raster', background = '#305030' }";

fn shows_the_card_at(desktop: &Desktop, x: u32) -> bool {
    let [red, green, _] = desktop.screen()[(x, 160)].0;
    red > 200 && green < 100
}

#[test]
fn an_animation_plays_and_scrubs_and_its_time_is_saved() {
    let red = json!({ "baseColorFactor": [1, 0, 0, 1] });
    let mut gltf = Gltf::card(json!({ "pbrMetallicRoughness": red, "extensions": { "KHR_materials_unlit": {} } }));
    gltf.animate(0, "translation", "STEP", &[0.0, 1.0, 600.0], &[0.0, 0.0, 0.0, -2.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
    let mut desktop = Desktop::new(&[("card.gltf", &gltf.whole_text()), ("tiles.toml", SCENE)]);
    desktop.open("tiles.toml");
    let middle = PICTURE.0 / 2;
    desktop.wait_for("the card at rest", |desktop| shows_the_card_at(desktop, middle));

    desktop.press("space");
    desktop.wait_for("the second key", |desktop| shows_the_card_at(desktop, middle - 110));
    let slider_y = PICTURE.1 - 19;
    desktop.drag(1, (120, slider_y), (PICTURE.0 - 5, slider_y));
    desktop.wait_for("the last key", |desktop| shows_the_card_at(desktop, middle + 110));
    assert!(!shows_the_card_at(&desktop, middle) && !shows_the_card_at(&desktop, middle - 110));
    save(&mut desktop);
    assert!(desktop.read("tiles.toml").contains("time = 600"), "{}", desktop.read("tiles.toml"));
    desktop.quit_with("ctrl+q");
}
