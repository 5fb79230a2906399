//! `burnish info`: says what the inputs hold.

use std::io::{self, Write};

use super::{destination::protect, output};
use anyhow::Result;
use burnish::scene::{Info, KeyValue, Loader, Material, MaterialInfo, Names, PartInfo, printable};

pub fn run(loader: &Loader, json: bool) -> Result<()> {
    let info = loader.info()?;
    protect(&info.files, &[])?;
    output::warn(&info.warnings);
    let mut out = io::BufWriter::new(io::stdout().lock());
    if json {
        output::write_json(&mut out, &info)?
    } else {
        write_text(&mut out, &info)?
    }
    Ok(out.flush()?)
}

fn write_text(out: &mut impl Write, info: &Info) -> io::Result<()> {
    writeln!(out, "triangles    {}", info.triangles)?;
    for (label, count) in [("lines", info.lines), ("points", info.points)].into_iter().filter(|(_, count)| *count > 0) {
        writeln!(out, "{label:<13}{count}")?;
    }
    writeln!(out, "vertices     {}", info.vertices)?;
    writeln!(out, "area         {}", info.area as f32)?;
    if let Some(bounds) = info.bounds {
        let size = bounds.max - bounds.min;
        let decimals = (4.0 - size.max_element().log10().floor()).clamp(0.0, 15.0) as usize;
        writeln!(out, "size         {:.decimals$} x {:.decimals$} x {:.decimals$}", size.x, size.y, size.z)?;
        writeln!(out, "bounds       {:.decimals$} to {:.decimals$}", bounds.min, bounds.max)?;
    }
    writeln!(out, "models       {}", info.models)?;
    writeln!(out, "instances    {}", info.instances)?;
    writeln!(out, "lights       {}", info.lights)?;
    if let Some([width, height]) = info.environment {
        writeln!(out, "environment  {width} x {height}")?;
    }
    writeln!(out, "materials    {}", info.materials.len())?;
    write_names(out, info)?;
    info.materials.iter().try_for_each(|material| write_material(out, material))?;
    write_parts(out, &info.names.parts)
}

fn write_names(out: &mut impl Write, info: &Info) -> io::Result<()> {
    let Names { scenes, variants, cameras, animations, .. } = &info.names;
    for (label, names) in [("scenes", scenes), ("variants", variants), ("cameras", cameras), ("animations", animations)]
    {
        if !names.is_empty() {
            writeln!(out, "{label:<13}{}", printable(&names.join(", ")))?;
        }
    }
    info.duration.map_or(Ok(()), |duration| writeln!(out, "duration     {} s", duration as f32))
}

fn write_parts(out: &mut impl Write, parts: &[PartInfo]) -> io::Result<()> {
    if !parts.is_empty() {
        writeln!(out, "\nparts        {}", parts.len())?;
    }
    parts.iter().try_for_each(|part| writeln!(out, "  {:<25} {} triangles", printable(&part.name), part.triangles))
}

/// Lists only the keys that differ from the defaults.
fn write_material(out: &mut impl Write, MaterialInfo { material, triangles, maps }: &MaterialInfo) -> io::Result<()> {
    writeln!(out, "\n{} ({triangles} triangles)", printable(&material.name))?;
    let defaults = Material::default();
    for key in Material::KEYS {
        let value = rounded(key.get(material));
        if value != key.get(&defaults) {
            writeln!(out, "  {:<26}{value}", key.name)?;
        }
    }
    if material.vertex_colors {
        writeln!(out, "  {:<26}true", "vertex_colors")?;
    }
    for (key, path) in maps {
        writeln!(out, "  {:<26}{}", format!("maps.{key}"), printable(&path.to_string_lossy()))?;
    }
    Ok(())
}

fn rounded(value: KeyValue) -> KeyValue {
    let round = |number: f32| ((f64::from(number) * 1e6).round() / 1e6) as f32;
    match value {
        KeyValue::Number(number) => round(number).into(),
        KeyValue::Triple(triple) => triple.map(round).into(),
        KeyValue::Flag(_) | KeyValue::Unset => value,
    }
}
