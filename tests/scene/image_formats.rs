//! Kinds of image that need more than a stock decoder, as maps and as environments.

use crate::support::*;
use burnish::scene::{MapKey, Scene};
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage};
use glam::Vec3;
use image::{Rgb, Rgb32FImage, RgbImage};
use tiff::{
    encoder::{TiffEncoder, colortype::Gray8},
    tags::Tag,
};

fn sky(scene: &Scene) -> &Rgb32FImage {
    scene.environment.as_ref().unwrap().image.as_ref().unwrap()
}

fn first_texel(folder: &Folder, name: &str) -> Vec<u8> {
    texture(&clean(folder.with_material(&format!("map_Kd {name}"))), MapKey::BaseColor).levels[0][..3].to_vec()
}

#[test]
fn a_block_compressed_dds_is_a_map() {
    let mut header = [0u32; 32];
    header[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, 4, 4]);
    header[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DXT1")]);
    header[27] = 0x1000;
    // Two colours of 5, 6 and 5 bits, of which every texel takes the first.
    let block = [0xe0, 0xff, 0, 0, 0, 0, 0, 0];
    let folder = Folder::new();
    folder.write("a.dds", [header.map(u32::to_le_bytes).as_flattened(), &block].concat());
    assert_eq!(first_texel(&folder, "a.dds"), [255, 255, 0]);
}

#[test]
fn a_tiff_with_a_palette_is_a_map() {
    let folder = Folder::new();
    let mut palette = [0u16; 3 * 256];
    palette[7] = 65535;
    palette[2 * 256 + 7] = 257 * 40;
    let mut file = TiffEncoder::new(std::fs::File::create(folder.path("a.tif")).unwrap()).unwrap();
    let mut image = file.new_image::<Gray8>(4, 4).unwrap();
    image.encoder().write_tag(Tag::PhotometricInterpretation, 3u16).unwrap();
    image.encoder().write_tag(Tag::ColorMap, &palette[..]).unwrap();
    image.write_data(&[7; 16]).unwrap();
    assert_eq!(first_texel(&folder, "a.tif"), [255, 0, 40]);
}

#[test]
fn an_exr_is_read_whatever_its_channels_are_called() {
    let folder = Folder::new();
    let layered = [("View.AO.R", 9.0), ("View.Combined.B", 3.0), ("View.Combined.G", 2.0), ("View.Combined.R", 1.0)];
    for (channels, wanted) in [(&[("Y", 5.0)][..], [5.0; 3]), (&layered, [1.0, 2.0, 3.0])] {
        let channel = |&(name, value): &(&str, f32)| AnyChannel::new(name, FlatSamples::F32(vec![value; 32]));
        let channels = AnyChannels::sort(channels.iter().map(channel).collect());
        Image::from_channels((8, 4), channels).write().to_file(folder.path("a.exr")).unwrap();
        assert_eq!(sky(&clean(folder.load("a.exr")))[(3, 2)].0, wanted);
        assert_eq!(texture(&clean(folder.with_material("map_Kd a.exr")), MapKey::BaseColor).width, 8);
    }
}

#[test]
fn a_radiance_file_may_name_any_program() {
    let folder = Folder::new();
    let usual = folder.save("a.hdr", Rgb32FImage::from_pixel(16, 8, Rgb([4.0, 2.0, 1.0]))).read("a.hdr");
    folder.write("a.hdr", [b"#?RGBE", usual.strip_prefix(b"#?RADIANCE").unwrap()].concat());
    assert_eq!(sky(&clean(folder.load("a.hdr")))[(0, 0)].0, [4.0, 2.0, 1.0]);
}

#[test]
fn a_photograph_is_an_environment_and_should_be_a_panorama() {
    let folder = Folder::new();
    folder.save("sky.png", RgbImage::from_pixel(16, 8, Rgb([255, 188, 0])));
    assert!(Vec3::from(sky(&clean(folder.load("sky.png")))[(0, 0)].0).abs_diff_eq(Vec3::new(1.0, 0.5, 0.0), 0.01));
    folder.save("view.png", RgbImage::from_fn(64, 48, |x, y| Rgb([4 * x as u8, 5 * y as u8, 0])));
    assert_warns(&folder.load("view.png"), &["64 x 48", "2:1"]);
}

#[test]
fn a_cross_is_folded_into_a_cube() {
    let folder = Folder::new();
    for (columns, rows) in [(4, 3), (3, 4)] {
        // Each face shows half of one plus its direction.
        let face = |x: u32, y: u32| match (x / 16, y / 16) {
            (1, 0) => [0.5, 1.0, 0.5],
            (0, 1) => [0.0, 0.5, 0.5],
            (1, 1) => [0.5, 0.5, 0.0],
            (2, 1) => [1.0, 0.5, 0.5],
            (1, 2) => [0.5, 0.0, 0.5],
            (3, 1) | (1, 3) => [0.5, 0.5, 1.0],
            _ => [0.0; 3],
        };
        folder.save("cross.exr", Rgb32FImage::from_fn(16 * columns, 16 * rows, |x, y| Rgb(face(x, y))));
        let scene = clean(folder.load("cross.exr"));
        let (width, height) = sky(&scene).dimensions();
        for (x, y, direction) in [
            (0, 0, Vec3::Y),
            (0, height - 1, Vec3::NEG_Y),
            (0, height / 2, Vec3::Z),
            (width / 4, height / 2, Vec3::NEG_X),
            (width / 2, height / 2, Vec3::NEG_Z),
            (3 * width / 4, height / 2, Vec3::X),
        ] {
            assert_near3(sky(&scene)[(x, y)].0.into(), 0.5 + 0.5 * direction);
        }
    }
}

#[test]
fn a_damaged_image_gives_its_cause_once() {
    let folder = Folder::new();
    for name in ["a.png", "a.jpg", "a.tif", "a.webp"] {
        let whole = folder.flat_image(name, [9, 9, 9]).read(name);
        let warning = folder.write(name, &whole[..20]).with_material(&format!("map_Kd {name}")).warnings.concat();
        let causes = Vec::from_iter(warning.split([':', ';']));
        assert_mentions(&warning, &["cannot read the image", name]);
        assert!(causes.iter().all(|cause| causes.iter().filter(|other| *other == cause).count() == 1), "{warning}");
    }
}
