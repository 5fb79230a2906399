//! Times each way of using burnish, from the outside, and prints the tables of `docs/performance.md`.
//!
//! `cargo bench --bench interfaces -- [INPUT...]`. With no input it takes the built-in scenes and three generated
//! crowds of small meshes. The window's part needs Linux, `xvfb` and `xdotool`.

mod crowds;
#[allow(dead_code, reason = "the viewer's tests use the rest")]
#[path = "../../tests/viewer/desktop.rs"]
mod desktop;
mod window;

use burnish::{GpuOptions, Renderer, Shot, scene::Loader};
use desktop::BURNISH;
use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};
use tempfile::TempDir;

/// Turns off Mesa's and NVIDIA's caches of compiled shaders, as a first run finds them.
const NO_SHADER_CACHE: &[(&str, &str)] = &[("MESA_SHADER_CACHE_DISABLE", "true"), ("__GL_SHADER_DISK_CACHE", "0")];

fn main() {
    let folder = TempDir::new().unwrap();
    let given = env::args_os().skip(1).filter(|argument| argument != "--bench");
    let mut inputs = Vec::from_iter(given.map(|input| Path::new(&input).canonicalize().unwrap_or(input.into())));
    let has_inputs = !inputs.is_empty();
    if !has_inputs {
        inputs =
            ["showcase", "translucent"].map(PathBuf::from).into_iter().chain(crowds::write(folder.path())).collect();
    }

    heading(&["input", "`info`", "`render`", "no shader cache", "4K", "8K", "library, again", "`bench`, a frame"]);
    inputs.iter().for_each(|input| row(input, without_a_window(input, &folder.path().join("picture.png"))));
    heading(&["input", "window, first picture", "no shader cache", "frames a second in orbit", "finished after"]);
    inputs.iter().for_each(|input| row(input, window::looking(input)));
    if !has_inputs {
        heading(&["first edit of", "shown after", "no shader cache"]);
        window::EDITS.iter().for_each(|(key, input)| row(key.as_ref(), window::editing(input)));
    }
}

fn without_a_window(input: &Path, picture: &Path) -> Vec<String> {
    let burnish = |line: &str| {
        let mut command = Command::new(BURNISH);
        command.args(line.split(' ')).arg(input);
        command
    };
    let render = |options: &str, environment: &[(&str, &str)]| {
        seconds(|| run(burnish(&format!("render{options}")).arg("-o").arg(picture).envs(environment.iter().copied())))
    };
    // These fill the caches of files and of shaders.
    for options in [" --size 64x36", " --size 64x36 --samples 1"] {
        render(options, &[]);
    }
    let report: serde_json::Value = serde_json::from_slice(&run(&mut burnish("bench --json"))).unwrap();
    vec![
        seconds(|| run(&mut burnish("info"))),
        render("", &[]),
        render("", NO_SHADER_CACHE),
        render(" --samples 1 --size 3840x2160", &[]),
        render(" --samples 1 --size 7680x4320", &[]),
        second_picture(input),
        format!("{:.0} ms", report["frame_ms"]["median"].as_f64().unwrap()),
    ]
}

/// From another side, as a program that makes many would ask for it.
fn second_picture(input: &Path) -> String {
    let mut scene = Loader { inputs: vec![input.into()], ..Loader::default() }.load().unwrap();
    let mut renderer = Renderer::new(&GpuOptions::default()).unwrap();
    renderer.render(&scene, &Shot::default()).unwrap();
    let camera = scene.camera(16.0 / 9.0);
    let position = camera.target + glam::DQuat::from_rotation_y(0.1) * (camera.position - camera.target);
    scene.camera = burnish::scene::Camera { position, ..camera }.into();
    seconds(|| renderer.render(&scene, &Shot::default()).unwrap())
}

/// Its stdout.
fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn seconds<T>(work: impl FnOnce() -> T) -> String {
    let start = Instant::now();
    work();
    between(start, Instant::now())
}

fn between(start: Instant, end: Instant) -> String {
    format!("{:.2} s", (end - start).as_secs_f64())
}

fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), " --- |".repeat(columns.len()));
}

fn row(name: &Path, cells: Vec<String>) {
    println!("| `{}` | {} |", name.file_name().unwrap_or_default().display(), cells.join(" | "));
}
