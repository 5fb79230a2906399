//! What OBJ's `usemtl`, `o` and `g` say of a face, and what the scene makes of that.

use rustc_hash::FxHashMap;

use super::Named;
use crate::scene::formats::{
    encoding::Decoder,
    parts::{PartEdit, PartEdits, PartInfo},
    polygons::Polygons,
    statement::without_comment,
};

/// Of one `g` statement.
const MOST_GROUPS: usize = 64;

/// Each is an index into a `NameList`, whose first name is the empty one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Label {
    pub material: usize,
    pub object: usize,
    pub groups: usize,
}

/// The different labels, and the names in them.
#[derive(Default)]
pub struct Labels {
    pub all: Vec<Label>,
    pub materials: NameList,
    pub parts: NameList,
    numbers: FxHashMap<Label, usize>,
}

pub struct NameList {
    pub names: Vec<Named>,
    numbers: FxHashMap<Vec<u8>, usize>,
}

impl Default for NameList {
    fn default() -> Self {
        Self { names: vec![Named::default()], numbers: FxHashMap::from_iter([(Vec::new(), 0)]) }
    }
}

impl NameList {
    pub fn number(&mut self, bytes: Vec<u8>, line: u64) -> usize {
        *self.numbers.entry(bytes).or_insert_with_key(|bytes| {
            self.names.push(Named { bytes: bytes.clone(), line });
            self.names.len() - 1
        })
    }
}

/// What faces wear, once the scene has had its say.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Dress {
    pub material: usize,
    pub replacement: Option<String>,
}

impl Labels {
    pub fn number(&mut self, label: Label) -> usize {
        *self.numbers.entry(label).or_insert_with(|| {
            self.all.push(label);
            self.all.len() - 1
        })
    }

    /// Drops the hidden faces, and gives the others the number of their dress in place of their label's.
    pub fn apply(&self, edits: &PartEdits, polygons: &mut Polygons, parts: &mut Vec<PartInfo>) -> Vec<Dress> {
        let decoder = Decoder::for_lines(self.parts.names.iter().map(|name| name.bytes.as_slice()));
        let texts = Vec::from_iter(self.parts.names.iter().map(|name| decoder.decode(&name.bytes)));
        let triangles = polygons.triangles_by_material(self.all.len());
        let mut places = FxHashMap::default();
        let mut dresses = Vec::new();
        let mut dress_numbers = FxHashMap::default();
        let mut renumbered = Vec::new();
        for (label, triangles) in self.all.iter().zip(triangles) {
            let names = part_names(&texts[label.object], &texts[label.groups]);
            let edit = names.iter().fold(PartEdit::default(), |outer, name| outer.within(name, edits));
            for &name in &names {
                let Some(triangles) = triangles else { break };
                let place = *places.entry(name).or_insert_with(|| {
                    parts.push(PartInfo { name: name.into(), triangles: 0 });
                    parts.len() - 1
                });
                parts[place].triangles += if edit.is_hidden() { 0 } else { triangles as u64 };
            }
            let is_hidden = edit.is_hidden();
            let dress = Dress { material: label.material, replacement: edit.material };
            let number = *dress_numbers.entry(dress).or_insert_with_key(|dress| {
                dresses.push(dress.clone());
                dresses.len() - 1
            });
            renumbered.push((!is_hidden).then_some(number));
        }
        polygons.renumber_materials(&renumbered);
        dresses
    }
}

/// From the outermost in. A `g` may name several groups, or one whose name has blanks, so both count.
fn part_names<'a>(object: &'a str, groups: &'a str) -> Vec<&'a str> {
    let groups = without_comment(groups);
    let mut names = Vec::new();
    let words = groups.split_whitespace().take(MOST_GROUPS);
    for name in [without_comment(object)].into_iter().chain(words).chain([groups]) {
        if !name.is_empty() && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
