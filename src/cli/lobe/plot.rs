//! Lays out the page of plots. It is drawn large and then scaled, since plotters has no anti-aliasing.

use super::{
    chart::{self, Line, Scale},
    measure::{Curve, Lighting, Measured},
    polar::{self, Radius},
    solid,
};
use crate::cli::figure::{self, Area, INK};
use anyhow::Result;
use burnish::{Picture, scene::printable};
use glam::{UVec2, Vec3};
use image::{DynamicImage, imageops};
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

const PAGE: UVec2 = UVec2::new(2560, 1440);
/// Tableau 10, one for each lobe.
pub const COLORS: [RGBColor; 10] = [
    RGBColor(31, 119, 180),
    RGBColor(255, 127, 14),
    RGBColor(44, 160, 44),
    RGBColor(214, 39, 40),
    RGBColor(148, 103, 189),
    RGBColor(140, 86, 75),
    RGBColor(227, 119, 194),
    RGBColor(127, 127, 127),
    RGBColor(188, 189, 34),
    RGBColor(23, 190, 207),
];
const CHANNELS: [(&str, RGBColor); 3] = [("red", COLORS[3]), ("green", COLORS[2]), ("blue", COLORS[0])];
/// How far apart the dots of the three channels' lines are, where colour tells the lobes apart.
const CHANNEL_SPACINGS: [u32; 3] = [chart::SOLID, 11, 24];
/// In characters.
const LONGEST_NAME: usize = 24;
const LONGEST_NOTE: usize = 56;

/// `note` goes in the top right corner.
pub fn draw(lobes: &[Measured], lighting: Lighting, note: &str, size: UVec2) -> Result<Picture> {
    let page = figure::draw(PAGE, |page| {
        let (header, body) = page.margin(30, 16, 36, 36).split_vertically(130);
        draw_header(&header, lobes, lighting)?;
        let corner = figure::text(34).pos(Pos::new(HPos::Right, VPos::Top));
        let note = String::from_iter(printable(note).chars().take(LONGEST_NOTE));
        header.draw_text(&note, &corner, (header.dim_in_pixel().0 as i32, 18))?;
        let (top, bottom) = body.split_vertically(720);
        let [solids, slice, albedo] = &top.margin(0, 24, 0, 0).split_by_breakpoints([760, 1780], [0; 0])[..] else {
            unreachable!()
        };
        let [d, g, f, reflectance] = &bottom.split_evenly((1, 4))[..] else { unreachable!() };

        let radius = Radius::reaching(lobes.iter().flat_map(|lobe| &lobe.slice).map(|(_, value)| value.max_element()));
        solid::draw(
            &titled(solids, "The lobe", "f over all views, with the slice's radius")?,
            lobes,
            lighting,
            radius,
        )?;
        let slice = titled(slice, "In the plane of incidence", "f per steradian, on a logarithmic radius")?;
        polar::draw(&slice, &lines(lobes, |lobe| &lobe.slice), lighting, radius)?;
        let albedo = titled(albedo, "Albedo", "above 1, the model makes energy")?;
        chart::against_incidence(&albedo, &lines(lobes, |lobe| &lobe.albedo))?;

        let d = titled(d, "D: distribution", "facets that face the half vector")?;
        chart::against_view(&d, &lines(lobes, |lobe| &lobe.distribution), Scale::Logarithmic)?;
        let g = titled(g, "G: masking", "the share of them both lit and seen")?;
        chart::against_view(&g, &lines(lobes, |lobe| &lobe.masking), Scale::Fraction)?;
        let f = titled(f, "F: Fresnel", "the share of light that they reflect")?;
        chart::against_view(&f, &lines(lobes, |lobe| &lobe.fresnel), Scale::Fraction)?;
        let key = if lobes.len() == 1 { "of a smooth surface" } else { "solid red, dotted green, sparse blue" };
        chart::against_incidence(&titled(reflectance, "Reflectance by channel", key)?, &reflectance_lines(lobes))
    })?;

    let scaled = DynamicImage::from(page).resize(size.x, size.y, imageops::FilterType::CatmullRom).into_rgb8();
    let mut paper = figure::draw(size, |_| Ok(()))?;
    let margin = size.saturating_sub(scaled.dimensions().into()) / 2;
    imageops::replace(&mut paper, &scaled, margin.x.into(), margin.y.into());
    Ok(Picture::Srgb(DynamicImage::from(paper).into_rgba8()))
}

/// What all the lobes have in common goes in the title, and the rest in the legend.
fn draw_header(area: &Area, lobes: &[Measured], lighting: Lighting) -> Result<()> {
    let name = |lobe: &Measured| printable(&lobe.material).chars().take(LONGEST_NAME).collect::<String>();
    let one_material = lobes.iter().all(|lobe| lobe.material == lobes[0].material);
    let one_model = lobes.iter().all(|lobe| lobe.shading == lobes[0].shading);
    let mut title = if one_material { name(&lobes[0]) } else { "Materials".into() };
    if one_model {
        title += &format!(" under {}", lobes[0].shading);
    }
    title += &format!(", lit {}° from the normal", lighting.incidence);
    if lighting.azimuth != 0.0 {
        title += &format!(" and {}° from the tangent", lighting.azimuth);
    }
    if lobes.len() > 1 {
        title += " (mean of the channels)";
    }
    area.draw_text(&title, &figure::text(58), (0, 0))?;

    let label = |lobe: &Measured| match (one_material, one_model) {
        (_, true) => name(lobe),
        (true, false) => lobe.shading.to_string(),
        (false, false) => format!("{}, {}", name(lobe), lobe.shading),
    };
    let legend = match lobes {
        [_] => CHANNELS.map(|(name, color)| (name.to_owned(), color)).to_vec(),
        _ => lobes.iter().map(label).zip(COLORS).collect(),
    };
    const SWATCH: i32 = 44;
    const ENTRY_MARGINS: u32 = 2 * SWATCH as u32;
    let width = |label: &str, size| figure::text(size).font.box_size(label).map_or(0, |size| size.0) + ENTRY_MARGINS;
    let fits = |&size: &u32| legend.iter().map(|(label, _)| width(label, size)).sum::<u32>() <= area.dim_in_pixel().0;
    let size = (8..=38).rev().find(fits).unwrap_or(8);
    let mut x = 0;
    for (label, color) in &legend {
        area.draw(&Rectangle::new([(x, 88), (x + SWATCH, 98)], color.filled()))?;
        area.draw_text(label, &figure::text(size), (x + SWATCH + 12, 97 - size as i32 / 2))?;
        x += width(label, size) as i32;
    }
    Ok(())
}

/// Writes the titles, and returns what is left below them.
fn titled<'a>(area: &Area<'a>, title: &str, subtitle: &str) -> Result<Area<'a>> {
    area.draw_text(title, &figure::text(42), (0, 14))?;
    area.draw_text(subtitle, &figure::text(32), (0, 62))?;
    Ok(area.margin(112, 0, 0, 36))
}

/// A lone lobe has a line for each channel, or one in ink if they are alike. Several have one each.
fn lines(lobes: &[Measured], curve: fn(&Measured) -> &Curve) -> Vec<Line> {
    let line = |lobe, color| Line::new(curve(lobe), color, |value| value.element_sum() / 3.0);
    match lobes {
        [only] if is_grey(curve(only)) => vec![line(only, INK)],
        [only] => (0..3).rev().map(|index| Line::new(curve(only), CHANNELS[index].1, |value| value[index])).collect(),
        _ => lobes.iter().zip(COLORS).rev().map(|(lobe, color)| line(lobe, color)).collect(),
    }
}

fn reflectance_lines(lobes: &[Measured]) -> Vec<Line> {
    if lobes.len() == 1 {
        return lines(lobes, |lobe| &lobe.reflectance);
    }
    let by_channel = |(lobe, color): (&Measured, RGBColor)| {
        let line = |index| Line::new(&lobe.reflectance, color, |value| value[index]);
        [0, 1, 2].map(|index| Line { spacing: CHANNEL_SPACINGS[index], ..line(index) })
    };
    lobes.iter().zip(COLORS).rev().flat_map(by_channel).collect()
}

fn is_grey(curve: &Curve) -> bool {
    curve.iter().all(|(_, value)| *value == Vec3::splat(value.x))
}
