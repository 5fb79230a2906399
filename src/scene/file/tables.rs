//! The keys of a scene file's tables, but for the materials'.

use anyhow::Result;
use glam::{DAffine3, DVec3, Vec3};

use super::{
    Description, Placement,
    materials::MaterialEdit,
    tree::{Node, Value},
    values::{ANY, COLOR_FORMS, Entry, NOT_NEGATIVE, POSITIVE, Range},
};
use crate::scene::{
    Background, CameraSettings, Environment, Exposure, Light, LightKind, Projection, Settings, Up, blackbody, limits,
};

const COORDINATE: Range = -limits::COORDINATE as f32..=limits::COORDINATE as f32;
const KELVIN: Range = 1000.0..=40_000.0;

pub fn describe<'a>(root: &'a Node<'a>) -> Result<Description<'a>> {
    let known = ["camera", "models", "materials", "lights", "environment", "render"];
    let root = Entry { key: "the scene", node: root }.table(&known)?;
    let mut description = Description {
        camera: root.read("camera", camera)?.unwrap_or_default(),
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
    let table = entry.table(&["position", "target", "up", "fov", "height", "azimuth", "elevation", "zoom"])?;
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

fn placement(entry: Entry<'_>) -> Result<Placement<'_>> {
    let table = entry.table(&["path", "up", "scale", "rotate", "translate", "material"])?;
    let scale = table.read("scale", |entry| match entry.number_or_triple(-1e12..=1e12)? {
        scale if scale.abs().min_element() >= 1e-12 => Ok(scale),
        _ => Err(entry.error("`scale` flattens the model; no part of it may be 0")),
    })?;
    let [x, y, z] =
        table.read("rotate", |entry| entry.triple(ANY))?.unwrap_or_default().to_array().map(f64::to_radians);
    let translation = table.read("translate", |entry| entry.triple(COORDINATE))?.unwrap_or_default();
    let up: Up = table.read("up", Entry::choice)?.unwrap_or_default();
    let no_path = || table.origin.error("this model has no `path`; add one, such as path = \"teapot.obj\"");
    Ok(Placement {
        world_from_model: DAffine3::from_translation(translation)
            * DAffine3::from_rotation_z(z)
            * DAffine3::from_rotation_y(y)
            * DAffine3::from_rotation_x(x)
            * DAffine3::from_scale(scale.unwrap_or(DVec3::ONE))
            * up.upright_from_model(),
        material: table.read("material", |entry| Ok((entry.text()?, entry.node.origin)))?,
        path: table.read("path", Entry::existing_file)?.ok_or_else(no_path)?,
    })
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
    let table = entry.table(&[
        "type",
        "color",
        "temperature",
        "intensity",
        "position",
        "direction",
        "range",
        "inner_angle",
        "outer_angle",
        "shadows",
        "radius",
    ])?;
    let defaults = Light::default();
    let no_type = || table.origin.error("this light has no `type`; give it directional, point, spot or ambient");
    let kind = table.read("type", Entry::choice)?.ok_or_else(no_type)?;
    let outer_angle = table.number("outer_angle", f32::MIN_POSITIVE..=180.0)?.unwrap_or(defaults.outer_angle);
    let inner_angle = table.read("inner_angle", |entry| match entry.number(0.0..=180.0)? as f32 {
        angle if angle <= outer_angle => Ok(angle),
        _ => Err(entry.expected(&format!("at most `outer_angle`, which is {outer_angle}"))),
    })?;
    let shadows = table.read("shadows", Entry::flag)?;
    let radius_range = if kind == LightKind::Directional { 0.0..=90.0 } else { NOT_NEGATIVE };
    Ok(Light {
        kind,
        color: match table.either("color", "temperature")? {
            Some(color) if color.key == "color" => color.color(NOT_NEGATIVE)?,
            Some(temperature) => blackbody(temperature.number(KELVIN)? as f32),
            None => Vec3::ONE,
        },
        intensity: table.number("intensity", NOT_NEGATIVE)?.unwrap_or(defaults.intensity),
        position: table.read("position", |entry| entry.triple(COORDINATE))?.unwrap_or(defaults.position),
        direction: table.read("direction", Entry::direction)?.map_or(defaults.direction, |unit| unit.as_vec3()),
        range: table.number("range", POSITIVE)?,
        inner_angle: inner_angle.unwrap_or(outer_angle * defaults.inner_angle / defaults.outer_angle),
        outer_angle,
        shadows: shadows.unwrap_or(true) && kind != LightKind::Ambient,
        shadows_are_optional: shadows.is_none(),
        radius: table.number("radius", radius_range)?.unwrap_or(defaults.radius),
    })
}

fn settings(entry: Entry) -> Result<Settings> {
    let table = entry.table(&[
        "shading",
        "tone_map",
        "exposure",
        "white_balance",
        "background",
        "background_blur",
        "shadows",
        "ambient_occlusion",
        "reflections",
        "anti_aliasing",
        "back_faces",
        "optimize",
        "bloom",
        "chromatic_aberration",
    ])?;
    let defaults = Settings::default();
    let flag = |key, default| anyhow::Ok(table.read(key, Entry::flag)?.unwrap_or(default));
    let number = |key, range, default| anyhow::Ok(table.number(key, range)?.unwrap_or(default));
    Ok(Settings {
        shading: table.read("shading", Entry::choice)?.unwrap_or(defaults.shading),
        tone_map: table.read("tone_map", Entry::choice)?.unwrap_or(defaults.tone_map),
        exposure: table.read("exposure", exposure)?.unwrap_or(defaults.exposure),
        white_balance: number("white_balance", KELVIN, defaults.white_balance)?,
        background: table.read("background", background)?.unwrap_or(defaults.background),
        background_blur: number("background_blur", 0.0..=1.0, defaults.background_blur)?,
        shadows: flag("shadows", defaults.shadows)?,
        ambient_occlusion: flag("ambient_occlusion", defaults.ambient_occlusion)?,
        reflections: flag("reflections", defaults.reflections)?,
        anti_aliasing: flag("anti_aliasing", defaults.anti_aliasing)?,
        back_faces: flag("back_faces", defaults.back_faces)?,
        optimize: flag("optimize", defaults.optimize)?,
        bloom: number("bloom", NOT_NEGATIVE, defaults.bloom)?,
        chromatic_aberration: number("chromatic_aberration", NOT_NEGATIVE, defaults.chromatic_aberration)?,
    })
}

fn exposure(entry: Entry) -> Result<Exposure> {
    match &entry.node.value {
        Value::Text(text) if text == "auto" => Ok(Exposure::Auto),
        Value::Number(_) => Ok(Exposure::Stops(entry.number(-64.0..=64.0)? as f32)),
        _ => Err(entry.expected("a number of stops, or \"auto\"")),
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
