//! The viewer's times, as seen on the screen of an X server.

use crate::{
    NO_SHADER_CACHE, between,
    desktop::{BURNISH, Desktop},
    run, seconds,
};
use std::{
    path::Path,
    thread,
    time::{Duration, Instant},
};

/// A key, and the input that first changes it in a window of 1280x900.
pub const EDITS: [(&str, &str); 5] = [
    ("roughness", "mousemove 1125 228 mousedown 1 mouseup 1"),
    ("coat", "mousemove 1200 372 mousedown 1 mouseup 1"),
    ("sheen_color", "mousemove 1153 516 mousedown 1 mousemove 1270 516 mouseup 1"),
    ("transmission", "mousemove 1200 732 mousedown 1 mouseup 1"),
    ("subsurface", "mousemove 1200 876 mousedown 1 mouseup 1"),
];
/// A picture that has stayed the same for this long is finished.
const QUIET: Duration = Duration::from_secs(3);

pub fn looking(input: &Path) -> Vec<String> {
    let mut desktop = Desktop::new(&[]);
    let mut viewer = desktop.command(BURNISH);
    viewer.arg(input);
    desktop.start(viewer);
    orbit(&desktop);
    let (frames, released) = orbit(&desktop);
    desktop.quit_with("ctrl+q");

    let first_picture = |environment: &[(&str, &str)]| {
        seconds(|| run(desktop.command(BURNISH).arg(input).args(["--frames", "1"]).envs(environment.iter().copied())))
    };
    let moving = frames.partition_point(|&frame| frame < released);
    let rate = (moving - 1) as f64 / (frames[moving - 1] - frames[0]).as_secs_f64();
    let finished = between(released, frames[frames.len() - 1]);
    vec![first_picture(&[]), first_picture(NO_SHADER_CACHE), format!("{rate:.0}"), finished]
}

/// From the input to the first picture that differs, on a model with a plain material.
pub fn editing(input: &str) -> Vec<String> {
    let time = |environment: &[(&str, &str)]| {
        let mut desktop = Desktop::new(&[("knot.obj", include_str!("../../assets/forms/knot.obj"))]);
        let mut viewer = desktop.command(BURNISH);
        viewer.args(["knot.obj", "--size", "1280x900"]).envs(environment.iter().copied());
        desktop.start(viewer);
        changes(&desktop);
        let start = Instant::now();
        between(start, during(&desktop, input).0[0])
    };
    time(&[]);
    vec![time(&[]), time(NO_SHADER_CACHE)]
}

/// Drags to and fro for about three seconds, so that the view stays much the same.
fn orbit(desktop: &Desktop) -> (Vec<Instant>, Instant) {
    changes(desktop);
    let swing = ["1", "-1"].map(|step| format!(" sleep 0.01 mousemove_relative -- {step} 0").repeat(50)).concat();
    during(desktop, &format!("mousemove 480 360 mousedown 1{} mouseup 1", swing.repeat(3)))
}

/// When each picture showed from the start of an input, and when the input ended.
fn during(desktop: &Desktop, input: &str) -> (Vec<Instant>, Instant) {
    thread::scope(|scope| {
        let frames = scope.spawn(|| changes(desktop));
        desktop.xdotool(input);
        let ended = Instant::now();
        (frames.join().unwrap(), ended)
    })
}

/// When the middle of the picture changed, from now until it is finished.
fn changes(desktop: &Desktop) -> Vec<Instant> {
    let middle = || image::imageops::crop_imm(&desktop.rows(400..401), 0, 0, 900, 1).to_image();
    let start = Instant::now();
    let mut shown = middle();
    let mut times = Vec::new();
    while times.last().unwrap_or(&start).elapsed() < QUIET {
        thread::sleep(Duration::from_millis(3));
        let now = middle();
        if now != shown {
            shown = now;
            times.push(Instant::now());
        }
    }
    times
}
