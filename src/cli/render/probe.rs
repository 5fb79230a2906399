//! `--probe`: one pixel, as text or JSON.

use crate::cli::output;
use anyhow::Result;
use burnish::Probe;
use glam::{UVec2, Vec3};
use serde::Serialize;
use std::{
    collections::BTreeMap,
    io::{self, Write},
};

#[derive(Serialize)]
struct Report<'a> {
    pixel: UVec2,
    /// `null` over the background.
    surface: Option<Surface<'a>>,
}

#[derive(Serialize)]
struct Surface<'a> {
    material: &'a str,
    position: glam::DVec3,
    channels: BTreeMap<&'static str, Vec3>,
    lights: Vec<Added>,
    other_light: Vec3,
}

#[derive(Serialize)]
struct Added {
    index: usize,
    radiance: Vec3,
}

pub fn parse_pixel(text: &str) -> Result<UVec2, &'static str> {
    let pixel =
        text.split_once(',').and_then(|(x, y)| Some(UVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?)));
    pixel.ok_or("expected a column and a row, as in 640,360")
}

pub fn print(pixel: UVec2, found: Option<&Probe>, json: bool) -> Result<()> {
    let mut out = io::stdout().lock();
    match found {
        _ if json => output::write_json(&mut out, &Report { pixel, surface: found.map(surface) }),
        Some(probe) => Ok(write!(out, "{probe}")?),
        None => Ok(writeln!(out, "pixel {},{} shows the background", pixel.x, pixel.y)?),
    }
}

fn surface(probe: &Probe) -> Surface<'_> {
    Surface {
        material: &probe.name,
        position: probe.position,
        channels: probe.values.iter().map(|(channel, value)| (channel.into(), *value)).collect(),
        lights: probe.lights.iter().map(|&(index, radiance)| Added { index, radiance }).collect(),
        other_light: probe.other_light,
    }
}
