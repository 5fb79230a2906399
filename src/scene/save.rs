//! Writes an edited scene as TOML. Only what was edited is rewritten, so all else keeps its spelling and comments.

pub(super) mod edit;
mod materials;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;
use toml_edit::{DocumentMut, Table, TableLike, Value};

use super::{
    Background, Camera, Exposure, Light, Loader, Projection, Scene, Settings,
    file::{self, Source},
};
use edit::{color, number, point, put, single, table, tables, triple};
pub(super) use materials::start_from_preset;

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
        write_camera(&mut document, before, edits.camera);
        materials::write(&mut document, &before.materials, &after.materials);
        if before.lights != after.lights {
            write_lights(&mut document, edits);
        }
        write_environment(&mut document, before, after);
        for (key, value) in changes(settings_keys(&before.settings), settings_keys(&after.settings)) {
            put_or_remove(table(document.as_table_mut(), "render"), key, value);
        }
        Ok(document.to_string())
    }
}

/// A key, and its value if it has one.
type Key = (&'static str, Option<Value>);

fn changes<const N: usize>(before: [Key; N], after: [Key; N]) -> impl Iterator<Item = Key> {
    let text = |(_, value): &Key| value.as_ref().map(Value::to_string);
    before.into_iter().zip(after).filter(move |(old, new)| text(old) != text(new)).map(|(_, new)| new)
}

fn put_or_remove(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match value {
        Some(value) => put(table, key, value),
        None => drop(table.remove(key)),
    }
}

fn write_camera(document: &mut DocumentMut, before: &Scene, camera: Camera) {
    // A camera with no position frames the models anew for each shape of picture, so it must be pinned down.
    if before.camera.position.is_some() && before.camera(1.0) == camera {
        return;
    }
    let table = table(document.as_table_mut(), "camera");
    put(table, "position", point(camera.position));
    put(table, "target", point(camera.target));
    if camera.up != before.camera.up.unwrap_or(glam::DVec3::Y) {
        put(table, "up", point(camera.up));
    }
    let (key, value, other) = match camera.projection {
        Projection::Perspective { fov } => ("fov", fov, "height"),
        Projection::Orthographic { height } => ("height", height, "fov"),
    };
    put(table, key, number(value));
    for key in [other, "azimuth", "elevation", "zoom"] {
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
        for (key, value) in changes(light_keys(&old), light_keys(light)) {
            put_or_remove(&mut table, key, value);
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

fn light_keys(light: &Light) -> [Key; 10] {
    let Light {
        kind,
        color: tint,
        intensity,
        position,
        direction,
        range,
        inner_angle,
        outer_angle,
        radius,
        shadows,
        shadows_are_optional,
    } = *light;
    [
        ("type", Some(kind.to_string().into())),
        ("color", Some(color(tint))),
        ("intensity", Some(single(intensity))),
        ("position", Some(point(position))),
        ("direction", Some(triple(direction))),
        ("range", range.map(single)),
        ("inner_angle", Some(single(inner_angle))),
        ("outer_angle", Some(single(outer_angle))),
        ("radius", Some(single(radius))),
        ("shadows", (!shadows_are_optional).then(|| shadows.into())),
    ]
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

/// Naming each field makes a new one a compile error until it is saved too.
fn settings_keys(settings: &Settings) -> [Key; 14] {
    macro_rules! keys {
        ($($key:ident => $value:expr,)*) => {{
            let Settings { $($key),* } = *settings;
            [$((stringify!($key), Some($value))),*]
        }};
    }
    keys! {
        shading => shading.to_string().into(),
        tone_map => tone_map.to_string().into(),
        exposure => if let Exposure::Stops(stops) = exposure { single(stops) } else { "auto".into() },
        white_balance => single(white_balance),
        background => match background {
            Background::Environment => "environment".into(),
            Background::Transparent => "transparent".into(),
            Background::Color(value) => color(value),
        },
        background_blur => single(background_blur),
        shadows => shadows.into(),
        ambient_occlusion => ambient_occlusion.into(),
        reflections => reflections.into(),
        anti_aliasing => anti_aliasing.into(),
        back_faces => back_faces.into(),
        optimize => optimize.into(),
        bloom => single(bloom),
        chromatic_aberration => single(chromatic_aberration),
    }
}
