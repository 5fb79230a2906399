//! Writes small glTF files.
#![allow(dead_code, reason = "each suite of tests uses a part")]

use image::DynamicImage;
use serde_json::{Value, json};

pub const CARD_POSITIONS: [f32; 12] = [-1.0, -1.0, 0.0, 1.0, -1.0, 0.0, 1.0, 1.0, 0.0, -1.0, 1.0, 0.0];
/// They show an image upright.
pub const CARD_UVS: [f32; 8] = [0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    pub fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" } }), binary: Vec::new() }
    }

    /// One node, with a card from -1 to 1 that faces +Z and wears this material.
    pub fn card(material: Value) -> Self {
        let mut gltf = Self::new();
        let attributes = json!({
            "POSITION": gltf.floats("VEC3", &CARD_POSITIONS),
            "NORMAL": gltf.floats("VEC3", &[0.0, 0.0, 1.0].repeat(4)),
            "TEXCOORD_0": gltf.floats("VEC2", &CARD_UVS),
        });
        let indices = gltf.indices(&[0, 1, 2, 0, 2, 3]);
        gltf.push("materials", material);
        gltf.push("meshes", json!({ "primitives": [{ "attributes": attributes, "indices": indices, "material": 0 }] }));
        gltf.push("nodes", json!({ "mesh": 0 }));
        gltf
    }

    /// The first of the first mesh.
    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Returns its index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let items = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, kind: &str, component: u32, numbers: &[T]) -> usize {
        let width =
            if kind == "MAT4" { 16 } else { kind.strip_prefix("VEC").map_or(1, |width| width.parse().unwrap()) };
        let view = self.view(bytemuck::cast_slice(numbers));
        let count = numbers.len() / width;
        self.push("accessors", json!({ "bufferView": view, "componentType": component, "type": kind, "count": count }))
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        self.accessor(kind, 5126, numbers)
    }

    pub fn indices(&mut self, indices: &[u16]) -> usize {
        self.accessor("SCALAR", 5123, indices)
    }

    /// Returns the index of a texture of it.
    pub fn texture(&mut self, image: impl Into<DynamicImage>, sampler: Value) -> usize {
        let mut png = std::io::Cursor::new(Vec::new());
        image.into().write_to(&mut png, image::ImageFormat::Png).unwrap();
        let view = self.view(png.get_ref());
        let source = self.push("images", json!({ "bufferView": view, "mimeType": "image/png" }));
        let sampler = self.push("samplers", sampler);
        self.push("textures", json!({ "source": source, "sampler": sampler }))
    }

    /// Adds an animation of one channel.
    pub fn animate(&mut self, node: usize, path: &str, interpolation: &str, times: &[f32], values: &[f32]) -> usize {
        let kind = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let sampler = json!({
            "input": self.floats("SCALAR", times), "output": self.floats(kind, values), "interpolation": interpolation,
        });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        self.push("animations", json!({ "samplers": [sampler], "channels": [channel] }))
    }

    /// With its buffer at this URI.
    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len(), "uri": uri }]);
        serde_json::to_string_pretty(&json).unwrap()
    }

    /// With its buffer in a data URI.
    pub fn whole_text(&self) -> String {
        let escaped = String::from_iter(self.binary.iter().map(|byte| format!("%{byte:02x}")));
        self.text(&format!("data:application/octet-stream,{escaped}"))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.binary.len() }]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let length = word(28 + text.len() + self.binary.len());
        [
            b"glTF",
            &word(2),
            &length,
            &word(text.len()),
            b"JSON",
            &text[..],
            &word(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }
}
