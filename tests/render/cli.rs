//! The commands, their files, their messages and their exit statuses.

use crate::support::*;
use burnish::scene::{KeyKind, Material};
use image::{ColorType, ImageFormat};

const RENDER: &str = "render knot.toml --size 64x48";

#[test]
fn the_extension_chooses_the_format_and_a_dash_is_a_png_on_stdout() {
    let folder = Folder::with_knot();
    for (name, format) in [("a.png", ImageFormat::Png), ("a.jpg", ImageFormat::Jpeg), ("a.exr", ImageFormat::OpenExr)] {
        assert_eq!(folder.run(&format!("{RENDER} --set render.tone_map=none -o {name}")), "");
        assert_eq!(image::guess_format(&folder.read(name)).unwrap(), format);
    }
    let png = folder.open("a.png").into_rgb8();
    let jpeg = folder.open("a.jpg").into_rgb8();
    let exr = folder.open("a.exr");
    assert_eq!(png.dimensions(), (64, 48));
    let difference: u32 = png.iter().zip(jpeg.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    assert!(difference < 3 * png.len() as u32, "the JPEG is another picture");
    let exr = exr.into_rgb32f();
    assert!(exr.iter().any(|&radiance| radiance > 1.0), "an EXR is not clipped");
    for (&code, &radiance) in png.iter().zip(exr.iter()) {
        assert!((f32::from(code) - 255.0 * burnish::scene::srgb_from_linear(radiance.min(1.0))).abs() < 1.1);
    }
    let piped = exits_with(0, &mut folder.command(&format!("{RENDER} --set render.tone_map=none -o -")));
    assert!(piped.stdout == folder.read("a.png"), "the same options give the same file");
}

#[test]
fn a_bare_model_is_framed_and_lit() {
    let folder = Folder::with_knot();
    folder.run("render knot.obj --size 64x48 --samples 1 --channel depth -o depth.exr");
    folder.run("render knot.obj --size 64x48 --samples 1 --set render.background=transparent -o lit.png");
    let depth = folder.open("depth.exr").into_rgba32f();
    let lit = folder.open("lit.png");
    assert_eq!(lit.color(), ColorType::Rgba8);
    let covered = Vec::from_iter(depth.enumerate_pixels().filter(|(.., depth)| depth[0] > 0.0).map(|(x, y, _)| (x, y)));
    assert!(covered.iter().all(|(x, y)| (1..63).contains(x) && (1..47).contains(y)), "it is cut off");
    assert!(covered[covered.len() - 1].1 - covered[0].1 > 30, "it is small");
    let lit = lit.into_rgba8();
    let mean = covered.iter().map(|&pixel| usize::from(lit[pixel][1])).sum::<usize>() / covered.len();
    assert!((60..250).contains(&mean), "its mean code is {mean}");
}

#[test]
fn a_channel_in_an_exr_holds_raw_values() {
    let folder = Folder::with_knot();
    folder.run(&format!("{RENDER} --set materials.red.roughness=0.2 --channel roughness -o a.exr"));
    let values = folder.open("a.exr").into_rgba32f();
    let covered = Vec::from_iter(values.pixels().filter(|pixel| pixel[3] == 1.0));
    assert!(!covered.is_empty() && covered.iter().all(|pixel| (pixel[0] - 0.2).abs() < 1e-6));
}

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::with_knot();
    for (arguments, words) in [
        ("render knot.toml", &["--output"][..]),
        ("render knot.toml -o a.gif", &["a.gif", ".png"]),
        ("render knot.toml -o a.png --size 0x10", &["--size", "1920x1080"]),
        ("render knot.toml -o a.png --samples 0", &["--samples"]),
        ("render knot.toml -o a.png --channel roughnes", &["roughness"]),
        ("render knot.toml -o a.png --set render.shadow=false", &["shadows"]),
        ("render knot.toml -o a.png --set materials.red.roughness=7", &["roughness", "7"]),
        ("bench knot.toml --frames 0", &["--frames"]),
        ("bench knot.toml -o a.exr", &[".png"]),
        ("list everything", &["presets"]),
    ] {
        assert_refused(2, &mut folder.command(arguments), words);
    }
}

#[test]
fn a_bad_scene_value_is_named_with_its_line() {
    let folder = Folder::with_knot();
    for (table, words) in [
        ("[materials.red]\nroughness = 7", &["roughness", "0 to 1"][..]),
        ("[materials.red]\nmetallic = nan", &["metallic", "NaN"]),
        ("[[lights]]\ndirection = [0, 0, 0]\ntype = 'spot'", &["direction"]),
        ("[render]\ntone_mapp = 'agx'", &["tone_mapp", "`tone_map`"]),
    ] {
        folder.write("bad.toml", format!("models = [{{ path = 'knot.obj' }}]\n{table}"));
        assert_refused(1, &mut folder.command("render bad.toml -o a.png"), &[words, &["bad.toml:3"]].concat());
    }
}

#[test]
fn a_failed_render_gives_the_cause_and_leaves_the_old_file() {
    let folder = Folder::with_knot();
    folder.write("old.png", "the old picture");
    for (arguments, words) in [
        ("missing.obj", &["missing.obj"][..]),
        ("knot.toml --size 100000x16", &["100000x16", "limit"]),
        ("knot.toml --size 4000000000x4000000000", &["limit"]),
        ("knot.toml --device no-such-device", &["no-such-device", "--device", "0: "]),
    ] {
        assert_refused(1, &mut folder.command(&format!("render {arguments} -o old.png")), words);
        assert_eq!(folder.read("old.png"), b"the old picture");
    }
    assert_refused(1, &mut folder.command(&format!("{RENDER} -o missing/a.png")), &["could not write", "missing"]);
}

#[test]
fn with_no_driver_only_info_works() {
    let folder = Folder::with_knot();
    let command = |arguments| {
        let mut command = folder.command(arguments);
        command.envs(["VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, folder.path("no-driver.json"))));
        command
    };
    for arguments in ["render knot.toml -o a.png", "devices"] {
        assert_refused(1, &mut command(arguments), &["Vulkan", "mesa-vulkan-drivers"]);
    }
    let info: serde_json::Value =
        serde_json::from_slice(&exits_with(0, &mut command("info knot.toml --json")).stdout).unwrap();
    assert!(info["triangles"].as_u64().unwrap() > 1000 && info["materials"][0]["name"] == "red", "{info}");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_loader_the_message_names_the_package() {
    let folder = Folder::with_knot();
    folder.write("libvulkan.so.1", "not a library");
    let mut command = folder.command("render knot.toml -o a.png");
    assert_refused(1, command.env("LD_LIBRARY_PATH", folder.path("")), &["no Vulkan loader", "libvulkan1"]);
}

#[test]
fn a_listed_device_can_be_chosen_by_its_index() {
    let folder = Folder::with_knot();
    let device = renderer().device().clone();
    let list = folder.run("devices");
    let line = list.lines().nth(device.index).unwrap();
    assert!(line.starts_with(&format!("{}: {}", device.index, device.name)) && line.ends_with(": usable"), "{list}");

    let notices = |option: &str| {
        let output = exits_with(0, &mut folder.command(&format!("{RENDER} -o a.png {option}")));
        String::from_utf8(output.stderr).unwrap().lines().filter(|line| line.starts_with("note:")).count()
    };
    assert_eq!(notices(&format!("--device {}", device.index)), 0);
    assert_eq!(notices(""), usize::from(device.kind == burnish::DeviceKind::Software));
}

#[test]
fn list_prints_one_name_a_line() {
    let keys_with_channels = Material::KEYS.iter().filter(|key| key.kind != KeyKind::Flag);
    let keys = Vec::from_iter(keys_with_channels.map(|key| key.name)).join(" ");
    let presets = "aluminum brass bronze copper electrum gold iron pewter silver brushed-steel clay foil glazed \
                   plastic rubber satin velvet car-paint";
    for (what, names) in [
        ("presets", presets),
        ("channels", &format!("normal depth {keys}")),
        ("shading", "pbr lambert phong blinn-phong cook-torrance ward oren-nayar karis wolfram"),
        ("tone-maps", "pbr-neutral agx aces reinhard none"),
        ("scenes", "showcase"),
    ] {
        let list = Folder::new().run(&format!("list {what}"));
        assert!(names.split(' ').all(|name| list.lines().any(|line| line == name)), "{what}: {list}");
    }
}
