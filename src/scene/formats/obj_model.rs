//! An OBJ file with its material libraries, as a [`Model`].

use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    encoding::Decoder,
    files::{self, Files},
    kinds,
    model::{Model, ModelPart, UNNAMED},
    mtl::{self, Definition},
    obj::{Dress, Obj},
    parts::PartEdits,
    statement::without_comment,
};
use crate::scene::data::messages::{Warnings, excerpt};

pub fn read(
    files: &Files,
    path: &Path,
    edits: &PartEdits,
    chunk_bytes: usize,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Model> {
    let mut warnings = Warnings::default();
    let obj = Obj::read(files, path, chunk_bytes, progress, &mut warnings)?;
    let names = obj.libraries.iter().chain(&obj.labels.materials.names);
    let decoder = Decoder::for_lines(names.map(|name| name.bytes.as_slice()));
    let mut read = Reading { path: path.into(), obj, definitions: Vec::new(), libraries: Vec::new(), warnings };
    let all_libraries_read = read.read_libraries(files, decoder);
    let parts = read.match_materials(decoder, all_libraries_read);

    let Reading { path, obj: Obj { mut polygons, labels, .. }, definitions, libraries, warnings } = read;
    let definitions = definitions.into_iter().map(|definition| Box::new(definition) as _).collect();
    let mut model = Model { path, definitions, libraries, warnings, ..Model::default() };
    let dresses = labels.apply(edits, &mut polygons, &mut model.names.parts);
    polygons.add_to(&mut model, |dress| {
        let Dress { material, replacement } = dresses[dress].clone();
        ModelPart { replacement, ..parts[material].clone() }
    })?;
    Ok(model)
}

/// The model, while its materials are being found.
struct Reading {
    path: PathBuf,
    obj: Obj,
    definitions: Vec<Definition>,
    libraries: Vec<PathBuf>,
    warnings: Warnings,
}

impl Reading {
    fn read_libraries(&mut self, files: &Files, decoder: Decoder) -> bool {
        let folders = [files::folder_of(&self.path)];
        let stem = kinds::unpacked_name(&self.path).file_stem().unwrap_or_default().to_string_lossy();
        let namesake = || files.locate(&format!("{stem}.mtl"), folders[0]);
        let mut all_read = true;
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        for library in self.obj.libraries.iter().filter(|library| seen.insert(&library.bytes)) {
            let origin = format!("{}:{}", self.path.display(), library.line);
            let line = decoder.decode(&library.bytes);
            if let Some(path) = files.search(&line, &folders) {
                found.push(path);
                continue;
            }
            for name in library_names(without_comment(&line)) {
                let path = files.search(&name, &folders).or_else(|| {
                    let substitute = namesake();
                    all_read &= substitute.is_some();
                    let instead = match &substitute {
                        Some(path) => format!("{} is used instead", path.display()),
                        None => "its materials get the defaults".to_owned(),
                    };
                    let message = format!("{origin}: cannot find the material library `{}`; {instead}", excerpt(&name));
                    self.warnings.add("missing library", message);
                    substitute
                });
                found.extend(path);
            }
        }
        if found.is_empty() && self.obj.labels.materials.names.iter().any(|material| !material.bytes.is_empty()) {
            found.extend(namesake());
        }
        let mut seen = FxHashSet::default();
        for path in found.into_iter().filter(|path| seen.insert(files::identity(path))) {
            match mtl::read(files, &path) {
                Ok(definitions) => self.definitions.extend(definitions),
                Err(error) => {
                    self.warnings.add("unreadable library", format!("{error:#}; its materials get the defaults"));
                    all_read = false;
                }
            }
            self.libraries.push(path);
        }
        all_read
    }

    /// Names match by their bytes, else as text, else without trailing comments. The first definition counts.
    fn match_materials(&self, decoder: Decoder, all_libraries_read: bool) -> Vec<ModelPart> {
        let latest_first = || self.definitions.iter().zip(0..self.definitions.len()).rev();
        let by_bytes = FxHashMap::from_iter(latest_first().map(|(known, index)| (known.name_bytes.as_slice(), index)));
        let by_text = FxHashMap::from_iter(latest_first().map(|(known, index)| (known.name.as_str(), index)));
        let commented = latest_first().filter(|(known, _)| known.name.contains(" # "));
        let by_start = FxHashMap::from_iter(commented.map(|(known, index)| (without_comment(&known.name), index)));
        let mut parts = Vec::new();
        for used in &self.obj.labels.materials.names {
            let name = decoder.decode(&used.bytes);
            let start = if name.contains(" # ") { without_comment(&name) } else { &name };
            let definition = (by_bytes.get(used.bytes.as_slice()))
                .or_else(|| by_text.get(name.as_str()).or(by_text.get(start)).or(by_start.get(start)))
                .copied();
            let if_undefined = (definition.is_none() && all_libraries_read && !name.is_empty()).then(|| {
                let origin = format!("{}:{}", self.path.display(), used.line);
                format!("{origin}: no library defines the material `{}`; it gets the defaults", excerpt(&name))
            });
            let name = definition.map_or(name.as_str(), |index| &self.definitions[index].name);
            let material = if name.is_empty() { UNNAMED } else { name }.to_owned();
            parts.push(ModelPart { material, definition, if_undefined, ..ModelPart::default() });
        }
        parts
    }
}

/// The names on an `mtllib` line. They may hold blanks, so each runs up to its `.mtl`.
fn library_names(line: &str) -> Vec<String> {
    let words = Vec::from_iter(line.split_whitespace());
    let ends_name = |word: &&str| word.trim_end_matches('"').to_lowercase().ends_with(".mtl");
    words.split_inclusive(ends_name).map(|name| name.join(" ")).collect()
}
