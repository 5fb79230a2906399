//! Paints egui's triangles, the picture's among them, into an image of the window's size.

use super::canvas::Canvas;
use crate::{
    gpu::{Blend, DrawCommand, Faces, Format, Image, ImageSpec, Load, Raster, Recorder, Shape, Targets},
    shaders,
};
use anyhow::Result;
use egui::{
    ClippedPrimitive, ColorImage, ImageData, Rect, TextureId, TexturesDelta,
    epaint::{Primitive, Vertex},
};
use glam::{UVec2, Vec2};
use std::{collections::HashMap, mem::offset_of};

const FORMAT: Format = Format::R8G8B8A8_UNORM;

#[derive(Default)]
pub struct Overlay {
    /// egui sends patches, and an image is written whole, so the texels are kept too.
    textures: HashMap<TextureId, (ColorImage, Image)>,
    target: Option<Image>,
}

struct Draw {
    texture: TextureId,
    clip: Rect,
    command: DrawCommand,
}

/// The texture that stands for one side of the canvas.
pub fn picture_id(side: usize) -> TextureId {
    TextureId::User(side as u64)
}

impl Overlay {
    pub fn update_textures(&mut self, rec: &mut Recorder, mut delta: TexturesDelta) -> Result<()> {
        let changed = std::mem::take(&mut delta.set);
        let freed = std::mem::take(&mut delta.free);
        for (id, patches) in changed {
            let mut texels = self.textures.remove(&id).map(|(texels, _)| texels).unwrap_or_default();
            for patch in patches {
                let ImageData::Color(new) = patch.image;
                let Some([left, top]) = patch.pos else {
                    texels = (*new).clone();
                    continue;
                };
                let width = texels.width();
                for (row, new) in texels.pixels.chunks_mut(width).skip(top).zip(new.pixels.chunks(new.width().max(1))) {
                    row[left..left + new.len()].copy_from_slice(new);
                }
            }
            self.add_texture(rec, id, texels)?;
        }
        self.textures.retain(|id, _| !freed.contains(id));
        Ok(())
    }

    /// The same, on another device.
    pub fn copy_to(&self, rec: &mut Recorder) -> Result<Self> {
        let mut copy = Self::default();
        self.textures.iter().try_for_each(|(id, (texels, _))| copy.add_texture(rec, *id, texels.clone()))?;
        Ok(copy)
    }

    fn add_texture(&mut self, rec: &mut Recorder, id: TextureId, texels: ColorImage) -> Result<()> {
        let size = UVec2::from(texels.size.map(|side| side as u32));
        let spec = ImageSpec { shape: Shape::Texture, ..ImageSpec::target(FORMAT, size) };
        let mut image = Image::new(rec.gpu(), "glyphs", spec)?;
        rec.write_image(&mut image, 0, texels.as_raw())?;
        self.textures.insert(id, (texels, image));
        Ok(())
    }

    pub fn paint(
        &mut self,
        rec: &mut Recorder,
        size: UVec2,
        pixels_per_point: f32,
        shapes: &[ClippedPrimitive],
        canvas: &Canvas,
    ) -> Result<Image> {
        let kept = self.target.take().filter(|target| target.size() == size);
        let spec = ImageSpec { shape: Shape::Attachment, ..ImageSpec::target(FORMAT, size) };
        let mut target = kept.map_or_else(|| Image::new(rec.gpu(), "window", spec), Ok)?;
        let (vertices, indices, draws) = gather(shapes);
        let vertices = rec.upload("overlay_vertices", &vertices)?;
        let indices = rec.upload("overlay_indices", &indices)?;
        let position = &vertices.per_vertex(Format::R32G32_SFLOAT, offset_of!(Vertex, pos));
        let uv = &vertices.per_vertex(Format::R32G32_SFLOAT, offset_of!(Vertex, uv));
        let color = &vertices.per_vertex(FORMAT, offset_of!(Vertex, color));
        let pixel = |point: egui::Pos2| (Vec2::new(point.x, point.y) * pixels_per_point).round().as_uvec2().min(size);

        let mut load = Load::Clear;
        for run in draws.chunk_by(|one, next| one.texture == next.texture) {
            let (found, is_picture) = match run[0].texture {
                TextureId::User(side) => (canvas.picture(side as usize), true),
                id => (self.textures.get(&id).map(|(_, image)| (image, false)), false),
            };
            let Some((image, is_stretched)) = found else { continue };
            let targets =
                Targets { colors: vec![target.attached(std::mem::replace(&mut load, Load::Keep))], depth: None };
            let mut pass =
                rec.render("overlay", targets, &indices, None, shaders::Overlay { image, position, uv, color })?;
            let blend = [if is_picture { Blend::Replace } else { Blend::Over }; 4];
            let variant = shaders::OverlayVariant { is_picture, is_stretched };
            pass.pipeline(variant, Raster { blend, ..Raster::default() }, Faces::default())?;
            pass.push(shaders::OverlayPush { clip_from_points: 2.0 * pixels_per_point / size.as_vec2() });
            for Draw { clip, command, .. } in run {
                pass.scissor(pixel(clip.min), pixel(clip.max).saturating_sub(pixel(clip.min)));
                pass.draw(command);
            }
        }
        Ok(self.target.insert(target).clone())
    }
}

fn gather(shapes: &[ClippedPrimitive]) -> (Vec<Vertex>, Vec<u32>, Vec<Draw>) {
    let mut vertices = Vec::new();
    let mut indices = Vec::new();
    let mut draws = Vec::new();
    for ClippedPrimitive { clip_rect, primitive } in shapes {
        let Primitive::Mesh(mesh) = primitive else { continue };
        let command = DrawCommand {
            index_count: mesh.indices.len() as u32,
            instance_count: 1,
            first_index: indices.len() as u32,
            vertex_offset: vertices.len() as i32,
            first_instance: 0,
        };
        draws.push(Draw { texture: mesh.texture_id, clip: *clip_rect, command });
        vertices.extend(&mesh.vertices);
        indices.extend(&mesh.indices);
    }
    (vertices, indices, draws)
}
