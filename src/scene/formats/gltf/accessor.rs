//! Accessors: tables of numbers in a buffer, which may be interleaved, quantised or sparse.

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use rayon::prelude::*;

use super::{
    container::Asset,
    schema::{Accessor, Sparse, Whole},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    /// The codes are OpenGL's.
    fn of(code: Whole) -> Result<Self> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            code => bail!("{code} is no `componentType`"),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

/// An accessor whose every row is known to lie within its bytes.
#[derive(Clone)]
pub struct Table {
    pub bytes: Bytes,
    pub rows: usize,
    pub stride: usize,
    /// How many numbers a row has.
    pub width: usize,
    pub component: Component,
    /// Whether integers stand for fractions of the largest.
    pub is_normalized: bool,
}

impl Asset {
    pub fn table(&self, index: Whole) -> Result<Table> {
        let accessor = index.of(&self.root.accessors, "accessor")?;
        self.table_of(accessor).with_context(|| format!("accessor {}", index.0))
    }

    fn table_of(&self, accessor: &Accessor) -> Result<Table> {
        let component = Component::of(accessor.component_type)?;
        let width = match accessor.kind.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            "MAT4" => 16,
            _ => bail!("its `type` is none that it could have here"),
        };
        let rows = accessor.count.0;
        ensure!(u32::try_from(rows).is_ok(), "its count of {rows} is past any file's");
        let row_bytes = width * component.size();
        // With no view, one row of zeros stands for them all.
        let zeros = vec![0; row_bytes].into();
        let mut table = Table { bytes: zeros, rows, stride: 0, width, component, is_normalized: accessor.normalized };
        if let Some(view) = accessor.buffer_view {
            let stride = view.of(&self.root.buffer_views, "buffer view")?.byte_stride.filter(|stride| stride.0 > 0);
            table.stride = stride.map_or(row_bytes, |stride| stride.0);
            ensure!((row_bytes..=256).contains(&table.stride), "its rows don't fit a stride of {}", table.stride);
            table = self.laid_on(table, view, accessor.byte_offset)?;
        }
        accessor.sparse.as_ref().map_or(Ok(table.clone()), |sparse| self.with_changes(table, sparse))
    }

    fn laid_on(&self, table: Table, view: Whole, offset: Whole) -> Result<Table> {
        let bytes = self.view(view)?;
        let end = offset.0 + table.rows.checked_sub(1).map_or(0, |last| last * table.stride + table.row_bytes());
        let held = bytes.len();
        ensure!(end <= held, "its {} rows end at byte {end} of buffer view {}, which has {held}", table.rows, view.0);
        Ok(Table { bytes: bytes.slice(offset.0..end), ..table })
    }

    fn with_changes(&self, table: Table, Sparse { count, indices, values }: &Sparse) -> Result<Table> {
        ensure!(count.0 <= table.rows, "it changes more rows than it has");
        let stride = table.row_bytes();
        let component = Component::of(indices.component_type)?;
        let places = Table { rows: count.0, stride: component.size(), width: 1, component, ..table.clone() };
        let places = self.laid_on(places, indices.buffer_view, indices.byte_offset)?.indices(self)?;
        let changes = Table { rows: count.0, stride, ..table.clone() };
        let changes = self.laid_on(changes, values.buffer_view, values.byte_offset)?;

        self.borrow(table.rows * stride)?;
        let mut bytes = Vec::with_capacity(table.rows * stride);
        (0..table.rows).for_each(|row| bytes.extend_from_slice(table.row(row)));
        for (change, place) in places.into_iter().enumerate() {
            let row = bytes.chunks_exact_mut(stride).nth(place as usize).context("it changes a row that it lacks")?;
            row.copy_from_slice(changes.row(change));
        }
        Ok(Table { bytes: bytes.into(), stride, ..table })
    }
}

impl Table {
    fn row_bytes(&self) -> usize {
        self.width * self.component.size()
    }

    fn row(&self, row: usize) -> &[u8] {
        &self.bytes[row * self.stride..][..self.row_bytes()]
    }

    /// Makes something of each of the `chosen` rows, or of them all. Numbers that a row lacks are 1.
    pub fn read<const WIDTH: usize, T: Send>(
        &self,
        asset: &Asset,
        chosen: Option<&[u32]>,
        make: impl Fn([f32; WIDTH]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let count = chosen.map_or(self.rows, <[u32]>::len);
        asset.spend(count * size_of::<T>())?;
        let read_row = |index: usize| {
            let row = self.row(chosen.map_or(index, |chosen| chosen[index] as usize));
            let mut numbers = [1.0; WIDTH];
            if self.component == Component::F32 {
                numbers
                    .iter_mut()
                    .zip(row.as_chunks().0)
                    .for_each(|(number, bytes)| *number = f32::from_le_bytes(*bytes));
            } else {
                let integers = row.chunks_exact(self.component.size());
                numbers.iter_mut().zip(integers).for_each(|(number, bytes)| *number = self.integer_value(bytes));
            }
            make(numbers)
        };
        Ok((0..count).into_par_iter().with_min_len(1 << 14).map(read_row).collect())
    }

    pub fn indices(&self, asset: &Asset) -> Result<Vec<u32>> {
        let is_unsigned = matches!(self.component, Component::U8 | Component::U16 | Component::U32);
        ensure!(is_unsigned && self.width == 1, "its indices are not single unsigned integers");
        asset.spend(self.rows * size_of::<u32>())?;
        Ok((0..self.rows).into_par_iter().with_min_len(1 << 16).map(|row| unsigned(self.row(row))).collect())
    }

    fn integer_value(&self, bytes: &[u8]) -> f32 {
        let bits = unsigned(bytes);
        let fraction = |value: f32, largest: f32| if self.is_normalized { (value / largest).max(-1.0) } else { value };
        match self.component {
            Component::I8 => fraction((bits as i8).into(), 127.0),
            Component::U8 => fraction(bits as f32, 255.0),
            Component::I16 => fraction((bits as i16).into(), 32767.0),
            Component::U16 => fraction(bits as f32, 65535.0),
            Component::U32 | Component::F32 => bits as f32,
        }
    }
}

fn unsigned(bytes: &[u8]) -> u32 {
    match *bytes {
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        _ => bytes[0].into(),
    }
}
