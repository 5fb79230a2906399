//! PLY, as text or binary: tables of vertices, faces and edges, whose columns its header names.

mod header;
mod rows;
mod tables;

use std::{
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use glam::Vec3;

use super::{
    files::{self, Files, Opened},
    model::{self, Definition, Model, ModelPart},
    polygons::{Builder, check_triangle_count},
    recipe::{MapRequest, Recipe},
    text,
};
use crate::scene::data::{Map, MapKey, limits, messages::Warnings};
use header::Header;
use rows::Body;
use tables::Vertices;

const MOST_HEADER_BYTES: u64 = 1 << 20;

pub fn read(files: &Files, path: &Path) -> Result<Model> {
    let name = path.display();
    let opened = model::open(files, path)?;
    let mut builder = Builder::default();
    let header = read_tables(opened, &mut builder).with_context(|| format!("cannot read {name}"))?;
    ensure!(builder.polygons.has_vertices(), "{name} holds no readable vertex; export or download it again");

    let mut warnings = Warnings::default();
    let textures = Vec::from_iter(header.textures.into_iter().map(Textured::new));
    if !builder.has_faces() && builder.polygons.loose.is_empty() {
        builder.polygons.make_cloud(textures.len());
    }
    let polygons = builder.finish(path, &mut warnings);
    polygons.warn_if_empty(path, &mut warnings);
    let mut model = Model { path: path.into(), warnings, ..Model::default() };
    polygons.add_to(&mut model, |material| match textures.get(material) {
        Some(texture) => {
            ModelPart { material: texture.name.clone(), definition: Some(material), ..ModelPart::default() }
        }
        None => ModelPart::unnamed(),
    })?;
    model.definitions = textures.into_iter().map(|texture| Box::new(texture) as _).collect();
    Ok(model)
}

fn read_tables(Opened { stream, size }: Opened, builder: &mut Builder) -> Result<Header> {
    let mut reader = text::reader(stream.take(size));
    let mut bytes = Vec::new();
    reader.by_ref().take(MOST_HEADER_BYTES).read_to_end(&mut bytes)?;
    let header = Header::parse(&bytes)?;
    let place_of = |name: &str| header.elements.iter().position(|element| element.name == name);
    let vertex_place = place_of("vertex").context("its header has no `element vertex`")?;
    let last_needed = ["face", "tristrips", "edge"].into_iter().filter_map(place_of).max().unwrap_or(0);
    let is_cloud = header.elements.iter().all(|element| element.name == "vertex" || element.rows == 0);
    let vertex_count = header.elements[vertex_place].rows;
    // A file that can't hold so many is told that it is cut short.
    let most = if is_cloud && vertex_count <= size { limits::POINTS } else { limits::VERTICES };
    ensure!(vertex_count <= most as u64, "it is past the limit of {most} vertices; simplify it or split it");
    check_triangle_count(place_of("face").map_or(0, |place| header.elements[place].rows))?;
    bytes.reserve_exact((size as usize).saturating_sub(bytes.len()));
    reader.read_to_end(&mut bytes)?;

    // Faces need their vertices, which may come after them.
    let start = Body { rest: &bytes[header.bytes..], encoding: header.encoding };
    let mut after_vertices = start;
    for element in &header.elements[..vertex_place] {
        after_vertices.for_each_row(element, |_| Ok(()))?;
    }
    tables::read_vertices(&mut after_vertices, &header.elements[vertex_place], builder)?;
    let vertices = Vertices::of(&builder.polygons);

    let mut body = start;
    for (place, element) in header.elements[..=last_needed].iter().enumerate() {
        match element.name.as_str() {
            _ if place == vertex_place => body = after_vertices,
            _ if element.rows == 0 => {}
            "face" => tables::read_faces(&mut body, element, vertices, header.textures.len(), builder)?,
            "edge" => tables::read_edges(&mut body, element, header.textures.len(), &mut builder.polygons)?,
            "tristrips" => tables::read_strips(&mut body, element, vertices, builder)?,
            _ => body.for_each_row(element, |_| Ok(()))?,
        }
    }
    Ok(header)
}

/// The material of the faces that a `TextureFile` covers.
struct Textured {
    /// The image's, without its folder or extension.
    name: String,
    file: String,
}

impl Textured {
    fn new(file: String) -> Self {
        let name = Path::new(&file.replace('\\', "/")).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, file }
    }

    fn find(&self, files: &Files, model: &Path) -> Option<PathBuf> {
        files.search(&self.file, &[files::folder_of(model)])
    }
}

impl Definition for Textured {
    fn name(&self) -> &str {
        &self.name
    }

    fn recipe(&self, files: &Files, model: &Path, _: &mut Warnings) -> Recipe {
        let request = MapRequest {
            key: MapKey::BaseColor,
            height_if_grey: false,
            file: self.find(files, model).ok_or_else(|| self.file.clone()),
            sampling: Map::default(),
            content: None,
            factor: Some(Vec3::ONE),
            origin: model.display().to_string(),
        };
        Recipe { maps: vec![request], ..Recipe::default() }
    }

    fn images(&self, files: &Files, model: &Path) -> Vec<PathBuf> {
        self.find(files, model).into_iter().collect()
    }
}
