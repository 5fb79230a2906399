//! The sRGB curve and the colour of a black body.

use std::sync::LazyLock;

use glam::{DVec3, Vec3, dvec3};

/// IEC 61966-2-1.
pub fn linear_from_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub fn srgb_from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// The colour of a black body in linear Rec. 709, at a luminance of 1. Below about 1,900 K it is clipped to the gamut.
pub fn blackbody(kelvin: f32) -> Vec3 {
    const SECOND_RADIATION_CONSTANT_NM_K: f64 = 1.438_777e7;
    static OBSERVER: LazyLock<Vec<(f64, DVec3)>> =
        LazyLock::new(|| (380..=780).step_by(5).map(f64::from).map(|nm| (nm, observer(nm))).collect());

    let kelvin = f64::from(kelvin.max(500.0)).min(1e6);
    let planck = |nm: f64| nm.powi(-5) / (SECOND_RADIATION_CONSTANT_NM_K / (nm * kelvin)).exp_m1();
    let xyz: DVec3 = OBSERVER.iter().map(|&(nm, response)| response * planck(nm)).sum();
    let rgb = dvec3(
        xyz.dot(dvec3(3.240_970, -1.537_383, -0.498_611)),
        xyz.dot(dvec3(-0.969_244, 1.875_968, 0.041_555)),
        xyz.dot(dvec3(0.055_630, -0.203_977, 1.056_972)),
    )
    .max(DVec3::ZERO);
    (rgb / rgb.dot(dvec3(0.2126, 0.7152, 0.0722))).as_vec3()
}

/// The CIE 1931 colour matching functions, by the multi-lobe fit of Wyman, Sloan and Shirley (2013).
fn observer(nm: f64) -> DVec3 {
    let lobe = |peak: f64, below: f64, above: f64| {
        let t = (nm - peak) * if nm < peak { below } else { above };
        (-0.5 * t * t).exp()
    };
    dvec3(
        0.362 * lobe(442.0, 0.0624, 0.0374) + 1.056 * lobe(599.8, 0.0264, 0.0323) - 0.065 * lobe(501.1, 0.0490, 0.0382),
        0.821 * lobe(568.8, 0.0213, 0.0247) + 0.286 * lobe(530.9, 0.0613, 0.0322),
        1.217 * lobe(437.0, 0.0845, 0.0278) + 0.681 * lobe(459.0, 0.0385, 0.0725),
    )
}
