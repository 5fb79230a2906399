//! TOML values that remember where they were written, and how later ones override earlier ones.

use std::{
    borrow::Cow,
    fmt,
    path::{Path, PathBuf},
};

use anyhow::{Result, anyhow};
use toml::de::{DeTable, DeValue};

use super::{Source, SourceKind};
use crate::scene::data::{UsageError, messages::excerpt};
use crate::scene::formats::files;

pub const BACKSLASH_ADVICE: &str = "write a path with `/`, or put it in single quotes: 'models\\teapot.obj'";

#[derive(Clone, Copy)]
pub struct Origin<'a> {
    source: &'a Source,
    /// In bytes. The line is only counted when a message needs it.
    offset: usize,
}

pub struct Node<'a> {
    pub value: Value<'a>,
    pub origin: Origin<'a>,
}

pub enum Value<'a> {
    Number(f64),
    Bool(bool),
    Text(Cow<'a, str>),
    /// An input of the command line, which need not be valid text.
    Path(&'a Path),
    Date,
    List(Vec<Node<'a>>),
    Table(Vec<(Cow<'a, str>, Node<'a>)>),
}

impl<'a> Origin<'a> {
    pub(super) fn start(source: &'a Source) -> Self {
        Self { source, offset: 0 }
    }

    pub fn node(self, value: Value<'a>) -> Node<'a> {
        Node { value, origin: self }
    }

    pub fn rank(self) -> usize {
        self.source.rank
    }

    pub fn is_option(self) -> bool {
        matches!(self.source.kind, SourceKind::Set(_) | SourceKind::EveryModel { .. })
    }

    /// What a path written here is relative to.
    pub fn folder(self) -> &'a Path {
        self.source.file().map_or(Path::new(""), |path| files::folder_of(path))
    }

    /// The file that a path written here names.
    pub fn locate(self, written: &str) -> Option<PathBuf> {
        self.source.files.locate(written, self.folder())
    }

    pub fn error(self, message: impl fmt::Display) -> anyhow::Error {
        let message = format!("{self}: {message}");
        if self.is_option() { UsageError(message).into() } else { anyhow!(message) }
    }
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.source.kind {
            SourceKind::SceneFile { path, text } => {
                let before = &text.as_bytes()[..self.offset.min(text.len())];
                write!(f, "{}:{}", path.display(), memchr::memchr_iter(b'\n', before).count() + 1)
            }
            SourceKind::Model(path) | SourceKind::Environment(path) => path.display().fmt(f),
            SourceKind::EveryModel { key, value } => write!(f, "--{key} {value}"),
            SourceKind::Set(assignment) => write!(f, "--set {assignment}"),
        }
    }
}

pub fn parse_document<'a>(text: &'a str, origin: Origin<'a>) -> Result<Node<'a>> {
    match DeTable::parse(text) {
        Ok(table) => Ok(convert(DeValue::Table(table.into_inner()), origin)),
        Err(error) => {
            let offset = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
            let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
            let line = text[line_start..].lines().next().unwrap_or_default().trim();
            let advice = if line.contains('\\') { format!("; {BACKSLASH_ADVICE}") } else { String::new() };
            let message = format!("`{}` is not valid TOML: {}{advice}", excerpt(line), error.message());
            Err(Origin { offset, ..origin }.error(message))
        }
    }
}

fn convert<'a>(value: DeValue<'a>, origin: Origin<'a>) -> Node<'a> {
    let at = |offset| Origin { offset, ..origin };
    origin.node(match value {
        DeValue::String(text) => Value::Text(text),
        DeValue::Integer(whole) => {
            Value::Number(i128::from_str_radix(whole.as_str(), whole.radix()).map_or(f64::NAN, |whole| whole as f64))
        }
        DeValue::Float(number) => Value::Number(number.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(flag) => Value::Bool(flag),
        DeValue::Datetime(_) => Value::Date,
        DeValue::Array(items) => {
            let item = |item: toml::Spanned<DeValue<'a>>| {
                let origin = at(item.span().start);
                convert(item.into_inner(), origin)
            };
            Value::List(items.into_iter().map(item).collect())
        }
        DeValue::Table(table) => {
            let entries = table.into_iter().map(|(key, value)| {
                let origin = at(key.span().start);
                (key.into_inner(), convert(value.into_inner(), origin))
            });
            Value::Table(entries.collect())
        }
    })
}

impl<'a> Node<'a> {
    /// Tables merge key by key; any other value is replaced.
    pub fn merge(&mut self, later: Self) {
        match (&mut self.value, later.value) {
            (Value::Table(entries), Value::Table(later_entries)) => {
                for (key, node) in later_entries {
                    match entries.iter_mut().find(|(known, _)| *known == key) {
                        Some((_, earlier)) => earlier.merge(node),
                        None => entries.push((key, node)),
                    }
                }
            }
            (_, value) => *self = later.origin.node(value),
        }
    }

    /// As `merge`, but the lists at the top, of models and lights, add up.
    pub fn merge_document(&mut self, mut later: Self) {
        if let (Value::Table(entries), Value::Table(later_entries)) = (&mut self.value, &mut later.value) {
            for (key, node) in later_entries {
                let earlier = entries.iter_mut().find(|(known, _)| known == key).map(|(_, node)| &mut node.value);
                if let (Some(Value::List(earlier)), Value::List(items)) = (earlier, &mut node.value) {
                    earlier.append(items);
                    std::mem::swap(earlier, items);
                }
            }
        }
        self.merge(later);
    }

    /// The items of the list under `key`, if there is one.
    pub fn items_mut(&mut self, key: &str) -> &mut [Self] {
        let Value::Table(entries) = &mut self.value else { return &mut [] };
        match entries.iter_mut().find(|(known, _)| known == key) {
            Some((_, Node { value: Value::List(items), .. })) => items,
            _ => &mut [],
        }
    }

    /// Carries out `KEY=VALUE` on the root. A value that is not TOML is text, so that a shell needs no double quoting.
    pub fn assign(&mut self, assignment: &'a str, origin: Origin<'a>) -> Result<()> {
        let malformed = || origin.error("expected KEY=VALUE, such as render.shadows=false or lights.0.intensity=5");
        let (key, text) = assignment.split_once('=').ok_or_else(malformed)?;
        let steps = key_steps(key.trim()).ok_or_else(malformed)?;
        let text = text.trim();
        if text.is_empty() {
            return Err(malformed());
        }
        let value = match DeValue::parse(text) {
            Ok(value) => convert(value.into_inner(), origin),
            Err(_) => origin.node(Value::Text(text.into())),
        };
        let mut node = self;
        for (depth, &step) in steps.iter().enumerate() {
            let is_list = depth == 0 && matches!(step, "models" | "lights");
            let blank = origin.node(if is_list { Value::List(Vec::new()) } else { Value::Table(Vec::new()) });
            let parent = steps[..depth].join(".");
            node = match &mut node.value {
                Value::Table(entries) => {
                    let index = entries.iter().position(|(known, _)| known == step).unwrap_or_else(|| {
                        entries.push((step.into(), blank));
                        entries.len() - 1
                    });
                    &mut entries[index].1
                }
                Value::List(items) => {
                    let count = items.len();
                    let index = step.parse().ok().filter(|&index: &usize| index <= count).ok_or_else(|| {
                        origin.error(format!(
                            "`{parent}` is a list of {count}, numbered from 0; `{parent}.{count}` adds one"
                        ))
                    })?;
                    items.extend((index == count).then_some(blank));
                    &mut items[index]
                }
                _ => return Err(origin.error(format!("`{parent}` is a single value, with no `{step}` in it"))),
            };
        }
        node.merge(value);
        Ok(())
    }
}

/// A key's steps. A material's name may hold dots, as Blender's `Material.001` does, and needs no quotes for that.
fn key_steps(key: &str) -> Option<Vec<&str>> {
    // So may a part's.
    if let Some((model, rest)) = key.strip_prefix("models.").and_then(|rest| rest.split_once(".parts."))
        && let Some((name, last)) = rest.rsplit_once('.')
    {
        return Some(vec!["models", model, "parts", name.trim_matches(['"', '\'']), last]);
    }
    let steps = match key.strip_prefix("materials.").and_then(|rest| rest.rsplit_once('.')) {
        Some((name, last)) => {
            let (name, maps) = name.strip_suffix(".maps").map_or((name, None), |name| (name, Some("maps")));
            ["materials", name.trim_matches(['"', '\''])].into_iter().chain(maps).chain([last]).collect()
        }
        None => Vec::from_iter(key.split('.')),
    };
    (steps.len() <= 8 && !steps.contains(&"")).then_some(steps)
}
