//! Automatic exposure, white balance and the lens.

use crate::{stage::*, support::*};
use burnish::scene::{Exposure, Light, Scene, blackbody, linear_from_srgb};
use glam::Vec3;
use image::Rgba32FImage;

/// The displayed picture, decoded.
fn shown(scene: &Scene, size: (u32, u32)) -> Values {
    let codes = srgb(scene, shot(size));
    let decode = |x, y| codes[(x, y)].0.map(|code| linear_from_srgb(f32::from(code) / 255.0)).into();
    Values(Rgba32FImage::from_fn(size.0, size.1, decode))
}

#[test]
fn automatic_exposure_gives_the_same_picture_under_any_amount_of_light() {
    let under = |intensity: f32| {
        let lights = vec![Light { intensity, ..sun(Vec3::ONE) }, ambient(0.05 * intensity)];
        let mut scene = stage(vec![matte(0.5)], vec![ball(0, 0.9, [0.0; 3])], lights);
        scene.settings.exposure = Exposure::Auto;
        shown(&scene, (32, 32))
    };
    let expected = under(1.0);
    assert!((0.2..0.6).contains(&expected.middle().x), "{} is no middle grey", expected.middle());
    for intensity in [1e-7, 0.003, 70.0, 1e9] {
        assert_same_radiance(&under(intensity).all(), &expected.all(), 0.05, intensity);
    }
}

#[test]
fn a_lamp_at_the_white_balance_is_neutral() {
    for kelvin in [2000.0, 3200.0, 5000.0, 12_000.0] {
        let lamp = Light { color: blackbody(kelvin), ..ambient(0.4) };
        let mut scene = stage(vec![matte(1.0)], vec![square(0, 1.0, [0.0; 3])], vec![lamp]);
        scene.settings.white_balance = kelvin;
        assert_close(mean(&shown(&scene, (8, 8)).all()), Vec3::splat(0.4), 0.015, 0.0, kelvin);
    }
}

#[test]
fn bloom_spreads_light_without_making_or_losing_any() {
    let mut scene =
        stage(vec![emitter(Vec3::splat(0.5))], vec![square(0, 0.15, [0.1, -0.05, 0.0])], vec![ambient(0.0)]);
    for size in [(128, 128), (101, 101)] {
        let [sharp, soft, softest] = [0.0, 0.3, 1.0].map(|bloom| {
            scene.settings.bloom = bloom;
            shown(&scene, size)
        });
        for (narrower, wider) in [(&sharp, &soft), (&soft, &softest)] {
            assert_close(mean(&wider.all()), mean(&sharp.all()), 0.02, 0.0, size);
            let (center, spread) = narrower.red_spot();
            let (wider_center, wider_spread) = wider.red_spot();
            assert!(wider_center.distance(center) < 0.01 && wider_spread.cmpgt(1.05 * spread).all(), "{wider_spread}");
        }
    }
}

#[test]
fn chromatic_aberration_makes_red_larger_than_green_and_green_than_blue() {
    let mut scene = stage(vec![emitter(Vec3::splat(0.5))], vec![square(0, 100.0, [0.0; 3])], vec![ambient(0.0)]);
    scene.settings.chromatic_aberration = 1.0;
    let row = shown(&scene, (512, 4)).row(2);
    assert_close(row[256], Vec3::splat(0.5), 0.015, 0.0, "the centre has no fringe");
    let widths = mean(&row) / mean(&row).y;
    assert_close(widths, Vec3::new(1.01, 1.0, 0.99), 0.0, 0.002, "the square's width in each channel");
}
