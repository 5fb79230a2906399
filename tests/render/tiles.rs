//! A large picture is drawn in tiles, which must not show.

use crate::support::*;
use burnish::{
    Channel, GpuOptions, Picture, Renderer, Shot,
    scene::{Exposure, Loader, Scene},
};
use glam::UVec2;
use image::RgbaImage;

/// Neither side is a multiple of the tiles' stride of 3.
const SIZE: (u32, u32) = (322, 181);

fn built_in(name: &str) -> Scene {
    Loader { inputs: vec![name.into()], ..Loader::default() }.load().unwrap()
}

fn tiling_renderer() -> Renderer {
    let mut renderer = Renderer::new(&GpuOptions { validate: true, ..GpuOptions::default() }).unwrap();
    renderer.most_frame_pixels = 7000;
    renderer
}

#[test]
fn tiles_put_every_surface_and_texel_where_one_frame_does() {
    let scene = built_in("translucent");
    let mut tiling = tiling_renderer();
    for shown in [Channel::Depth, Channel::BaseColor] {
        let shot = Shot { channel: Some(shown), linear: true, ..shot(SIZE) };
        let Picture::Linear(tiled) = tiling.render(&scene, &shot).unwrap() else { panic!("it is not linear") };
        let pixels = Values(tiled).all().into_iter().zip(linear(&scene, shot).all());
        let moved = pixels.filter(|(found, expected)| !found.abs_diff_eq(*expected, 0.03)).count();
        assert!(moved < 60, "{moved} pixels of {shown}");
    }
    let pixel = UVec2::new(200, 130);
    let found = tiling.probe(&scene, &shot(SIZE), pixel).unwrap().unwrap();
    let expected = renderer().probe(&scene, &shot(SIZE), pixel).unwrap().unwrap();
    assert!(found.position.abs_diff_eq(expected.position, 1e-3));
}

/// The mean of the green codes in each tile.
fn tile_means(picture: &RgbaImage) -> Vec<f32> {
    let mean = |tile: u32| {
        let own = picture.enumerate_pixels().filter(|&(x, y, _)| x % 3 + 3 * (y % 3) == tile && x < 321 && y < 180);
        own.map(|(_, _, pixel)| f32::from(pixel[1])).sum::<f32>() / (107.0 * 60.0)
    };
    (0..9).map(mean).collect()
}

#[test]
fn tiles_leave_no_grid_under_any_effect() {
    let mut scene = built_in("showcase");
    scene.settings.bloom = 0.2;
    scene.settings.exposure = Exposure::Auto;
    let shot = Shot { samples: Some(2), ..shot(SIZE) };
    let tiled = codes(tiling_renderer().render(&scene, &shot).unwrap());
    let whole = srgb(&scene, shot);
    let offsets = Vec::from_iter(tile_means(&tiled).iter().zip(tile_means(&whole)).map(|(a, b)| a - b));
    // Under half a code, a difference between tiles is lost in the dither.
    assert!(offsets.iter().all(|offset| (offset - offsets[0]).abs() < 0.5 && offset.abs() < 1.5), "{offsets:?}");
}

#[test]
fn the_devices_memory_is_that_of_a_tile() {
    let scene = built_in("showcase");
    let mut tiling = tiling_renderer();
    let mut bytes_after = |size| {
        tiling.render(&scene, &shot(size)).unwrap();
        tiling.allocated_bytes()
    };
    let small = bytes_after((100, 70));
    let large = bytes_after((600, 420));
    assert!(large < small + (1 << 20), "{small} bytes, and then {large}");
}
