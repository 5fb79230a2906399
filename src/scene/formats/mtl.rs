//! Material libraries. tobj reads them, one material at a time, after each line has been tidied into a form it takes.

mod convert;
mod map_statement;

use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::{
    encoding::Decoder,
    files::{self, Files},
    model,
    recipe::Recipe,
    statement, text,
};
use crate::scene::data::messages::{Warnings, excerpt};

const COLOR_KEYWORDS: &[&str] = &["Ka", "Kd", "Ks", "Ke", "Tf", "Ps"];
const NUMBER_KEYWORDS: &[&str] = &["Ns", "Ni", "d", "Tr", "illum", "Pr", "Pm", "Pc", "Pcr", "aniso", "anisor"];
const MAP_KEYWORDS: &[&str] = &[
    "map_Kd", "map_Ks", "map_Ke", "map_Ns", "map_d", "map_Pr", "map_Pm", "map_Ps", "map_refl", "refl", "norm", "bump",
];
/// These change nothing in the picture, but their files are the model's all the same.
const UNUSED_MAPS: &[&str] = &["map_Ka", "disp", "decal"];
const ALIASES: &[(&str, &str)] =
    &[("map_bump", "bump"), ("map_norm", "norm"), ("map_normal", "norm"), ("map_Kn", "norm")];

/// One `newmtl` block.
pub struct Definition {
    pub name: String,
    pub name_bytes: Vec<u8>,
    tidied: String,
    lines: FxHashMap<&'static str, u32>,
    /// Statements that could not be read, which only matter if the material is used.
    faults: Vec<(u32, String)>,
    library: std::sync::Arc<Path>,
}

pub fn read(files: &Files, path: &Path) -> Result<Vec<Definition>> {
    let bytes = text::read(files, path)?;
    let mut rest = bytes.as_slice();
    let mut lines = 0;
    let mut statements = Vec::new();
    while !rest.is_empty() {
        let line = lines + 1;
        let statement = statement::take(&mut rest, &mut lines);
        if !statement.is_empty() && !statement.starts_with(b"#") {
            statements.push((line, statement));
        }
    }
    let decoder = Decoder::for_lines(statements.iter().map(|(_, statement)| statement.as_ref()));
    let library = std::sync::Arc::<Path>::from(path);
    let mut definitions = Vec::new();
    for (line, statement) in &statements {
        let (keyword, rest) = statement::split_keyword(statement);
        if keyword.eq_ignore_ascii_case(b"newmtl") {
            definitions.push(Definition {
                name: decoder.decode(rest),
                name_bytes: rest.into(),
                tidied: "newmtl tidied\n".to_owned(),
                lines: FxHashMap::default(),
                faults: Vec::new(),
                library: library.clone(),
            });
        } else if let (Some(definition), Some(keyword)) = (definitions.last_mut(), known_keyword(keyword)) {
            match tidy(keyword, rest, decoder) {
                Some(values) if values.is_empty() => {}
                Some(values) => {
                    writeln!(definition.tidied, "{keyword} {values}")?;
                    definition.lines.insert(keyword, *line);
                }
                None => definition.faults.push((*line, decoder.decode(statement))),
            }
        }
    }
    Ok(definitions)
}

fn known_keyword(written: &[u8]) -> Option<&'static str> {
    let keywords = [COLOR_KEYWORDS, NUMBER_KEYWORDS, MAP_KEYWORDS, UNUSED_MAPS];
    let plain = keywords.into_iter().flatten().map(|&keyword| (keyword, keyword));
    let mut spellings = plain.chain(ALIASES.iter().copied());
    spellings.find(|(spelling, _)| written.eq_ignore_ascii_case(spelling.as_bytes())).map(|(_, keyword)| keyword)
}

/// A statement's values as tobj wants them; empty if it says nothing, and `None` if it cannot be read.
fn tidy(keyword: &str, values: &[u8], decoder: Decoder) -> Option<String> {
    if MAP_KEYWORDS.contains(&keyword) || UNUSED_MAPS.contains(&keyword) {
        return Some(decoder.decode(values).trim().to_owned());
    }
    let numbers = Vec::from_iter(statement::words(values).take(3).map(|word| statement::number(word) as f32));
    match numbers[..] {
        [] => Some(String::new()),
        [first, ..] if !first.is_finite() => None,
        [model, ..] if keyword == "illum" => Some((model as u8).to_string()),
        [grey] if COLOR_KEYWORDS.contains(&keyword) => Some(format!("{grey} {grey} {grey}")),
        [first, ..] if NUMBER_KEYWORDS.contains(&keyword) => Some(first.to_string()),
        [r, g, b] if g.is_finite() && b.is_finite() => Some(format!("{r} {g} {b}")),
        _ => None,
    }
}

impl model::Definition for Definition {
    fn name(&self) -> &str {
        &self.name
    }

    /// Textures are looked for from the library's folder, then from the model's.
    fn recipe(&self, files: &Files, model: &Path, warnings: &mut Warnings) -> Recipe {
        let library = self.library.display();
        for (line, statement) in &self.faults {
            let message =
                format!("{library}:{line}: cannot read the numbers of `{}`; the line is skipped", excerpt(statement));
            warnings.add("unreadable MTL line", message);
        }
        let parsed =
            tobj::load_mtl_buf(&mut self.tidied.as_bytes()).ok().and_then(|(mut materials, _)| materials.pop());
        let parsed = parsed.expect("tobj reads every tidied statement");
        let folders = [files::folder_of(&self.library), files::folder_of(model)];
        let mut recipe = convert::recipe(&parsed, |keyword, statement| {
            map_statement::request(files, statement, &folders, format!("{library}:{}", self.lines[keyword]))
        });
        recipe.material.name.clone_from(&self.name);
        recipe
    }

    fn images(&self, files: &Files, model: &Path) -> Vec<PathBuf> {
        let folders = [files::folder_of(&self.library), files::folder_of(model)];
        let statements = self.tidied.lines().filter_map(|line| line.split_once(' '));
        let maps = statements.filter(|(keyword, _)| MAP_KEYWORDS.contains(keyword) || UNUSED_MAPS.contains(keyword));
        maps.filter_map(|(_, text)| map_statement::request(files, text, &folders, String::new())?.file.ok()).collect()
    }
}
