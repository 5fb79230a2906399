//! What `burnish bench` records and checks. Nothing here depends on how fast the device is.

use crate::support::*;
use burnish::{Picture, bench::SuiteScene};
use image::{RgbaImage, imageops};
use serde_json::Value;
use strum::VariantArray;

const BENCH: &str = "bench knot.toml --size 64x48 --warmup 1";
/// Only the fields that schema 1 promises, with a frame time that no device is as slow as. It must stay readable.
const SCHEMA_1: &str = include_str!("bench-schema-1.json");

fn json(folder: &Folder, options: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("{BENCH} --json {options}"))).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_json_and_the_csv_describe_the_same_frames() {
    let folder = Folder::with_knot();
    let record = json(&folder, "--frames 5 --csv frames.csv");
    let device = renderer().device().clone();
    assert_eq!([&record["schema"], &record["frames"], &record["warmup"], &record["lights"]], [1, 5, 1, 1]);
    assert_eq!([&record["device"], &record["driver"]], [&device.name, &device.driver]);
    assert_eq!((&record["size"], &record["settings"]["shadows"]), (&Value::from([64, 48]), &Value::from(false)));
    assert!(number(&record["gpu_memory_bytes"]) > 64.0 * 48.0 * 20.0);
    for field in ["load_ms", "prepare_ms", "pipeline_ms", "triangles"] {
        assert!(number(&record[field]) > 0.0, "{field}");
    }

    let csv = String::from_utf8(folder.read("frames.csv")).unwrap();
    let rows = Vec::from_iter(csv.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!(rows.len(), 1 + 5);
    let column = |name: &str| {
        let index = rows[0].iter().position(|heading| *heading == name).expect(name);
        Vec::from_iter(rows[1..].iter().map(|row| row[index].parse::<f64>().unwrap()))
    };
    let is_median = |value: &Value, mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        (times[2] - number(value)).abs() < 1e-4
    };
    for time in ["frame_ms", "gpu_ms", "cpu_ms"] {
        let ranks = ["min", "median", "p95", "p99", "max"].map(|rank| number(&record[time][rank]));
        assert!(ranks[0] > 0.0 && ranks.is_sorted() && is_median(&record[time]["median"], column(time)), "{time}");
    }
    let mut unexplained = column("gpu_ms");
    for pass in record["passes"].as_array().unwrap() {
        let times = column(&format!("{}_ms", pass["name"].as_str().unwrap()));
        unexplained.iter_mut().zip(&times).for_each(|(rest, time)| *rest -= time);
        assert!(is_median(&pass["median_ms"], times), "{pass}");
    }
    assert!(unexplained.iter().all(|rest| rest.abs() < 1e-3), "the passes leave {unexplained:?} of gpu_ms");
    assert!(rows[0].contains(&"gbuffer_ms") && rows[0].contains(&"lighting_ms"), "{csv}");
}

#[test]
fn a_list_of_light_counts_gives_a_run_for_each_and_can_be_compared() {
    let folder = Folder::with_knot();
    let record = json(&folder, "--frames 1 --lights 16,256");
    assert_eq!(Vec::from_iter(record["runs"].as_array().unwrap().iter().map(|run| &run["lights"])), [16, 256]);
    folder.write("old.json", record.to_string());
    let table = folder.run(&format!("{BENCH} --frames 1 --lights 256,32 --compare old.json --threshold inf"));
    assert!(table.contains("256 lights, against") && !table.contains("32 lights, against"), "{table}");
}

#[test]
fn a_schema_1_record_can_still_be_compared_with() {
    let folder = Folder::with_knot();
    folder.write("old.json", SCHEMA_1);
    let table = folder.run(&format!("{BENCH} --frames 2 --compare old.json"));
    for words in ["median", "gbuffer", "retired_pass", "faster", "the device was An earlier device"] {
        assert!(table.contains(words), "{words}: {table}");
    }
}

#[test]
fn a_frame_slower_than_the_threshold_fails_and_still_prints_its_json() {
    let folder = Folder::with_knot();
    folder.write("old.json", SCHEMA_1.replace("9e9", "1e-9"));
    let output = exits_with(1, &mut folder.command(&format!("{BENCH} --frames 1 --json --compare old.json")));
    assert!(String::from_utf8(output.stderr).unwrap().contains("past the threshold of 10%"));
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["schema"], 1);
    json(&folder, "--frames 1 --compare old.json --threshold 1e30");
}

#[test]
fn a_record_that_cannot_be_compared_with_is_named() {
    let folder = Folder::with_knot();
    let later = SCHEMA_1.replace("\"schema\": 1", "\"schema\": 999");
    for (text, cause) in [("{}", "bench --json"), (later.as_str(), "later version")] {
        folder.write("old.json", text);
        assert_refused(1, &mut folder.command(&format!("{BENCH} --frames 1 --compare old.json")), &["old.json", cause]);
    }
}

#[test]
fn the_saved_frame_is_the_unoptimised_picture() {
    let folder = Folder::with_knot();
    folder.run("bench knot.toml --size 320x180 --warmup 1 --frames 1 -o timed.png");
    folder.run("render knot.toml --size 320x180 --samples 1 --set render.optimize=false -o plain.png");
    let [timed, plain] = ["timed.png", "plain.png"].map(|name| folder.open(name).into_rgb8());
    let difference: u32 = timed.iter().zip(plain.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
    let brightness: u32 = plain.iter().map(|&code| u32::from(code)).sum();
    // Simplified meshes may move an edge by half a pixel.
    assert!(50 * difference < brightness, "they differ by {difference} codes in {brightness}");
}

#[test]
fn the_suites_check_takes_only_the_stored_picture() {
    let stored = image::load_from_memory(include_bytes!("../../assets/suite.png")).unwrap().into_rgba8();
    let width = 32;
    let height = 18;
    for (scene, top) in SuiteScene::VARIANTS.iter().zip((0..stored.height()).step_by(height as usize)) {
        let is_right = |image: &RgbaImage| scene.is_right(&Picture::Srgb(image.clone())).unwrap();
        let small = imageops::crop_imm(&stored, 0, top, width, height).to_image();
        let mut picture = imageops::resize(&small, 20 * width, 20 * height, imageops::Nearest);
        assert!(is_right(&picture), "{scene}");
        assert!(!is_right(&imageops::brighten(&picture, 8)), "{scene}, too bright");
        imageops::replace(&mut picture, &RgbaImage::from_pixel(160, 90, [255, 0, 255, 255].into()), 0, 0);
        assert!(!is_right(&picture), "{scene}, with a corner spoilt");
    }
}

#[test]
fn every_scene_of_the_suite_draws_its_stored_picture() {
    let timing = burnish::bench::Timing { size: (640, 360).into(), warmup: 0, frames: 1, progress: None };
    for scene in SuiteScene::VARIANTS {
        let (report, _) = scene.run(&mut renderer(), &timing, |_| false).unwrap();
        assert_eq!(report.picture_is_right, Some(true), "{scene}");
    }
}
