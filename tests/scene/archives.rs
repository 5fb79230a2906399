//! Models in zip, tar and gzip files, and the limits on what those unpack to.

use crate::support::*;
use burnish::scene::{MapKey, Scene};
use flate2::{Compression, write::GzEncoder};
use std::{
    fs,
    io::{Cursor, Write},
};
use zip::{ZipWriter, write::SimpleFileOptions};

struct Packed {
    name: String,
    bytes: Vec<u8>,
}

fn packed(name: &str, bytes: impl Into<Vec<u8>>) -> Packed {
    Packed { name: name.into(), bytes: bytes.into() }
}

fn zipped(files: &[Packed]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        zip.start_file(file.name.as_str(), SimpleFileOptions::default()).unwrap();
        zip.write_all(&file.bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn tarred(files: &[Packed]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for file in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(file.bytes.len() as u64);
        tar.append_data(&mut header, &file.name, &file.bytes[..]).unwrap();
    }
    tar.into_inner().unwrap()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(bytes).unwrap();
    gzip.finish().unwrap()
}

/// A square with an orange map, as macOS packs it.
fn download() -> Vec<Packed> {
    vec![
        packed("chair/Chair.obj", format!("mtllib chair.mtl\n{SQUARE}usemtl m\n{FACE}")),
        packed("chair/chair.mtl", "newmtl m\nmap_Kd Textures\\wood.png\n"),
        packed("chair/textures/Wood.png", Folder::new().flat_image("a.png", [250, 120, 10]).read("a.png")),
        packed("__MACOSX/chair/._Chair.obj", [0, 5, 22, 7]),
    ]
}

#[track_caller]
fn assert_is_the_download(scene: Scene) {
    let scene = clean(scene);
    assert_near(area(&scene), 1.0);
    assert_eq!(texture(&scene, MapKey::BaseColor).levels[0][..3], [250, 120, 10]);
}

#[test]
fn a_packed_model_opens_with_its_maps_and_nothing_is_written() {
    let folder = Folder::new();
    let archives = [
        packed("a.zip", zipped(&download())),
        packed("b.tar", tarred(&download())),
        packed("c.tar.gz", gzipped(&tarred(&download()))),
        packed("d.ZIP", zipped(&[packed("source/inner.zip", zipped(&download()))])),
    ];
    for Packed { name, bytes } in &archives {
        let scene = folder.write(name, bytes).load(name);
        assert_eq!(scene.files, [folder.path(name)]);
        assert_is_the_download(scene);
    }
    assert_is_the_download(folder.scene("models = [{ path = 'a.zip' }]", &[]).load().unwrap());
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), archives.len() + 2);
}

#[test]
fn an_accent_matches_however_it_is_encoded() {
    let mut files = download();
    files[1].bytes = "newmtl m\nmap_Kd gr\u{fc}n.png\n".into();
    files[2].name = "chair/gru\u{308}n.png".into();
    assert_is_the_download(Folder::new().write("a.zip", zipped(&files)).load("a.zip"));
}

#[test]
fn a_gzipped_model_finds_the_files_beside_it() {
    let folder = Folder::new();
    for Packed { name, bytes } in download() {
        folder.write(&name, bytes);
    }
    folder.write("chair/packed.obj.gz", gzipped(&folder.read("chair/Chair.obj")));
    assert_is_the_download(folder.load("chair/packed.obj.gz"));
}

#[test]
fn a_name_that_leads_out_of_an_archive_stays_inside_it() {
    let folder = Folder::new();
    folder.write("inner/a.zip", zipped(&[packed("../../out.obj", format!("{SQUARE}{FACE}"))]));
    assert_near(area(&folder.load("inner/a.zip")), 1.0);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}

#[test]
fn an_archive_of_several_models_or_none_says_what_it_holds() {
    let folder = Folder::new();
    let model = format!("{SQUARE}{FACE}");
    folder.write("two.zip", zipped(&[packed("a.obj", &*model), packed("b.obj", &*model)]));
    assert_mentions(&error_of(&folder.loader("two.zip")).to_string(), &["a.obj, b.obj", "name one"]);
    let mut one_of_them = folder.loader("two.zip");
    one_of_them.inputs[0].push("b.obj");
    assert_near(area(&one_of_them.load().unwrap()), 1.0);

    folder.write("none.zip", zipped(&[packed("a.fbx", "")]));
    assert_mentions(&error_of(&folder.loader("none.zip")).to_string(), &["no .obj", "a.fbx"]);
}

#[test]
fn of_a_model_in_several_formats_the_fullest_opens() {
    let folder = Folder::new();
    let cup = || packed("cup.stl", crate::stl::text(&crate::stl::cup()));
    folder.write("one.zip", zipped(&[cup()])).write("cup.stl.gz", gzipped(&cup().bytes));
    folder.write("both.zip", zipped(&[cup(), packed("square.obj", format!("{SQUARE}{FACE}"))]));
    assert_eq!(["one.zip", "cup.stl.gz", "both.zip"].map(|name| folder.load(name).triangles()), [96, 96, 2]);
}

#[test]
fn a_damaged_archive_is_an_error() {
    let folder = Folder::new();
    let model = format!("{SQUARE}{FACE}");
    for Packed { name, bytes } in [
        packed("a.zip", zipped(&download())),
        packed("a.tgz", gzipped(&tarred(&download()))),
        packed("a.obj.gz", gzipped(model.as_bytes())),
    ] {
        for length in [0, 10, bytes.len() / 2, bytes.len() - 5] {
            let error = error_of(&folder.write(&name, &bytes[..length]).loader(&name));
            assert_mentions(&error.to_string(), &[&name]);
        }
    }
}

#[test]
fn what_unpacks_to_too_much_is_refused() {
    let folder = Folder::new();
    // Gzip files may be joined end to end.
    folder.write("bomb.obj.gz", gzipped(&vec![b'\n'; 1 << 20]).repeat(257));
    assert_mentions(&error_of(&folder.loader("bomb.obj.gz")).to_string(), &["unpacks to more than the limit"]);

    // The size is 24 bytes into a file's entry in the central directory.
    let honest = zipped(&[packed("a.obj", vec![b'\n'; 5000])]);
    let size_at = honest.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    for (stated, words) in [(300u32 << 20, "unpacks to more than the limit"), (100, "cannot unpack")] {
        let mut lying = honest.clone();
        lying[size_at..][..4].copy_from_slice(&stated.to_le_bytes());
        assert_mentions(&error_of(&folder.write("a.zip", lying).loader("a.zip")).to_string(), &[words]);
    }

    let many = Vec::from_iter((0..65_536).map(|index| packed(&index.to_string(), "")));
    folder.write("many.tar", tarred(&many));
    assert_mentions(&error_of(&folder.loader("many.tar")).to_string(), &["limit of 65535 files"]);
}
