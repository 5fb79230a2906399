//! An environment on the device, prefiltered for every roughness. See `shaders/lib/environment.glsl`.

use super::{bright_parts::BrightParts, irradiance::Irradiance, panorama::Level};
use crate::{
    gpu::{Format, Image, ImageSpec, Recorder, Shape},
    shaders::{self, GLOSSY_LEVELS, Sun},
};
use anyhow::{Result, ensure};
use glam::{UVec2, UVec3, Vec3};
use image::Rgb32FImage;

const FORMAT: Format = Format::R16G16B16A16_SFLOAT;
/// The brightest texel is stored as this, so that no sun overflows a half float.
const PEAK: f32 = 30_000.0;
/// A wider panorama is scaled down.
const MOST_WIDTH: u32 = 8192;
/// A map with nothing this many times brighter than its mean needs few taps.
const GENTLE_CONTRAST: f32 = 16.0;
/// Bright parts are looked for in the first level that is no wider than this.
const SEARCHED_WIDTH: u32 = 512;

pub struct EnvironmentMaps {
    pub panorama: Image,
    pub glossy: Image,
    pub irradiance: Image,
    /// What the first level of `irradiance` leaves out.
    pub suns: Vec<Sun>,
    /// From texels to radiance.
    pub scale: f32,
    pub mean: Vec3,
    /// The most that a white matte surface shows under it, whichever way it faces.
    pub brightest_white: f32,
    /// Whether some part of it is far brighter than the rest, and may cast sharp shadows.
    pub has_sun: bool,
    pub bright_parts: Option<BrightParts>,
}

impl EnvironmentMaps {
    /// For bindings that are never read.
    pub fn unused(rec: &Recorder) -> Result<Self> {
        let image =
            |name, shape| Image::new(rec.gpu(), name, ImageSpec { shape, ..ImageSpec::target(FORMAT, UVec2::ONE) });
        let panorama = image("no_panorama", Shape::Panorama)?;
        let cube = image("no_cube", Shape::Cube)?;
        Ok(Self {
            panorama,
            glossy: cube.clone(),
            irradiance: cube,
            suns: Vec::new(),
            scale: 0.0,
            mean: Vec3::ZERO,
            brightest_white: 0.0,
            has_sun: false,
            bright_parts: None,
        })
    }

    pub fn new(rec: &mut Recorder, image: &Rgb32FImage) -> Result<Self> {
        ensure!(!image.is_empty(), "the environment's image has no pixels");
        let mut level = Level { size: image.dimensions().into(), texels: bytemuck::cast_slice(image).into() };
        let widest = MOST_WIDTH.min(rec.gpu().max_image_size());
        let size = level.size.min(UVec2::new(widest, widest / 2));
        if size != level.size {
            level = level.resized(size, false);
        }
        let scale = (level.peak() / PEAK).max(f32::MIN_POSITIVE);
        let (maps, small) = Self::prefiltered(rec, level, scale)?;
        Ok(Self { bright_parts: maps.has_sun.then(|| BrightParts::of(small)).flatten(), ..maps })
    }

    /// The same, but its cubes lack the bright parts.
    pub fn without(&self, rec: &mut Recorder, parts: &BrightParts) -> Result<Self> {
        let (maps, _) = Self::prefiltered(rec, parts.rest.to_owned(), self.scale)?;
        Ok(Self { panorama: self.panorama.clone(), ..maps })
    }

    /// Also returns a small copy of the panorama.
    fn prefiltered(rec: &mut Recorder, level: Level, scale: f32) -> Result<(Self, Level<'static>)> {
        let size = level.size;
        let peak = level.peak();
        let spec = ImageSpec { format: FORMAT, size, levels: size.max_element().ilog2() + 1, shape: Shape::Panorama };
        let mut panorama = Image::new(rec.gpu(), "panorama", spec)?;
        let matte = Irradiance::of(&level, scale);
        let mut plain = level;
        rec.write_image(&mut panorama, 0, bytemuck::cast_slice(&plain.to_halves(scale)))?;
        let mut small = (size.x <= SEARCHED_WIDTH).then(|| plain.to_owned());
        for index in 1..spec.levels {
            // Widening whole texels of this level, and not the finer ones, keeps a sun's power wherever it lies.
            plain = plain.resized(spec.level_size(index), false);
            if small.is_none() && plain.size.x <= SEARCHED_WIDTH {
                small = Some(plain.to_owned());
            }
            let round = plain.resized(plain.size, true);
            rec.write_image(&mut panorama, index, bytemuck::cast_slice(&round.to_halves(scale)))?;
        }
        let mean = plain.mean();
        let [_, with_suns] = &matte.levels;
        let brightest_white =
            scale * with_suns.texels.iter().map(|texel| texel.element_sum() / 3.0).fold(0.0, f32::max);

        let is_gentle = peak < GENTLE_CONTRAST * mean.max_element();
        let side = if is_gentle { 64 } else { 128 };
        let taps = if is_gentle { 12 } else { 96 };
        let gpu = rec.gpu().clone();
        let cube = |name, side, levels| {
            let spec = ImageSpec { format: FORMAT, size: UVec2::splat(side), levels, shape: Shape::Cube };
            Image::new(&gpu, name, spec)
        };
        let mut irradiance = cube("irradiance", matte.side, matte.levels.len() as u32)?;
        for (index, faces) in (0..).zip(&matte.levels) {
            rec.write_image(&mut irradiance, index, bytemuck::cast_slice(&faces.to_halves(1.0)))?;
        }
        let mut glossy = cube("glossy", side, GLOSSY_LEVELS)?;
        for level in 0..GLOSSY_LEVELS {
            let side = side >> level;
            let mut faces = Image::new(&gpu, "faces", ImageSpec::target(FORMAT, UVec2::new(side, 6 * side)))?;
            let push = shaders::PrefilterPush { side, level, taps: taps << level };
            let shader = shaders::Prefilter { panorama: &panorama, faces: &mut faces };
            rec.dispatch(UVec3::new(side, side, 6), (), push, shader)?;
            rec.copy_to_cube(&faces, &mut glossy, level)?;
        }
        // The device gets on with this while the first frame's pipelines are made.
        rec.submit()?;
        let suns = matte.suns;
        let has_sun = !is_gentle;
        let maps =
            Self { panorama, glossy, irradiance, suns, scale, mean, brightest_white, has_sun, bright_parts: None };
        Ok((maps, small.expect("the last level is one texel wide")))
    }
}
