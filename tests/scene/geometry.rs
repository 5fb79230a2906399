//! Faces, indices, normals and vertex colours.

use std::{
    f64::consts::TAU,
    sync::{Arc, Mutex},
};

use burnish::scene::{Bounds, Loader, Scene, linear_from_srgb};
use glam::{DVec3, Vec2, Vec3, dvec3};

use crate::support::*;

fn polygon(points: &[DVec3]) -> String {
    let vertices = String::from_iter(points.iter().map(|p| format!("v {} {} {}\n", p.x, p.y, p.z)));
    format!("{vertices}f{}\n", String::from_iter((1..=points.len()).map(|i| format!(" {i}"))))
}

/// For each corner, the cosine between its normal and its triangle's.
fn cosines(scene: &Scene) -> Vec<f64> {
    let mesh = &scene.meshes[0];
    let faces = triangles(mesh).into_iter().flat_map(|[a, b, c]| [(b - a).cross(c - a).normalize(); 3]);
    faces.zip(&mesh.indices).map(|(face, &vertex)| face.dot(mesh.normals[vertex as usize].as_dvec3())).collect()
}

fn is_flat(scene: &Scene) -> bool {
    cosines(scene).iter().all(|&cosine| cosine > 0.99999)
}

#[test]
fn concave_faces_keep_their_area_and_winding_in_any_plane() {
    let dart = vec![(0, 0), (4, 2), (0, 4), (1, 2)];
    let u = vec![(0, 0), (5, 0), (5, 4), (4, 4), (4, 1), (1, 1), (1, 4), (0, 4)];
    for (outline, wanted) in [(dart, 6.0), (u, 11.0)] {
        for (x, y) in [(DVec3::X, DVec3::Y), (DVec3::X, DVec3::Z), (dvec3(0.6, 0.8, 0.0), DVec3::NEG_Z)] {
            let mut points = Vec::from_iter(outline.iter().map(|&(a, b)| x * f64::from(a) + y * f64::from(b)));
            for _ in 0..points.len() {
                points.rotate_left(1);
                let scene = clean(model(polygon(&points)));
                assert_near(area(&scene), wanted);
                assert!(
                    triangles(&scene.meshes[0]).iter().all(|[a, b, c]| (b - a).cross(c - a).dot(x.cross(y)) >= 0.0)
                );
            }
        }
    }
}

#[test]
fn a_bridged_hole_stays_open() {
    let vertices = "v 0 0 0\nv 5 0 0\nv 5 4 0\nv 0 4 0\nv 1 1 0\nv 1 3 0\nv 3 3 0\nv 3 1 0\n";
    assert_near(area(&clean(model(format!("{vertices}f 1 2 3 4 1 5 6 7 8 5\n")))), 16.0);
}

#[test]
fn a_face_of_100_000_corners_loads() {
    const CORNERS: usize = 100_000;
    for inner_radius in [1.0, 0.5] {
        let point = |i: usize| {
            let angle = TAU * i as f64 / CORNERS as f64;
            dvec3(angle.cos(), angle.sin(), 0.0) * [1.0, inner_radius][i % 2]
        };
        let folder = Folder::new();
        folder.write("star.obj", polygon(&Vec::from_iter((0..CORNERS).map(point))));
        let info = folder.loader("star.obj").info().unwrap();
        assert_near(info.area, inner_radius * TAU / 2.0);
        assert_eq!(folder.load("star.obj").meshes[0].indices.len(), 3 * (CORNERS - 2));
    }
}

#[test]
fn large_faces_may_be_jagged_holed_or_scribbled() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut ring = |radius: f64, turn: f64| {
        let point = |i| glam::DVec2::from_angle(turn * f64::from(i) / 2000.0) * radius * (1.0 + 0.3 * random.f64());
        let points = Vec::from_iter((0..2000).map(point).map(|point| point.extend(0.0)));
        [&points[..], &points[..1]].concat()
    };
    let holed = [ring(2.0, TAU), ring(1.0, -TAU)].concat();
    let shoelace: f64 = holed.iter().zip(holed.iter().cycle().skip(1)).map(|(a, b)| a.cross(*b).z / 2.0).sum();
    assert_near(area(&clean(model(polygon(&holed)))), shoelace);

    let scribble = Vec::from_iter((0..100_000).map(|_| dvec3(random.f64(), random.f64(), 0.0)));
    assert_eq!(model(polygon(&scribble)).meshes[0].indices.len(), 3 * 99_998);
}

#[test]
fn degenerate_faces_add_no_area_and_get_unit_normals() {
    let scene = clean(model(format!("{SQUARE}v 0.5 0 0\nf 1 1 1\nf 1 5 2\nf 1 5 2 2 3 4\nf 1 5 2 5 1\n")));
    assert_near(area(&scene), 1.0);
    assert!(scene.meshes[0].normals.iter().all(|normal| normal.is_normalized()));
}

#[test]
fn negative_indices_count_from_their_own_line() {
    let scene = clean(model("v 0 0 0\nv 1 0 0\nv 0 1 0\nf -3 -2 -1\ng b\nv 0 0 5\nv 2 0 5\nv 0 2 5\nf -3 -2 -1\n"));
    assert_near(area(&scene), 2.5);
}

#[test]
fn faces_may_come_before_their_vertices() {
    assert_near(area(&clean(model(format!("{FACE}{SQUARE}")))), 1.0);
}

#[test]
fn face_forms_mix() {
    let scene =
        clean(model(format!("{SQUARE}vn 0 0 2\nf 1 2 3\nf 1/1 2/2 3/3\nf 1//1 2//1 3//1\nf 1/1/1 2/2/1 3/3/1\n")));
    let mesh = &scene.meshes[0];
    assert!(is_flat(&scene));
    let last_uvs = mesh.indices.chunks(3).map(|triangle| mesh.uvs[triangle[2] as usize]);
    assert_eq!(Vec::from_iter(last_uvs), [Vec2::ZERO, Vec2::ONE, Vec2::ZERO, Vec2::ONE]);
}

#[test]
fn faces_outlive_bad_attributes() {
    let faces = "f 1/1/0 2/2/0 3/3/0\nf 1/9/9 2/9/9 3/9/9\nf 1/5/1 2/5/2 3/6/3\n";
    let scene = model(format!("{SQUARE}vn nan nan nan\nvn 0 0 0\nvn 0 0 1\nvt -1.#IND00 nan\nvt 0.25\n{faces}"));
    assert_near(area(&scene), 1.5);
    assert!(is_flat(&scene));
    assert_eq!(scene.meshes[0].uvs.last(), Some(&Vec2::new(0.25, 0.0)));
    assert_warns(
        &scene,
        &[":9: a normal", ":12: a texture coordinate", ":14: a face names a normal", ":15: a face names a tex"],
    );

    let scene = model("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1/1/1 2/2/1 3/3/1\n");
    assert!(is_flat(&scene) && scene.meshes[0].uvs.is_empty());
    assert_near(area(&scene), 0.5);
}

#[test]
fn what_cannot_be_drawn_is_left_out_with_its_line() {
    for (extra, words) in [
        ("v nan 0 0\nf 1 2 5\n", ":11: a face uses a vertex"),
        ("v 0 0 1.#INF00\nf 1 2 5\n", ":11: a face uses a vertex"),
        ("f 1 2 5\n", ":10: a face names a vertex"),
        ("f 1 2 -5\n", ":10: a face names a vertex"),
        ("f 0 1 2\n", ":10: a face names a vertex"),
        ("f 1 2 4294967299\n", ":10: a face names a vertex"),
        ("f 1 2 x\n", ":10: a face has a corner"),
        ("f 1 3\n", ":10: a face has fewer"),
        ("v 2.5 0.", ":10: a vertex"),
        ("l 1 2 3 5\np 1 2 0\n", ":10: a line or a point"),
        ("cstype bezier\ndeg 1 1\nsurf 0 1 0 1 1 2 3 4\nend\n", ":12: free-form"),
        ("vertex 1 2 3\n", ":10: this is not"),
    ] {
        let scene = model(format!("{SQUARE}{FACE}{extra}"));
        assert_eq!(scene.meshes[0].indices.len(), 6, "{extra}");
        assert_eq!(scene.bounds(), Bounds { min: DVec3::ZERO, max: dvec3(1.0, 1.0, 0.0) });
        assert_warns(&scene, &[words]);
    }
}

#[test]
fn bare_vertices_are_drawn_as_points_and_say_so() {
    let scene = model("v 0 0 0 1 0 0\nv 1 1 1 0 1 0\n");
    assert!(scene.triangles() > 0 && scene.materials[0].vertex_colors);
    assert_warns(&scene, &["no faces", "points"]);
    assert_warns(&model("v 0 0 0\nv 1 1 1\nf 1 2 3\n"), &["no usable faces"]);
}

#[test]
fn smoothing_groups_decide_at_any_angle() {
    let roof = "v -1 0 1\nv 0 1 1\nv 0 1 0\nv -1 0 0\nv 1 0 1\nv 1 0 0\n";
    let with = |left: &str, right: &str| clean(model(format!("{roof}s {left}\nf 1 2 3 4\ns {right}\nf 2 5 6 3\n")));
    assert!(is_flat(&with("off", "0")) && is_flat(&with("1", "2")));
    let mesh = &with("1", "1").meshes[0];
    let ridge = Vec::from_iter(mesh.positions.iter().zip(&mesh.normals).filter(|(position, _)| position.y > 0.0));
    assert_eq!(ridge.len(), 2);
    ridge.into_iter().for_each(|(_, normal)| assert_near3(*normal, Vec3::Y));
}

#[test]
fn without_groups_a_box_is_sharp_however_it_is_wound() {
    let mixed = "f 1 2 3 4\nf 5 6 7 8\nf 5 6 2 1\nf 3 4 8 7\nf 6 7 3 2\nf 4 1 5 8\n";
    for faces in [CUBE_FACES, mixed] {
        let scene = clean(model(format!("{CUBE_VERTICES}{faces}")));
        assert!(is_flat(&scene));
        assert_eq!(scene.meshes[0].positions.len(), 24);
    }
}

#[test]
fn without_groups_a_tube_is_smooth_across_repeated_vertices_and_flipped_faces() {
    let rim = |i: usize| glam::DVec2::from_angle(TAU * (i % 12) as f64 / 12.0);
    let side = |i: usize| {
        let corners =
            [(i, 0), (i + 1, 0), (i + 1, 1), (i, 1)].map(|(i, z)| format!("v {} {} {z}\n", rim(i).x, rim(i).y));
        corners.concat() + if i.is_multiple_of(3) { "f -1 -2 -3 -4\n" } else { "f -4 -3 -2 -1\n" }
    };
    let scene = clean(model(String::from_iter((0..12).map(side))));
    cosines(&scene).into_iter().for_each(|cosine| assert_near(cosine, (TAU / 24.0).cos()));
}

#[test]
fn vertex_colors_show_as_written() {
    for full in ["1", "255"] {
        let plain = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
        let scene =
            clean(model(format!("{plain}v 0 0 1 {full} 0 0\nv 1 0 1 0 {full} 0 1\nv 0 1 1 0 0 {full}\nf 4 5 6\n")));
        let material = &scene.materials[0];
        let colors = &scene.meshes[0].colors;
        assert!(material.vertex_colors);
        assert_eq!(material.base_color, Vec3::ONE);
        assert_eq!(colors[3..], [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]]);
        assert!((linear_from_srgb(f32::from(colors[0][0]) / 255.0) - 0.8).abs() < 0.005);
    }
}

#[test]
fn map_coordinates_and_stray_vertices_cost_no_precision() {
    let corners = "v 4500000.01 5400000.02 7\nv 4500000.13 5400000.02 7\nv 4500000.01 5400000.14 7\n";
    let scene = clean(model(format!("v -9e9 0 0\n{corners}f 2 3 4\n")));
    assert_near(area(&scene) * 1e4, 72.0);
    assert_eq!(scene.bounds().min, dvec3(4_500_000.01, 5_400_000.02, 7.0));
}

#[test]
fn progress_rises_to_one() {
    let shares = Arc::new(Mutex::new(Vec::new()));
    let seen = shares.clone();
    let progress: burnish::scene::Progress = Arc::new(move |_: &str, share| seen.lock().unwrap().push(share));
    let folder = Folder::new();
    folder.write("a.obj", format!("{SQUARE}{}", FACE.repeat(100)));
    Loader { progress: Some(progress), ..folder.loader("a.obj") }.load_in_chunks(200).unwrap();
    let shares = shares.lock().unwrap();
    assert!(shares.len() > 5 && shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
}
