//! Seeded properties of the parser, and its agreement with tobj.

use burnish::scene::Scene;
use fastrand::Rng;
use glam::{Vec2, Vec3};

use crate::support::*;

/// A well-formed file of triangles, whose corners all have a texture coordinate and a normal.
fn tidy_model(random: &mut Rng) -> String {
    let mut text = String::new();
    let mut count = 0;
    for group in 0..random.usize(1..6) {
        text += &format!("g group{group}\n");
        for _ in 0..random.usize(3..20) {
            let [x, y, z] = [0; 3].map(|_| random.f32() * 20.0 - 10.0);
            text += &format!("v {x} {y:e} {z:.3}\nvt {y} {z}\nvn {z} {x} {y}\n");
            count += 1;
        }
        for _ in 0..random.usize(1..40) {
            let mut index = || if random.bool() { random.i32(1..=count) } else { -random.i32(1..=count) };
            text += &format!("f {}\n", [0; 3].map(|_| format!("{}/{}/{}", index(), index(), index())).join(" "));
        }
    }
    text
}

fn untidy_model(random: &mut Rng) -> Vec<u8> {
    let extras = [
        "usemtl a",
        "usemtl b",
        "s 1",
        "s off",
        "",
        "# C:\\",
        "v 1 \\\n2 \\\r\n3",
        "v 1,5 2 3 1 0 0",
        "v nan 0 0",
        "vn 0 0 0",
        "f -1 -2 -3 -4 -5",
        "f 1 2 3 \\ \r4",
        "f 1 2 999",
        "f -999 1 2",
        "f 1/999 2 3//999",
        "l 1 2",
        "\\",
        "f 1 2",
    ];
    let mut text = String::new();
    for line in tidy_model(random).lines() {
        for line in [Some(line), random.choice(extras).filter(|_| random.u8(..4) == 0)].into_iter().flatten() {
            text += line;
            text += random.choice(["\n", "\r\n", "\r", " \n"]).unwrap();
        }
    }
    text.into()
}

fn mutate(bytes: &mut Vec<u8>, random: &mut Rng) {
    let pieces =
        ["/", "-", "\\\n", "\n", " ", "#", "\"", "e99", "99999999999999999999", "\0", "é", "[", "=", "nan", "0"];
    for _ in 0..random.usize(1..8) {
        let at = random.usize(..bytes.len());
        match random.u8(..4) {
            0 => bytes[at] = random.u8(..),
            1 => drop(bytes.drain(at + 1..bytes.len().min(at + random.usize(1..12)))),
            _ => drop(bytes.splice(at..at, random.choice(pieces).unwrap().bytes())),
        }
    }
}

pub fn assert_sound(scene: &Scene) {
    for mesh in &scene.meshes {
        let count = mesh.positions.len();
        assert!(mesh.indices.iter().all(|&vertex| (vertex as usize) < count) && mesh.normals.len() == count);
        assert!(
            [mesh.uvs.len(), mesh.colors.len(), mesh.tangents.len()].iter().all(|length| [0, count].contains(length))
        );
        assert!(mesh.positions.iter().all(|p| p.is_finite()) && mesh.normals.iter().all(|n| n.is_normalized()));
        assert!(mesh.uvs.iter().all(|uv| uv.is_finite()) && mesh.tangents.iter().all(|t| t.is_finite()));
    }
    for material in &scene.materials {
        burnish::scene::Material::KEYS
            .iter()
            .for_each(|key| key.set(&mut material.clone(), key.get(material)).unwrap());
    }
    assert!(scene.camera(1.5).position.is_finite());
}

#[test]
fn any_chunking_gives_the_same_scene() {
    let folder = Folder::new();
    for seed in 0..100 {
        let mut random = Rng::with_seed(seed);
        let loader = folder.write("a.obj", untidy_model(&mut random)).loader("a.obj");
        let whole = loader.load().unwrap();
        for chunk_bytes in [1, 2, 7, random.usize(8..64), random.usize(64..999)] {
            let cut = loader.load_in_chunks(chunk_bytes).unwrap();
            assert_eq!(
                (&cut.meshes, &cut.warnings),
                (&whole.meshes, &whole.warnings),
                "seed {seed}, {chunk_bytes} bytes"
            );
        }
    }
}

#[test]
fn mutated_files_load_soundly_or_are_refused_by_name() {
    let folder = Folder::new();
    folder.flat_image("n.png", [128, 128, 255]);
    let image = std::fs::read(folder.path("n.png")).unwrap();
    let mtl = "newmtl a\nKd 0.1 0.2 0.3\nNs 10\nNi 1.5\nillum 7\nTf 1 1 1\nbump -s 1 2 -bm 1 n.png\nnewmtl b\naniso 1\nanisor 1\n";
    let toml = "[[models]]\npath = 'a.obj'\nscale = [1, 2, 3]\n[materials.a]\ncoat = 1\n[camera]\nzoom = 1\n";
    for seed in 0..1500 {
        let mut random = Rng::with_seed(seed);
        let obj = [b"mtllib a.mtl\n".to_vec(), untidy_model(&mut random)].concat();
        let mut files = [("a.obj", obj), ("a.mtl", mtl.into()), ("a.toml", toml.into()), ("n.png", image.clone())];
        mutate(&mut files[seed as usize % 4].1, &mut random);
        for (name, bytes) in files {
            folder.write(name, bytes);
        }
        match folder.loader("a.toml").load_in_chunks(random.usize(1..4000)) {
            Ok(scene) => assert_sound(&scene),
            Err(error) => {
                assert_mentions(&error.to_string(), &[["a.obj", "never", "a.toml:", "never"][seed as usize % 4]])
            }
        }
    }
}

#[test]
fn mutated_ply_and_stl_files_load_soundly_or_are_refused_by_name() {
    use crate::{ply, stl};
    let folder = Folder::new();
    let facets = &stl::cup()[..6];
    let mut files = Vec::from(ply::ENCODINGS.map(|encoding| ("a.ply", ply::textured(encoding))));
    files.push(("a.stl", stl::text(facets).into_bytes()));
    files.push(("a.stl", stl::binary(b"", facets, |index| 0x8000 | index as u16)));
    for seed in 0..3000 {
        let (name, mut bytes) = files[seed % files.len()].clone();
        mutate(&mut bytes, &mut Rng::with_seed(seed as u64));
        match folder.write(name, bytes).loader(name).load() {
            Ok(scene) => assert_sound(&scene),
            Err(error) => assert_mentions(&error.to_string(), &[name]),
        }
    }
}

#[test]
fn well_formed_geometry_agrees_with_tobj() {
    for seed in 0..100 {
        let text = tidy_model(&mut Rng::with_seed(seed));
        let scene = clean(model(&text));
        let ours = &scene.meshes[0];
        let (models, _) =
            tobj::load_obj_buf(&mut text.as_bytes(), &tobj::GPU_LOAD_OPTIONS, |_| unreachable!()).unwrap();
        let theirs = models.iter().flat_map(|model| model.mesh.indices.iter().map(|&at| (&model.mesh, at as usize)));
        assert_eq!(ours.indices.len(), theirs.clone().count());
        for (vertex, (mesh, at)) in ours.indices.iter().map(|&vertex| vertex as usize).zip(theirs) {
            assert_near3(ours.origin.as_vec3() + ours.positions[vertex], Vec3::from_slice(&mesh.positions[3 * at..]));
            assert_near3(ours.normals[vertex], Vec3::from_slice(&mesh.normals[3 * at..]).normalize());
            assert_eq!(ours.uvs[vertex], Vec2::from_slice(&mesh.texcoords[2 * at..]));
        }
    }
}
