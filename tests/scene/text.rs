//! Encodings, line ends and the ways that a statement can be spelled.

use burnish::scene::{MapKey, printable};

use crate::support::*;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_scene() {
    let obj = format!("mtllib m.mtl\n{SQUARE}usemtl grün\n{FACE}");
    let mtl = "newmtl grün\nKd 0.25 0.5 0.75\n";
    let load = |save: fn(&str) -> Vec<u8>| {
        clean(Folder::new().write("m.mtl", save(mtl)).write("a.obj", save(&obj)).load("a.obj"))
    };
    let plain = load(|text| text.into());
    assert_near(area(&plain), 1.0);
    assert_near3(material(&plain, "grün").base_color, [0.25, 0.5, 0.75]);
    let savers: [fn(&str) -> Vec<u8>; 7] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\t{}", text.replace(' ', "\t ").replace('\n', " \t\n  ")).into(),
        |text| text.trim_end().into(),
        |text| format!("{text}\x1a\0\0").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for save in savers {
        let scene = load(save);
        assert_eq!((&scene.meshes, &scene.materials), (&plain.meshes, &plain.materials));
    }
}

#[test]
fn legacy_encodings_resolve_names_and_files() {
    for (encoding, name, file) in
        [(encoding_rs::WINDOWS_1252, "Façade_été", "fenêtre.png"), (encoding_rs::WINDOWS_1251, "Красный", "кирпич.png")]
    {
        let folder = Folder::new();
        folder.flat_image(file, [9; 3]).write("m.mtl", encoding.encode(&format!("newmtl {name}\nmap_Kd {file}\n")).0);
        folder.write("m.obj", encoding.encode(&format!("# {name}\nmtllib m.mtl\n{SQUARE}usemtl {name}\n{FACE}")).0);
        let scene = clean(folder.load("m.obj"));
        assert_eq!(scene.materials[0].name, name);
        assert_eq!(texture(&scene, MapKey::BaseColor).path, folder.path(file));
    }
}

#[test]
fn every_spelling_of_a_triangle_reads_alike() {
    let plain = clean(model("v 0 0 0\nv 1.5 0 0\nv 0 2 0.1\nf 1 2 3\n"));
    for text in [
        "v 0 0 \\\n 0\n# from C:\\models\\\nv 1.5 \\ \r\n0 0\nv 0 2 0.1\nf 1 \\\n2 \\\n3\n",
        "v 0 0 0 # first\nv 1.5 0 0#second\nv 0 2 0.1\nf 1 2 3 # 4\n",
        "v 0,0 0,0 0,0\nv 1,5 0 0\nv 0 2,0 0,1\nf 1 2 3\n",
        "v -0 +0 .0 1\nv +1.5 0. 0 0\nv 0 2E0 1e-1\nf +1 2 3\n",
        "V 0 0 0\nV 1.5 0 0\nV 0 2 0.1\nF 1// 2// 3//\n",
    ] {
        assert_eq!(clean(model(text)).meshes, plain.meshes, "{text}");
    }
}

#[test]
fn names_keep_their_hash_signs() {
    let folder = Folder::new();
    folder.flat_image("tile #2.png", [9; 3]).flat_image("b.png", [9; 3]);
    folder.write(
        "m.mtl",
        "newmtl Paint #1\nKd 0,1 0,2 0,3 # blue\nnewmtl Paint #2\nmap_Kd tile #2.png\nmap_Pr b.png # worn\n",
    );
    let obj = format!("mtllib m.mtl # mine\n{SQUARE}usemtl Paint #1\n{FACE}usemtl Paint #2\n{FACE}");
    let scene = clean(folder.write("m.obj", obj).load("m.obj"));
    assert_near3(material(&scene, "Paint #1").base_color, [0.1, 0.2, 0.3]);
    assert_eq!(material(&scene, "Paint #2").maps.len(), 2);
}

#[test]
fn what_is_not_a_model_is_refused_by_name() {
    for text in ["", "<!doctype html>\n<p>Sign in</p>\n", "# only a comment\n"] {
        let error = error_of(&Folder::new().write("chair.obj", text).loader("chair.obj"));
        assert_mentions(&error.to_string(), &["chair.obj", "export or download it again"]);
    }
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = Folder::new();
    let file = std::fs::File::create(folder.path("huge.toml")).unwrap();
    file.set_len(burnish::scene::limits::TEXT_BYTES + 1).unwrap();
    assert_mentions(&error_of(&folder.loader("huge.toml")).to_string(), &["huge.toml", "limit"]);
}

#[test]
fn control_codes_never_reach_a_message() {
    let scene = model(format!("{SQUARE}usemtl a\x1b[2Jb\n{FACE}"));
    assert_warns(&scene, &["model.obj:9", "a\\u{1b}[2Jb"]);
    let error = error_of(&Folder::new().scene("\"\\u001b[2J\" = 1", &[])).to_string();
    assert!(error.contains("[2J") && !error.contains(char::is_control));
    assert_eq!(printable("木\\é\n\u{9b}"), "木\\é\\n\\u{9b}");
}

#[test]
fn like_warnings_are_summed_up() {
    let scene = model(format!("{SQUARE}{FACE}{}", "f 1 2 99\n".repeat(1000)));
    assert_eq!(scene.warnings.len(), 1);
    assert_warns(&scene, &["model.obj:10:", "999 more"]);
    let scene = model(SQUARE.to_owned() + &String::from_iter((0..1000).map(|i| format!("usemtl m{i}\n{FACE}"))));
    assert_eq!(scene.warnings.len(), 1);
    assert_warns(&scene, &["`m0`", "999 more"]);
}
