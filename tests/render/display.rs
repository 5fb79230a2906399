//! From radiance to sRGB codes: exposure, the tone maps by their authors' formulas, dither and backgrounds.

use crate::support::*;
use burnish::{
    Shot,
    scene::{Background, Exposure, ToneMap},
};
use fastrand::Rng;
use glam::{DVec3, Mat3, Vec3};
use strum::VariantArray;

/// Half a code of rounding, under half a code of dither, and a half float's rounding.
const CODES: f32 = 1.1;

fn code(linear: f32) -> f32 {
    let linear = linear.clamp(0.0, 1.0);
    255.0 * if linear <= 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

fn rgb(pixel: &image::Rgba<u8>) -> Vec3 {
    Vec3::from_slice(&pixel.0.map(f32::from))
}

/// Khronos 2024.
fn pbr_neutral(color: Vec3) -> Vec3 {
    let darkest = color.min_element();
    let color = color - if darkest < 0.08 { darkest - 6.25 * darkest * darkest } else { 0.04 };
    let peak = color.max_element();
    let start = 0.8 - 0.04;
    if peak < start {
        return color;
    }
    let new_peak = 1.0 - (1.0f32 - start).powi(2) / (peak + 1.0 - 2.0 * start);
    (color * new_peak / peak).lerp(Vec3::splat(new_peak), 1.0 - 1.0 / (0.15 * (peak - new_peak) + 1.0))
}

/// Wrensch 2023.
fn agx(color: Vec3) -> Vec3 {
    let inset = Mat3::from_cols_array_2d(&[
        [0.84248, 0.04233, 0.04238],
        [0.07843, 0.87847, 0.07843],
        [0.07922, 0.07917, 0.87914],
    ]);
    let least = -12.47393;
    let most = 4.026069;
    let contrast = |part: f32| {
        let x = (part.log2().clamp(least, most) - least) / (most - least);
        [-0.00232, 0.1191, 0.4298, -6.868, 31.96, -40.14, 15.5].iter().zip(0..).map(|(c, n)| c * x.powi(n)).sum()
    };
    (inset.inverse() * (inset * color).map(contrast)).max(Vec3::ZERO).powf(2.2)
}

/// Hill 2016.
fn aces(color: Vec3) -> Vec3 {
    let times = |rows: [[f32; 3]; 3], color: Vec3| Vec3::from(rows.map(|row| Vec3::from(row).dot(color)));
    let x = times([[0.59719, 0.35458, 0.04823], [0.076, 0.90834, 0.01566], [0.0284, 0.13383, 0.83777]], color);
    let fitted = (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081);
    times([[1.60475, -0.53108, -0.07367], [-0.10208, 1.10813, -0.00605], [-0.00327, -0.07276, 1.07602]], fitted)
}

#[test]
fn each_tone_map_follows_its_formula_after_exposure() {
    let mut rng = Rng::with_seed(1);
    let color = |step: u8| (f32::from(step) / 4.0 - 11.0 + 3.0 * random_color(&mut rng)).exp2();
    let mut scene = glowing((0..64).map(color));
    let emitted = radiance(&scene, (8, 8)).all();
    scene.settings.exposure = Exposure::Stops(1.0);
    for &tone_map in ToneMap::VARIANTS {
        scene.settings.tone_map = tone_map;
        let formula = match tone_map {
            ToneMap::PbrNeutral => pbr_neutral,
            ToneMap::Agx => agx,
            ToneMap::Aces => aces,
            ToneMap::Reinhard => |color| color / (1.0 + color),
            ToneMap::None => |color| color,
        };
        // One sample is tone-mapped as it is lit, and several in a pass of their own.
        for samples in [1, 2] {
            let picture = srgb(&scene, Shot { samples: Some(samples), ..shot((8, 8)) });
            for (found, &color) in picture.pixels().zip(&emitted) {
                assert_close(rgb(found), formula(2.0 * color).map(code), 0.0, CODES, (tone_map, samples, color));
            }
        }
    }
}

#[test]
fn a_linear_picture_is_before_exposure_and_tone_mapping() {
    // The second is past a half float's range unless it is exposed first.
    for (emission, stops) in [(0.25, 3.0), (1_048_576.0, -20.0)] {
        let mut scene = glowing([Vec3::splat(emission)]);
        scene.settings.exposure = Exposure::Stops(stops);
        scene.settings.tone_map = ToneMap::Aces;
        assert_close(radiance(&scene, (2, 2)).middle(), Vec3::splat(emission), HALF_FLOAT, 0.0, stops);
    }
}

#[test]
fn dither_keeps_a_shade_between_two_codes() {
    let mut scene = glowing([Vec3::ONE]);
    for shade in [0.001f32, 0.0125, 0.18, 0.5, 0.9] {
        scene.settings.exposure = Exposure::Stops(shade.log2());
        let found = Vec::from_iter(srgb(&scene, shot((32, 32))).pixels().map(|pixel| f32::from(pixel[1])));
        let mean = found.iter().sum::<f32>() / found.len() as f32;
        assert!((mean - code(shade)).abs() < 0.1, "a mean of {mean} for {}", code(shade));
        assert!(found.iter().all(|found| (found - code(shade)).abs() < 1.0));
    }
}

#[test]
fn black_and_white_stay_flat() {
    for (level, expected) in [(0.0, [0, 0, 0, 255]), (1.0, [255; 4])] {
        assert!(srgb(&glowing([Vec3::splat(level)]), shot((32, 32))).pixels().all(|pixel| pixel.0 == expected));
    }
}

#[test]
fn the_background_is_black_a_colour_or_transparent() {
    let mut scene = glowing([Vec3::ONE]);
    scene.instances = vec![instance(0, 0, 0.5, DVec3::ZERO)];
    let color = Vec3::new(0.5, 0.2, 0.05);
    for (background, expected, alpha) in [
        (Background::Environment, Vec3::ZERO, 255),
        (Background::Color(color), color, 255),
        (Background::Transparent, Vec3::ZERO, 0),
    ] {
        scene.settings.background = background;
        for samples in [1, 2] {
            let picture = srgb(&scene, Shot { samples: Some(samples), ..shot((8, 8)) });
            assert_close(rgb(&picture[(0, 0)]), expected.map(code), 0.0, CODES, (background, samples));
            assert_eq!((picture[(0, 0)][3], picture[(4, 4)].0), (alpha, [255; 4]), "{background:?}");
        }
    }
}
