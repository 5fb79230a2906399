//! Which way the tangent runs, and so which way a highlight stretches.

use crate::support::*;
use burnish::{Channel, scene::Scene};
use glam::{DVec3, Vec3};

const DEGREES: f32 = 0.7;
const NO_UVS: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";

fn brushed(obj: &str, model_keys: &str, material_keys: &str) -> Scene {
    let folder = Folder::new();
    folder.write("card.obj", obj);
    let model = format!("[[models]]\npath = 'card.obj'\nmaterial = 'brushed'\n{model_keys}");
    folder.write("scene.toml", format!("{model}\n[materials.brushed]\nanisotropy = 1\n{material_keys}"));
    folder.load("scene.toml")
}

fn tangent(scene: &Scene) -> Vec3 {
    channel(scene, (4, 4), Channel::Tangent).middle()
}

#[test]
fn the_tangent_follows_growing_u() {
    let upwards = [[0, 1], [0, 0], [1, 0], [1, 1]];
    for (uvs, model, expected) in [
        (UPRIGHT, "", Vec3::X),
        (upwards, "", Vec3::Y),
        (MIRRORED, "", Vec3::NEG_X),
        (UPRIGHT, "rotate = [0, 0, 90]", Vec3::Y),
        (UPRIGHT, "scale = [-1, 1, 1]", Vec3::NEG_X),
        (MIRRORED, "scale = [-1, 1, 1]", Vec3::X),
        (UPRIGHT, "scale = [3, 1, 1]\nrotate = [0, 60, 0]", Vec3::new(1.0, 0.0, -3f32.sqrt())),
    ] {
        assert_direction(tangent(&brushed(&card_obj(uvs), model, "")), expected, DEGREES, (uvs, model));
    }
}

#[test]
fn each_angle_turns_the_meshs_tangent_counter_clockwise_even_when_mirrored() {
    let angles = "anisotropy_angle = 30\ncoat = 1\ncoat_anisotropy = 1\ncoat_anisotropy_angle = 100";
    for (uvs, model, start) in [(UPRIGHT, "", 0.0), (MIRRORED, "", 180.0), (UPRIGHT, "scale = [-1, 1, 1]", 180.0)] {
        let scene = brushed(&card_obj(uvs), model, angles);
        for (shown, angle) in [(Channel::Tangent, 30f32), (Channel::CoatTangent, 100.0)] {
            let expected = direction(0.0, (start + angle).to_radians());
            assert_direction(channel(&scene, (4, 4), shown).middle(), expected, DEGREES, (shown, uvs, model));
        }
    }
}

#[test]
fn a_highlight_stretches_along_the_tangent() {
    for (obj, model) in [
        (card_obj(UPRIGHT), ""),
        (card_obj(MIRRORED), ""),
        (card_obj(UPRIGHT), "scale = [-1, 1, 1]"),
        (NO_UVS.into(), ""),
    ] {
        let scene = brushed(&obj, model, "metallic = 1\nroughness = 0.3\nanisotropy_angle = 45");
        let scene = Scene { camera: facing(DVec3::ZERO, WIDE).into(), lights: vec![sun(Vec3::Z)], ..scene };
        let picture = radiance(&scene, (9, 9));
        let along = picture.at(6, 2).x;
        let across = picture.at(2, 2).x;
        assert!(along > 5.0 * across, "{along} along and {across} across, with {model:?} for {obj}");
    }
}

#[test]
fn with_no_uvs_the_tangent_is_horizontal_to_the_viewer() {
    let mut scene = brushed(NO_UVS, "rotate = [0, 0, 25]", "");
    assert_direction(tangent(&scene), Vec3::X, DEGREES, "upright");
    scene.camera.up = Some(DVec3::NEG_X);
    assert_direction(tangent(&scene), Vec3::Y, DEGREES, "rolled");
}

#[test]
fn with_no_uvs_a_tangent_axis_gives_the_marks_of_a_lathe() {
    let scene = brushed(NO_UVS, "translate = [0.25, 0, 0]\nscale = 2", "tangent_axis = [0, 0, 5]");
    for (pixel, found) in channel(&scene, (8, 8), Channel::Tangent).all().into_iter().enumerate() {
        let from_axis = cell_center(pixel, 8).as_vec3() - 0.25 * Vec3::X;
        assert_direction(found, Vec3::Z.cross(from_axis), DEGREES, pixel);
    }
}
