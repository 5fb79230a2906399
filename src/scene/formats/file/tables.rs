//! The keys of a scene file's tables, but for those of models and materials.

use std::sync::LazyLock;

use anyhow::Result;

use super::{
    Description, NamedCamera,
    materials::MaterialEdit,
    models::placement,
    tree::{Node, Value},
    values::{COLOR_FORMS, Entry, Table},
};
use crate::scene::data::{
    Background, CameraSettings, Environment, Exposure, Light, LightKind, Projection, Settings, blackbody,
    keys::{ANY, COORDINATE, Field, KELVIN, Keyed, NOT_NEGATIVE, POSITIVE, Range},
    limits,
};

pub fn describe<'a>(root: &'a Node<'a>) -> Result<Description<'a>> {
    let known = ["camera", "models", "materials", "lights", "environment", "animation", "render"];
    let root = Entry { key: "the scene", node: root }.table(&known)?;
    let mut description = Description {
        camera: root.read("camera", camera)?.unwrap_or_default(),
        named_camera: root.read("camera", named_camera)?.flatten(),
        time: root.read("animation", time)?.flatten(),
        placements: root.read("models", |models| models.tables()?.map(placement).collect())?.unwrap_or_default(),
        lights: root.read("lights", lights)?.unwrap_or_default(),
        settings: root.read("render", settings)?.unwrap_or_default(),
        ..Description::default()
    };
    for material in root.read("materials", Entry::open_table)?.iter().flat_map(|table| table.entries()) {
        description.materials.insert(material.key, MaterialEdit::read(material)?);
    }
    if let Some(table) = root.read("environment", |entry| entry.table(&["path", "intensity", "rotation"]))? {
        description.environment_path = table.read("path", Entry::existing_file)?;
        description.environment = Some(Environment {
            image: None,
            intensity: table.number("intensity", NOT_NEGATIVE)?.unwrap_or(1.0),
            rotation: table.number("rotation", ANY)?.unwrap_or(0.0),
        });
    }
    Ok(description)
}

fn camera(entry: Entry) -> Result<CameraSettings> {
    let table = entry.table(&["name", "position", "target", "up", "fov", "height", "azimuth", "elevation", "zoom"])?;
    // A position outranks the angles of an earlier input.
    let position_rank = table.get("position").map_or(0, Entry::rank);
    let orbit = |key, range| {
        let value = table.read(key, |entry| Ok((entry.number(range)?, entry.rank())))?;
        anyhow::Ok(value.filter(|&(_, rank)| rank >= position_rank).map(|(value, _)| value))
    };
    let settings = CameraSettings {
        position: table.read("position", |entry| entry.triple(COORDINATE))?,
        target: table.read("target", |entry| entry.triple(COORDINATE))?,
        up: table.read("up", Entry::direction)?,
        projection: match table.either("fov", "height")? {
            Some(fov) if fov.key == "fov" => Projection::Perspective { fov: fov.number(0.001..=179.0)? },
            Some(height) => Projection::Orthographic { height: height.number(POSITIVE)? },
            None => Projection::default(),
        },
        azimuth: orbit("azimuth", ANY)?,
        elevation: orbit("elevation", -90.0..=90.0)?,
        zoom: orbit("zoom", 1e-6..=1e6)?,
    };
    let latest = table.get("position").into_iter().chain(table.get("target")).max_by_key(|entry| entry.rank());
    match latest {
        Some(entry) if settings.position == settings.target => {
            Err(entry.error("the camera's `position` is its `target`, so it looks nowhere; move one of them"))
        }
        _ => Ok(settings),
    }
}

/// A position from a later input outranks it.
fn named_camera(entry: Entry<'_>) -> Result<Option<NamedCamera<'_>>> {
    let table = entry.open_table()?;
    let Some(name) = table.either("name", "position")?.filter(|entry| entry.key == "name") else { return Ok(None) };
    let has_own_lens = table.either("fov", "height")?.is_some_and(|lens| lens.rank() >= name.rank());
    Ok(Some(NamedCamera { name: name.text()?, origin: name.node.origin, has_own_lens }))
}

fn time(entry: Entry) -> Result<Option<f64>> {
    entry.table(&["time"])?.read("time", |entry| entry.number(NOT_NEGATIVE))
}

fn lights(entry: Entry) -> Result<Vec<Light>> {
    let tables = entry.tables()?;
    let count = tables.len();
    if count > limits::LIGHTS {
        return Err(entry.error(format!("there are {count} lights, and the limit is {}", limits::LIGHTS)));
    }
    tables.map(light).collect()
}

fn light(entry: Entry) -> Result<Light> {
    static KNOWN: LazyLock<Vec<&str>> = LazyLock::new(|| names::<Light>().chain(["temperature"]).collect());
    let table = entry.table(&KNOWN)?;
    if table.get("type").is_none() {
        let remedy = "give it directional, point, spot, ambient, rectangle or disc";
        return Err(table.origin.error(format!("this light has no `type`; {remedy}")));
    }
    let mut light: Light = keyed(&table)?;

    // These keys depend on others.
    if let Some(temperature) = table.either("color", "temperature")?.filter(|entry| entry.key == "temperature") {
        light.color = blackbody(temperature.number(KELVIN)? as f32);
    }
    let defaults = Light::default();
    match table.get("inner_angle") {
        None => light.inner_angle = light.outer_angle * defaults.inner_angle / defaults.outer_angle,
        Some(_) if light.inner_angle <= light.outer_angle => {}
        Some(inner) => return Err(inner.expected(&format!("at most `outer_angle`, which is {}", light.outer_angle))),
    }
    if light.kind == LightKind::Directional {
        table.number("radius", 0.0..=90.0)?;
    }
    if light.kind == LightKind::Disc {
        light.radius = table.number("radius", POSITIVE)?.unwrap_or(defaults.width / 2.0);
    }
    light.shadows_are_optional = table.get("shadows").is_none();
    light.shadows = (light.shadows || light.shadows_are_optional) && light.kind != LightKind::Ambient;
    Ok(light)
}

fn settings(entry: Entry) -> Result<Settings> {
    keyed(&entry.table(&Vec::from_iter(names::<Settings>()))?)
}

fn names<T: Keyed>() -> impl Iterator<Item = &'static str> {
    T::KEYS.iter().map(|key| key.name)
}

/// The defaults, with each key that the table has.
fn keyed<T: Keyed + Default>(table: &Table) -> Result<T> {
    let mut read = T::default();
    for entry in table.entries() {
        let Some(key) = T::KEYS.iter().find(|key| key.name == entry.key) else { continue };
        let range = key.range.clone();
        match (key.field)(&mut read) {
            Field::Flag(flag) => *flag = entry.flag()?,
            Field::Number(number) => *number = entry.number(range)? as f32,
            Field::OptionalNumber(number) => *number = Some(entry.number(range)? as f32),
            Field::Color(color) => *color = entry.color(range)?,
            Field::Direction(direction) => *direction = entry.direction()?.as_vec3(),
            Field::Position(position) => *position = entry.triple(range)?,
            Field::LightKind(kind) => *kind = entry.choice()?,
            Field::Ground(ground) => *ground = entry.choice()?,
            Field::Method(method) => *method = entry.choice()?,
            Field::Shading(shading) => *shading = entry.choice()?,
            Field::ToneMap(curve) => *curve = entry.choice()?,
            Field::Exposure(field) => *field = exposure(entry, range)?,
            Field::Background(field) => *field = background(entry)?,
        }
    }
    Ok(read)
}

fn exposure(entry: Entry, range: Range) -> Result<Exposure> {
    match &entry.node.value {
        Value::Text(text) if text == "auto" => Ok(Exposure::Auto),
        Value::Text(text) if text == "environment" => Ok(Exposure::Environment),
        Value::Number(_) => Ok(Exposure::Stops(entry.number(range)? as f32)),
        _ => Err(entry.expected("a number of stops, \"auto\" or \"environment\"")),
    }
}

fn background(entry: Entry) -> Result<Background> {
    match &entry.node.value {
        Value::Text(text) if text == "environment" => Ok(Background::Environment),
        Value::Text(text) if text == "transparent" => Ok(Background::Transparent),
        Value::Text(text) if !text.starts_with('#') => {
            Err(entry.expected(&format!("\"environment\", \"transparent\" or {COLOR_FORMS}")))
        }
        _ => entry.color(NOT_NEGATIVE).map(Background::Color),
    }
}
