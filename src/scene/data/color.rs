//! The sRGB curve and the colour of a black body.

use glam::{DVec3, Vec3, dvec3};

/// IEC 61966-2-1.
pub fn linear_from_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

/// The inverse of [`linear_from_srgb`].
pub fn srgb_from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

/// The colour of a black body in linear Rec. 709, at a luminance of 1. Below about 1,900 K it is clipped to the gamut.
pub fn blackbody(kelvin: f32) -> Vec3 {
    // The Planckian locus in CIE 1960 coordinates, by Krystek (1985). It is fitted up to 15,000 K and levels off after.
    let t = f64::from(kelvin.max(1000.0)).min(1e6);
    let quadratic = |a: f64, b: f64, c: f64| a + t * (b + t * c);
    let u =
        quadratic(0.860_117_757, 1.541_182_54e-4, 1.286_412_12e-7) / quadratic(1.0, 8.424_202_35e-4, 7.081_451_63e-7);
    let v =
        quadratic(0.317_398_726, 4.228_062_45e-5, 4.204_816_91e-8) / quadratic(1.0, -2.897_418_16e-5, 1.614_560_53e-7);
    let xyz = dvec3(3.0 * u, 2.0 * v, 4.0 - u - 10.0 * v);
    let rgb = dvec3(
        xyz.dot(dvec3(3.240_970, -1.537_383, -0.498_611)),
        xyz.dot(dvec3(-0.969_244, 1.875_968, 0.041_555)),
        xyz.dot(dvec3(0.055_630, -0.203_977, 1.056_972)),
    )
    .max(DVec3::ZERO);
    (rgb / rgb.dot(dvec3(0.2126, 0.7152, 0.0722))).as_vec3()
}
