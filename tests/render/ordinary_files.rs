//! Files as modellers, scanners and CAD programs save them. Each must look like a tidy file of the same thing.

use crate::{stage::*, support::*};
use burnish::{
    Channel, Shot,
    scene::{Background, Light, LightKind, Loader, Projection, Scene, presets},
};
use glam::{DVec3, Vec3};
use image::{Rgb, RgbImage, Rgba, RgbaImage};

const GREEN: Rgba<u8> = Rgba([0, 255, 0, 255]);

/// A card with this colour map and these further MTL statements.
fn mapped_card(image: RgbaImage, statements: &str) -> Scene {
    let folder = Folder::new();
    folder.save("a.png", image).write("a.mtl", format!("newmtl m\nKd 1 1 1\nmap_Kd a.png\n{statements}"));
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{}", card_obj(UPRIGHT))).load("a.obj")
}

fn base_colors(scene: &Scene, side: u32) -> Vec<Vec3> {
    let values = channel(scene, (side, side), Channel::BaseColor);
    Vec::from_iter(values.0.pixels().filter(|pixel| pixel[3] > 0.0).map(|pixel| Vec3::from_slice(&pixel.0)))
}

/// With the studio, the framing and the effects that a bare model gets.
fn as_opened(folder: &Folder, name: &str) -> Loader {
    Loader { inputs: vec![folder.path(name)], ..Loader::default() }
}

fn picture_of(loader: &Loader) -> RgbaImage {
    srgb(&loader.load().unwrap(), shot((64, 48)))
}

fn mean_difference(one: &RgbaImage, other: &RgbaImage) -> f32 {
    one.iter().zip(other.iter()).map(|(a, b)| f32::from(a.abs_diff(*b))).sum::<f32>() / one.len() as f32
}

#[test]
fn a_colour_maps_alpha_is_a_cut_out_only_if_it_is_an_outline() {
    let coverage = |alpha: fn(u32) -> u8| {
        let scene = mapped_card(RgbaImage::from_fn(64, 64, |x, _| Rgba([0, 255, 0, alpha(x)])), "");
        channel(&scene, (16, 16), Channel::Depth).coverage()
    };
    assert_eq!(coverage(|x| if x < 16 { 255 } else { 0 }), 0.25);
    assert!(coverage(|x| [0, 0, 0, 0, 128, 255, 255, 128][x as usize % 8]) < 0.9, "thin blades");
    assert_eq!(coverage(|x| 4 * x as u8), 1.0, "gloss");
    assert_eq!(coverage(|_| 0), 1.0, "unused");
}

#[test]
fn the_colour_of_clear_texels_never_shows() {
    let leaves =
        RgbaImage::from_fn(128, 128, |x, y| if x % 13 < 8 && y % 11 < 8 { GREEN } else { Rgba([255, 0, 255, 0]) });
    for statements in ["", "map_d a.png"] {
        let scene = mapped_card(leaves.clone(), statements);
        for side in [9, 30, 300] {
            let colors = base_colors(&scene, side);
            assert!(!colors.is_empty() && colors.iter().all(|color| color.abs_diff_eq(Vec3::Y, 0.01)), "at {side}");
        }
    }
}

#[test]
fn an_atlas_filler_never_shows() {
    // Each of 8 x 8 squares has a chart of 10 texels, with 2 of padding, in a cell of 32.
    let atlas = RgbImage::from_fn(256, 256, |x, y| {
        let is_chart = (5..19).contains(&(x % 32)) && (5..19).contains(&((255 - y) % 32));
        Rgb(if is_chart { [0, 255, 0] } else { [255, 0, 255] })
    });
    let mut model = String::from("mtllib a.mtl\nusemtl m\n");
    for (column, row) in (0..64).map(|cell| (f64::from(cell % 8), f64::from(cell / 8))) {
        for (x, y) in [(0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0)] {
            let texel = |cell: f64, along: f64| (32.0 * cell + 7.0 + 10.0 * along) / 256.0;
            model += &format!("v {} {} 0\n", (column + x) / 4.0 - 1.0, (row + y) / 4.0 - 1.0);
            model += &format!("vt {} {}\n", texel(column, x), texel(row, y));
        }
        model += "f -4/-4 -3/-3 -2/-2 -1/-1\n";
    }
    let folder = Folder::new();
    folder.save("a.png", atlas).write("a.mtl", "newmtl m\nKd 1 1 1\nmap_Kd a.png").write("a.obj", model);
    for side in [3, 11, 23, 200] {
        let colors = base_colors(&folder.load("a.obj"), side);
        assert!(!colors.is_empty() && colors.iter().all(|color| color.abs_diff_eq(Vec3::Y, 0.01)), "at {side}");
    }
}

#[test]
fn udim_tiles_each_serve_their_square() {
    let folder = Folder::new();
    for (number, color) in [1011, 1012, 1001, 1002].into_iter().zip(QUARTERS) {
        let texel = Rgb(color.to_array().map(|part| 255 * part as u8));
        folder.save(&format!("skin.{number}.png"), RgbImage::from_pixel(8, 8, texel));
    }
    folder.write("a.mtl", "newmtl m\nKd 1 1 1\nmap_Kd skin.<UDIM>.png");
    folder.write("a.obj", format!("mtllib a.mtl\nusemtl m\n{}", card_obj([[0, 0], [2, 0], [2, 2], [0, 2]])));
    let colors = channel(&folder.load("a.obj"), (32, 32), Channel::BaseColor);
    for (index, color) in (0..).zip(QUARTERS) {
        assert_close(colors.at(8 + 16 * (index % 2), 8 + 16 * (index / 2)), color, 0.0, 0.01, index);
    }
}

#[test]
fn a_map_without_texture_coordinates_is_projected_with_a_warning() {
    let folder = Folder::new();
    folder.save("a.png", quarters()).write("a.mtl", "newmtl m\nKd 1 1 1\nmap_Kd a.png");
    let scene = folder
        .write("a.obj", "mtllib a.mtl\nusemtl m\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4")
        .load("a.obj");
    assert!(scene.warnings.concat().contains("no texture coordinates"));
    let colors = base_colors(&scene, 32);
    assert!(QUARTERS.iter().all(|quarter| colors.iter().any(|color| color.abs_diff_eq(*quarter, 0.01))));
}

#[test]
fn of_two_faces_back_to_back_the_one_that_faces_the_viewer_shows() {
    let folder = Folder::new();
    folder.write("a.mtl", "newmtl front\nKd 1 0 0\nnewmtl back\nKd 0 0 1");
    let corners = "mtllib a.mtl\nv -1 -1 0.1\nv 1 -1 -0.2\nv 1 1 -0.1\nv -1 1 0.2\n";
    let front = "usemtl front\nf 1 2 3 4\n";
    // The second is split along the other diagonal.
    for back in ["usemtl back\nf 3 2 1 4\n", "usemtl back\nf 4 3 2 1\n"] {
        for faces in [[front, back], [back, front]] {
            let mut scene = folder.write("a.obj", format!("{corners}{}", faces.concat())).load("a.obj");
            for (side, wanted) in [(1.0, Vec3::X), (-1.0, Vec3::Z)] {
                scene.camera = looking(DVec3::new(0.3, 0.2, 2.0) * side, DVec3::ZERO, WIDE).into();
                let colors = base_colors(&scene, 64);
                let wrong = colors.iter().filter(|color| !color.abs_diff_eq(wanted, 0.01)).count();
                assert!(colors.len() > 500 && wrong == 0, "{wrong} pixels from {side} of {faces:?}");
            }
        }
    }
}

#[test]
fn a_flat_face_stays_flat_beside_a_chamfer() {
    let ring = |half: f32, z: f32| {
        format!("v -{half} -{half} {z}\nv {half} -{half} {z}\nv {half} {half} {z}\nv -{half} {half} {z}\n")
    };
    let faces = "f 1 2 3 4\nf 5 6 2 1\nf 6 7 3 2\nf 7 8 4 3\nf 8 5 1 4\n";
    let scene = Folder::new().write("a.obj", ring(0.95, 0.0) + &ring(1.0, -0.02) + faces).load("a.obj");
    let normals = channel(&scene, (16, 16), Channel::Normal);
    normals.all().into_iter().for_each(|normal| assert_direction(normal, Vec3::Z, 0.3, "the plate"));
}

#[test]
fn a_coarse_smooth_ball_shows_no_facets_of_its_own_shadow() {
    let mut scene = stage(vec![matte(1.0)], vec![ball(0, 1.0, [0.0; 3])], vec![casting(sun(Vec3::new(1.0, 0.4, 0.2)))]);
    scene.meshes[1] = sphere(6);
    let unshadowed = radiance(&scene, (96, 96)).all();
    scene.settings.shadows = true;
    let peak = unshadowed.iter().map(|light| light.x).fold(0.0, f32::max);
    for (pixel, (found, expected)) in radiance(&scene, (96, 96)).all().into_iter().zip(unshadowed).enumerate() {
        assert_close(found, expected, 0.0, 0.03 * peak, (pixel % 96, pixel / 96));
    }
}

#[test]
fn a_far_speck_or_a_far_face_of_no_area_changes_nothing() {
    let folder = Folder::with_knot();
    let expected = picture_of(&as_opened(&folder, "knot.obj"));
    for stray in [
        "v 9e3 0 0\nv 9e3 0.01 0\nv 9e3 0 0.01\nf -3 -2 -1",
        "v 1e9 -1e9 0\nf -1 -1 -1",
        "v 0 -4 0\nf -1 -1 -1",
        "v 1e6 0 0\nv 2e6 0 0\nv 3e6 0 0\nf -3 -2 -1",
    ] {
        folder.write("stray.obj", [&folder.read("knot.obj"), stray.as_bytes()].concat());
        let difference = mean_difference(&picture_of(&as_opened(&folder, "stray.obj")), &expected);
        assert!(difference < 0.5, "{difference} with {stray}");
    }
}

#[test]
fn every_preset_looks_the_same_at_any_scale() {
    let folder = Folder::with_knot();
    for name in presets::names() {
        let at_scale = |scale: f32| {
            let sets = vec![format!("models.0.scale={scale}"), "render.method=raster".into()];
            picture_of(&Loader { material: Some(name.to_string()), sets, ..as_opened(&folder, "knot.obj") })
        };
        let expected = at_scale(1.0);
        for scale in [0.01, 100.0] {
            let difference = mean_difference(&at_scale(scale), &expected);
            assert!(difference < 0.1, "{name} differs by {difference} at {scale}");
        }
    }
}

#[test]
fn a_transparent_picture_over_white_is_the_picture_with_a_white_background() {
    let folder = Folder::with_knot();
    let mut scene = as_opened(&folder, "knot.obj").load().unwrap();
    let shot = Shot { samples: Some(4), ..shot((96, 72)) };
    scene.settings.background = Background::Transparent;
    let transparent = srgb(&scene, shot.clone());
    assert!(transparent.pixels().filter(|pixel| (20..200).contains(&pixel[3])).count() > 300, "there is a shadow");
    let on_border = |x, y| x == 0 || y == 0 || x == 95 || y == 71;
    assert!(transparent.enumerate_pixels().all(|(x, y, pixel)| !on_border(x, y) || pixel[3] == 0));

    scene.settings.background = Background::Color(Vec3::ONE);
    for (over, opaque) in transparent.pixels().zip(srgb(&scene, shot).pixels()) {
        let alpha = f32::from(over[3]) / 255.0;
        let laid = alpha * f32::from(over[1]) + (1.0 - alpha) * 255.0;
        assert!((laid - f32::from(opaque[1])).abs() < 2.5, "{over:?} over white is not {opaque:?}");
    }
}

#[test]
fn a_lamp_close_above_a_ball_casts_the_same_shadow_on_ground_of_any_size() {
    for kind in [LightKind::Point, LightKind::Spot] {
        let lamp = Light { kind, position: DVec3::new(0.1, 0.35, 0.0), outer_angle: 50.0, ..Light::default() };
        let shadows = |half_side: f64| {
            let instances = vec![ball(0, 0.05, [0.0, 0.05, 0.0]), floor(0, half_side)];
            let mut scene = stage(vec![matte(1.0)], instances, vec![casting(lamp.clone())]);
            scene.camera =
                looking(DVec3::new(0.1, 0.4, 0.3), DVec3::ZERO, Projection::Perspective { fov: 40.0 }).into();
            scene.settings.shadows = true;
            channel(&scene, (64, 64), Channel::Shadows).all()
        };
        let expected = shadows(1.0);
        let in_shadow = expected.iter().filter(|visibility| visibility.x < 0.5).count();
        for half_side in [5e3, 15e3] {
            let found = shadows(half_side);
            let changed = found.iter().zip(&expected).filter(|(a, b)| (a.x - b.x).abs() > 0.5).count();
            assert!(in_shadow > 100 && changed < in_shadow / 4, "{changed} of {in_shadow} pixels at {half_side}");
        }
    }
}
