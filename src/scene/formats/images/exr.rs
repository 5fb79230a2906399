//! OpenEXR files, whose channels have free names, such as `R`, `Y` or `ViewLayer.Combined.R`.

use std::io::{Read, Seek};

use anyhow::{Context, Result, ensure};
use exr::{
    meta::header::Header,
    prelude::{MetaData, ReadChannels, ReadLayers, ReadSpecificChannel, Vec2, read},
};
use glam::I64Vec2;
use image::{DynamicImage, Rgb32FImage, Rgba32FImage};

/// The names that red, green and blue have within a layer, from the most to the least likely to be the picture.
const COLOR_NAMES: [[&str; 3]; 5] =
    [["R", "G", "B"], ["r", "g", "b"], ["red", "green", "blue"], ["X", "Y", "Z"], ["Y", "Y", "Y"]];
/// What renderers call the layer of the whole picture, among those of its passes.
const WHOLE_PICTURES: [&str; 6] = ["combined", "image", "composite", "beauty", "rgba", "rgb"];

/// The channels that make the image.
struct Choice<'a> {
    header: &'a Header,
    color: [String; 3],
    alpha: String,
}

pub fn decode(mut file: impl Read + Seek) -> Result<DynamicImage> {
    let meta_data = MetaData::read_from_buffered(&mut file, false)?;
    for header in &meta_data.headers {
        super::check_size(header.layer_size.width(), header.layer_size.height())?;
    }
    let choice = choose(&meta_data.headers).context("it has no channel of colour or grey")?;
    ensure!(!has_channel(choice.header, "RY"), "it holds luminance and chroma; save it as RGB");
    let window = choice.header.shared_attributes.display_window;
    super::check_size(window.size.width(), window.size.height())?;
    file.rewind()?;

    let has_alpha = has_channel(choice.header, &choice.alpha);
    let stride = if has_alpha { 4 } else { 3 };
    let size = I64Vec2::new(window.size.width() as i64, window.size.height() as i64);
    let corner = |at: Vec2<i32>| I64Vec2::new(at.x().into(), at.y().into());
    // The stored pixels may be a part of the picture, or reach past it.
    let offset = corner(choice.header.own_attributes.layer_position) - corner(window.position);
    let blank = || vec![0.0f32; stride * window.size.area()];
    let store = move |values: &mut Vec<f32>, stored: Vec2<usize>, rgba: [f32; 4]| {
        let at = I64Vec2::new(stored.x() as i64, stored.y() as i64) + offset;
        if at.min_element() >= 0 && at.cmplt(size).all() {
            values[stride * (at.y * size.x + at.x) as usize..][..stride].copy_from_slice(&rgba[..stride]);
        }
    };

    let [red, green, blue] = choice.color.each_ref().map(String::as_str);
    let channels = read().no_deep_data().largest_resolution_level().specific_channels().required(red);
    let values = if red == green {
        let grey = channels.optional(choice.alpha.as_str(), 1.0);
        let pixels =
            grey.collect_pixels(|_, _| blank(), move |values, at, (y, a): (f32, f32)| store(values, at, [y, y, y, a]));
        pixels.first_valid_layer().all_attributes().from_buffered(file)?.layer_data.channel_data.pixels
    } else {
        let color = channels.required(green).required(blue).optional(choice.alpha.as_str(), 1.0);
        let pixels = color.collect_pixels(
            |_, _| blank(),
            move |values, at, rgba: (f32, f32, f32, f32)| store(values, at, rgba.into()),
        );
        pixels.first_valid_layer().all_attributes().from_buffered(file)?.layer_data.channel_data.pixels
    };
    let (width, height) = size.as_uvec2().into();
    let image = match has_alpha {
        true => Rgba32FImage::from_raw(width, height, values).map(DynamicImage::from),
        false => Rgb32FImage::from_raw(width, height, values).map(DynamicImage::from),
    };
    Ok(image.expect("there are values for each pixel"))
}

/// A layer of colour if there is one, or else the first channel as grey.
fn choose(headers: &[Header]) -> Option<Choice<'_>> {
    let mut channels = Vec::new();
    for header in headers.iter().filter(|header| !header.deep) {
        channels.extend(header.channels.list.iter().map(|channel| (header, channel.name.to_string())));
    }
    channels.sort_by_key(|(_, name)| rank(layer_of(name)));

    let with_names = |names: [&str; 3]| {
        channels.iter().find_map(|(header, name)| {
            let layer = layer_of(name);
            let color = names.map(|name| format!("{layer}{name}"));
            let is_whole = color.iter().all(|name| has_channel(header, name));
            is_whole.then(|| Choice { header, color, alpha: format!("{layer}A") })
        })
    };
    COLOR_NAMES.into_iter().find_map(with_names).or_else(|| {
        let (header, name) = channels.first()?;
        Some(Choice { header, color: [name; 3].map(String::clone), alpha: format!("{name}.A") })
    })
}

/// With its closing dot.
fn layer_of(channel: &str) -> &str {
    &channel[..channel.rfind('.').map_or(0, |dot| dot + 1)]
}

fn rank(layer: &str) -> u8 {
    match layer.rsplit('.').nth(1) {
        None => 0,
        Some(name) if WHOLE_PICTURES.contains(&name.to_lowercase().as_str()) => 1,
        Some(_) => 2,
    }
}

fn has_channel(header: &Header, name: &str) -> bool {
    header.channels.list.iter().any(|channel| channel.name.eq(name))
}
