//! All of a scene's inputs and options as one editable TOML document.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use toml_edit::{ArrayOfTables, DocumentMut, Table, TableLike};

use super::{
    Document, Source, SourceKind,
    tree::{Node, Value},
    values::Entry,
};
use crate::scene::formats::{
    builtin, files,
    toml_edits::{number, put, start_from_preset, table, tables},
};

/// A later input's first key cancels an earlier input's second. In one file, the two would clash or combine.
const RIVALS: [(&str, &str); 10] = [
    ("name", "position"),
    ("position", "name"),
    ("name", "fov"),
    ("name", "height"),
    ("fov", "height"),
    ("height", "fov"),
    ("color", "temperature"),
    ("temperature", "color"),
    ("position", "azimuth"),
    ("position", "elevation"),
];

/// A document that loads from `destination` as the sources do. It grows out of the text of `destination` if that is
/// one of them, or else of the first scene file, so that text's comments and layout are kept.
pub fn flatten(sources: &[Source], destination: &Path) -> Result<DocumentMut> {
    let scene_files = sources.iter().filter_map(|source| match &source.kind {
        SourceKind::SceneFile { path, text } => Some((source.rank, path, text)),
        _ => None,
    });
    let base = scene_files.min_by_key(|(_, path, _)| files::identity(path) != files::identity(destination));
    let mut document: DocumentMut = base.map_or("", |(.., text)| text).parse()?;
    let folder = real_folder_of(destination);
    let writer = Writer {
        base_rank: base.map(|(rank, ..)| rank),
        base_stays: base.is_some_and(|(_, path, _)| real_folder_of(path) == folder),
        folder,
    };
    let merged = Document::merge(sources)?;
    writer.write_table(&merged.0, document.as_table_mut(), false)?;

    // `--set materials.gold.roughness=0.4` changes the preset, where a file's table would replace it.
    let materials = entries(&merged.0).filter(|entry| entry.key == "materials").flat_map(|entry| entries(entry.node));
    for material in materials.filter(|material| material.node.origin.is_option()) {
        start_from_preset(&mut document, material.key);
    }
    Ok(document)
}

struct Writer {
    /// Of the source whose text the document started as.
    base_rank: Option<usize>,
    /// Whether that source's paths still hold.
    base_stays: bool,
    folder: PathBuf,
}

impl Writer {
    fn write_table<'a>(&self, node: &'a Node<'a>, out: &mut dyn TableLike, holds_paths: bool) -> Result<()> {
        for entry in entries(node) {
            let key = entry.key;
            let is_base = self.is_base(entry.node);
            let outranks = |other: Entry| other.rank() > entry.rank() && RIVALS.contains(&(other.key, key));
            match &entry.node.value {
                Value::Table(_) => self.write_table(entry.node, table(out, key), key == "maps")?,
                Value::List(items) if matches!(key, "models" | "lights") => self.write_list(items, tables(out, key))?,
                _ if entries(node).any(outranks) => drop(out.remove(key)),
                _ if holds_paths || key == "path" => {
                    if !(is_base && self.base_stays) {
                        put(out, key, self.path(entry)?);
                    }
                }
                _ if is_base => {}
                _ => put(out, key, plain(entry.node).with_context(|| format!("`{key}` cannot be saved"))?),
            }
        }
        Ok(())
    }

    fn write_list<'a>(&self, items: &'a [Node<'a>], out: &mut ArrayOfTables) -> Result<()> {
        let mut written = std::mem::take(out).into_iter();
        for item in items {
            let mut table = self.is_base(item).then(|| written.next()).flatten().unwrap_or_default();
            self.write_table(item, &mut table, false)?;
            drop_outranked_materials(item, &mut table);
            out.push(table);
        }
        Ok(())
    }

    fn is_base(&self, node: &Node) -> bool {
        Some(node.origin.rank()) == self.base_rank
    }

    fn path(&self, entry: Entry) -> Result<String> {
        let mut path = entry.locate()?.unwrap_or_else(|missing| entry.node.origin.folder().join(missing));
        if builtin::file(&path).is_none() {
            let whole = real_folder_of(&path).join(path.file_name().unwrap_or_default());
            path = pathdiff::diff_paths(&whole, &self.folder).unwrap_or(whole);
        }
        let text = path.to_str().with_context(|| format!("TOML cannot spell the name {path:?}; rename that file"))?;
        Ok(text.replace(std::path::MAIN_SEPARATOR, "/"))
    }
}

/// `--material` outranks a file's parts, which it no longer would once both are in one file.
fn drop_outranked_materials<'a>(model: &'a Node<'a>, out: &mut Table) {
    let find = |node, key: &str| entries(node).find(|entry| entry.key == key);
    let Some((material, parts)) = find(model, "material").zip(find(model, "parts")) else { return };
    for part in
        entries(parts.node).filter(|part| find(part.node, "material").is_some_and(|own| own.rank() < material.rank()))
    {
        table(table(out, "parts"), part.key).remove("material");
    }
}

fn entries<'a>(node: &'a Node<'a>) -> impl Iterator<Item = Entry<'a>> {
    let entries = if let Value::Table(entries) = &node.value { &entries[..] } else { &[] };
    entries.iter().map(|(key, node)| Entry { key, node })
}

fn plain(node: &Node) -> Option<toml_edit::Value> {
    match &node.value {
        Value::Number(value) => Some(number(*value)),
        Value::Bool(flag) => Some((*flag).into()),
        Value::Text(text) => Some(text.as_ref().into()),
        Value::List(items) => items.iter().map(plain).collect(),
        Value::Path(_) | Value::Date | Value::Table(_) => None,
    }
}

/// With links followed, as `..` in a relative path follows them.
fn real_folder_of(file: &Path) -> PathBuf {
    files::identity(&Path::new(".").join(files::folder_of(file)))
}
