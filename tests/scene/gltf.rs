//! glTF's containers, accessors, primitives and nodes.

use burnish::scene::{Info, LightKind, Projection, Scene};
use glam::{DVec3, Vec2, Vec3, dvec3};
use serde_json::{Value, json};

use crate::support::*;

fn card() -> Gltf {
    Gltf::card(json!({}))
}

fn refusal(gltf: &Gltf) -> String {
    error_of(&Folder::new().write("a.glb", gltf.glb()).loader("a.glb")).to_string()
}

fn corners(scene: &Scene) -> Vec<[DVec3; 3]> {
    triangles(&scene.meshes[0])
}

#[test]
fn every_container_gives_the_same_mesh() {
    let gltf = card();
    let folder = Folder::new();
    folder.write("a.glb", gltf.glb()).write("data.gltf", gltf.whole_text());
    folder.write("escaped.gltf", gltf.text("my%20data/b%C3%A4r.bin")).write("my data/bär.bin", &gltf.binary);
    folder.write("unescaped.gltf", gltf.text("100%25.bin")).write("100%25.bin", &gltf.binary);
    folder.write("marked.gltf", format!("\u{feff}{}", gltf.whole_text().replace("\"count\": 4", "\"count\": 4.0")));
    let expected = clean(folder.load("a.glb"));
    assert_near(area(&expected), 4.0);
    assert_eq!(expected.meshes[0].uvs, [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]);
    for name in ["data.gltf", "escaped.gltf", "unescaped.gltf", "marked.gltf"] {
        assert_eq!(clean(folder.load(name)).meshes, expected.meshes, "{name}");
    }
    assert!(folder.load("escaped.gltf").files.contains(&folder.path("my data/bär.bin")));
}

#[test]
fn a_uri_is_only_ever_a_local_regular_file() {
    let folder = Folder::new();
    folder.write("folder.bin/inside", "");
    for (uri, cause) in [
        ("https://example.invalid/a.bin", "nothing is fetched"),
        ("//example.invalid/a.bin", "nothing is fetched"),
        ("folder.bin", "cannot find its buffer `folder.bin`"),
        ("data:;base64,*", "damaged"),
    ] {
        let message = error_of(&folder.write("a.gltf", card().text(uri)).loader("a.gltf")).to_string();
        assert_mentions(&message, &["a.gltf", cause]);
    }
}

#[test]
fn interleaved_quantised_and_sparse_accessors_give_the_same_corners() {
    let expected = corners(&card().load(&[]));

    let mut interleaved = card();
    let rows = CARD_POSITIONS.chunks(3).flat_map(|row| [7, row[0] as i16 * 32767, row[1] as i16 * 32767, 0, 7, 7]);
    let view = interleaved.view(bytemuck::cast_slice(&Vec::from_iter(rows)));
    interleaved.json["bufferViews"][view]["byteStride"] = json!(12);
    interleaved.json["accessors"][0] = json!({
        "bufferView": view, "byteOffset": 2, "componentType": 5122, "normalized": true, "type": "VEC3", "count": 4,
    });
    assert_eq!(corners(&clean(interleaved.load(&[]))), expected);

    let mut sparse = card();
    let indices = json!({ "bufferView": sparse.view(&[0, 1, 2, 3]), "componentType": 5121 });
    let changes = json!({ "count": 4, "indices": indices, "values": { "bufferView": 0 } });
    sparse.json["accessors"][0] = json!({ "componentType": 5126, "type": "VEC3", "count": 4, "sparse": changes });
    assert_eq!(corners(&clean(sparse.load(&[]))), expected);
}

#[test]
fn every_mode_makes_its_triangles_lines_or_points() {
    // Corners in the order that each mode needs to cover the card.
    for (mode, indices, expected) in [
        (0, &[0, 1, 2, 3][..], [0, 0, 4]),
        (1, &[0, 1, 2, 3], [0, 2, 0]),
        (2, &[0, 1, 2, 3], [0, 4, 0]),
        (3, &[0, 1, 2, 3], [0, 3, 0]),
        (5, &[0, 1, 3, 2], [2, 0, 0]),
        (6, &[0, 1, 2, 3], [2, 0, 0]),
    ] {
        let mut gltf = card();
        gltf.primitive()["indices"] = gltf.indices(indices).into();
        gltf.primitive()["mode"] = mode.into();
        let Info { triangles, lines, points, bounds, .. } = gltf.info(&[]);
        assert_eq!([triangles, lines, points], expected, "mode {mode}");
        assert_eq!(bounds.unwrap().max, dvec3(1.0, 1.0, 0.0));
        let scene = clean(gltf.load(&[]));
        assert!(!scene.meshes[0].indices.is_empty());
        assert!(
            triangles == 0 || corners(&scene).iter().all(|&[a, b, c]| (b - a).cross(c - a).z == 4.0),
            "mode {mode}"
        );
    }
}

#[test]
fn triangles_without_normals_are_flat() {
    let mut gltf = card();
    gltf.primitive()["attributes"] =
        json!({ "POSITION": gltf.floats("VEC3", &[0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0., 1.]) });
    let scene = clean(gltf.load(&[]));
    assert_eq!(scene.meshes[0].normals, [[Vec3::Z; 3], [Vec3::X; 3]].concat());
}

#[test]
fn shared_meshes_are_instances_and_the_others_are_merged() {
    let mut gltf = card();
    gltf.push("nodes", json!({ "mesh": 0, "translation": [5, 0, 0] }));
    for part in 0..1000 {
        let mesh = gltf.push("meshes", gltf.json["meshes"][0].clone());
        gltf.push("nodes", json!({ "mesh": mesh, "translation": [0, 0, part] }));
    }
    let few = Gltf { json: with(&gltf.json, "scenes", json!([{ "nodes": [0, 1, 2, 3] }])), ..gltf.clone() }.load(&[]);
    assert_eq!(Vec::from_iter(few.instances.iter().map(|instance| instance.mesh)), [0, 0, 1]);
    let all = clean(gltf.load(&[]));
    assert_eq!((all.instances.len(), all.meshes[0].parts.len(), all.triangles()), (1, 1, 2004));
    assert_eq!(all.bounds().max, dvec3(6.0, 1.0, 999.0));
}

fn with(json: &Value, key: &str, value: Value) -> Value {
    let mut json = json.clone();
    json[key] = value;
    json
}

#[test]
fn a_mirrored_node_keeps_its_front_and_a_flattened_one_can_be_drawn() {
    let mut gltf = card();
    gltf.json["nodes"][0]["scale"] = json!([2, 1, 0]);
    let scene = clean(gltf.load(&[]));
    assert!(corners(&scene).iter().all(|&[a, b, c]| (b - a).cross(c - a).z == 8.0));
    assert_eq!(scene.meshes[0].normals, [Vec3::Z; 4]);

    gltf.json["nodes"][0]["scale"] = json!([-2, 1, 1]);
    let scene = gltf.load(&[]);
    assert!(corners(&scene).iter().all(|&[a, b, c]| (b - a).cross(c - a).z == 8.0));
    assert_eq!(scene.meshes[0].normals, [Vec3::Z; 4]);
}

#[test]
fn gpu_instances_come_before_their_nodes_transform() {
    let mut gltf = card();
    let attributes = json!({ "TRANSLATION": gltf.floats("VEC3", &[0.0, 0.0, 0.0, 10.0, 0.0, 0.0]) });
    gltf.json["nodes"][0] = json!({
        "mesh": 0, "scale": [2, 2, 2], "extensions": { "EXT_mesh_gpu_instancing": { "attributes": attributes } },
    });
    let scene = clean(gltf.load(&[]));
    assert_eq!((scene.meshes.len(), scene.instances.len(), scene.bounds().max.x), (1, 2, 22.0));
}

#[test]
fn scenes_and_variants_are_chosen_by_name_or_number() {
    let mut gltf = card();
    gltf.push("nodes", json!({ "mesh": 0, "translation": [5, 0, 0] }));
    gltf.json["scenes"] = json!([{ "name": "near", "nodes": [0] }, { "name": "far", "nodes": [1] }, {}]);
    gltf.json["scene"] = json!(1);
    gltf.push("materials", json!({ "name": "red" }));
    gltf.json["extensions"] = json!({ "KHR_materials_variants": { "variants": [{ "name": "Ruby" }] } });
    gltf.primitive()["extensions"] =
        json!({ "KHR_materials_variants": { "mappings": [{ "material": 1, "variants": [0] }] } });

    assert_eq!(gltf.load(&[]).bounds().max.x, 6.0);
    assert_eq!(gltf.load(&["models.0.scene=near"]).bounds().max.x, 1.0);
    assert_warns(&gltf.load(&["models.0.scene=2"]), &["nothing to draw"]);
    assert_eq!(gltf.load(&[]).materials[0].name, "material0");
    assert_eq!(gltf.load(&["models.0.variant=Ruby"]).materials[0].name, "red");
    let folder = Folder::new();
    assert_mentions(&error_of(&gltf.loader(&folder, &["models.0.variant=Rubi"])).to_string(), &["did you mean `Ruby`"]);
}

#[test]
fn lights_and_cameras_stand_on_their_nodes() {
    let mut gltf = card();
    let spot = json!({ "type": "spot", "intensity": 9, "spot": { "outerConeAngle": 0.5 } });
    gltf.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [spot] } });
    gltf.push("cameras", json!({ "type": "perspective", "perspective": { "yfov": 1.0, "znear": 0.1 } }));
    let light = json!({ "KHR_lights_punctual": { "light": 0 } });
    gltf.push("nodes", json!({ "name": "eye", "translation": [0, 0, 3], "camera": 0, "extensions": light }));

    let scene = clean(gltf.load(&["camera.name=eye", "models.0.scale=2"]));
    let light = &scene.model_lights[0];
    assert_eq!((light.kind, light.position, light.direction), (LightKind::Spot, 6.0 * DVec3::Z, Vec3::NEG_Z));
    assert_eq!((light.intensity, light.outer_angle), (36.0, 0.5f32.to_degrees()));
    let camera = scene.camera(1.0);
    assert_eq!((camera.position, camera.target), (6.0 * DVec3::Z, DVec3::ZERO));
    assert_eq!(camera.projection, Projection::Perspective { fov: 1f64.to_degrees() });
    assert!(gltf.load(&["models.0.lights=false"]).model_lights.is_empty());
    assert_mentions(&error_of(&gltf.loader(&Folder::new(), &["camera.name=eyes"])).to_string(), &["`eye`"]);

    gltf.json["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] = json!(9 * 683);
    assert_near(gltf.load(&[]).model_lights[0].intensity, 9.0);
}

#[test]
fn an_unknown_extension_is_a_warning_unless_it_is_required() {
    let mut gltf = card();
    gltf.json["extensionsUsed"] = json!(["KHR_texture_transform", "ACME_fur"]);
    assert_warns(&gltf.load(&[]), &["ACME_fur"]);
    gltf.json["extensionsRequired"] = json!(["ACME_fur"]);
    assert_mentions(&refusal(&gltf), &["requires", "ACME_fur"]);
}

#[test]
fn counts_and_offsets_are_checked_before_memory_is_spent() {
    let viewless = json!({ "componentType": 5126, "type": "VEC3", "count": 4_000_000_000u32 });
    for (place, value, cause) in [
        ("/accessors/0/count", json!(4_000_000_000u32), "accessor 0"),
        ("/accessors/0/count", json!(-1), "no index, count or offset"),
        ("/bufferViews/0/byteOffset", json!(1u64 << 40), "buffer view 0"),
        ("/accessors/0/bufferView", json!(99), "buffer view 99"),
        ("/nodes/0", json!({ "children": [0] }), "their own ancestors"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
        ("/accessors/0", viewless, "the limit"),
    ] {
        let mut gltf = card();
        gltf.primitive()["indices"] = Value::Null;
        *gltf.json.pointer_mut(place).unwrap() = value;
        assert_mentions(&refusal(&gltf), &["a.glb", cause]);
    }
    let glb = card().glb();
    let message = error_of(&Folder::new().write("a.glb", &glb[..glb.len() - 9]).loader("a.glb")).to_string();
    assert_mentions(&message, &["cut short"]);
}

#[test]
fn a_face_with_a_bad_vertex_costs_only_itself() {
    let mut gltf = card();
    gltf.primitive()["indices"] = gltf.indices(&[0, 1, 2, 0, 2, 9, 0, 2, 3]).into();
    gltf.binary[36..40].copy_from_slice(&f32::NAN.to_le_bytes());
    let scene = gltf.load(&[]);
    assert_warns(&scene, &["left out (and 1 more"]);
    assert_near(area(&scene), 2.0);
}

#[test]
fn a_node_far_from_the_rest_keeps_its_shape() {
    let mut gltf = card();
    let mesh = gltf.push("meshes", gltf.json["meshes"][0].clone());
    gltf.push("nodes", json!({ "mesh": mesh, "translation": [1e9, 0, 0] }));
    assert_eq!(gltf.info(&[]).area, 8.0);
}
