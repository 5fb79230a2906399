//! `burnish render`'s sweeps, sheets, turntables and probe.

use crate::support::*;
use glam::Vec3;
use image::{GenericImageView, RgbImage};
use serde_json::Value;

const RENDER: &str = "render knot.toml --size 48x36";

fn picture(folder: &Folder, options: &str) -> RgbImage {
    folder.run(&format!("{RENDER} {options} -o picture.png"));
    folder.open("picture.png").into_rgb8()
}

/// Where the sheet holds the very picture that these options give.
fn place_on(sheet: &RgbImage, folder: &Folder, options: &str) -> (u32, u32) {
    let tile = picture(folder, options);
    let (width, height) = tile.dimensions();
    let is_there = |&(x, y): &(u32, u32)| {
        sheet.view(x, y, width, height).pixels().map(|(.., pixel)| pixel).eq(tile.pixels().copied())
    };
    let mut places = (0..=sheet.height() - height).flat_map(|y| (0..=sheet.width() - width).map(move |x| (x, y)));
    places.find(is_there).unwrap_or_else(|| panic!("the sheet lacks {options}"))
}

#[test]
fn a_sweep_lays_out_the_pictures_that_set_gives_under_labels() {
    let folder = Folder::with_knot();
    let sheet = picture(&folder, "--sweep ior=1:3:3 --sweep render.shading=pbr,phong");
    let place = |ior, shading| {
        place_on(&sheet, &folder, &format!("--set materials.red.ior={ior} --set render.shading={shading}"))
    };
    let first = place(1, "pbr");
    let beside = place(3, "pbr");
    let below = place(3, "phong");
    assert!(first.0 < beside.0 && first.1 == beside.1 && below.0 == beside.0 && below.1 > beside.1);
    let has_ink = |width, height| sheet.view(0, 0, width, height).pixels().any(|(.., pixel)| pixel[0] < 128);
    assert!(has_ink(sheet.width(), first.1) && has_ink(first.0, sheet.height()));
}

#[test]
fn the_sheet_of_all_channels_holds_them_in_the_listed_order() {
    let folder = Folder::with_knot();
    assert_eq!(folder.run("list channels").lines().last(), Some("all"));
    let sheet = picture(&folder, "--channel all");
    let places = ["normal", "base_color", "diffuse_light", "bloom"].map(|name| {
        let (x, y) = place_on(&sheet, &folder, &format!("--channel {name}"));
        (y, x)
    });
    assert!(places.is_sorted(), "{places:?}");
}

#[test]
fn a_turntable_swings_a_placed_camera_counter_clockwise() {
    let folder = Folder::with_knot();
    let options = "--channel normal --set camera.target=[0,0.5,0] --set camera.position";
    folder.run(&format!("{RENDER} {options}=[0,1,3] --turntable 4 -o turn-{{frame}}.png"));
    let expected = picture(&folder, &format!("{options}=[3,1,0]"));
    let differing = |name| {
        let found = folder.open(name).into_rgb8();
        found.iter().zip(expected.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count()
    };
    assert!(differing("turn-0001.png") < 10 && differing("turn-0003.png") > 100);
    assert!(!folder.path("turn-0004.png").exists());
}

#[test]
fn a_framed_turntable_keeps_a_long_model_in_every_picture() {
    let folder = Folder::with_knot();
    let options = "--set models.0.scale=[1,1,8] --set camera.azimuth=0 --channel depth";
    folder.run(&format!("{RENDER} {options} --turntable 4 -o {{frame}}.exr"));
    for frame in 0..4 {
        let depth = folder.open(&format!("{frame:04}.exr")).into_rgba32f();
        let covered = Vec::from_iter(depth.enumerate_pixels().filter(|(.., depth)| depth[0] > 0.0));
        assert!(!covered.is_empty() && covered.iter().all(|(x, y, _)| (1..47).contains(x) && (1..35).contains(y)));
    }
}

#[test]
fn a_probe_adds_up_to_the_picture() {
    let folder = Folder::with_knot();
    folder.write("card.obj", card_obj(UPRIGHT));
    let card = format!("{RENDER} --set models.0.path=card.obj");
    let report: Value = serde_json::from_str(&folder.run(&format!("{card} --probe 24,18 --json -o a.exr"))).unwrap();
    let surface = &report["surface"];
    let triple = |value: &Value| serde_json::from_value(value.clone()).unwrap();
    assert_eq!(surface["material"], "red");
    assert_close(triple(&surface["channels"]["base_color"]), Vec3::new(0.8, 0.1, 0.1), 0.02, 0.0, "base colour");
    let shown = Vec3::from_slice(&folder.open("a.exr").into_rgb32f()[(24, 18)].0);
    assert!(shown.x > 0.1);
    assert_close(triple(&surface["lights"][0]["radiance"]), shown, 0.01, 0.0, "radiance");

    assert!(folder.run(&format!("{card} --probe 24,18")).contains("light 0"));
    assert!(folder.run(&format!("{card} --probe 0,0")).contains("background"));
}

#[test]
fn mistakes_are_found_before_anything_is_written() {
    let folder = Folder::with_knot();
    folder.write("old.png", "old");
    for (options, words) in [
        ("--sweep roughness=0:2:3", &["--sweep roughness=2", "0 to 1"][..]),
        ("--sweep rougness=0,1", &["roughness"]),
        ("--sweep render.shading=pbr,fong", &["--sweep", "phong"]),
        ("--sweep roughness=0:1", &["COUNT"]),
        ("--sweep roughness=0:1:1e9", &["64"]),
        ("--sweep roughness=0:inf:3", &["roughness"]),
        ("--sweep roughness=0,,1", &["KEY="]),
        ("--sweep coat=0,1 --sweep coat=0,1", &["both"]),
        ("--sweep coat=0,1 --sweep ior=1,2 --sweep metallic=0,1", &["two"]),
        ("--sweep coat=0,1 --channel all", &["--sweep"]),
        ("--turntable 3", &["{frame}"]),
        ("--probe 48,0", &["48x36"]),
        ("--probe 4", &["--probe"]),
        ("--json", &["--probe"]),
    ] {
        assert_refused(2, &mut folder.command(&format!("{RENDER} {options} -o old.png")), words);
    }
    assert_refused(2, &mut folder.command("render --channel all --size 4294967295x9000 -o old.png"), &["too large"]);
    assert_refused(2, &mut folder.command("render --channel all -o all.exr"), &[".png"]);
    assert_eq!(folder.read("old.png"), b"old");

    std::fs::create_dir(folder.path("0000")).unwrap();
    assert_refused(1, &mut folder.command(&format!("{RENDER} --turntable 2 -o {{frame}}/a.png")), &["0001"]);
    assert!(!folder.path("0000/a.png").exists());
}

/// util-linux's `script` gives the command a terminal.
#[cfg(target_os = "linux")]
#[test]
fn a_picture_is_not_written_to_a_terminal() {
    let mut command = std::process::Command::new("script");
    command.args(["-qec", "\"$BURNISH\" render --size 8x8 -o -", "/dev/null"]);
    let output = exits_with(2, command.env("BURNISH", Folder::new().command("").get_program()));
    assert!(String::from_utf8(output.stdout).unwrap().contains("terminal"));
}
