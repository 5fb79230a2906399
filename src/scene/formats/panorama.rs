//! An image file as an environment: an equirectangular panorama, or a cube that is unfolded as a cross.

use std::{
    f32::consts::{PI, TAU},
    path::Path,
};

use anyhow::Result;
use glam::{UVec2, Vec2, Vec3};
use image::Rgb32FImage;
use rayon::prelude::*;

use super::{files::Files, images};
use crate::scene::data::{linear_from_srgb, messages::Warnings};

/// Its radiance is finite and not negative.
pub fn read(files: &Files, path: &Path, warnings: &mut Warnings) -> Result<Rgb32FImage> {
    let image = images::decode(files, path)?;
    let is_linear = images::is_float(&image);
    let mut radiance = image.into_rgb32f();
    radiance.par_iter_mut().for_each(|value| {
        *value = match *value {
            encoded if !is_linear => linear_from_srgb(encoded),
            // A sun that overflowed a half-float file is as bright as such a file can say.
            f32::INFINITY => half::f16::MAX.into(),
            linear => linear.max(0.0),
        }
    });
    if let Some(cross) = Cross::of(&radiance) {
        return Ok(cross.to_panorama());
    }
    let (width, height) = radiance.dimensions();
    if width.abs_diff(2 * height) > 2 + width / 50 {
        let message = format!(
            "{} is {width} x {height}, but an environment must be a 2:1 panorama or a cube's cross; it is stretched \
             to 2:1",
            path.display()
        );
        warnings.add("environment's shape", message);
    }
    Ok(radiance)
}

/// A cube seen from inside. -Z is at the crossing, with +Y above it and +X to its right. +Z ends the longer arm.
struct Cross<'a> {
    image: &'a Rgb32FImage,
    /// Of a face, in texels.
    side: u32,
}

impl<'a> Cross<'a> {
    /// A cross is 4 x 3 or 3 x 4 faces. Unlike a photograph of that shape, it is blank beside its arms.
    fn of(image: &'a Rgb32FImage) -> Option<Self> {
        let size = UVec2::from(image.dimensions());
        let side = size.max_element() / 4;
        let has_shape = side > 0 && size.max_element() == 4 * side && size.min_element() == 3 * side;
        let is_blank = |column: u32, row: u32| {
            let texel = |x: u32, y: u32| Vec3::from(image[(column * side + x, row * side + y)].0);
            let first = texel(side / 2, side / 2);
            // The margin allows for the ringing of a JPEG.
            let inner = || (side / 4..side - side / 4).step_by((side as usize / 32).max(1));
            inner().all(|y| inner().all(|x| texel(x, y).abs_diff_eq(first, 0.01)))
        };
        (has_shape && is_blank(0, 0) && is_blank(2, 0) && is_blank(0, 2) && is_blank(2, 2))
            .then_some(Self { image, side })
    }

    fn to_panorama(&self) -> Rgb32FImage {
        // A face's texels are narrowest at its edges, where they are as wide as these.
        let height = (self.side as f32 * PI).min(4096.0) as u32;
        let mut panorama = Rgb32FImage::new(2 * height, height);
        panorama.par_chunks_mut(6 * height as usize).enumerate().for_each(|(y, row)| {
            let (across, up) = (PI * (y as f32 + 0.5) / height as f32).sin_cos();
            for (x, texel) in row.chunks_mut(3).enumerate() {
                let (right, ahead) = (TAU * ((x as f32 + 0.5) / (2 * height) as f32 - 0.5)).sin_cos();
                self.radiance(Vec3::new(across * right, up, -across * ahead)).write_to_slice(texel);
            }
        });
        panorama
    }

    fn radiance(&self, direction: Vec3) -> Vec3 {
        let Vec3 { x, y, z } = direction / direction.abs().max_element();
        let is_level = self.image.width() > self.image.height();
        // The face's column and row, and the place on it from -1 to 1, rightwards and downwards.
        let (face, place) = match direction.abs().max_position() {
            0 if x < 0.0 => (UVec2::new(0, 1), Vec2::new(-z, -y)),
            0 => (UVec2::new(2, 1), Vec2::new(z, -y)),
            1 if y > 0.0 => (UVec2::new(1, 0), Vec2::new(x, -z)),
            1 => (UVec2::new(1, 2), Vec2::new(x, z)),
            _ if z < 0.0 => (UVec2::new(1, 1), Vec2::new(x, -y)),
            _ if is_level => (UVec2::new(3, 1), Vec2::new(-x, -y)),
            _ => (UVec2::new(1, 3), Vec2::new(x, y)),
        };
        let last = self.side - 1;
        let within = ((place + 1.0) / 2.0 * self.side as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(last as f32));
        let texel = |x: u32, y: u32| {
            let at = face * self.side + (within.as_uvec2() + UVec2::new(x, y)).min(UVec2::splat(last));
            Vec3::from(self.image[at.into()].0)
        };
        let row = |y: u32| texel(0, y).lerp(texel(1, y), within.x.fract());
        row(0).lerp(row(1), within.y.fract())
    }
}
