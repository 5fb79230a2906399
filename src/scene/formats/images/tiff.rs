//! The TIFFs that the image crate refuses: indexed ones, YCbCr, grey with alpha, and the rarer sizes of sample.

use std::io::{Cursor, Read, Seek};

use anyhow::{Context, Result, bail, ensure};
use glam::{Vec3, Vec4};
use image::{DynamicImage, Rgba32FImage};
use tiff::{
    ColorType,
    decoder::{Decoder, DecodingResult, Limits},
    tags::{ByteOrder, PhotometricInterpretation, Tag},
};

pub fn decode(mut file: impl Read + Seek) -> Result<DynamicImage> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    let palette = take_palette(&mut bytes)?;

    let mut limits = Limits::default();
    limits.decoding_buffer_size = super::MAX_BYTES as usize;
    let mut decoder = Decoder::new(Cursor::new(bytes))?.with_limits(limits);
    let (width, height) = decoder.dimensions()?;
    super::check_size(width as usize, height as usize)?;
    let color_type = decoder.colortype()?;
    let channels = usize::from(color_type.num_samples());
    let bits = color_type.bit_depth();
    let stored = decoder.read_image()?;
    let is_float = matches!(stored, DecodingResult::F16(_) | DecodingResult::F32(_) | DecodingResult::F64(_));
    let samples = fractions(stored, bits, width as usize * channels)?;
    ensure!(samples.len() == channels * (width * height) as usize, "its channels are stored apart; save it as a PNG");

    let mut image = Rgba32FImage::new(width, height);
    for (pixel, samples) in image.pixels_mut().zip(samples.chunks(channels)) {
        let rgba = match (&palette, color_type, samples) {
            (Some(palette), _, [index, rest @ ..]) => {
                let entry = (index * (palette.len() - 1) as f32).round() as usize;
                palette[entry.min(palette.len() - 1)].extend(*rest.first().unwrap_or(&1.0))
            }
            (_, ColorType::YCbCr(_), &[y, cb, cr]) => rgb_from_ycbcr(y, cb, cr).extend(1.0),
            (_, _, &[grey]) => Vec3::splat(grey).extend(1.0),
            (_, _, &[grey, alpha]) => Vec3::splat(grey).extend(alpha),
            (_, ColorType::RGB(_), _) => Vec3::from_slice(samples).extend(1.0),
            (_, ColorType::RGBA(_), _) => Vec4::from_slice(samples),
            _ => bail!("its colours are {color_type:?}; save it as RGB"),
        };
        pixel.0 = rgba.into();
    }

    let image = DynamicImage::from(image);
    Ok(match (channels.is_multiple_of(2), is_float, bits <= 8) {
        (true, true, _) => image,
        (false, true, _) => image.into_rgb32f().into(),
        (true, false, true) => image.into_rgba8().into(),
        (false, false, true) => image.into_rgb8().into(),
        (true, false, false) => image.into_rgba16().into(),
        (false, false, false) => image.into_rgb16().into(),
    })
}

/// The tiff crate refuses an indexed image, but reads the same bytes as grey. So this marks such a file as grey, and
/// returns its palette (TIFF 6.0, section 5).
fn take_palette(bytes: &mut [u8]) -> Result<Option<Vec<Vec3>>> {
    let mut decoder = Decoder::new(Cursor::new(&*bytes))?;
    let indexed = PhotometricInterpretation::RGBPalette.to_u16();
    if decoder.find_tag_unsigned(Tag::PhotometricInterpretation)? != Some(indexed) {
        return Ok(None);
    }
    let map = decoder.get_tag_u16_vec(Tag::ColorMap)?;
    let count = map.len() / 3;
    ensure!(count > 0, "its palette is empty");
    let entry = |index: usize| Vec3::from_array([0, 1, 2].map(|part| f32::from(map[part * count + index]))) / 65535.0;

    // A directory's entry is a tag, a type, a count and a value. Here the type is SHORT and the count 1.
    let is_little_endian = decoder.byte_order() == ByteOrder::LittleEndian;
    let directory = decoder.ifd_pointer().context("it holds no image")?.0 as usize;
    let encode = |value: u16| if is_little_endian { value.to_le_bytes() } else { value.to_be_bytes() };
    let start = [encode(Tag::PhotometricInterpretation.to_u16()), encode(3)].concat();
    let mut entries = bytes.get_mut(directory + 2..).unwrap_or_default().chunks_exact_mut(12);
    let found = entries.find(|entry| entry.starts_with(&start)).context("it is an indexed BigTIFF; save it as RGB")?;
    found[8..10].copy_from_slice(&encode(PhotometricInterpretation::BlackIsZero.to_u16()));
    Ok(Some((0..count).map(entry).collect()))
}

/// Whole numbers as fractions of their range, and floats as they are.
fn fractions(stored: DecodingResult, bits: u8, samples_per_row: usize) -> Result<Vec<f32>> {
    Ok(match (stored, bits) {
        (DecodingResult::U8(bytes), 1 | 2 | 4 | 8) => {
            // Samples fill a byte from its top, and each row starts a new one.
            let top = u8::MAX >> (8 - bits);
            let bits = usize::from(bits);
            let sample = |row: &[u8], index: usize| row[index * bits / 8] >> (8 - bits - index * bits % 8) & top;
            let rows = bytes.chunks_exact((samples_per_row * bits).div_ceil(8));
            let codes = rows.flat_map(|row| (0..samples_per_row).map(move |index| sample(row, index)));
            codes.map(|code| f32::from(code) / f32::from(top)).collect()
        }
        (DecodingResult::U16(words), 16) => words.into_iter().map(|word| f32::from(word) / 65535.0).collect(),
        (DecodingResult::U32(words), 32) => words.into_iter().map(|word| word as f32 / u32::MAX as f32).collect(),
        (DecodingResult::F16(halves), _) => halves.into_iter().map(f32::from).collect(),
        (DecodingResult::F32(floats), _) => floats,
        (DecodingResult::F64(doubles), _) => doubles.into_iter().map(|double| double as f32).collect(),
        _ => bail!("its samples are signed, or of {bits} bits; save it with 8 or 16"),
    })
}

/// With the coefficients of ITU-R BT.601, which are TIFF's defaults.
fn rgb_from_ycbcr(y: f32, cb: f32, cr: f32) -> Vec3 {
    let blue = cb - 128.0 / 255.0;
    let red = cr - 128.0 / 255.0;
    y + Vec3::new(1.402 * red, -0.344_136 * blue - 0.714_136 * red, 1.772 * blue)
}
