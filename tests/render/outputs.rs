//! No command destroys an input, works for a file that it can't write, or leaves half a file.

use crate::support::*;
use image::{Rgb32FImage, RgbImage};
use std::fs;

/// `a.obj` has a map, and a material that no face uses has another.
fn folder_of_inputs() -> Folder {
    let folder = Folder::with_knot();
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{}", card_obj(UPRIGHT)));
    folder.write("a.mtl", "newmtl m\nmap_Kd a.png\nnewmtl spare\nmap_Kd spare.png\n");
    folder.save("a.png", quarters()).save("spare.png", quarters());
    folder.save("sky.exr", Rgb32FImage::from_pixel(16, 8, [1.0; 3].into()));
    folder
}

fn names(folder: &Folder) -> Vec<String> {
    let entries = fs::read_dir(folder.path("")).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[track_caller]
fn assert_spares(folder: &Folder, arguments: &str, input: &str) {
    let before = (names(folder), folder.read(input));
    assert_refused(1, &mut folder.command(arguments), &["would destroy", input]);
    assert!((names(folder), folder.read(input)) == before, "{arguments}");
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let folder = folder_of_inputs();
    fs::create_dir(folder.path("sub")).unwrap();
    for (arguments, input) in [
        ("render a.obj -o a.png", "a.png"),
        ("render a.obj -o sub/../a.png", "a.png"),
        ("render a.obj -o spare.png", "spare.png"),
        ("render a.obj --material gold -o a.png", "a.png"),
        ("render a.obj sky.exr -o sky.exr", "sky.exr"),
        ("render a.obj --set environment.path=sky.exr -o sky.exr", "sky.exr"),
        ("bench a.obj --csv a.obj", "a.obj"),
        ("bench a.obj --csv a.mtl", "a.mtl"),
        ("bench knot.toml --csv knot.toml", "knot.toml"),
    ] {
        assert_spares(&folder, arguments, input);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_an_input_is_that_input() {
    let folder = folder_of_inputs();
    std::os::unix::fs::symlink("a.png", folder.path("soft.png")).unwrap();
    std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
    fs::hard_link(folder.path("a.png"), folder.path("hard.png")).unwrap();
    for output in ["soft.png", "hard.png", "here/a.png"] {
        assert_spares(&folder, &format!("render a.obj -o {output}"), "a.png");
    }
}

#[test]
fn an_earlier_output_is_replaced() {
    let folder = folder_of_inputs();
    folder.save("old.png", RgbImage::new(1, 1)).run("render a.obj --size 8x8 --samples 1 -o old.png");
    assert_eq!(folder.open("old.png").width(), 8);
}

#[test]
fn an_output_that_cannot_be_written_is_found_before_a_device_is_opened() {
    let folder = folder_of_inputs();
    fs::create_dir(folder.path("folder.png")).unwrap();
    let mut outputs = vec!["missing/b.png", "folder.png", "a.obj/b.png"];
    // Not even root may make a file here.
    outputs.extend(cfg!(target_os = "linux").then_some("/proc/b.png"));
    for output in outputs {
        for command in ["render a.obj -o", "bench a.obj --csv", "lobe gold -o"] {
            let mut command = folder.command(&format!("{command} {output} --device no-such-device"));
            assert_refused(1, &mut command, &["could not write", output]);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_or_closed_stderr_costs_no_picture() {
    let folder = folder_of_inputs();
    folder.write("a.mtl", "newmtl m\nmap_Kd missing.png\n");
    let (reader, broken_pipe) = std::io::pipe().unwrap();
    drop(reader);
    let streams: [std::process::Stdio; 2] = [fs::File::create("/dev/full").unwrap().into(), broken_pipe.into()];
    for stderr in streams {
        exits_with(0, folder.command("render a.obj --size 8x8 --samples 1 -o b.png").stderr(stderr));
        fs::remove_file(folder.path("b.png")).unwrap();
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_among_saves_leaves_only_whole_pictures() {
    use nix::{
        sys::signal::{Signal, kill},
        unistd::Pid,
    };
    use std::os::unix::process::ExitStatusExt;

    let folder = Folder::with_knot();
    let inputs = names(&folder);
    let arguments = "render knot.toml --size 300x300 --samples 1 --turntable 5000 -o frame{frame}.exr";
    let mut running = folder.command(arguments).stderr(std::process::Stdio::null()).spawn().unwrap();
    while names(&folder).len() < inputs.len() + 3 {
        assert!(running.try_wait().unwrap().is_none(), "it ended by itself");
    }
    kill(Pid::from_raw(running.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(running.wait().unwrap().signal(), Some(Signal::SIGTERM as i32));
    for name in names(&folder).iter().filter(|name| !inputs.contains(name)) {
        assert!(name.starts_with("frame") && folder.open(name).width() == 300, "{name}");
    }
}
