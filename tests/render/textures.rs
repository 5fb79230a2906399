//! Maps, as they reach the G-buffer.

use crate::support::*;
use burnish::{
    Channel,
    scene::{KeyKind, Map, MapKey, Material, Scene, Texture, TextureFormat, linear_from_srgb},
};
use fastrand::Rng;
use glam::{DAffine3, DVec3, Vec3};
use image::{DynamicImage, GrayImage, ImageBuffer, Luma, Rgb, RgbImage, RgbaImage};
use std::sync::Arc;

/// What eight bits of a square root can lose.
const COLOR_STEP: f32 = 1.0 / 255.0;

/// A card whose MTL material is `statements`, in which the image is `map.png`.
fn mapped_with(uvs: [[i8; 2]; 4], statements: &str, image: impl Into<DynamicImage>) -> Scene {
    let folder = Folder::new();
    folder.save("map.png", image);
    folder.write("card.mtl", format!("newmtl card\n{statements}"));
    folder.write("card.obj", format!("mtllib card.mtl\nusemtl card\n{}", card_obj(uvs)));
    let scene = folder.load("card.obj");
    assert_eq!(scene.warnings, [""; 0]);
    scene
}

fn mapped(statements: &str, image: impl Into<DynamicImage>) -> Scene {
    mapped_with(UPRIGHT, statements, image)
}

fn flat(color: [u8; 3]) -> RgbImage {
    RgbImage::from_pixel(4, 4, color.into())
}

fn middle(scene: &Scene, shown: Channel) -> Vec3 {
    channel(scene, (8, 8), shown).middle()
}

#[test]
fn only_base_colour_and_emission_are_srgb_at_any_depth() {
    let images: [(DynamicImage, Vec3); 4] = [
        (flat([51, 102, 204]).into(), Vec3::new(0.2, 0.4, 0.8)),
        (GrayImage::from_pixel(4, 4, Luma([102])).into(), Vec3::splat(0.4)),
        (ImageBuffer::from_pixel(4, 4, Rgb([13_107u16, 26_214, 52_428])).into(), Vec3::new(0.2, 0.4, 0.8)),
        (ImageBuffer::from_pixel(4, 4, Luma([26_214u16])).into(), Vec3::splat(0.4)),
    ];
    for (image, stored) in images {
        let scene = mapped("map_Kd map.png\nmap_Ke map.png\nmap_Ps map.png", image.clone());
        let kind = image.color();
        assert_close(middle(&scene, Channel::BaseColor), stored.map(linear_from_srgb), 0.0, COLOR_STEP, kind);
        assert_close(middle(&scene, Channel::EmissionColor), stored.map(linear_from_srgb), 0.03, 0.0, kind);
        assert_close(middle(&scene, Channel::SheenColor), stored, 0.0, COLOR_STEP, kind);
    }
}

#[test]
fn a_16_bit_map_keeps_more_than_8_bits() {
    let between_codes = 100.5 / 255.0;
    let scene = mapped("map_Pr map.png", ImageBuffer::from_pixel(4, 4, Luma([(between_codes * 65_535.0) as u16])));
    assert_close(middle(&scene, Channel::Roughness), Vec3::splat(between_codes), 0.0, 0.1 / 255.0, "roughness");
}

#[test]
fn a_distant_checkerboard_is_its_mean_in_linear_light() {
    let board = RgbImage::from_fn(256, 256, |x, y| [255 * ((x / 2 + y / 2) % 2) as u8; 3].into());
    for found in channel(&mapped("map_Kd map.png", board), (11, 11), Channel::BaseColor).all() {
        assert_close(found, Vec3::splat(0.5), 0.0, 0.01, "minified");
    }
}

#[test]
fn a_cut_out_keeps_its_coverage_at_a_distance() {
    // Specks three texels wide, which plain mipmaps would fade to nothing.
    let is_solid = |x: u32, y: u32| Rng::with_seed(u64::from(x / 3 * 1000 + y / 3) << 20).f32() < 0.25;
    let leaves = RgbaImage::from_fn(512, 512, |x, y| [255, 255, 255, 255 * u8::from(is_solid(x, y))].into());
    let solid = leaves.pixels().filter(|pixel| pixel[3] > 0).count() as f32 / (512.0 * 512.0);
    let scene = mapped("map_d map.png", leaves);
    for side in [512, 128, 64, 32] {
        let coverage = channel(&scene, (side, side), Channel::Depth).coverage();
        assert!((coverage - solid).abs() < 0.03, "{coverage} at {side} pixels, of {solid}");
    }
}

#[test]
fn a_cut_out_shows_what_is_behind_it() {
    let mut scene =
        mapped("Kd 1 0 0\nmap_d map.png", GrayImage::from_fn(32, 32, |x, _| Luma([255 * u8::from(x < 16)])));
    scene.meshes.push(card());
    scene.materials.push(Material { base_color: Vec3::Z, ..Material::default() });
    scene.instances.push(instance(1, 1, 1.0, DVec3::NEG_Z));
    let picture = radiance(&scene, (8, 8));
    assert_eq!((picture.at(2, 4).max_position(), picture.at(6, 4).max_position()), (0, 2));
}

#[test]
fn a_normal_map_has_red_along_u_and_green_along_v() {
    let image = flat([179, 204, 230]);
    let decoded = Vec3::new(179.0, 204.0, 230.0) / 127.5 - 1.0;
    let mirror = Vec3::new(-1.0, 1.0, 1.0);
    for (uvs, statement, expected) in [
        (UPRIGHT, "norm map.png", decoded),
        (UPRIGHT, "map_Bump map.png", decoded),
        (UPRIGHT, "map_Bump -bm 0.5 map.png", decoded * Vec3::new(0.5, 0.5, 1.0)),
        (UPRIGHT, "norm -s -1 1 map.png", decoded * mirror),
        (MIRRORED, "norm map.png", decoded * mirror),
    ] {
        assert_direction(
            middle(&mapped_with(uvs, statement, image.clone()), Channel::Normal),
            expected,
            0.2,
            statement,
        );
    }
    let mut scene = mapped("norm map.png", image);
    scene.instances[0].world_from_model = DAffine3::from_scale(mirror.as_dvec3());
    assert_direction(middle(&scene, Channel::Normal), decoded * mirror, 0.2, "a mirrored instance");
}

#[test]
fn a_height_map_leans_the_normal_downhill_in_proportion_to_bm() {
    let ramp = |rise: fn(u32, u32) -> u32| ImageBuffer::from_fn(32, 32, |x, y| Luma([2048 * rise(x, y) as u16]));
    for (uvs, image, downhill) in [
        (UPRIGHT, ramp(|x, _| x), Vec3::NEG_X),
        (UPRIGHT, ramp(|_, y| 31 - y), Vec3::NEG_Y),
        (MIRRORED, ramp(|x, _| x), Vec3::X),
        (MIRRORED, ramp(|_, y| 31 - y), Vec3::NEG_Y),
    ] {
        let [gentle, steep] = [5, 15].map(|bm| {
            let scene = mapped_with(uvs, &format!("bump map.png -bm {bm}"), image.clone());
            let normal = channel(&scene, (32, 32), Channel::Normal).middle();
            normal.with_z(0.0) / normal.z
        });
        assert_direction(steep.normalize(), downhill, 0.5, uvs);
        assert_close(steep, 3.0 * gentle, 0.01, 1e-3, uvs);
    }
}

#[test]
fn a_map_is_sampled_at_uv_times_s_plus_o() {
    // The quarter of the image that each cell of the card shows, row by row from the top.
    let cases: [(&str, &[&[usize]]); 5] = [
        ("", &[&[0, 1], &[2, 3]]),
        ("-s 2 3", &[&[0, 1, 0, 1], &[2, 3, 2, 3], &[0, 1, 0, 1], &[2, 3, 2, 3], &[0, 1, 0, 1], &[2, 3, 2, 3]]),
        ("-o 0.5", &[&[1, 0], &[3, 2]]),
        ("-s 1 0.5 1 -o 0 0.5 0", &[&[0, 1], &[0, 1]]),
        ("-clamp on -s 2 2", &[&[0, 1, 1, 1], &[0, 1, 1, 1], &[0, 1, 1, 1], &[2, 3, 3, 3]]),
    ];
    for (options, rows) in cases {
        let colors = channel(&mapped(&format!("map_Kd {options} map.png"), quarters()), (96, 96), Channel::BaseColor);
        for (y, row) in rows.iter().enumerate() {
            for (x, &quarter) in row.iter().enumerate() {
                let [x, y] = [(x, row.len()), (y, rows.len())].map(|(cell, of)| (48 * (2 * cell + 1) / of) as u32);
                assert_eq!(colors.at(x, y), QUARTERS[quarter], "{options:?} at {x}, {y}");
            }
        }
    }
}

#[test]
fn a_material_takes_every_map_at_once() {
    let folder = Folder::new();
    let mut maps = String::new();
    let mut unmapped = Material::default();
    for (index, map) in (0..).zip(MapKey::ALL) {
        let code: u8 = 70 + 7 * index;
        let is_normal = matches!(map, MapKey::Normal | MapKey::CoatNormal);
        folder.save(&format!("{map}.png"), flat(if is_normal { [128, 128, 255] } else { [code; 3] }));
        if map == MapKey::Specular {
            unmapped.specular_color *= f32::from(code) / 255.0;
        }
        maps += &format!("maps.{map} = '{map}.png'\n");
        let Some(key) = map.material_key() else { continue };
        let value = match (map, key.kind, f32::from(code) / 255.0) {
            (MapKey::BaseColor | MapKey::EmissionColor, _, stored) => linear_from_srgb(stored),
            (_, KeyKind::Angle, stored) => (360.0 * stored + 180.0) % 360.0 - 180.0,
            (MapKey::IridescenceThickness, _, stored) => unmapped.iridescence_thickness * stored,
            (_, _, stored) => stored,
        };
        key.set(&mut unmapped, value.into()).unwrap();
    }
    folder.write("card.obj", card_obj(UPRIGHT));
    let model = "models = [{ path = 'card.obj', material = 'all' }]";
    folder.write("scene.toml", format!("{model}\n[materials.all]\nalpha_cutoff = 0.1\n{maps}"));
    let mut scene = folder.load("scene.toml");
    scene.lights.push(ambient(0.5));
    assert_eq!(scene.materials[0].maps.len(), MapKey::ALL.len());

    let expected = Scene { materials: vec![Material { alpha_cutoff: Some(0.1), ..unmapped }], ..scene.clone() };
    for key in MapKey::ALL.iter().filter_map(|map| map.material_key()) {
        let shown = key.name.parse().unwrap();
        // Either may round to the next code, which for emission is 4%.
        let relative = if shown == Channel::EmissionColor { 0.045 } else { 1e-3 };
        assert_close(middle(&scene, shown), middle(&expected, shown), relative, COLOR_STEP, key.name);
    }
    assert_same_radiance(&radiance(&scene, (4, 4)).all(), &radiance(&expected, (4, 4)).all(), 0.03, "lit");
}

#[test]
fn a_model_takes_2000_materials_and_500_textures() {
    let folder = Folder::new();
    let mut obj = "mtllib many.mtl\nvt 0.5 0.5\n".to_owned();
    let mut mtl = String::new();
    let color = |texture: u32| [texture % 8, texture / 8 % 8, texture / 64].map(|step| 31 + 32 * step as u8);
    (0..500).for_each(|texture| _ = folder.save(&format!("{texture}.png"), flat(color(texture))));
    let roughness = |index: u32| index as f32 / 2000.0;
    for index in 0..2000 {
        mtl += &format!("newmtl m{index}\nPr {}\nmap_Kd {}.png\n", roughness(index), index % 500);
        for (dx, dy) in [(0, 1), (1, 1), (1, 0), (0, 0)] {
            obj +=
                &format!("v {} {} 0\n", (index % 50 + dx) as f32 / 20.0 - 1.25, 1.0 - (index / 50 + dy) as f32 / 20.0);
        }
        obj += &format!("usemtl m{index}\nf -4/1 -3/1 -2/1 -1/1\n");
    }
    folder.write("many.mtl", mtl);
    folder.write("many.obj", obj);
    let scene = folder.load("many.obj");
    assert_eq!((scene.materials.len(), scene.textures.len()), (2000, 500));
    let [colors, roughnesses] = [Channel::BaseColor, Channel::Roughness].map(|shown| channel(&scene, (50, 40), shown));
    for index in 0..2000 {
        let expected = Vec3::from(color(index % 500).map(|code| linear_from_srgb(f32::from(code) / 255.0)));
        assert_close(colors.at(index % 50, index / 50), expected, 0.01, COLOR_STEP, index);
        assert_close(roughnesses.at(index % 50, index / 50), Vec3::splat(roughness(index)), 0.0, 2e-4, index);
    }
}

#[test]
fn an_image_past_the_devices_limit_is_scaled_down_with_a_warning() {
    // Wider than any device takes, and so than any file may be.
    const WIDTH: u32 = 1 << 17;
    let texels = (0..WIDTH).flat_map(|x| if x < WIDTH / 2 { [255, 0, 0, 255] } else { [0, 0, 255, 255] }).collect();
    let texture =
        Texture { path: "wide.png".into(), ..Texture::from_texels(TextureFormat::Rgba8Srgb, WIDTH, 1, texels) };
    let maps = [(MapKey::BaseColor, Map::default())].into();
    let material = Material { base_color: Vec3::ONE, maps, ..Material::default() };
    let colors =
        channel(&Scene { textures: vec![Arc::new(texture)], ..cards(vec![material]) }, (32, 32), Channel::BaseColor);
    assert_eq!([colors.at(8, 16), colors.at(24, 16)], [Vec3::X, Vec3::Z]);
    let warnings = renderer().take_warnings();
    assert!(warnings.iter().any(|text| text.contains("wide.png") && text.contains("scaled down")), "{warnings:?}");
}
