//! Changing a TOML document's values without disturbing its comments.

use glam::{DVec3, Vec3};
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};

use crate::scene::data::presets;

/// Sets a key. The comments above it and beside it stay.
pub fn put(table: &mut dyn TableLike, key: &str, value: impl Into<Value>) {
    let mut value = value.into();
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

pub fn put_or_remove(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match value {
        Some(value) => put(table, key, value),
        None => drop(table.remove(key)),
    }
}

/// The table under a key, made if there is none.
pub fn table<'a>(parent: &'a mut dyn TableLike, key: &str) -> &'a mut dyn TableLike {
    if !parent.get(key).is_some_and(Item::is_table_like) {
        let mut new = Table::new();
        // An empty `[environment]` means something, and an empty `[materials]` above its children is only noise.
        new.set_implicit(key == "materials");
        parent.insert(key, Item::Table(new));
    }
    parent.get_mut(key).and_then(Item::as_table_like_mut).expect("it is a table by now")
}

/// The list of tables under a key, made if there is none.
pub fn tables<'a>(parent: &'a mut dyn TableLike, key: &str) -> &'a mut ArrayOfTables {
    let item = parent.entry(key).or_insert(Item::None);
    *item = Item::ArrayOfTables(std::mem::take(item).into_array_of_tables().unwrap_or_default());
    item.as_array_of_tables_mut().expect("it was just made one")
}

pub fn number(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
}

/// With no more digits than it takes to read back the same `f32`.
pub fn single(value: f32) -> Value {
    number(value.to_string().parse().unwrap_or(value.into()))
}

pub fn point(value: DVec3) -> Value {
    value.to_array().into_iter().map(number).collect()
}

pub fn triple(value: Vec3) -> Value {
    value.to_array().into_iter().map(single).collect()
}

pub fn color(value: Vec3) -> Value {
    if value == Vec3::splat(value.x) { single(value.x) } else { triple(value) }
}

/// A model's `material = "gold"` means the preset only until the file has a table of that name, which must then say so.
pub fn start_from_preset(document: &mut DocumentMut, name: &str) {
    let models = document.get("models").and_then(Item::as_array_of_tables);
    let is_named = models.into_iter().flatten().any(|model| model.get("material").and_then(Item::as_str) == Some(name));
    if is_named && presets::preset(name).is_some() {
        table(table(document.as_table_mut(), "materials"), name).entry("preset").or_insert(name.into());
    }
}
