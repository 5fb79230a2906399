//! PLY, in its three encodings.

use crate::support::*;
use burnish::scene::{MapKey, Scene};
use glam::{DVec3, Vec2, Vec3};

pub const ENCODINGS: [&str; 3] = ["ascii", "binary_little_endian", "binary_big_endian"];
const XYZ: &str = "property float x\nproperty float y\nproperty float z\n";
const INDICES: &str = "property list uchar int vertex_indices\n";
const CORNERS: &str = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";

/// `rows` is the text form, with a row on each line. The others are made of it by the header's types.
fn ply(encoding: &str, header: &str, rows: &str) -> Vec<u8> {
    let mut file = format!("ply\nformat {encoding} 1.0\n{header}end_header\n").into_bytes();
    if encoding == "ascii" {
        return [file, rows.into()].concat();
    }
    let mut put = |scalar: &str, word: &str| {
        let value: f64 = word.parse().unwrap();
        let mut bytes = match scalar {
            "uchar" => vec![value as u8],
            "ushort" => (value as u16).to_le_bytes().into(),
            "short" => (value as i16).to_le_bytes().into(),
            "int" => (value as i32).to_le_bytes().into(),
            "float" => (value as f32).to_le_bytes().into(),
            _ => value.to_le_bytes().to_vec(),
        };
        if encoding == "binary_big_endian" {
            bytes.reverse();
        }
        file.extend(bytes);
    };
    let mut words = rows.split_whitespace();
    for element in header.split("element ").skip(1) {
        let count: usize = element.split_whitespace().nth(1).unwrap().parse().unwrap();
        let properties = element.lines().filter_map(|line| line.strip_prefix("property "));
        for property in std::iter::repeat_n(properties, count).flatten() {
            match Vec::from_iter(property.split(' '))[..] {
                ["list", length, scalar, _] => {
                    let word = words.next().unwrap();
                    put(length, word);
                    words.by_ref().take(word.parse().unwrap()).for_each(|word| put(scalar, word));
                }
                [scalar, ..] => put(scalar, words.next().unwrap()),
                [] => {}
            }
        }
    }
    file
}

fn load(file: impl AsRef<[u8]>) -> Scene {
    Folder::new().write("a.ply", file).load("a.ply")
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    error_of(&Folder::new().write("a.ply", file).loader("a.ply")).to_string()
}

fn square(encoding: &str) -> Vec<u8> {
    ply(encoding, &format!("element vertex 4\n{XYZ}element face 1\n{INDICES}"), &format!("{CORNERS}4 0 1 2 3\n"))
}

/// Two triangles with a texture each, and other tables around them.
pub fn textured(encoding: &str) -> Vec<u8> {
    let header = format!(
        "comment TextureFile maps\\Old Wall.png\ncomment TextureFile n.png\nelement camera 1\nproperty short focal\n\
         element vertex 4\n{XYZ}element face 2\n{INDICES}property list uchar float texcoord\nproperty int texnumber\n\
         element extra 1\nproperty list ushort double values\n"
    );
    let faces = "3 0 1 2 6 0 0 0.5 0 0.5 0.5 1\n3 0 2 3 6 0.25 0.25 1 1 0 1 0\n";
    ply(encoding, &header, &format!("-7\n{CORNERS}{faces}2 1 2\n"))
}

#[test]
fn every_encoding_gives_the_mesh_that_an_obj_does() {
    let obj = model(
        "v 0 0 0 1 0 0\nv 2 0 0 0 1 0\nv 2 2 0 0 0 1\nv 1 .5 0 1 1 1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
                     vn 0 3 4\nvn 0 3 4\nvn 0 3 4\nvn 0 0 2\nf 1/1/1 2/2/2 3/3/3 4/4/4\n",
    );
    let header = format!(
        "element vertex 4\nproperty double x\nproperty double y\nproperty float z\nproperty short quality_#2\n\
         property float nx\nproperty float ny\nproperty float nz\nproperty uchar red\nproperty uchar green\n\
         property uchar blue\nproperty float s\nproperty float t\nelement face 1\n{INDICES}"
    );
    let rows = "0 0 0 -9 0 3 4 255 0 0 0 0\n2 0 0 1 0 3 4 0 255 0 1 0\n2 2 0 1 0 3 4 0 0 255 1 1\n\
                1 .5 0 1 0 0 2 255 255 255 0 1\n4 0 1 2 3\n";
    for encoding in ENCODINGS {
        let scene = clean(load(ply(encoding, &header, rows)));
        assert_eq!(scene.meshes, obj.meshes, "{encoding}");
        assert_eq!(scene.materials, obj.materials, "{encoding}");
    }
}

#[test]
fn meshlabs_textures_lie_on_their_faces() {
    for encoding in ENCODINGS {
        let folder = Folder::new();
        folder.flat_image("old wall.png", [255, 0, 0]).flat_image("n.png", [0, 0, 255]);
        let scene = clean(folder.write("a.ply", textured(encoding)).load("a.ply"));
        let mesh = &scene.meshes[0];
        assert_eq!(Vec::from_iter(mesh.parts.iter().map(|part| part.material.as_str())), ["n", "Old Wall"]);
        let uvs = Vec::from_iter(mesh.indices.iter().map(|&vertex| mesh.uvs[vertex as usize].to_array()));
        assert_eq!(uvs, [[0.0, 0.0], [0.5, 0.0], [0.5, 0.5], [0.25, 0.25], [1.0, 1.0], [0.0, 1.0]]);
        let wall = material(&scene, "Old Wall");
        assert_eq!(wall.base_color, Vec3::ONE);
        assert_eq!(scene.textures[wall.maps[&MapKey::BaseColor].texture].levels[0][..3], [255, 0, 0]);
        assert_eq!(scene.files.len(), 3);
    }
    assert_warns(&load(textured("ascii")), &["a.ply", "cannot find", "n.png"]);
}

#[test]
fn corners_that_agree_on_their_texture_coordinates_are_one_vertex() {
    let header = format!("element vertex 4\n{XYZ}element face 2\n{INDICES}property list uchar float texcoord\n");
    let scene = load(ply("ascii", &header, &format!("{CORNERS}3 0 1 2 6 0 0 1 0 1 1\n3 0 2 3 6 0 0 1 1 0 1\n")));
    assert_eq!(scene.meshes[0].uvs, [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]);
}

#[test]
fn faces_may_have_colours_and_may_come_before_their_vertices() {
    let colors = "property ushort red\nproperty ushort green\nproperty ushort blue\n";
    let header = format!("element face 2\n{INDICES}{colors}element vertex 4\n{XYZ}");
    for encoding in ENCODINGS {
        let scene = clean(load(ply(encoding, &header, &format!("3 0 1 2 65535 0 0\n3 0 2 3 0 32896 0\n{CORNERS}"))));
        let mesh = &scene.meshes[0];
        let colors = Vec::from_iter(mesh.indices.iter().map(|&vertex| mesh.colors[vertex as usize]));
        assert_eq!(colors, [[[255, 0, 0, 255]; 3], [[0, 128, 0, 255]; 3]].concat());
        assert!(scene.materials[0].vertex_colors);
    }
}

#[test]
fn a_strips_triangles_all_face_one_way() {
    let header = format!("element vertex 4\n{XYZ}element tristrips 1\nproperty list int int vertex_indices\n");
    let scene = clean(load(ply("binary_big_endian", &header, &format!("{CORNERS}9 0 1 3 2 2 -1 0 1 2\n"))));
    let normals = triangles(&scene.meshes[0]).into_iter().map(|[a, b, c]| (b - a).cross(c - a));
    assert_eq!(Vec::from_iter(normals), [DVec3::Z; 3]);
}

#[test]
fn a_file_as_people_save_it_is_the_same() {
    let expected = clean(load(square("ascii"))).meshes;
    let text = String::from_utf8(square("ascii")).unwrap();
    let utf_16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let untidy = text.replace("element vertex", "Made by an old exporter\nELEMENT  vertex").replace('\n', " \r\n");
    for file in [utf_16, untidy.into_bytes(), text.replace('\n', "\r").into_bytes()] {
        assert_eq!(clean(load(file)).meshes, expected);
    }
    // Here the data begins with what would be a line feed.
    let header = format!("element vertex 4\nproperty uchar flags\n{XYZ}element face 1\n{INDICES}");
    let binary = ply("binary_little_endian", &header, "10 0 0 0 0 1 0 0 0 1 1 0 0 0 1 0 4 0 1 2 3");
    let (header, data) = binary.split_at(binary.len() - 4 * 13 - 17);
    for line_end in ["\n", "\r\n", "\r"] {
        let header = std::str::from_utf8(header).unwrap().replace('\n', line_end);
        assert_eq!(clean(load([header.as_bytes(), data].concat())).meshes, expected, "{line_end:?}");
    }
}

#[test]
fn a_bad_face_costs_only_itself() {
    let header = format!("element vertex 5\n{XYZ}element face 5\n{INDICES}");
    let scene = load(ply("ascii", &header, &format!("{CORNERS}nan 0 0\n3 0 1 2\n3 0 1 9\n3 0 1 -1\n3 0 1 4\n2 0 1\n")));
    assert_eq!(scene.triangles(), 1);
    assert_warns(&scene, &["a.ply", "face 2", "left out"]);
    let all_bad =
        ply("ascii", &format!("element vertex 4\n{XYZ}element face 1\n{INDICES}"), &format!("{CORNERS}2 0 1\n"));
    assert_warns(&load(all_bad), &["no usable faces"]);
}

#[test]
fn a_file_that_cant_be_read_is_refused_with_the_cause() {
    for encoding in ENCODINGS {
        let whole = square(encoding);
        assert_mentions(&refusal(&whole[..whole.len() - 3]), &["a.ply", "cut short", "`face`"]);
    }
    let with_header = |header: &str| refusal(ply("ascii", header, CORNERS));
    assert_mentions(&with_header(&format!("element vertex 400000000\n{XYZ}")), &["too short", "400000000"]);
    assert_mentions(&with_header(&format!("element vertex 9000000000\n{XYZ}")), &["limit"]);
    assert_mentions(&with_header("element vertex 4\nproperty half x\n"), &["line 4", "half"]);
    assert_mentions(&with_header("element vertex 4\nproperty float x\n"), &["`y`"]);
    assert_mentions(&refusal("<html>"), &["not a PLY"]);
    assert_mentions(&refusal("ply\nformat ascii 1.0\n"), &["end_header"]);
}
