//! Opening, resizing and closing.

use crate::{
    MODEL, SCENE,
    desktop::{BURNISH, Desktop, PANEL_WIDTH, PICTURE},
    make_right_tile_metal, viewing_tiles,
};
use std::process::Command;

/// Its exit status and stderr.
fn run(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
}

#[test]
fn the_showcase_closes_after_a_number_of_frames() {
    let (status, stderr) =
        run(crate::desktop().command(BURNISH).args("--frames 3 --size 160x120 --validate".split(' ')));
    assert_eq!(status, Some(0), "{stderr}");
}

#[test]
fn a_bad_command_line_fails_with_its_cause() {
    let desktop = crate::desktop();
    for (arguments, code, cause) in [("lost.obj", 1, "lost.obj"), ("--set render.shdows=1", 2, "`shadows`")] {
        let (status, stderr) = run(desktop.command(BURNISH).args(arguments.split(' ')));
        assert!(status == Some(code) && stderr.contains(cause), "{status:?} {stderr}");
    }
}

#[test]
fn no_display_gives_a_remedy() {
    let (status, stderr) = run(crate::desktop().command(BURNISH).env_remove("DISPLAY"));
    assert!(status == Some(1) && stderr.contains("DISPLAY") && stderr.contains("burnish render"), "{stderr}");
}

#[test]
fn an_unusable_x11_library_gives_a_remedy() {
    for library in ["libxkbcommon-x11.so", "libXcursor.so"] {
        let names = ["", ".0", ".1"].map(|version| format!("{library}{version}"));
        let desktop = Desktop::new(&names.each_ref().map(|name| (name.as_str(), "not a library")));
        let (status, stderr) =
            run(desktop.command(BURNISH).args(["--frames", "1"]).env("LD_LIBRARY_PATH", desktop.path("")));
        assert!(status == Some(1) && stderr.contains("apt install") && !stderr.contains("panicked"), "{stderr}");
    }
}

#[test]
fn it_comes_back_from_nothing() {
    let mut desktop = viewing_tiles();
    for (size, red) in ["1 1", "700 1", "2 500", "30 20"].into_iter().zip(50..) {
        desktop.xdotool(&format!("windowsize --sync WINDOW {size} key h ctrl+o Escape h"));
        // The new background shows only if the window is drawn at this size.
        desktop.write("tiles.toml", &SCENE.replace("#305030", &format!("#{red:x}5030")));
        desktop.wait_for("a tiny picture", |desktop| desktop.screen()[(0, 0)].0 == [red, 0x50, 0x30]);
    }
    desktop.xdotool(
        "windowunmap --sync WINDOW windowsize WINDOW 721 303 windowmap --sync WINDOW windowfocus --sync WINDOW",
    );
    desktop.wait_for_picture("tiles.toml --size 401x303");
    desktop.press("n");
    desktop.wait_for_picture("tiles.toml --size 721x303");
    desktop.quit_with("ctrl+q");
}

#[test]
fn it_is_the_same_after_resting_at_many_sizes() {
    let mut desktop = crate::desktop();
    let arguments = "tiles.toml --set render.anti_aliasing=false";
    desktop.open(arguments);
    make_right_tile_metal(&desktop);
    desktop.wait_for_title("*tiles.toml");
    desktop.wait_for_picture(&format!("{arguments} --set materials.right.metallic=1"));
    // That is more than a software driver's device is kept open for.
    for width in 130..180 {
        desktop.xdotool(&format!("windowsize WINDOW {} 40", width + PANEL_WIDTH));
        desktop.wait_for_picture(&format!("{arguments} --set materials.right.metallic=1 --size {width}x40"));
    }
    let heading = image::imageops::crop_imm(&desktop.screen(), 179, 0, PANEL_WIDTH, 30).to_image();
    assert!(heading.pixels().any(|pixel| pixel[0] > 200), "the panel's text is gone");
    desktop.quit_with("ctrl+q d");
}

#[test]
fn a_dense_display_gets_every_pixel_and_the_same_layout() {
    let mut desktop = crate::desktop();
    desktop.open_scaled("tiles.toml --set render.anti_aliasing=false", 2);
    let arguments = format!("tiles.toml --set render.anti_aliasing=false --size {}x{}", 2 * PICTURE.0, 2 * PICTURE.1);
    desktop.wait_for_picture(&arguments);
    desktop.click((460, 360));
    desktop.drag(1, (1000, 408), (1260, 408));
    desktop.wait_for_picture(&format!("{arguments} --set materials.right.metallic=1"));
    desktop.quit_with("ctrl+q d");
}

#[test]
fn closing_with_unsaved_edits_asks_first() {
    let mut desktop = viewing_tiles();
    make_right_tile_metal(&desktop);
    desktop.press("ctrl+q Escape");
    desktop.wait_for_picture("tiles.toml --set materials.right.metallic=1");
    desktop.quit_with("ctrl+q d");
    assert_eq!(desktop.read("tiles.toml"), SCENE);

    desktop.open("tiles.toml");
    make_right_tile_metal(&desktop);
    desktop.quit_with("ctrl+q Return");
    assert!(desktop.read("tiles.toml").contains("metallic = 1"));
}

#[test]
#[ignore = "takes minutes"]
fn soak() {
    const ROUNDS: u32 = 200;
    // Large enough that keeping each load would show: about a megabyte of vertices.
    let heavy = format!(
        "{MODEL}{}",
        String::from_iter((0..10_000).map(|z| format!("v 0 0 -{z}e-4\nv 0 .1 -{z}e-4\nv .01 0 -{z}e-4\nf -1 -2 -3\n")))
    );
    let mut desktop = Desktop::new(&[]);
    std::fs::create_dir(desktop.path("model")).unwrap();
    desktop.write("model/tiles.obj", &heavy);
    ["a.toml", "b.toml"].iter().for_each(|name| desktop.write(name, &SCENE.replace("tiles.obj", "model/tiles.obj")));
    desktop.open("a.toml");
    let background = desktop.render("a.toml")[(0, 0)];

    let mut memory = Vec::new();
    for round in 0..ROUNDS {
        desktop.press("Right");
        desktop.wait_for_title(["b.toml", "a.toml"][round as usize % 2]);
        // No size comes twice.
        for step in 5 * round..5 * (round + 1) {
            let width = 130 + step * 37 % 200;
            let height = 100 + step * 53 % 199;
            desktop.xdotool(&format!("windowsize WINDOW {} {height}", width + PANEL_WIDTH));
            desktop.wait_for("the new size", |desktop| {
                let screen = desktop.screen();
                screen[(width - 1, height - 1)] == background && screen[(width, height - 1)].0 == [31; 3]
            });
        }
        // A size that the window rests at is drawn in full.
        std::thread::sleep(std::time::Duration::from_millis(300));
        memory.push(desktop.resident_memory());
    }
    let median = |rounds: &[u64]| *rounds.to_vec().select_nth_unstable(rounds.len() / 2).1;
    let early = median(&memory[40..80]);
    let late = median(&memory[160..]);
    println!("resident memory: {early} kB early, {late} kB late");
    assert!(late < early + 16_000, "{memory:?}");
    desktop.quit_with("ctrl+q");
}
