//! Named parts, and the lines and points of OBJ and PLY.

use burnish::scene::{Info, Loader, Scene};
use glam::Vec3;
use serde_json::json;

use crate::support::*;

fn tea_set(toml: &str, sets: &[&str]) -> (Folder, Loader) {
    let folder = Folder::new();
    let faces = format!("{FACE}o cup.001\ng handle\n{FACE}g rim lip\n{FACE}{FACE}o pot\n{FACE}l 1 2\n");
    folder.write("tea.obj", format!("{SQUARE}{faces}"));
    let loader = folder.scene(format!("[[models]]\npath = 'tea.obj'\n{toml}"), sets);
    (folder, loader)
}

fn parts(info: &Info) -> Vec<(&str, u64)> {
    info.names.parts.iter().map(|part| (part.name.as_str(), part.triangles)).collect()
}

fn worn(info: &Info) -> Vec<(&str, u64)> {
    info.materials.iter().map(|each| (each.material.name.as_str(), each.triangles)).collect()
}

#[test]
fn objects_and_groups_are_listed_and_drawn_as_one() {
    let (_folder, loader) = tea_set("", &[]);
    let expected = [("cup.001", 6), ("handle", 2), ("rim", 4), ("lip", 4), ("rim lip", 4), ("pot", 2)];
    assert_eq!(parts(&loader.info().unwrap()), expected);
    assert_eq!(clean(loader.load().unwrap()).meshes[0].parts.len(), 1);
}

#[test]
fn a_part_is_hidden_or_given_a_material_and_the_innermost_decides() {
    let toml = "parts.pot.hidden = true\nparts.handle.material = 'copper'";
    let (_folder, loader) = tea_set(toml, &["models.0.parts.cup.001.material=gold"]);
    let info = loader.info().unwrap();
    assert_eq!(worn(&info), [("default", 2), ("copper", 2), ("gold", 4)]);
    assert_eq!((info.lines, info.area), (0, 4.0));
    assert_eq!(clean(loader.load().unwrap()).triangles(), 8);

    let (_folder, loader) = tea_set(toml, &[]);
    assert_eq!(worn(&Loader { material: Some("silver".into()), ..loader }.info().unwrap()), [("silver", 8)]);
}

#[test]
fn mistakes_in_a_part_are_named() {
    assert_warns(
        &tea_set("parts.pott.hidden = true", &[]).1.load().unwrap(),
        &["no part `pott`", "did you mean `pot`"],
    );
    assert_mentions(&error_of(&tea_set("parts.pot.material = 'golf'", &[]).1).to_string(), &["scene.toml:3", "`gold`"]);
}

#[test]
fn a_node_is_a_part_with_all_below_it() {
    let mut gltf = Gltf::card(json!({ "name": "paint" }));
    gltf.json["nodes"] =
        json!([{ "name": "car", "children": [1, 2], "mesh": 0 }, { "name": "wheel", "mesh": 0 }, { "mesh": 0 }]);
    assert_eq!(parts(&gltf.info(&[])), [("car", 6), ("wheel", 2), ("node2", 2)]);
    assert_eq!(worn(&gltf.info(&["models.0.parts.wheel.material=gold"])), [("paint", 4), ("gold", 2)]);
    let alone = gltf.info(&["models.0.parts.car.hidden=true", "models.0.parts.wheel.hidden=false"]);
    assert_eq!(parts(&alone), [("car", 2), ("wheel", 2), ("node2", 0)]);
}

#[test]
fn a_models_flags_reach_all_its_materials_and_no_others() {
    let toml = "models = [{ path = 'square.obj', unlit = true, nearest_filter = true }, { path = 'square.obj' }]";
    let scene = Folder::new().scene(toml, &[]).load().unwrap();
    let flags = Vec::from_iter(scene.materials.iter().map(|material| (material.unlit, material.nearest_filter)));
    assert_eq!(flags, [(true, true), (false, false)]);
}

#[test]
fn lines_and_points_are_counted_and_become_closed_round_things() {
    let folder = Folder::new();
    folder.write("a.obj", format!("{SQUARE}l 1/1 2/2 -2\np 4\np 9\n"));
    let header = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n";
    let edges = "element edge 1\nproperty int vertex1\nproperty int vertex2\n";
    folder.write("a.ply", format!("{header}{edges}end_header\n0 0 0\n1 0 0\n0 1\n"));
    let counts = |name| folder.loader(name).info().map(|info| [info.triangles, info.lines, info.points]).unwrap();
    assert_eq!([counts("a.obj"), counts("a.ply")], [[0, 2, 1], [0, 1, 0]]);

    let scene = folder.load("a.obj");
    assert_warns(&scene, &["a.obj:11", "left out"]);
    let mesh = &scene.meshes[0];
    assert_eq!(mesh.indices.len() / 3, 2 * 6 + 20);
    for (vertices, [a, b, c]) in mesh.indices.chunks(3).zip(triangles(mesh)) {
        assert!((b - a).cross(c - a).as_vec3().dot(mesh.normals[vertices[0] as usize]) > 0.0, "a face points inwards");
    }
}

fn cloud_on_a_sphere(count: usize) -> Scene {
    let mut random = fastrand::Rng::with_seed(1);
    let point = |_| {
        let z = 2.0 * random.f32() - 1.0;
        let Vec3 { x, y, z } =
            (glam::Vec2::from_angle(std::f32::consts::TAU * random.f32()) * (1.0 - z * z).sqrt()).extend(z);
        format!("v {x} {y} {z} 1 0 0\n")
    };
    model(String::from_iter((0..count).map(point)))
}

#[test]
fn a_cloud_finds_its_normals_and_its_spacing() {
    const COUNT: usize = 100_000;
    let scene = cloud_on_a_sphere(COUNT);
    assert_warns(&scene, &["drawn as points"]);
    let mesh = &scene.meshes[0];
    assert_eq!((scene.points(), mesh.colors[0]), (COUNT as u64, [255, 0, 0, 255]));
    let upright = mesh.positions.iter().zip(&mesh.normals).filter(|(at, normal)| at.dot(**normal).abs() > 0.99).count();
    assert!(upright > COUNT * 999 / 1000, "{upright}");
    let spacing = (4.0 * std::f32::consts::PI / COUNT as f32).sqrt();
    let mean_radius = mesh.radii.iter().sum::<f32>() / COUNT as f32;
    assert!((spacing..1.5 * spacing).contains(&mean_radius), "{mean_radius} for {spacing}");

    for patch in &mesh.patches {
        let points = &mesh.positions[patch.vertices.start as usize..patch.vertices.end as usize];
        let mean = |points: &[Vec3]| points.iter().sum::<Vec3>() / points.len() as f32;
        assert!(
            mean(&points[..points.len() / 16]).distance(mean(points)) < 0.01,
            "its first points are no even sample"
        );
    }
}
