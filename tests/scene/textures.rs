//! Image formats, colour spaces, mip chains and cut-outs.

use burnish::scene::{MapKey, TextureFormat};
use half::f16;
use image::{GrayImage, ImageBuffer, ImageFormat, Luma, Rgb, Rgb32FImage, RgbImage, Rgba, RgbaImage};

use crate::support::*;

#[test]
fn every_format_is_read_upright_and_told_by_its_content() {
    let image = RgbImage::from_fn(16, 16, |_, y| Rgb([if y < 8 { 240 } else { 16 }; 3]));
    let folder = Folder::new();
    image.save_with_format(folder.path("jpeg.png"), ImageFormat::Jpeg).unwrap();
    for name in ["a.png", "a.tga", "a.bmp", "a.tif", "a.webp", "a.jpg"] {
        folder.save(name, image.clone());
    }
    for name in ["a.png", "a.tga", "a.bmp", "a.tif", "a.webp", "a.jpg", "jpeg.png"] {
        let scene = clean(folder.with_material(&format!("map_Kd {name}")));
        let texels = &texture(&scene, MapKey::BaseColor).levels[0];
        assert!(texels[0] > 230 && texels[texels.len() - 2] < 26, "{name}");
    }
}

#[test]
fn mips_average_light_for_colour_and_values_for_data() {
    let folder = Folder::new();
    folder.save("a.png", GrayImage::from_fn(8, 2, |x, _| Luma([[0, 255][x as usize % 2]])));
    let scene = clean(folder.with_material("map_Kd a.png\nmap_Ke a.png\nmap_Pr a.png\nmap_Pm a.png\nmap_Ps a.png"));
    assert_eq!(scene.textures.len(), 3);
    let smallest = |key| (texture(&scene, key).format, texture(&scene, key).levels[3].clone());
    assert_eq!(smallest(MapKey::BaseColor), (TextureFormat::Rgba8Srgb, vec![188, 188, 188, 255]));
    assert_eq!(smallest(MapKey::SheenColor), (TextureFormat::Rgba8, vec![128, 128, 128, 255]));
    assert_eq!(smallest(MapKey::Roughness), (TextureFormat::R8, vec![128]));
}

#[test]
fn odd_sizes_lose_no_texel() {
    let folder = Folder::new();
    folder.save("a.png", ImageBuffer::from_fn(7, 5, |x, y| Luma([if (x, y) == (6, 4) { 35_000u16 } else { 0 }])));
    let scene = folder.with_material("map_Pr a.png");
    let texture = texture(&scene, MapKey::Roughness);
    assert_eq!(texture.format, TextureFormat::R16);
    assert_eq!(Vec::from_iter(texture.levels.iter().map(Vec::len)), [70, 12, 2]);
    assert_eq!(texture.levels[2], 1000u16.to_ne_bytes());
}

#[test]
fn deep_images_keep_their_precision() {
    let folder = Folder::new();
    folder.save("a.png", ImageBuffer::from_pixel(2, 2, Rgb([32_768u16, 32_769, 65_535])));
    folder.save("a.exr", Rgb32FImage::from_pixel(2, 2, Rgb([12.5, f32::NAN, -1.0])));
    let scene = clean(folder.with_material("map_Kd a.png\nnorm a.png\nmap_Ke a.exr"));
    let words =
        |key| Vec::from_iter(texture(&scene, key).levels[1].as_chunks().0.iter().map(|&word| u16::from_ne_bytes(word)));
    assert_eq!(words(MapKey::Normal), [32_768, 32_769, 65_535, 65_535]);
    assert_eq!(words(MapKey::BaseColor)[0], f16::from_f32(0.21405).to_bits());
    assert_eq!(words(MapKey::EmissionColor), [12.5, 0.0, 0.0, 1.0].map(|value| f16::from_f32(value).to_bits()));
}

#[test]
fn a_leaf_is_cut_out_and_keeps_its_coverage() {
    let mut random = fastrand::Rng::with_seed(1);
    let folder = Folder::new();
    folder.save(
        "specks.png",
        RgbaImage::from_fn(128, 128, |_, _| Rgba([9, 9, 9, if random.f32() < 0.25 { 255 } else { 0 }])),
    );
    folder.save("fence.png", GrayImage::from_fn(128, 128, |x, _| Luma([if x % 4 == 0 { 255 } else { 0 }])));
    for name in ["specks.png", "fence.png"] {
        let scene = clean(folder.with_material(&format!("map_d {name}")));
        assert_eq!(scene.materials[0].alpha_cutoff, Some(0.5));
        for level in &texture(&scene, MapKey::Opacity).levels[..5] {
            let coverage = level.iter().filter(|&&alpha| alpha >= 128).count() as f32 / level.len() as f32;
            assert!((coverage - 0.25).abs() < 0.04, "{name}: {coverage} of {}", level.len());
        }
    }
}

#[test]
fn soft_edges_are_cut_out_but_a_pane_is_not() {
    let folder = Folder::new();
    let disc = |x: u32, y: u32| (255.0 * (20.0 - (x as f32 - 32.0).hypot(y as f32 - 32.0))) as u8;
    folder.save("disc.png", GrayImage::from_fn(64, 64, |x, y| Luma([disc(x, y)])));
    folder.save("pane.png", GrayImage::from_fn(64, 64, |x, y| Luma([if x < 16 && y < 16 { 80 } else { 255 }])));
    assert_eq!(folder.with_material("map_d disc.png").materials[0].alpha_cutoff, Some(0.5));
    assert_eq!(folder.with_material("map_d pane.png").materials[0].alpha_cutoff, None);
}

#[test]
fn an_image_past_the_limit_is_refused_from_its_header() {
    let scene = Folder::new().write("a.pgm", "P5 30000 30000 255 ").with_material("map_Kd a.pgm");
    assert_warns(&scene, &["a.pgm", "30000 x 30000", "limit"]);
}

#[test]
fn thousands_of_materials_share_hundreds_of_textures() {
    let folder = Folder::new();
    for image in 0..500 {
        folder.flat_image(&format!("{image}.png"), [image as u8; 3]);
    }
    folder.write("m.mtl", String::from_iter((0..2000).map(|i| format!("newmtl m{i}\nmap_Kd {}.png\n", i % 500))));
    let faces = String::from_iter((0..2000).map(|i| format!("usemtl m{i}\n{FACE}")));
    let scene = clean(folder.write("m.obj", format!("mtllib m.mtl\n{SQUARE}{faces}")).load("m.obj"));
    assert_eq!((scene.materials.len(), scene.textures.len()), (2000, 500));
    assert_eq!(scene.textures[material(&scene, "m1623").maps[&MapKey::BaseColor].texture].levels[0][0], 123);
}
