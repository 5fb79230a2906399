//! Writes edited materials as `[materials.NAME]` tables.

use std::collections::BTreeMap;

use toml_edit::{DocumentMut, TableLike};

use crate::scene::data::{KeyKind, KeyValue, Material, MaterialKey, presets};
use crate::scene::formats::toml_edits::{color, put, put_or_remove, single, start_from_preset, table, triple};

/// In a scene file, writing the first key changes the second unless that is written too.
const IMPLIED: [(&str, &str); 3] = [("ior", "specular_color"), ("specular_color", "edge_tint"), ("coat_color", "coat")];

pub fn write(document: &mut DocumentMut, before: &[Material], after: &[Material]) {
    let mut namesakes = BTreeMap::<&str, Vec<_>>::new();
    for (old, new) in before.iter().zip(after).filter(|(old, new)| old != new) {
        namesakes.entry(&new.name).or_default().push((old, new));
    }
    for (name, pairs) in namesakes {
        if document.get("materials").and_then(|materials| materials.get(name)).is_none() {
            start_from_preset(document, name);
        }
        let table = table(table(document.as_table_mut(), "materials"), name);
        pairs.into_iter().for_each(|(old, new)| write_one(table, old, new));
    }
}

fn write_one(table: &mut dyn TableLike, old: &Material, new: &Material) {
    // How many keys must be written to get from `start` to `new`, if that can be done: no key can be written as unset.
    let distance = |start: &Material, written: Option<&dyn TableLike>| {
        let is_stuck = |key: &MaterialKey| {
            key.get(new) == KeyValue::Unset && !written.is_some_and(|table| table.contains_key(key.name))
        };
        let same_maps = (&start.maps, start.vertex_colors) == (&new.maps, new.vertex_colors);
        (same_maps && !start.differences(new).any(is_stuck)).then(|| start.differences(new).count())
    };
    let nearest = presets::names()
        .filter_map(|name| presets::preset(name).and_then(|preset| Some((distance(&preset, None)?, name, preset))))
        .min_by_key(|(steps, ..)| *steps)
        .filter(|(steps, ..)| distance(old, Some(table)).is_none_or(|from_old| steps + 1 < from_old));
    if let Some((_, name, preset)) = &nearest {
        put(table, "preset", *name);
        table.remove("maps");
        for key in Material::KEYS.iter().filter(|key| key.get(preset) == key.get(new)) {
            table.remove(key.name);
        }
    }

    let start = nearest.as_ref().map_or(old, |(.., preset)| preset);
    let mut keys = Vec::from_iter(start.differences(new).map(|key| key.name));
    // A preset's own lengths would follow each object's size, and these are in scene units.
    keys.extend(nearest.iter().flat_map(|(.., preset)| presets::lengths(preset)).map(|key| key.name));
    for (cause, effect) in IMPLIED {
        let may_be_implied = keys.contains(&cause) && !table.contains_key(effect);
        keys.extend(may_be_implied.then_some(effect));
    }
    for key in Material::KEYS.iter().filter(|key| keys.contains(&key.name)) {
        let value = match key.get(new) {
            KeyValue::Number(number) => Some(single(number)),
            KeyValue::Triple(axis) if key.kind == KeyKind::OptionalDirection => Some(triple(axis)),
            KeyValue::Triple(channels) => Some(color(channels)),
            KeyValue::Flag(flag) => Some(flag.into()),
            KeyValue::Unset => None,
        };
        put_or_remove(table, key.name, value);
    }
}
