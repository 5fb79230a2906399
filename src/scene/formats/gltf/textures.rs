//! Textures: the image behind each, and how a material lays it on.

use std::path::PathBuf;

use anyhow::{Context, Result};
use glam::{Affine2, Vec2};
use serde::Deserialize;

use super::{
    container::{self, Asset, Resource},
    schema::{Root, Whole},
};
use crate::scene::data::{Map, Wrap};
use crate::scene::formats::files::Files;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Texture {
    source: Option<Whole>,
    sampler: Option<Whole>,
    extensions: TextureExtensions,
}

#[derive(Default, Deserialize)]
struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    webp: Option<Source>,
    #[serde(rename = "KHR_texture_basisu")]
    basis: Option<Source>,
}

#[derive(Deserialize)]
struct Source {
    source: Whole,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sampler {
    mag_filter: Whole,
    wrap_s: Whole,
    wrap_t: Whole,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    uri: Option<String>,
    buffer_view: Option<Whole>,
}

/// A material's use of a texture.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureInfo {
    index: Whole,
    #[serde(default)]
    tex_coord: Whole,
    /// Of a normal map.
    scale: Option<f32>,
    /// Of an occlusion map.
    pub strength: Option<f32>,
    #[serde(default)]
    extensions: InfoExtensions,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct InfoExtensions {
    #[serde(rename = "KHR_texture_transform")]
    transform: Transform,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Transform {
    offset: Vec2,
    rotation: f32,
    scale: Option<Vec2>,
    tex_coord: Option<Whole>,
}

/// Each image's file, or the name under which none was found.
pub fn image_files(files: &Files, asset: &Asset) -> Result<Vec<Result<PathBuf, String>>> {
    let file_of = |index: usize, image: &Image| {
        let resource = match (image.buffer_view, &image.uri) {
            (Some(view), _) => Resource::Inline(asset.view(view)?),
            // The model can do without it.
            (None, Some(uri)) => {
                container::resolve(files, &asset.path, uri).unwrap_or_else(|_| Resource::Missing(uri.clone()))
            }
            (None, None) => Resource::Missing(format!("image{index}")),
        };
        anyhow::Ok(match resource {
            Resource::Inline(bytes) => Ok(files.embed(&asset.path, &format!("image{index}"), bytes)),
            Resource::File(path) => Ok(path),
            Resource::Missing(name) => Err(name),
        })
    };
    let images = asset.root.images.iter().enumerate();
    images.map(|(index, image)| file_of(index, image).with_context(|| format!("image {index}"))).collect()
}

impl TextureInfo {
    pub fn uv_set(&self) -> usize {
        self.extensions.transform.tex_coord.unwrap_or(self.tex_coord).0
    }

    /// `None` if only an extension that we lack has one.
    pub fn image(&self, root: &Root) -> Result<Option<Whole>> {
        let Texture { source, extensions, .. } = self.index.of(&root.textures, "texture")?;
        Ok(extensions.webp.as_ref().or(extensions.basis.as_ref()).map(|own| own.source).or(*source))
    }

    pub fn sampling(&self, root: &Root) -> Result<Map> {
        // OpenGL's codes.
        const NEAREST: usize = 9728;
        const CLAMP_TO_EDGE: usize = 33071;
        const MIRRORED_REPEAT: usize = 33648;
        let sampler = self.index.of(&root.textures, "texture")?.sampler;
        let sampler =
            sampler.map(|index| index.of(&root.samplers, "sampler")).transpose()?.copied().unwrap_or_default();
        let wrap = |code: Whole| match code.0 {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        };

        // The transform is in glTF's coordinates, whose v runs down from the top where ours runs up from the bottom.
        let Transform { offset, rotation, scale, .. } = self.extensions.transform;
        let scale = scale.unwrap_or(Vec2::ONE);
        let our_origin = Affine2::from_scale_angle_translation(scale, -rotation, offset).transform_point2(Vec2::Y);
        let strength = self.scale.unwrap_or(1.0);
        anyhow::ensure!(our_origin.is_finite() && strength.is_finite(), "a texture's transform or scale is not finite");
        Ok(Map {
            scale,
            rotation,
            offset: Vec2::new(our_origin.x, 1.0 - our_origin.y),
            wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
            nearest: sampler.mag_filter.0 == NEAREST,
            strength,
            ..Map::default()
        })
    }
}
