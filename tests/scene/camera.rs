//! Automatic framing, and cameras that a scene places.

use burnish::scene::{Bounds, Camera, Projection, Scene};
use glam::{DVec3, dvec3};

use crate::support::*;

/// The extent of the scene in the picture, which spans -1 to 1, and its distances in `z`.
fn projected(scene: &Scene, aspect: f64) -> Bounds {
    let Camera { position, target, up, projection } = scene.camera(aspect);
    let Projection::Perspective { fov } = projection else { panic!("not a perspective camera") };
    let ahead = (target - position).normalize();
    let right = ahead.cross(up).normalize();
    Bounds::of(triangles(&scene.meshes[0]).into_iter().flatten().map(|point| {
        let offset = point - position;
        let half_height = offset.dot(ahead) * (fov.to_radians() / 2.0).tan();
        dvec3(offset.dot(right) / half_height / aspect, offset.dot(right.cross(ahead)) / half_height, offset.dot(ahead))
    }))
}

fn camera(toml: &str, sets: &[&str]) -> Camera {
    Folder::new()
        .scene(format!("models = [{{ path = 'square.obj' }}]\n[camera]\n{toml}"), sets)
        .load()
        .unwrap()
        .camera(1.0)
}

#[test]
fn framing_is_tight_and_centred_at_any_aspect() {
    let speck = |i: usize| format!("v 0 {0} 0\nv 0.1 {0} 0\nv 0 {0} 0.1\nf -1 -2 -3\n", i as f32 * 1e-5);
    let specks = String::from_iter((0..80_000).map(speck));
    let models = [
        format!("{CUBE_VERTICES}{CUBE_FACES}"),
        format!("{SQUARE}{FACE}"),
        "v 5e6 0 0\nv 5000000.001 0 0\nv 5e6 0.03 0.001\nf 1 2 3\n".to_owned(),
        format!("{specks}v -9 0 -9\nv 9 0 -9\nv 9 0 9\nv -9 0 9\nf -1 -2 -3 -4\n"),
    ];
    for scene in models.map(model) {
        for aspect in [0.3, 1.0, 16.0 / 9.0, 5.0] {
            let seen = projected(&scene, aspect);
            assert!(seen.min.z > 0.0 && seen.center().truncate().length() < 0.01, "{seen:?}");
            assert!((0.8..0.95).contains(&seen.max.truncate().max_element()), "{seen:?}");
        }
    }
}

#[test]
fn a_scene_with_no_extent_still_has_a_camera() {
    for scene in [Scene::default(), model("v 1 2 3\nf 1 1 1\n")] {
        let camera = scene.camera(1.5);
        assert!(camera.position.distance(camera.target).is_normal());
    }
}

#[test]
fn angles_and_zoom_work_on_top_of_the_framing() {
    let plain = camera("azimuth = 90\nelevation = 0", &[]);
    let near = camera("azimuth = 90\nelevation = 0\nzoom = 2", &[]);
    assert_near3((plain.position - plain.target).normalize().as_vec3(), [1.0, 0.0, 0.0]);
    assert_near(plain.position.distance(plain.target), 2.0 * near.position.distance(near.target));
    assert_eq!(camera("height = 3\nzoom = 2", &[]).projection, Projection::Orthographic { height: 1.5 });
}

#[test]
fn a_placed_camera_stays_put_until_it_is_overridden() {
    let toml = "position = [0, 0, 5]\ntarget = [0, 0, 1]\nfov = 30";
    let position = dvec3(0.0, 0.0, 5.0);
    let target = DVec3::Z;
    let placed = camera(toml, &[]);
    assert_eq!(placed, Camera { position, target, up: DVec3::Y, projection: Projection::Perspective { fov: 30.0 } });
    assert_eq!(Scene { camera: placed.into(), ..Scene::default() }.camera(2.0), placed);
    assert_near3(camera(toml, &["camera.azimuth=90"]).position.as_vec3(), [4.0, 0.0, 1.0]);
    assert_eq!(camera(toml, &["camera.height=2"]).projection, Projection::Orthographic { height: 2.0 });
    assert_eq!(camera("azimuth = 10", &["camera.position=[0,0,5]"]).position, position);
}

#[test]
fn looking_straight_down_has_an_up() {
    for toml in ["position = [0, 5, 0]\ntarget = [0, 0, 0]", "elevation = 90\nazimuth = 0"] {
        assert_near3(camera(toml, &[]).up.as_vec3(), [0.0, 0.0, -1.0]);
    }
}

#[test]
fn parts_too_far_apart_to_frame_get_a_warning() {
    let two_squares = |apart: f64| {
        let toml =
            format!("models = [{{ path = 'square.obj' }}, {{ path = 'square.obj', translate = [{apart}, 0, 0] }}]");
        Folder::new().scene(toml, &[]).load().unwrap()
    };
    assert_warns(&two_squares(100.0), &["far from"]);
    clean(two_squares(10.0));
}
