//! Reads typed values from the tree, with an error that says what was expected.

use std::{borrow::Cow, path::PathBuf};

use anyhow::Result;
use glam::{DVec3, Vec3};
use strum::VariantArray;

use super::tree::{BACKSLASH_ADVICE, Node, Origin, Value};
use crate::scene::data::{
    keys::{ANY, Range},
    linear_from_srgb,
    messages::{describe_range, excerpt, suggestion},
};

pub const COLOR_FORMS: &str = "a colour: [r, g, b], one number, or \"#rrggbb\", such as \"#ffffff\" for white";

/// A value with the key that it stands under.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub node: &'a Node<'a>,
}

/// A table whose keys are all known ones.
pub struct Table<'a> {
    entries: &'a [(Cow<'a, str>, Node<'a>)],
    pub origin: Origin<'a>,
}

impl<'a> Table<'a> {
    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> + use<'a> {
        self.entries.iter().map(|(key, node)| Entry { key, node })
    }

    pub fn get(&self, key: &str) -> Option<Entry<'a>> {
        self.entries().find(|entry| entry.key == key)
    }

    pub fn read<T>(&self, key: &str, read: impl FnOnce(Entry<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    pub fn number(&self, key: &str, range: Range) -> Result<Option<f32>> {
        self.read(key, |entry| Ok(entry.number(range)? as f32))
    }

    /// Of two keys that exclude each other, the one from the later input.
    pub fn either(&self, one: &str, other: &str) -> Result<Option<Entry<'a>>> {
        match (self.get(one), self.get(other)) {
            (Some(a), Some(b)) if a.rank() == b.rank() => Err(b.error(format!("give `{one}` or `{other}`, not both"))),
            (a, b) => Ok(a.into_iter().chain(b).max_by_key(|entry| entry.rank())),
        }
    }
}

impl<'a> Entry<'a> {
    pub fn rank(self) -> usize {
        self.node.origin.rank()
    }

    pub fn error(self, message: impl std::fmt::Display) -> anyhow::Error {
        self.node.origin.error(message)
    }

    pub fn expected(self, what: &str) -> anyhow::Error {
        let found = match &self.node.value {
            Value::Number(number) => format!("{number:?}").trim_end_matches(".0").to_owned(),
            Value::Bool(flag) => flag.to_string(),
            Value::Text(text) => format!("the text \"{}\"", excerpt(text)),
            Value::Path(_) => "a path".to_owned(),
            Value::Date => "a date".to_owned(),
            Value::List(items) => format!("a list of {}", items.len()),
            Value::Table(_) => "a table".to_owned(),
        };
        self.error(format!("`{}` is {found}, but must be {what}", self.key))
    }

    /// A table whose keys are the user's own names.
    pub fn open_table(self) -> Result<Table<'a>> {
        match &self.node.value {
            Value::Table(entries) => Ok(Table { entries, origin: self.node.origin }),
            _ => Err(self.expected("a table of keys")),
        }
    }

    pub fn table(self, known: &[&str]) -> Result<Table<'a>> {
        let table = self.open_table()?;
        match table.entries().find(|entry| !known.contains(&entry.key)) {
            Some(unknown) => {
                let advice = suggestion(unknown.key, known.iter().copied());
                Err(unknown.error(format!("unknown key `{}` in {}; {advice}", excerpt(unknown.key), self.key)))
            }
            None => Ok(table),
        }
    }

    pub fn tables(self) -> Result<impl ExactSizeIterator<Item = Self>> {
        match &self.node.value {
            Value::List(items) => Ok(items.iter().map(move |node| Self { node, ..self })),
            _ => Err(self.expected(&format!("a list of tables, each under [[{}]]", self.key))),
        }
    }

    pub fn number(self, range: Range) -> Result<f64> {
        match self.node.value {
            Value::Number(number) if range.contains(&(number as f32)) => Ok(number),
            Value::Number(_) => Err(self.expected(&describe_range(*range.start(), *range.end()))),
            _ => Err(self.expected("a number")),
        }
    }

    pub fn flag(self) -> Result<bool> {
        if let Value::Bool(flag) = self.node.value { Ok(flag) } else { Err(self.expected("true or false")) }
    }

    pub fn text(self) -> Result<&'a str> {
        if let Value::Text(text) = &self.node.value { Ok(text) } else { Err(self.expected("a name in quotes")) }
    }

    pub fn choice<T: VariantArray + Copy + Into<&'static str>>(self) -> Result<T> {
        let text = self.text()?;
        T::VARIANTS.iter().copied().find(|&variant| variant.into().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let advice = suggestion(text, T::VARIANTS.iter().map(|&variant| variant.into()));
            self.error(format!("unknown {} `{}`; {advice}", self.key, excerpt(text)))
        })
    }

    pub fn triple(self, range: Range) -> Result<DVec3> {
        match &self.node.value {
            Value::List(items) if items.len() == 3 => {
                let [x, y, z] = [0, 1, 2].map(|index| Self { node: &items[index], ..self }.number(range.clone()));
                Ok(DVec3::new(x?, y?, z?))
            }
            _ => Err(self.expected("three numbers in brackets, such as [0, 1, 0]")),
        }
    }

    pub fn number_or_triple(self, range: Range) -> Result<DVec3> {
        match self.node.value {
            Value::Number(_) => self.number(range).map(DVec3::splat),
            _ => self.triple(range),
        }
    }

    /// Of unit length.
    pub fn direction(self) -> Result<DVec3> {
        let zero = || self.error(format!("`{}` is zero, but must point somewhere, such as [0, -1, 0]", self.key));
        self.triple(ANY)?.try_normalize().ok_or_else(zero)
    }

    pub fn color(self, range: Range) -> Result<Vec3> {
        let expected = || self.expected(COLOR_FORMS);
        match &self.node.value {
            Value::Text(text) => {
                let digits = text.strip_prefix('#').filter(|hex| hex.len() == 6 && !hex.starts_with('+'));
                let [_, rgb @ ..] =
                    digits.and_then(|hex| u32::from_str_radix(hex, 16).ok()).ok_or_else(expected)?.to_be_bytes();
                Ok(rgb.map(|byte| linear_from_srgb(f32::from(byte) / 255.0)).into())
            }
            Value::Number(_) | Value::List(_) => Ok(self.number_or_triple(range)?.as_vec3()),
            _ => Err(expected()),
        }
    }

    /// The file that this names, or the name if there is none.
    pub fn locate(self) -> Result<Result<PathBuf, String>> {
        if let Value::Path(path) = self.node.value {
            return Ok(Ok(path.to_owned()));
        }
        let written = self.text()?;
        match self.node.origin.locate(written) {
            // In double quotes, the `\t` of `models\teapot.obj` is a tab.
            None if written.contains(char::is_control) => {
                Err(self.error(format!("the path `{}` holds an escape code; {BACKSLASH_ADVICE}", excerpt(written))))
            }
            found => Ok(found.ok_or_else(|| written.to_owned())),
        }
    }

    pub fn existing_file(self) -> Result<PathBuf> {
        let origin = self.node.origin;
        self.locate()?.map_err(|written| {
            let base = if origin.is_option() { "the working folder" } else { "the scene file" };
            anyhow::anyhow!(
                "{origin}: cannot find a regular file `{}`; paths are relative to {base}",
                excerpt(&written)
            )
        })
    }
}
