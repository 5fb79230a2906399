//! Untidy OBJ files whose right result shows only in a picture.

use crate::support::*;
use burnish::{
    Channel,
    scene::{Camera, Projection, Scene},
};
use glam::{DVec3, Vec3};
use image::ImageFormat;

const CARD_PIXELS: u32 = 16;

/// The corners of a unit card `index` places along, from the lower left, each followed by its `extras`.
fn corners(index: usize, extras: [&str; 4]) -> String {
    let corner = |((x, y), extra)| format!("v {} {y} 0 {extra}\n", index + x);
    [(0, 0), (1, 0), (1, 1), (0, 1)].into_iter().zip(extras).map(corner).collect()
}

fn card_with(index: usize, face: &str) -> String {
    format!("{}f {face}\n", corners(index, [""; 4]))
}

const UVS: &str = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
const MAPPED: &str = "-4/1 -3/2 -2/3 -1/4";
const BARE: &str = "-4 -3 -2 -1";

/// A row of unit cards, seen from the front.
struct Row {
    scene: Scene,
    count: u32,
}

impl Row {
    fn new(folder: &Folder, obj: &str, count: u32) -> Self {
        folder.write("row.obj", obj);
        let camera = facing(DVec3::new(f64::from(count) / 2.0, 0.5, 0.0), Projection::Orthographic { height: 1.0 });
        Self { scene: Scene { camera: camera.into(), ..folder.load("row.obj") }, count }
    }

    fn show(&self, shown: Channel) -> Values {
        channel(&self.scene, (self.count * CARD_PIXELS, CARD_PIXELS), shown)
    }

    fn assert_lit_like(&self, expected: Vec3) {
        let found = radiance(&self.scene, (self.count * CARD_PIXELS, CARD_PIXELS)).all();
        assert_same_radiance(&found, &vec![expected; found.len()], HALF_FLOAT, "cards lit alike");
    }

    #[track_caller]
    fn assert_upright(&self, card: u32, tolerance: f32) {
        let colors = self.show(Channel::BaseColor);
        for ((x, y), expected) in [(4, 4), (12, 4), (4, 12), (12, 12)].into_iter().zip(QUARTERS) {
            assert_close(colors.at(card * CARD_PIXELS + x, y), expected, 0.0, tolerance, (card, x, y));
        }
    }
}

/// The radiance of a well-formed card with no material.
fn tidy_card() -> Vec3 {
    let row = Row::new(&Folder::new(), &format!("vn 0 0 1\n{}", card_with(0, "1//1 2//1 3//1 4//1")), 1);
    radiance(&row.scene, (2, 2)).middle()
}

#[test]
fn faces_of_every_form_are_lit_alike_and_keep_their_maps() {
    let forms = [BARE, MAPPED, "-4//1 -3//1 -2//1 -1//1", "-4/1/1 -3/2/1 -2/3/1 -1/4/1"];
    let cards = String::from_iter(forms.iter().enumerate().map(|(index, face)| card_with(index, face)));
    let folder = Folder::new();
    let obj = format!("{UVS}vn 0 0 1\n{cards}");
    Row::new(&folder, &obj, 4).assert_lit_like(tidy_card());

    folder.save("quarters.png", quarters());
    folder.write("row.mtl", "newmtl mapped\nmap_Kd quarters.png");
    let row = Row::new(&folder, &format!("mtllib row.mtl\nusemtl mapped\n{obj}"), 4);
    row.assert_upright(1, 0.0);
    row.assert_upright(3, 0.0);
}

#[test]
fn normals_and_uvs_that_are_not_numbers_are_replaced() {
    let attributes = "vn nan nan nan\nvn 0 0 0\nvn 0 0 1\nvt -1.#IND00 -1.#IND00\n";
    let card = |index: usize| card_with(index, &[-4, -3, -2, -1].map(|v| format!("{v}/1/{} ", index + 1)).concat());
    Row::new(&Folder::new(), &format!("{attributes}{}", [0, 1, 2].map(card).concat()), 3).assert_lit_like(tidy_card());
}

#[test]
fn a_face_is_lit_from_behind_unless_back_faces_are_off() {
    let mut row = Row::new(&Folder::new(), &format!("vn 0 0 -1\n{}", card_with(0, "4//1 3//1 2//1 1//1")), 1);
    row.assert_lit_like(tidy_card());
    row.scene.settings.back_faces = false;
    assert_eq!(row.show(Channel::Normal).coverage(), 0.0);
}

#[test]
fn only_a_ridge_within_one_smoothing_group_is_smooth() {
    let roof = |x: f32, left: &str, right: &str| {
        let edges = [(x, -0.5), (x + 0.5, 0.0), (x + 1.0, -0.5)].map(|(x, z)| format!("v {x} 0 {z}\nv {x} 1 {z}\n"));
        format!("{}s {left}\nf -6 -4 -3 -5\ns {right}\nf -4 -2 -1 -3\n", edges.concat())
    };
    let obj = [roof(0.0, "1", "1"), roof(1.0, "off", "off"), roof(2.0, "2", "3")].concat();
    let normals = Row::new(&Folder::new(), &obj, 3).show(Channel::Normal);
    for (x, side) in [(7, -1.0), (8, 1.0)] {
        assert_direction(normals.at(x, 8), Vec3::Z, 3.0, "smooth");
        for roof in [1, 2] {
            assert_direction(normals.at(roof * CARD_PIXELS + x, 8), Vec3::new(side, 0.0, 1.0), 0.2, roof);
        }
    }
}

#[test]
fn vertex_colours_show_at_their_corners() {
    let obj = format!("{}f {BARE}", corners(0, ["0 0 1", "1 1 1", "0 1 0", "1 0 0"]));
    let colors = Row::new(&Folder::new(), &obj, 1).show(Channel::BaseColor);
    for ((x, y), expected) in [(0, 0), (15, 0), (0, 15), (15, 15)].into_iter().zip(QUARTERS) {
        // A pixel's centre is a thirty-second of the way to each neighbouring corner.
        assert_close(colors.at(x, y), expected, 0.0, 2.2 / 32.0, (x, y));
    }
}

#[test]
fn vertex_colours_are_srgb_and_may_be_on_only_some_objects() {
    let card = |(index, color)| format!("o card{index}\n{}f {BARE}\n", corners(index, [color; 4]));
    let obj = String::from_iter(["", "1 0 0 1", "0 0 0.5"].into_iter().enumerate().map(card));
    let colors = Row::new(&Folder::new(), &obj, 3).show(Channel::BaseColor);
    let plain = colors.at(8, 8);
    assert!(plain.x >= 0.79 && plain == Vec3::splat(plain.x), "{plain}");
    assert_close(colors.at(24, 8), Vec3::X, 0.0, 0.0, "red");
    assert_close(colors.at(40, 8), 0.214 * Vec3::Z, 0.02, 0.0, "blue");
}

#[test]
fn every_image_format_is_upright() {
    use ImageFormat::*;
    let files = [("a.tga", Tga), ("b.bmp", Bmp), ("c.tif", Tiff), ("d.webp", WebP), ("really-jpeg.png", Jpeg)];
    let folder = Folder::new();
    let mut obj = format!("mtllib row.mtl\n{UVS}");
    let mut mtl = String::new();
    for (index, (name, format)) in files.into_iter().enumerate() {
        quarters().save_with_format(folder.path(name), format).unwrap();
        mtl += &format!("newmtl {name}\nmap_Kd {name}\n");
        obj += &format!("usemtl {name}\n{}", card_with(index, MAPPED));
    }
    folder.write("row.mtl", mtl);
    let row = Row::new(&folder, &obj, 5);
    (0..5).for_each(|card| row.assert_upright(card, if card == 4 { 0.03 } else { 0.0 }));
}

/// A box 12 cm wide, with some of its six faces wound the wrong way.
fn small_box(center: DVec3, reversed: &[usize]) -> Scene {
    let corner = |bits: u8| center + 0.12 * (DVec3::from([1, 2, 4].map(|bit| f64::from(bits & bit != 0))) - 0.5);
    let mut obj = String::from_iter((0..8).map(corner).map(|p| format!("v {:.4} {:.4} {:.4}\n", p.x, p.y, p.z)));
    let faces = [[1, 3, 4, 2], [5, 6, 8, 7], [1, 2, 6, 5], [3, 7, 8, 4], [1, 5, 7, 3], [2, 4, 8, 6]];
    for (index, [a, b, c, d]) in faces.into_iter().enumerate() {
        obj += &if reversed.contains(&index) { format!("f {d} {c} {b} {a}\n") } else { format!("f {a} {b} {c} {d}\n") };
    }
    let folder = Folder::new();
    folder.write("box.obj", obj);
    let scene = folder.load("box.obj");
    Scene { lights: vec![sun(Vec3::new(0.3, 0.5, 1.0)), sun(Vec3::new(-1.0, -0.6, -0.4))], ..scene }
}

fn assert_looks_like_a_tidy_box(center: DVec3, reversed: &[usize]) {
    let mut found = small_box(center, reversed);
    let mut tidy = small_box(DVec3::ZERO, &[]);
    for step in 0..8 {
        let turn = 0.3 + 0.8 * f64::from(step);
        let offset = 0.3 * DVec3::new(turn.sin(), (2.0 * turn).cos(), turn.cos());
        for (scene, target) in [(&mut found, center), (&mut tidy, DVec3::ZERO)] {
            let projection = Projection::Perspective { fov: 40.0 };
            scene.camera = Camera { position: target + offset, target, up: DVec3::Y, projection }.into();
        }
        assert_same_radiance(&radiance(&found, (32, 32)).all(), &radiance(&tidy, (32, 32)).all(), HALF_FLOAT, step);
    }
}

#[test]
fn a_box_at_map_coordinates_holds_still_while_orbiting() {
    assert_looks_like_a_tidy_box(DVec3::new(612_345.67, 412.3, -5_432_109.87), &[]);
}

#[test]
fn a_box_of_mixed_winding_is_whole_and_lit_rightly() {
    assert_looks_like_a_tidy_box(DVec3::ZERO, &[1, 2, 5]);
}
