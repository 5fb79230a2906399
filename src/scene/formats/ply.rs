//! PLY, as text or binary: tables of vertices and faces, whose columns its header names.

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
    model::{Definition, Model, ModelPart},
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
    let opened = files.open(path, limits::MODEL_BYTES)?;
    ensure!(opened.size > 0, "{name} is empty; export or download it again");
    let mut builder = Builder::default();
    let header = read_tables(opened, &mut builder).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        builder.polygons.positions.iter().any(|position| position.is_finite()),
        "{name} holds no readable vertex; export or download it again"
    );

    let mut warnings = Warnings::default();
    let mut polygons = builder.finish(path, &mut warnings);
    let textures = Vec::from_iter(header.textures.into_iter().map(Textured::new));
    let materials = polygons.number_parts(textures.len() + 1);
    polygons.warn_if_no_faces(path, &mut warnings);
    if !polygons.parts.is_empty() && header.elements.iter().any(|element| element.name == "edge" && element.rows > 0) {
        warnings.add("edges", format!("{name}: lines (`edge`) are not drawn"));
    }
    let mut parts = Vec::new();
    for (summary, material) in polygons.parts.iter().zip(materials) {
        let mut part = ModelPart::unnamed(summary.triangles, summary.has_colors);
        if let Some(texture) = textures.get(material) {
            part.material.clone_from(&texture.name);
            part.definition = Some(material);
        }
        parts.push(part);
    }
    let definitions = textures.into_iter().map(|texture| Box::new(texture) as _).collect();
    Ok(Model { path: path.into(), geometry: Box::new(polygons), parts, definitions, libraries: Vec::new(), warnings })
}

fn read_tables(Opened { stream, size }: Opened, builder: &mut Builder) -> Result<Header> {
    let mut reader = text::reader(stream.take(size));
    let mut bytes = Vec::new();
    reader.by_ref().take(MOST_HEADER_BYTES).read_to_end(&mut bytes)?;
    let header = Header::parse(&bytes)?;
    let place_of = |name: &str| header.elements.iter().position(|element| element.name == name);
    let vertex_place = place_of("vertex").context("its header has no `element vertex`")?;
    let most = limits::VERTICES;
    let vertex_count = header.elements[vertex_place].rows;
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
    let last_needed = place_of("face").max(place_of("tristrips")).unwrap_or(0);
    for (place, element) in header.elements[..=last_needed].iter().enumerate() {
        match element.name.as_str() {
            _ if place == vertex_place => body = after_vertices,
            _ if element.rows == 0 => {}
            "face" => tables::read_faces(&mut body, element, vertices, header.textures.len(), builder)?,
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
            factor: Some(Vec3::ONE),
            origin: model.display().to_string(),
        };
        Recipe { maps: vec![request], ..Recipe::default() }
    }

    fn images(&self, files: &Files, model: &Path) -> Vec<PathBuf> {
        self.find(files, model).into_iter().collect()
    }
}
