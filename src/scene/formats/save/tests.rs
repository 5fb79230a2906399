//! A saved scene loads as the edited one.

use std::fs;

use glam::{DVec3, Vec3};
use tempfile::TempDir;

use super::*;
use crate::scene::data::{Environment, KeyKind, KeyValue, Material, ToneMap, presets};
use crate::scene::formats::Up;

const SCENE: &str = r#"# A heading.
materials = { other = { roughness = 0.25 } } # inline

[camera]
fov = 30 # narrow
zoom = 2

[[models]] # the first
path = "m.obj"

# The key.
[[lights]]
type = "spot"
temperature = 3200

# The fill.
[[lights]]
type = "point"
range = 5 # metres
"#;

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let path = |name| folder.path().join(name);
    fs::create_dir(path("out")).unwrap();
    fs::write(path("m.obj"), "mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a.b\nf 1/1 2/1 3/1\n").unwrap();
    fs::write(path("m.mtl"), "newmtl a.b\nKd 0.5 0.5 0.5\nmap_Kd t.png\n").unwrap();
    fs::write(path("s.toml"), SCENE).unwrap();
    fs::write(path("late.toml"), "[camera]\nheight = 3\n[materials.'a.b']\nmaps.roughness = 't.png'\n").unwrap();
    image::RgbImage::new(2, 2).save(path("t.png")).unwrap();
    image::Rgb32FImage::new(4, 2).save(path("sky.hdr")).unwrap();
    folder
}

fn loader(folder: &TempDir, inputs: &[&str]) -> Loader {
    Loader { inputs: inputs.iter().map(|name| folder.path().join(name)).collect(), ..Loader::default() }
}

/// Edits, saves, loads again, compares, and returns the saved text.
fn round_trip(loader: &Loader, destination: PathBuf, edit: impl Fn(&mut Scene, &mut Vec<Option<usize>>)) -> String {
    let original = Original::read(loader).unwrap();
    let before = loader.load().unwrap();
    let mut after = before.clone();
    let mut light_origins = Vec::from_iter((0..before.lights.len()).map(Some));
    edit(&mut after, &mut light_origins);
    let edits = Edits { before: &before, after: &after, light_origins: &light_origins, camera: after.camera(1.5) };
    let text = original.with(&edits, &destination).unwrap();
    fs::write(&destination, &text).unwrap();

    let saved = Loader { inputs: vec![destination], ..Loader::default() }.load().expect(&text);
    assert_eq!(saved.warnings, [""; 0], "{text}");
    assert_eq!(saved.camera(0.5), edits.camera, "{text}");
    assert_eq!(saved.materials, after.materials, "{text}");
    assert_eq!(
        (&saved.instances, &saved.lights, saved.settings),
        (&after.instances, &after.lights, after.settings),
        "{text}"
    );
    let environment = |scene: &Scene| scene.environment.clone().map(|it| (it.image, it.intensity, it.rotation));
    assert_eq!(environment(&saved), environment(&after), "{text}");
    text
}

#[test]
fn each_material_key_survives_alone() {
    let folder = folder();
    for (key, material) in Material::KEYS.iter().flat_map(|key| [(key, None), (key, Some("gold".to_owned()))]) {
        let value = match key.kind {
            KeyKind::Color | KeyKind::Lengths | KeyKind::OptionalDirection => Vec3::Z.into(),
            KeyKind::Flag => true.into(),
            _ => KeyValue::Number(key.range.start().max(0.0) + 0.123_456_7),
        };
        let loader = Loader { material, ..loader(&folder, &["m.obj"]) };
        round_trip(&loader, folder.path().join("out/x.toml"), |scene, _| {
            key.set(&mut scene.materials[0], value).unwrap()
        });
    }
}

#[test]
fn a_preset_replaces_a_textured_material_by_name() {
    let folder = folder();
    for name in presets::names() {
        let text = round_trip(&loader(&folder, &["s.toml", "late.toml"]), folder.path().join("x.toml"), |scene, _| {
            scene.materials[0] = Material { name: "a.b".into(), ..presets::preset(name).unwrap() };
        });
        assert!(text.contains(&format!("preset = \"{name}\"")) && !text.contains("base_color"), "{text}");
    }
}

#[test]
fn comments_follow_their_lights() {
    let folder = folder();
    let text = round_trip(&loader(&folder, &["s.toml"]), folder.path().join("s.toml"), |scene, origins| {
        scene.lights.remove(0);
        origins.remove(0);
        scene.lights[0].range = Some(0.1);
        scene.lights.extend(vec![Light { position: DVec3::ONE / 3.0, outer_angle: 50.0, ..Light::default() }; 9]);
        origins.resize(10, None);
    });
    for kept in ["# A heading.\n", "} } # inline\n", "fov = 30 # narrow\n", "[[models]] # the first\n", "0.1 # metres"]
    {
        assert!(text.contains(kept), "{text}");
    }
    assert!(text.contains("# The fill.\n[[lights]]\ntype = \"point\"") && !text.contains("# The key."), "{text}");
}

#[test]
fn several_inputs_and_options_become_one_file_elsewhere() {
    let folder = folder();
    let sets = ["lights.0.color=[1,0,0]", "models.0.material=gold", "materials.gold.roughness=0.4", "render.bloom=0.1"];
    let loader = loader(&folder, &["m.obj", "s.toml", "sky.hdr", "late.toml"]);
    let loader = Loader { sets: sets.map(String::from).into(), up: Some(Up::Z), ..loader };
    let text = round_trip(&loader, folder.path().join("out/x.toml"), |scene, _| {
        scene.settings.tone_map = ToneMap::Agx;
        scene.settings.exposure = Exposure::Auto;
        scene.settings.background = Background::Color(Vec3::new(0.1, 0.2, 0.3));
        scene.environment.as_mut().unwrap().rotation = 12.5;
    });
    assert!(text.contains("\"../m.obj\"") && text.contains("\"../t.png\"") && text.contains("# The key."), "{text}");
    round_trip(&loader, folder.path().join("late.toml"), |scene, _| scene.environment = None);
}

#[test]
fn a_built_in_scene_is_saved_without_its_files() {
    let folder = folder();
    let text = round_trip(&Loader::default(), folder.path().join("x.toml"), |scene, _| {
        scene.materials.iter_mut().for_each(|material| material.roughness = 0.77);
        scene.environment = Some(Environment::default());
    });
    assert!(text.contains("\"<built-in>/forms/knot.obj\"") && text.starts_with("# A still life"), "{text}");
}

#[test]
fn a_time_and_a_models_camera_are_saved() {
    // The keys' times are 0 and 1, and then the camera's two positions.
    let numbers = [0.0f32, 1.0, 0.0, 0.0, 3.0, 1.0, 0.0, 3.0];
    let accessor = |offset: u32, kind: &str| serde_json::json!({ "bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 2, "type": kind });
    let gltf = serde_json::json!({
        "asset": { "version": "2.0" },
        "nodes": [{ "name": "eye", "camera": 0, "rotation": [0, 0, 0.6, 0.8] }, { "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 1 }, "mode": 1 }] }],
        "cameras": [{ "perspective": { "yfov": 1 } }],
        "animations": [{
            "samplers": [{ "input": 0, "output": 1 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
        }],
        "accessors": [accessor(0, "SCALAR"), accessor(8, "VEC3")],
        "bufferViews": [{ "buffer": 0, "byteLength": 32 }],
        "buffers": [{ "uri": "a.bin" }],
    });
    let folder = folder();
    fs::write(folder.path().join("a.gltf"), gltf.to_string()).unwrap();
    fs::write(folder.path().join("a.bin"), bytemuck::cast_slice(&numbers)).unwrap();
    let loader = Loader { sets: vec!["camera.name=eye".into()], ..loader(&folder, &["a.gltf"]) };
    let saved = || folder.path().join("out/a.toml");
    let scrubbed = round_trip(&loader, saved(), |scene, _| scene.pose(Some(0.5)));
    assert!(scrubbed.contains("time = 0.5") && scrubbed.contains("name = \"eye\""), "{scrubbed}");

    let before = loader.load().unwrap();
    let camera = Camera { position: 9.0 * DVec3::Z, ..before.camera(1.0) };
    let edits = Edits { before: &before, after: &before, light_origins: &[], camera };
    fs::write(saved(), Original::read(&loader).unwrap().with(&edits, &saved()).unwrap()).unwrap();
    assert_eq!(Loader { inputs: vec![saved()], ..Loader::default() }.load().unwrap().camera(1.0), camera);
}

#[test]
fn the_material_option_still_outranks_a_part_once_saved() {
    let folder = folder();
    fs::write(folder.path().join("p.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\no lid\nf 1 2 3\n").unwrap();
    fs::write(folder.path().join("p.toml"), "[[models]]\npath = 'p.obj'\nparts.lid.material = 'copper'").unwrap();
    let loader = Loader { material: Some("gold".into()), ..loader(&folder, &["p.toml"]) };
    round_trip(&loader, folder.path().join("out/p.toml"), |_, _| ());
}
