//! The examples in `README.md`, `docs/` and `--help` work, and the docs' links lead somewhere.

use crate::support::*;
use burnish::scene::Loader;
use image::{Rgb, Rgb32FImage};
use serde_json::json;
use std::{
    fs,
    path::{Path, PathBuf},
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// An example is left out if its comment has one of these.
const SKIP_MARKS: [&str; 2] = ["window", "long run"];

fn pages() -> Vec<(PathBuf, String)> {
    let files = |folder: &str| fs::read_dir(Path::new(ROOT).join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let pages = files("").filter(|path| path.ends_with("README.md")).chain(files("docs"));
    let pages = pages.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Each fenced block's language and text.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// Holds the files that examples name.
fn examples_folder() -> Folder {
    let folder = Folder::with_knot();
    for name in ["model.obj", "teapot.obj"] {
        folder.write(name, folder.read("knot.obj"));
    }
    folder.write("scene.toml", "models = [{ path = 'model.obj', material = 'paint' }]\nmaterials.paint.coat = 1");
    folder.write("tea-set.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no cup\nf 1 2 3\no Saucer.001\nf 1 2 3\n");
    folder.write("model.glb", example_glb());
    folder.save("scuffs.png", quarters());
    folder.save("sky.hdr", Rgb32FImage::from_pixel(16, 8, Rgb([0.5; 3])));
    folder
}

fn example_glb() -> Vec<u8> {
    let mut gltf = Gltf::card(json!({ "doubleSided": true }));
    gltf.animate(0, "translation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    gltf.json["animations"][0]["name"] = json!("Walk");
    gltf.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "Red" }] } });
    gltf.push("cameras", json!({ "perspective": { "yfov": 1 } }));
    gltf.push("nodes", json!({ "name": "Front", "camera": 0, "translation": [0, 0, 3] }));
    gltf.glb()
}

fn commands() -> Vec<String> {
    let help = Folder::new().run("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.map(|line| line.split_whitespace().next().unwrap().into()).filter(|name| name != "help").collect()
}

/// Runs the text's `burnish` lines in a shell, and returns how many there were.
#[cfg(unix)]
fn run_examples(folder: &Folder, text: &str) -> usize {
    let text = text.replace("\\\n", " ");
    let lines = text.lines().map(|line| line.trim().trim_start_matches("$ "));
    let examples = lines.filter(|line| line.split_whitespace().next() == Some("burnish"));
    let examples = examples.map(|line| line.split_once(" # ").unwrap_or((line, "")));
    let mut count = 0;
    for (example, _) in examples.filter(|(_, comment)| !SKIP_MARKS.iter().any(|mark| comment.contains(mark))) {
        let mut words = Vec::from_iter(example.split_whitespace());
        // A probe's pixel has to stay inside its picture.
        if matches!(words.get(1), Some(&("render" | "bench" | "graph" | "lobe"))) && !words.contains(&"--probe") {
            if let Some(size) = words.iter().position(|word| *word == "--size") {
                words.drain(size..size + 2);
            }
            words.insert(2, "--size 32x24");
        }
        let script = format!("set -o pipefail; burnish() {{ \"$BURNISH\" \"$@\"; }}; {}", words.join(" "));
        let mut shell = std::process::Command::new("bash");
        shell.args(["-c", &script]).current_dir(folder.path("")).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        exits_with(0, shell.env("BURNISH", folder.command("").get_program()));
        count += 1;
    }
    count
}

#[cfg(unix)]
#[test]
fn the_commands_in_the_docs_run() {
    let folder = examples_folder();
    let run_page = |page: &str| -> usize {
        let shell_blocks = blocks(page).filter(|(language, _)| matches!(*language, "" | "sh" | "bash" | "console"));
        shell_blocks.map(|(_, text)| run_examples(&folder, text)).sum()
    };
    assert!(pages().iter().map(|(_, page)| run_page(page)).sum::<usize>() >= commands().len());
}

#[cfg(unix)]
#[test]
fn every_command_has_examples_in_its_help_and_they_run() {
    let folder = examples_folder();
    for command in commands().into_iter().chain([String::new()]) {
        let help = folder.run(&format!("{command} --help"));
        assert!(run_examples(&folder, help.split_once("Examples:").expect(&command).1) > 0, "{command}");
    }
}

#[test]
fn completions_know_every_command_and_the_channels() {
    let script = Folder::new().run("completions bash");
    assert!(commands().iter().all(|command| script.contains(&format!("burnish,{command})"))));
    assert!(commands().contains(&"lobe".into()) && script.contains("base_color"));
}

#[test]
fn the_scenes_in_the_docs_load_without_a_warning() {
    let folder = examples_folder();
    let mut count = 0;
    for (path, page) in pages() {
        for (_, text) in blocks(&page).filter(|(language, _)| *language == "toml") {
            folder.write("example.toml", text);
            let loaded = Loader { inputs: vec![folder.path("example.toml")], ..Loader::default() }.load();
            assert_eq!(loaded.map(|scene| scene.warnings).map_err(|error| error.to_string()), Ok(vec![]), "{path:?}");
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn relative_links_lead_to_files_and_headings() {
    // As GitHub makes them.
    let anchor = |heading: &str| {
        let heading = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        heading.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    let mut count = 0;
    for (path, page) in pages() {
        let prose = prose(&page);
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{path:?} links to {link}");
            if !heading.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|line| anchor(line) == heading), "{path:?} links to {link}");
            }
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn the_tour_has_every_pass_of_the_frame() {
    let tour = fs::read_to_string(Path::new(ROOT).join("docs/frame.md")).unwrap();
    let draw = include_str!("../../src/frame.rs").split_once("pub fn draw").unwrap().1;
    let calls = draw
        .split([' ', '\n'])
        .flat_map(|word| word.split_inclusive('('))
        .filter_map(|word| ["::run(", ".run(", "::draw("].iter().find_map(|call| word.split_once(call)));
    let modules = Vec::from_iter(calls.map(|(module, _)| module));
    assert!(modules.contains(&"gbuffer") && modules.contains(&"lighting"));
    for module in modules {
        assert!(tour.contains(&format!("(../src/frame/{module}.rs)")), "docs/frame.md lacks {module}");
    }
}

#[cfg(unix)]
#[test]
#[ignore = "builds a second burnish"]
fn the_pass_that_the_tour_adds_builds_and_runs() {
    use std::process::Command;
    let folder = Folder::new();
    let tour = include_str!("../../docs/frame.md");
    let sources = "Cargo.toml Cargo.lock assets benches build.rs examples shaders src".split(' ');
    exits_with(0, Command::new("cp").current_dir(ROOT).arg("-r").args(sources).arg(folder.path("")));
    let edit = |file: &str, old: &str, new: &str| {
        let text = fs::read_to_string(folder.path(file)).unwrap();
        assert!(text.contains(old), "{file} lacks {old}");
        folder.write(file, text.replacen(old, new, 1));
    };
    for (language, text) in blocks(tour.split_once("## Adding a pass").unwrap().1) {
        match language {
            "glsl" => _ = folder.write("shaders/vignette.comp", text),
            "rust" => _ = folder.write("src/frame/vignette.rs", text),
            _ => Vec::from_iter(text.lines()).chunks(3).for_each(|hunk| {
                edit(&hunk[0]["--- ".len()..], &hunk[1][1..], &format!("{}\n{}", &hunk[1][1..], &hunk[2][1..]));
            }),
        }
    }

    // It shares the dependencies that are built already, and under another version and name replaces nothing.
    edit("Cargo.toml", env!("CARGO_PKG_VERSION"), "0.0.0-vignette");
    edit("Cargo.toml", "[dependencies]", "[[bin]]\nname = 'with-vignette'\npath = 'src/main.rs'\n[dependencies]");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(folder.path("")).env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/.."));
    cargo.env("CARGO_INCREMENTAL", "0");
    folder.write("white.toml", "lights = [{ type = 'ambient' }]\nrender = { tone_map = 'none', reflections = false }");
    folder.write("wall.obj", "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nf 1 2 3");
    let render = "run --offline -- render wall.obj white.toml --set camera.zoom=20 --samples 1 --size 32x32 --validate -o out.png";
    exits_with(0, cargo.args(render.split_whitespace()));
    let picture = folder.open("out.png").into_luma8();
    assert!(picture[(0, 0)][0] + 40 < picture[(16, 16)][0], "the corner is no darker than the middle");
}
