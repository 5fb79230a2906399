//! The scene layer, through the library's API, on files that the tests write.

mod archives;
mod camera;
mod finding_files;
mod geometry;
mod gltf;
mod gltf_codecs;
mod gltf_materials;
mod image_formats;
mod materials;
mod messages;
mod motion;
mod parts;
mod ply;
mod properties;
mod scene_files;
mod stl;
mod support;
mod tangents;
mod text;
mod textures;
