//! STL, as text and binary.

use crate::support::*;
use burnish::scene::Scene;
use glam::Vec3;
use std::f32::consts::TAU;

type Facet = [Vec3; 3];

/// A cylinder of 32 sides, with one flat end.
pub fn cup() -> Vec<Facet> {
    let rim = |step: u32, z: f32| glam::Vec2::from_angle(TAU * (step % 32) as f32 / 32.0).extend(z);
    let side = |step| {
        let [a, b, c, d] = [rim(step, 0.0), rim(step + 1, 0.0), rim(step + 1, 1.0), rim(step, 1.0)];
        [[a, b, c], [a, c, d], [Vec3::ZERO, b, a]]
    };
    (0..32).flat_map(side).collect()
}

pub fn text(facets: &[Facet]) -> String {
    let vertex = |at: Vec3| format!("   vertex {:e} {:e} {:e}\n", f64::from(at.x), f64::from(at.y), f64::from(at.z));
    let facet = |facet: &Facet| {
        format!(" facet normal 0 0 0\n  outer loop\n{}  endloop\n endfacet\n", facet.map(vertex).concat())
    };
    format!("solid a vertex\n{}endsolid a vertex\n", String::from_iter(facets.iter().map(facet)))
}

pub fn binary(header: &[u8], facets: &[Facet], attribute: impl Fn(usize) -> u16) -> Vec<u8> {
    let mut file = header.to_vec();
    file.resize(80, b' ');
    file.extend((facets.len() as u32).to_le_bytes());
    for (index, corners) in facets.iter().enumerate() {
        file.extend([Vec3::NAN].iter().chain(corners).flat_map(|point| point.to_array()).flat_map(f32::to_le_bytes));
        file.extend(attribute(index).to_le_bytes());
    }
    file
}

fn load(file: impl AsRef<[u8]>) -> Scene {
    Folder::new().write("a.STL", file).load("a.STL")
}

fn refusal(file: impl AsRef<[u8]>) -> String {
    error_of(&Folder::new().write("a.stl", file).loader("a.stl")).to_string()
}

#[test]
fn a_turned_part_is_smooth_around_and_crisp_at_its_edge() {
    let scene = clean(load(text(&cup())));
    let mesh = &scene.meshes[0];
    assert_eq!(scene.triangles(), 96);
    assert_eq!(mesh.positions.len(), 3 * 32 + 1);
    for (triangle, vertices) in mesh.indices.chunks(3).enumerate() {
        for &vertex in vertices {
            let outwards = (mesh.origin.as_vec3() + mesh.positions[vertex as usize]).with_z(0.0);
            assert_near3(mesh.normals[vertex as usize], if triangle % 3 == 2 { Vec3::NEG_Z } else { outwards });
        }
    }
}

#[test]
fn a_file_as_programs_write_it_is_the_same() {
    let facets = cup();
    let expected = load(text(&facets)).meshes;
    let plain = binary(b"", &facets, |_| 0);
    let mut uncounted = plain.clone();
    uncounted[80..84].fill(0);
    let files = [
        binary(b"solid part\n facet normal", &facets, |_| 0x2020),
        [&plain[..], b"padding"].concat(),
        uncounted,
        (text(&facets[..40]) + "solid\nendsolid\n" + &text(&facets[40..])).into_bytes(),
        text(&facets).to_uppercase().replace('\n', "\r\n").into_bytes(),
        text(&facets).replace('\n', " ").replace('.', ",").into_bytes(),
        format!("\u{feff}{}", text(&facets)).encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for (index, file) in files.into_iter().enumerate() {
        assert!(clean(load(file)).meshes == expected, "{index}");
    }
}

#[test]
fn facets_have_their_colours_by_either_convention() {
    let colors = |header: &[u8], attributes: [u16; 2]| {
        let scene = clean(load(binary(header, &cup()[..2], |index| attributes[index])));
        let mesh = &scene.meshes[0];
        [0, 3].map(|corner| mesh.colors[mesh.indices[corner] as usize])
    };
    assert_eq!(colors(b"", [0x8000 | 31 << 10, 0x8000 | 31]), [[255, 0, 0, 255], [0, 0, 255, 255]]);
    assert_eq!(colors(b"COLOR=\x10\x20\x30\xff", [31, 0x8000]), [[255, 0, 0, 255], [16, 32, 48, 255]]);
}

#[test]
fn damage_is_named() {
    let facets = cup();
    let whole = binary(b"solid", &facets, |_| 0);
    assert_mentions(&refusal(&whole[..1000]), &["a.stl", "cut short", "18 of its 96"]);
    let written = text(&facets);
    assert_mentions(&refusal(&written[..written.find("endloop").unwrap()]), &["cut short"]);
    assert_mentions(&refusal(written.replacen("endloop", "1 endloop", 1)), &["line 7", "`1`"]);
    assert_mentions(&refusal("<html>"), &["not an STL"]);
    assert_warns(&load(&written[..written.find("endsolid").unwrap()]), &["endsolid"]);

    let scene = load(binary(b"", &[facets[0], [Vec3::X, Vec3::NAN, Vec3::Y]], |_| 0));
    assert_eq!(scene.triangles(), 1);
    assert_warns(&scene, &["face 2", "left out"]);
}
