//! The viewer in a real window, under Xvfb, with real input events. Every run has validation on.
#![cfg(target_os = "linux")]

mod desktop;
mod dropping;
mod editing;
mod files;
#[path = "../common/gltf.rs"]
mod gltf;
#[cfg(feature = "live-shaders")]
mod live_shaders;
mod looking;
mod playing;
mod rescue;
mod window;

use desktop::{Desktop, PICTURE};

/// Two squares that face +Z, each with a material of its own.
const MODEL: &str = "\
v -1 -.5 0\nv -.1 -.5 0\nv -.1 .5 0\nv -1 .5 0\nv .1 -.5 0\nv 1 -.5 0\nv 1 .5 0\nv .1 .5 0
usemtl left\nf 1 2 3 4\nusemtl right\nf 5 6 7 8\n";

const SCENE: &str = r##"# Two tiles.
[camera]
position = [0, 0, 4] # head on
target = [0, 0, 0]

[[models]]
path = "tiles.obj"

[materials.left]
base_color = "#c03020"

[materials.right]
base_color = "#2040c0"
# Not a metal, so far.
metallic = 0 # from 0 to 1

[[lights]]
type = "directional"
direction = [-0.3, -0.4, -1]
intensity = 2.5

[render]
background = "#305030"
"##;

const RIGHT_TILE: (u32, u32) = (230, 180);

/// A place in the panel, from its top left.
const fn in_panel(x: u32, y: u32) -> (u32, u32) {
    (PICTURE.0 + x, y)
}

fn desktop() -> Desktop {
    Desktop::new(&[("tiles.obj", MODEL), ("tiles.toml", SCENE)])
}

fn viewing_tiles() -> Desktop {
    let mut desktop = desktop();
    desktop.open("tiles.toml");
    desktop
}

/// Picks the right tile and drags its `metallic` slider past the end.
fn make_right_tile_metal(desktop: &Desktop) {
    desktop.click(RIGHT_TILE);
    desktop.drag(1, in_panel(180, 204), in_panel(310, 204));
}

/// The red edge of an error's card.
fn shows_an_error(desktop: &Desktop) -> bool {
    desktop.screen().pixels().filter(|pixel| pixel.0 == [240, 96, 88]).count() > 200
}

/// The saved camera's `position` or `target`.
fn saved_camera(desktop: &Desktop, key: &str) -> glam::DVec3 {
    let scene: toml::Table = desktop.read("tiles.toml").parse().unwrap();
    scene["camera"][key].clone().try_into::<[f64; 3]>().unwrap().into()
}

/// Saves a change that must show in `tiles.toml`.
fn save(desktop: &mut Desktop) {
    let before = desktop.read("tiles.toml");
    desktop.press("ctrl+s");
    desktop.wait_for("the save", |desktop| desktop.read("tiles.toml") != before);
}
