//! Finding libraries and textures.

use burnish::scene::{MapKey, Material};

use crate::support::*;

#[test]
fn untidy_paths_lead_to_their_files() {
    for (mtllib, library, map, image) in [
        ("old chair.mtl", "old chair.mtl", "oak veneer.png", "oak veneer.png"),
        ("\"old chair.mtl\"", "old chair.mtl", "\"oak veneer.png\"", "oak veneer.png"),
        (".\\lib\\a.mtl", "lib/a.mtl", "..\\\\maps\\\\oak.png", "maps/oak.png"),
        ("LIB/A.MTL", "lib/a.mtl", "Maps/Oak.PNG", "lib/maps/oak.png"),
        ("C:\\Users\\kim\\a.mtl", "a.mtl", "C:\\Users\\kim\\oak.png", "oak.png"),
        ("a.mtl", "a.mtl", "/home/kim/chair/textures/oak.png", "textures/oak.png"),
        ("a.mtl", "a.mtl", "D:/scans/oak.png", "Textures/oak.png"),
        ("lib/a.mtl", "lib/a.mtl", "oak.png", "oak.png"),
    ] {
        let folder = Folder::new();
        folder.flat_image(image, [9; 3]).write(library, format!("newmtl dark oak\nmap_Kd {map}\n"));
        folder.write("my model.obj", format!("mtllib {mtllib}\n{SQUARE}usemtl dark oak\n{FACE}"));
        let scene = clean(folder.load("my model.obj"));
        assert_eq!(texture(&scene, MapKey::BaseColor).path, folder.path(image));
        assert_eq!(scene.files.len(), 3);
    }
}

#[test]
fn libraries_may_be_several_and_late() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl a\nKd 0.1").write("b 2.mtl", "newmtl b\nKd 0.2").write("c.mtl", "newmtl c\nKd 0.3");
    let obj = format!("mtllib a.mtl b 2.mtl\n{SQUARE}usemtl a\n{FACE}usemtl b\n{FACE}usemtl c\n{FACE}mtllib c.mtl\n");
    let scene = clean(folder.write("m.obj", obj).load("m.obj"));
    assert_eq!(Vec::from_iter(scene.materials.iter().map(|material| material.base_color.z)), [0.1, 0.2, 0.3]);
}

#[test]
fn a_missing_library_gives_way_to_the_models_namesake_or_to_defaults() {
    let folder = Folder::new();
    let scene = folder.write("stool.obj", format!("mtllib old.mtl\n{SQUARE}usemtl seat\n{FACE}")).load("stool.obj");
    assert_eq!(scene.materials, [Material { name: "seat".into(), ..Material::default() }]);
    assert_warns(&scene, &["stool.obj:1", "old.mtl"]);
    let scene = folder.write("stool.mtl", "newmtl seat\nKd 0.1 0.2 0.3\n").load("stool.obj");
    assert_near3(scene.materials[0].base_color, [0.1, 0.2, 0.3]);
}

#[test]
fn a_map_that_cannot_be_used_leaves_the_value() {
    let folder = Folder::new();
    folder.write("text.png", "not a picture").write("empty.png", "").write("folder.png/inside", "");
    for name in ["absent.png", "text.png", "empty.png", "folder.png"] {
        let scene = folder.with_material(&format!("Kd 0.1 0.2 0.3\nmap_Kd {name}"));
        assert_near3(scene.materials[0].base_color, [0.1, 0.2, 0.3]);
        assert!(scene.materials[0].maps.is_empty());
        assert_warns(&scene, &["m.mtl:3", name]);
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_never_opened() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe.obj")).status().unwrap().success());
    assert_warns(&folder.with_material("map_Kd pipe.obj"), &["pipe.obj"]);
    assert_warns(&folder.write("a.obj", format!("mtllib pipe.obj\n{SQUARE}{FACE}")).load("a.obj"), &["pipe.obj"]);
    assert_mentions(&error_of(&folder.loader("pipe.obj")).to_string(), &["pipe.obj", "regular file"]);
}
