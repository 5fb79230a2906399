//! Draco, which compresses a primitive, and meshopt, which compresses a buffer view.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytes::Bytes;
use draco_core::{DataType, DecodeLimits, DecoderBuffer, MeshDecoder, PointAttribute, PointIndex};
use serde::Deserialize;

use super::{
    accessor::{Component, Table},
    container::Asset,
    schema::{Attributes, Whole},
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    buffer_view: Whole,
    /// The numbers that the stream knows them by.
    attributes: Attributes,
}

#[derive(Default)]
pub struct Unpacked {
    pub tables: BTreeMap<String, Table>,
    pub indices: Vec<u32>,
}

impl Draco {
    /// `accessors` are the primitive's own, which say whether integers are normalised.
    pub fn decode(&self, asset: &Asset, accessors: &Attributes) -> Result<Unpacked> {
        const BYTES_PER_ELEMENT: u64 = 12;
        let bytes = asset.view(self.buffer_view)?;
        let most = asset.bytes_left() / BYTES_PER_ELEMENT;
        let limits = DecodeLimits::default().with_max_points(most).with_max_faces(most);
        let mut buffer = DecoderBuffer::new(&bytes).with_limits(limits.with_max_decoded_bytes(asset.bytes_left()));
        let mut mesh = draco_core::Mesh::new();
        MeshDecoder::new()
            .decode(&mut buffer, &mut mesh)
            .map_err(|error| anyhow!("its Draco data is damaged: {error}"))?;
        asset.spend(mesh.num_faces() * BYTES_PER_ELEMENT as usize)?;

        let mut tables = BTreeMap::new();
        for (name, id) in &self.attributes {
            let attribute = mesh.attribute_by_unique_id(id.0 as u32).context("its Draco data lacks an attribute")?;
            let accessor = accessors.get(name).and_then(|accessor| asset.root.accessors.get(accessor.0));
            let is_normalized = accessor.is_some_and(|accessor| accessor.normalized);
            tables.insert(name.clone(), table_of(asset, attribute, mesh.num_points(), is_normalized)?);
        }
        Ok(Unpacked { tables, indices: mesh.faces().iter().flatten().map(|point| point.0).collect() })
    }
}

fn table_of(asset: &Asset, attribute: &PointAttribute, rows: usize, is_normalized: bool) -> Result<Table> {
    let component = match attribute.data_type() {
        DataType::Int8 => Component::I8,
        DataType::Uint8 => Component::U8,
        DataType::Int16 => Component::I16,
        DataType::Uint16 => Component::U16,
        DataType::Int32 | DataType::Uint32 => Component::U32,
        DataType::Float32 => Component::F32,
        _ => bail!("its Draco data has numbers of a type that glTF lacks"),
    };
    let width = usize::from(attribute.num_components());
    let stride = width * component.size();
    asset.spend(rows * stride)?;
    let mut bytes = Vec::with_capacity(rows * stride);
    for point in 0..rows as u32 {
        let start = attribute.mapped_index(PointIndex(point)).0 as usize * attribute.byte_stride() as usize;
        bytes.extend(attribute.buffer().data().get(start..start + stride).context("its Draco data is damaged")?);
    }
    Ok(Table { bytes: bytes.into(), rows, stride, width, component, is_normalized })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meshopt {
    buffer: Whole,
    #[serde(default)]
    byte_offset: Whole,
    byte_length: Whole,
    byte_stride: Whole,
    count: Whole,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

impl Meshopt {
    pub fn decode(&self, asset: &Asset) -> Result<Bytes> {
        let packed = asset.slice(self.buffer, self.byte_offset, self.byte_length)?;
        let count = self.count.0;
        let stride = self.byte_stride.0;
        // The library aborts on any others.
        let is_sound = match self.mode {
            Mode::Attributes => stride.is_multiple_of(4) && (4..=256).contains(&stride),
            Mode::Triangles => matches!(stride, 2 | 4) && count.is_multiple_of(3),
            Mode::Indices => matches!(stride, 2 | 4),
        };
        ensure!(is_sound, "meshopt can't have {count} elements of {stride} bytes");
        asset.spend(count * stride)?;

        let mut words = vec![0u32; (count * stride).div_ceil(4)];
        // The crate's safe functions take the stride as a type, and here only the file knows it.
        let decode = match self.mode {
            Mode::Attributes => meshopt::ffi::meshopt_decodeVertexBuffer,
            Mode::Triangles => meshopt::ffi::meshopt_decodeIndexBuffer,
            Mode::Indices => meshopt::ffi::meshopt_decodeIndexSequence,
        };
        // SAFETY: `words` has room for `count` elements, and the decoders are made for untrusted input.
        #[allow(unsafe_code)]
        let status = unsafe { decode(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len()) };
        ensure!(status == 0, "its meshopt data is damaged");

        match (self.filter, stride) {
            (Filter::None, _) => {}
            (Filter::Octahedral, 4) => meshopt::decode_filter_oct::<i8>(bytemuck::cast_slice_mut(&mut words)),
            (Filter::Octahedral, 8) => meshopt::decode_filter_oct::<i16>(bytemuck::cast_slice_mut(&mut words)),
            (Filter::Quaternion, 8) => meshopt::decode_filter_quat(bytemuck::cast_slice_mut(&mut words)),
            (Filter::Exponential, _) => meshopt::decode_filter_exp::<1>(bytemuck::cast_slice_mut(&mut words)),
            (Filter::Color, 4) => meshopt::decode_filter_color::<i8>(bytemuck::cast_slice_mut(&mut words)),
            (Filter::Color, 8) => meshopt::decode_filter_color::<i16>(bytemuck::cast_slice_mut(&mut words)),
            _ => bail!("its meshopt filter can't have elements of {stride} bytes"),
        }
        Ok(Bytes::copy_from_slice(&bytemuck::cast_slice(&words)[..count * stride]))
    }
}
