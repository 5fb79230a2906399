//! One OBJ file with its material libraries.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Material, Mesh,
    encoding::Decoder,
    files::{self, Files},
    kinds::{self, FileKind},
    messages::{Warnings, excerpt},
    mtl::{self, Definition},
    obj::{Geometry, statement::without_comment},
    srgb_from_linear,
};

/// The name of the material of faces that have none, by which a scene can set it.
const UNNAMED: &str = "default";

pub struct Model {
    pub path: PathBuf,
    pub geometry: Geometry,
    /// In the order of the geometry's parts.
    pub parts: Vec<ModelPart>,
    pub definitions: Vec<Definition>,
    pub libraries: Vec<PathBuf>,
    pub warnings: Warnings,
}

pub struct ModelPart {
    pub material: String,
    /// An index into `definitions`.
    pub definition: Option<usize>,
    /// What to say if the scene does not define the material either.
    pub if_undefined: Option<String>,
}

impl Model {
    pub fn read(files: &Files, path: &Path, chunk_bytes: usize, progress: &(dyn Fn(f32) + Sync)) -> Result<Self> {
        let path = &match FileKind::of(path) {
            FileKind::ForeignModel(format) => {
                bail!("{} is a {format} file, which burnish doesn't read; export it as an .obj model", path.display())
            }
            FileKind::ForeignArchive => {
                bail!("{} is a kind of archive that burnish doesn't read; unpack it first", path.display())
            }
            FileKind::Zip | FileKind::Tar => files.model_in(path)?,
            _ => path.to_owned(),
        };
        let mut warnings = Warnings::default();
        let geometry = Geometry::read(files, path, chunk_bytes, progress, &mut warnings)?;
        let names = geometry.libraries.iter().chain(geometry.parts.iter().map(|part| &part.material));
        let decoder = Decoder::for_lines(names.map(|name| name.bytes.as_slice()));
        let (parts, definitions, libraries) = Default::default();
        let mut model = Self { path: path.into(), geometry, parts, definitions, libraries, warnings };
        let all_libraries_read = model.read_libraries(files, decoder);
        model.match_materials(decoder, all_libraries_read);
        Ok(model)
    }

    /// Its own file, its libraries, and every image that they name.
    pub fn files(&self, files: &Files) -> Vec<PathBuf> {
        let images = self.definitions.iter().flat_map(|definition| definition.images(files, &self.path));
        self.libraries.iter().chain([&self.path]).cloned().chain(images).collect()
    }

    pub fn into_mesh(self) -> Mesh {
        // With no material of its own a coloured part's base colour is 1, so the default grey goes in the vertices.
        let default_grey = (srgb_from_linear(Material::default().base_color.x) * 255.0).round() as u8;
        let parts = self.parts.into_iter().zip(&self.geometry.parts).map(|(part, summary)| {
            (part.material, if summary.has_colors && part.definition.is_none() { default_grey } else { u8::MAX })
        });
        let parts: Vec<_> = parts.collect();
        self.geometry.into_mesh(parts)
    }

    fn read_libraries(&mut self, files: &Files, decoder: Decoder) -> bool {
        let folders = [files::folder_of(&self.path)];
        let stem = kinds::unpacked_name(&self.path).file_stem().unwrap_or_default().to_string_lossy();
        let namesake = || files.locate(&format!("{stem}.mtl"), folders[0]);
        let (mut all_read, mut seen, mut found) = (true, FxHashSet::default(), Vec::new());
        for library in self.geometry.libraries.iter().filter(|library| seen.insert(&library.bytes)) {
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
        if found.is_empty() && self.geometry.parts.iter().any(|part| !part.material.bytes.is_empty()) {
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
    fn match_materials(&mut self, decoder: Decoder, all_libraries_read: bool) {
        let latest_first = || self.definitions.iter().zip(0..self.definitions.len()).rev();
        let by_bytes = FxHashMap::from_iter(latest_first().map(|(known, index)| (known.name_bytes.as_slice(), index)));
        let by_text = FxHashMap::from_iter(latest_first().map(|(known, index)| (known.name.as_str(), index)));
        let commented = latest_first().filter(|(known, _)| known.name.contains(" # "));
        let by_start = FxHashMap::from_iter(commented.map(|(known, index)| (without_comment(&known.name), index)));
        for part in &self.geometry.parts {
            let name = decoder.decode(&part.material.bytes);
            let start = if name.contains(" # ") { without_comment(&name) } else { &name };
            let definition = (by_bytes.get(part.material.bytes.as_slice()))
                .or_else(|| by_text.get(name.as_str()).or(by_text.get(start)).or(by_start.get(start)))
                .copied();
            let if_undefined = (definition.is_none() && all_libraries_read && !name.is_empty()).then(|| {
                let origin = format!("{}:{}", self.path.display(), part.material.line);
                format!("{origin}: no library defines the material `{}`; it gets the defaults", excerpt(&name))
            });
            let name = definition.map_or(name.as_str(), |index| &self.definitions[index].name);
            let material = if name.is_empty() { UNNAMED } else { name }.to_owned();
            self.parts.push(ModelPart { material, definition, if_undefined });
        }
    }
}

/// The names on an `mtllib` line. They may hold blanks, so each runs up to its `.mtl`.
fn library_names(line: &str) -> Vec<String> {
    let words = Vec::from_iter(line.split_whitespace());
    let ends_name = |word: &&str| word.trim_end_matches('"').to_lowercase().ends_with(".mtl");
    words.split_inclusive(ends_name).map(|name| name.join(" ")).collect()
}
