//! Animated nodes, skins and morph targets.

use std::{f32::consts::FRAC_1_SQRT_2, sync::Arc};

use burnish::scene::{Loader, Scene};
use glam::{DVec3, Mat4, Vec3, dvec3};
use serde_json::json;

use crate::support::*;

const QUARTER_TURN: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];

fn posed(gltf: &Gltf, time: f64) -> Scene {
    clean(gltf.load(&[&format!("animation.time={time}")]))
}

/// Its top edge follows a joint at its middle, which turns a quarter about X in a second. A morph target that is half
/// on moves that edge up by 2.
pub fn bending_card() -> Gltf {
    let mut gltf = Gltf::card(json!({}));
    let joints = gltf.accessor("VEC4", 5121, &[[0u8; 4], [0; 4], [1, 0, 0, 0], [1, 0, 0, 0]].concat());
    let weights = gltf.floats("VEC4", &[1.0, 0.0, 0.0, 0.0].repeat(4));
    let target = gltf.floats("VEC3", &[[0.0; 3], [0.0; 3], [0.0, 2.0, 0.0], [0.0, 2.0, 0.0]].concat());
    gltf.primitive()["attributes"]["JOINTS_0"] = joints.into();
    gltf.primitive()["attributes"]["WEIGHTS_0"] = weights.into();
    gltf.primitive()["targets"] = json!([{ "POSITION": target }]);
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    // The skinned node's own transform must be ignored.
    gltf.json["nodes"] =
        json!([{ "mesh": 0, "skin": 0, "translation": [50, 0, 0] }, { "children": [2] }, { "translation": [7, 0, 0] }]);
    let matrices = [Mat4::IDENTITY, Mat4::from_translation(-7.0 * Vec3::X)];
    let matrices = gltf.floats("MAT4", bytemuck::cast_slice(&matrices));
    gltf.push("skins", json!({ "joints": [1, 2], "inverseBindMatrices": matrices }));
    gltf.animate(2, "rotation", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 1.0, FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2]);
    gltf
}

#[test]
fn each_interpolation_follows_its_formula_and_holds_past_the_ends() {
    let along_x = |xs: &[f32]| Vec::from_iter(xs.iter().flat_map(|&x| [x, 0.0, 0.0]));
    // The spline is x = 4 + (t - 1)^3.
    for (interpolation, values, at_two) in [
        ("STEP", along_x(&[4.0, 68.0]), 4.0),
        ("LINEAR", along_x(&[4.0, 68.0]), 20.0),
        ("CUBICSPLINE", along_x(&[99.0, 4.0, 0.0, 48.0, 68.0, 99.0]), 5.0),
    ] {
        let mut gltf = Gltf::card(json!({}));
        gltf.animate(0, "translation", interpolation, &[1.0, 5.0], &values);
        assert_eq!(gltf.load(&[]).bounds().center(), DVec3::ZERO, "at rest");
        for (time, x) in [(0.0, 4.0), (2.0, at_two), (5.0, 68.0), (9.0, 68.0)] {
            assert_near(posed(&gltf, time).bounds().center().x, x);
        }
    }
}

#[test]
fn a_rotation_turns_evenly_by_the_shorter_way_and_carries_its_children() {
    let mut gltf = Gltf::card(json!({}));
    gltf.json["nodes"][0]["translation"] = json!([10, 0, 0]);
    let parent = gltf.push("nodes", json!({ "children": [0] }));
    gltf.animate(
        parent,
        "rotation",
        "LINEAR",
        &[0.0, 3.0],
        &[[0.0, 0.0, 0.0, 1.0], QUARTER_TURN.map(|part| -part)].concat(),
    );
    assert_near3(posed(&gltf, 1.0).bounds().center().as_vec3(), [10.0 * 0.75f32.sqrt(), 5.0, 0.0]);
}

#[test]
fn morph_targets_come_before_the_skin() {
    let gltf = bending_card();
    assert_eq!(gltf.load(&[]).bounds().max, dvec3(1.0, 2.0, 0.0));
    let bent = posed(&gltf, 1.0);
    assert_near3(bent.bounds().max.as_vec3(), [1.0, 0.0, 2.0]);
    assert_near3(bent.meshes[0].normals[2], Vec3::NEG_Y);
    assert_near3(gltf.info(&["animation.time=1"]).bounds.unwrap().max.as_vec3(), [1.0, 0.0, 2.0]);
}

#[test]
fn an_animation_is_chosen_by_name_and_posing_again_needs_no_reading() {
    let mut gltf = bending_card();
    let growing = gltf.animate(0, "weights", "LINEAR", &[0.0, 4.0], &[0.0, 2.0]);
    gltf.json["animations"][growing]["name"] = json!("grow");
    let folder = Folder::new();
    let mut scene = Loader { animation: Some("grow".into()), ..gltf.loader(&folder, &[]) }.load().unwrap();
    assert_eq!(scene.motion.as_ref().unwrap().duration(), 4.0);
    for (time, top) in [(Some(3.0), 4.0), (Some(0.0), 1.0), (None, 2.0)] {
        scene.pose(time);
        assert_near(scene.bounds().max.y, top);
    }
}

#[test]
fn a_moving_node_keeps_its_mesh_and_the_camera_holds_still() {
    let mut gltf = Gltf::card(json!({}));
    gltf.animate(0, "scale", "LINEAR", &[0.0, 1.0], &[0.0, 0.0, 0.0, 9.0, 9.0, 9.0]);
    let first = posed(&gltf, 0.0);
    assert!(first.instances[0].world_from_model.inverse().is_finite());
    let mut last = first.clone();
    last.pose(Some(1.0));
    assert!(Arc::ptr_eq(&first.meshes[0], &last.meshes[0]));
    assert_eq!(first.camera(1.5), posed(&gltf, 1.0).camera(1.5));
    assert!(first.camera(1.5).position.length() > 9.0);
}

#[test]
fn a_mirrored_skeleton_keeps_the_fronts_outside() {
    let mut gltf = bending_card();
    gltf.json["nodes"][1]["scale"] = json!([-1, 1, 1]);
    let scene = gltf.load(&[]);
    assert!(triangles(&scene.meshes[0]).iter().all(|&[a, b, c]| (b - a).cross(c - a).z > 0.0));
    assert_near3(scene.meshes[0].normals[0], Vec3::Z);
}

#[test]
fn an_animation_need_be_only_one_models() {
    let mut named = bending_card();
    named.json["animations"][0]["name"] = json!("bend");
    let folder = Folder::new();
    folder.write("a.glb", named.glb()).write("b.glb", bending_card().glb());
    let inputs = vec![folder.path("a.glb"), folder.path("b.glb")];
    let asking = |name: &str| Loader { inputs: inputs.clone(), animation: Some(name.into()), ..Loader::default() };
    assert_eq!(clean(asking("bend").load().unwrap()).motion.unwrap().chosen_animation(), Some("bend"));
    assert_mentions(&error_of(&asking("bent")).to_string(), &["did you mean `bend`"]);
}
