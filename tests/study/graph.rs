//! `burnish graph`.

use crate::support::*;
use serde_json::Value;
use std::collections::BTreeSet;

const KNOT: &str = "knot.toml --size 64x48 --validate";

fn passes(text: &str) -> BTreeSet<&str> {
    text.lines().filter_map(|line| Some(line.split_once(':')?.0)).filter(|name| *name != "total").collect()
}

#[test]
fn the_graph_has_the_passes_that_bench_times() {
    let folder = Folder::with_knot();
    let effects = "--set render.shadows=true --set render.bloom=0.1 --set render.exposure=auto";
    let plain = folder.run(&format!("graph {KNOT}"));
    let full = folder.run(&format!("graph {KNOT} {effects}"));
    assert!(["shadows", "bloom"].iter().all(|pass| passes(&full).contains(pass) && !passes(&plain).contains(pass)));

    let bench = folder.run(&format!("bench knot.toml --size 64x48 {effects} --frames 1 --warmup 1 --json"));
    let bench: Value = serde_json::from_str(&bench).unwrap();
    let timed = bench["passes"].as_array().unwrap().iter().map(|pass| pass["name"].as_str().unwrap());
    assert_eq!(passes(&full), timed.collect());

    let single_texels = Vec::from_iter(full.lines().filter(|line| line.contains(" 1x1 ")));
    assert!(single_texels.len() == 2 && single_texels.iter().all(|line| line.contains("metered")), "{full}");
    assert!(plain.contains("64x48 D32_SFLOAT") && !plain.contains(" 1x1 "), "{plain}");
}

#[test]
fn the_diagram_leads_from_the_gbuffer_to_lighting() {
    let diagram = Folder::with_knot().run(&format!("graph {KNOT} --format mermaid"));
    let node = |name: &str| diagram.lines().rev().find_map(|line| line.trim().strip_suffix(&format!("[\"{name}\"]")));
    let arrow = format!("{} -->|\"depth, core\"| {}", node("gbuffer").unwrap(), node("lighting").unwrap());
    assert!(diagram.starts_with("flowchart") && diagram.contains(&arrow), "{diagram}");
}

#[test]
fn a_still_picture_has_passes_of_its_own() {
    let effects = "--set render.anti_aliasing=true --set render.ambient_occlusion=true --set lights.0.type=ambient";
    let [moving, still] =
        ["", "--still"].map(|flag| Folder::with_knot().run(&format!("graph {KNOT} {effects} {flag}")));
    let moving = passes(&moving);
    let still = passes(&still);
    assert_eq!(&moving - &still, ["temporal", "occlusion", "occlusion_blur"].into());
    assert!(
        ["gather", "denoise", "compose", "accumulate"].iter().all(|pass| (&still - &moving).contains(pass)),
        "{still:?}"
    );
}
