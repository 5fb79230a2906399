//! A model's named parts, and what a scene asks of them. That is settled as the model is read, so parts that wear one
//! material are drawn as one, however many they are.

use std::{collections::BTreeMap, path::Path};

use serde::Serialize;

use crate::scene::data::messages::{Warnings, excerpt, suggestion};

/// By name.
pub type PartEdits = BTreeMap<String, PartEdit>;

/// What it leaves out is decided by the part that this one is in.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct PartEdit {
    pub hidden: Option<bool>,
    pub material: Option<String>,
}

impl PartEdit {
    /// That of a part of this name inside this one.
    pub fn within(&self, name: &str, edits: &PartEdits) -> Self {
        let Some(own) = edits.get(name) else { return self.clone() };
        Self { hidden: own.hidden.or(self.hidden), material: own.material.clone().or_else(|| self.material.clone()) }
    }

    pub fn is_hidden(&self) -> bool {
        self.hidden == Some(true)
    }
}

/// One of OBJ's objects and groups, or of glTF's nodes.
#[derive(Clone, Debug, Serialize)]
#[doc(hidden)]
pub struct PartInfo {
    pub name: String,
    /// Of those that show, with the parts inside it.
    pub triangles: u64,
}

pub fn warn_of_unknown(model: &Path, edits: &PartEdits, parts: &[PartInfo], warnings: &mut Warnings) {
    let names = || parts.iter().map(|part| part.name.as_str());
    let known = rustc_hash::FxHashSet::from_iter(names());
    for name in edits.keys().filter(|name| !known.contains(name.as_str())) {
        let advice = suggestion(name, names());
        warnings.add("unknown part", format!("{}: has no part `{}`; {advice}", model.display(), excerpt(name)));
    }
}
