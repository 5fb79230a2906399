//! Writes an edited scene as TOML. Only what was edited is rewritten, so all else keeps its spelling and comments.

mod materials;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;
use toml_edit::{DocumentMut, Table, Value};

use super::{
    Loader,
    file::{self, Source},
    toml_edits::{color, number, point, put, put_or_remove, single, table, tables, triple},
};
use crate::scene::data::{
    Background, Camera, Exposure, Light, Projection, Scene,
    keys::{Field, Keyed},
};

/// A loader's inputs and options, with the text that its scene files had when this was made.
pub struct Original(Vec<Source>);

pub struct Edits<'a> {
    /// As it came from the loader.
    pub before: &'a Scene,
    /// It has the same models, and its materials have the same names and order.
    pub after: &'a Scene,
    /// For each light of `after`, which of `before` it was.
    pub light_origins: &'a [Option<usize>],
    pub camera: Camera,
}

impl Original {
    pub fn read(loader: &Loader) -> Result<Self> {
        file::sources(loader, &Default::default()).map(Self)
    }

    /// The scene files among the inputs, built-in ones included.
    pub fn scene_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.0.iter().filter_map(Source::file)
    }

    /// The text of a scene file that, saved at `destination`, loads as the edited scene.
    pub fn with(&self, edits: &Edits, destination: &Path) -> Result<String> {
        let mut document = file::flatten(&self.0, destination)?;
        let Edits { before, after, .. } = edits;
        write_camera(&mut document, edits);
        materials::write(&mut document, &before.materials, &after.materials);
        if before.lights != after.lights {
            write_lights(&mut document, edits);
        }
        if let Some(time) = after.time.filter(|_| after.time != before.time) {
            put(table(document.as_table_mut(), "animation"), "time", number(time));
        }
        write_environment(&mut document, before, after);
        for Change { key, value } in changes(&before.settings, &after.settings) {
            put_or_remove(table(document.as_table_mut(), "render"), key, value);
        }
        Ok(document.to_string())
    }
}

struct Change {
    key: &'static str,
    /// `None` takes the key out.
    value: Option<Value>,
}

fn changes<T: Keyed>(before: &T, after: &T) -> Vec<Change> {
    let mut before = before.clone();
    let mut after = after.clone();
    let text = |value: &Option<Value>| value.as_ref().map(Value::to_string);
    let mut changes = Vec::new();
    for key in T::KEYS {
        let value = written((key.field)(&mut after));
        if text(&value) != text(&written((key.field)(&mut before))) {
            changes.push(Change { key: key.name, value });
        }
    }
    changes
}

fn written(field: Field) -> Option<Value> {
    Some(match field {
        Field::Flag(flag) => (*flag).into(),
        Field::Number(value) | Field::Exposure(Exposure::Stops(value)) => single(*value),
        Field::OptionalNumber(value) => single((*value)?),
        Field::Color(value) | Field::Background(Background::Color(value)) => color(*value),
        Field::Direction(direction) => triple(*direction),
        Field::Position(position) => point(*position),
        Field::LightKind(kind) => kind.to_string().into(),
        Field::Ground(ground) => ground.to_string().into(),
        Field::Method(method) => method.to_string().into(),
        Field::Shading(shading) => shading.to_string().into(),
        Field::ToneMap(curve) => curve.to_string().into(),
        Field::Exposure(Exposure::Auto) => "auto".into(),
        Field::Exposure(Exposure::Environment) | Field::Background(Background::Environment) => "environment".into(),
        Field::Background(Background::Transparent) => "transparent".into(),
    })
}

fn write_camera(document: &mut DocumentMut, &Edits { before, after, camera, .. }: &Edits) {
    // A camera with no position frames the models anew for each shape of picture, so it must be pinned down.
    let is_named = document.get("camera").is_some_and(|table| table.get("name").is_some());
    let written = if is_named { after } else { before };
    if written.camera.position.is_some() && written.camera(1.0) == camera {
        return;
    }
    let table = table(document.as_table_mut(), "camera");
    put(table, "position", point(camera.position));
    put(table, "target", point(camera.target));
    if is_named || camera.up != before.camera.up.unwrap_or(glam::DVec3::Y) {
        put(table, "up", point(camera.up));
    }
    let (key, value, other) = match camera.projection {
        Projection::Perspective { fov } => ("fov", fov, "height"),
        Projection::Orthographic { height } => ("height", height, "fov"),
    };
    put(table, key, number(value));
    for key in [other, "name", "azimuth", "elevation", "zoom"] {
        table.remove(key);
    }
}

fn write_lights(document: &mut DocumentMut, edits: &Edits) {
    let list = tables(document.as_table_mut(), "lights");
    let written = Vec::from_iter(std::mem::take(list));
    for (light, origin) in edits.after.lights.iter().zip(edits.light_origins) {
        let kept = origin.and_then(|index| written.get(index).cloned().zip(edits.before.lights.get(index).cloned()));
        let (mut table, old) = kept.unwrap_or_else(|| {
            let unwritten = Light { kind: light.kind, shadows_are_optional: true, ..Light::default() };
            (Table::from_iter([("type", light.kind.to_string())]), unwritten)
        });
        for Change { key, value } in changes(&old, light) {
            put_or_remove(&mut table, key, value);
        }
        if light.shadows_are_optional {
            table.remove("shadows");
        } else if old.shadows_are_optional {
            put(&mut table, "shadows", light.shadows);
        }
        if light.color != old.color {
            table.remove("temperature");
        }
        // Left out, the inner angle follows the outer one.
        if light.outer_angle != old.outer_angle {
            put(&mut table, "inner_angle", single(light.inner_angle));
        }
        list.push(table);
    }
}

fn write_environment(document: &mut DocumentMut, before: &Scene, after: &Scene) {
    let Some(new) = &after.environment else { return drop(document.remove("environment")) };
    let old = before.environment.clone().unwrap_or_default();
    let table = table(document.as_table_mut(), "environment");
    if new.image.is_none() {
        table.remove("path");
    }
    for (key, old, new) in [("intensity", old.intensity, new.intensity), ("rotation", old.rotation, new.rotation)] {
        if old != new {
            put(table, key, single(new));
        }
    }
}
