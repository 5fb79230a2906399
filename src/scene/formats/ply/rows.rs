//! The rows of numbers after a PLY file's header, in any of its three encodings.

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::header::{Element, Encoding, Property, Scalar};
use crate::scene::formats::statement::{self, is_blank};

/// What is still to be read.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub rest: &'a [u8],
    pub encoding: Encoding,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct PlainTriangle {
    length: u8,
    indices: [[u8; 4]; 3],
}

impl PlainTriangle {
    pub fn vertices(&self) -> [u32; 3] {
        self.indices.map(u32::from_le_bytes)
    }
}

/// A word that is no number is NaN.
#[derive(Default)]
pub struct Row {
    values: Vec<f64>,
    /// Of each property's values, and then their end.
    starts: Vec<usize>,
}

impl Row {
    pub fn number(&self, property: usize) -> f64 {
        self.values[self.starts[property]]
    }

    pub fn list(&self, property: usize) -> &[f64] {
        &self.values[self.starts[property]..self.starts[property + 1]]
    }
}

/// Binary rows that are all of one length, and so can be read in parallel.
pub struct EvenRows<'a> {
    body: Body<'a>,
    element: &'a Element,
    /// Of each property in a row, and then of its end.
    offsets: Vec<usize>,
}

impl EvenRows<'_> {
    /// Makes something of these properties of each row.
    pub fn map<const COUNT: usize, T: Send>(
        &self,
        places: [usize; COUNT],
        make: impl Fn([f64; COUNT]) -> T + Sync,
    ) -> Vec<T> {
        let columns = places.map(|place| (self.offsets[place], self.element.properties[place].scalar));
        let read = |row: &[u8]| {
            let mut numbers = [0.0; COUNT];
            for (number, &(offset, scalar)) in numbers.iter_mut().zip(&columns) {
                *number = Body { rest: &row[offset..], ..self.body }.number(scalar).unwrap_or(f64::NAN);
            }
            make(numbers)
        };
        self.body.rest.par_chunks_exact(self.offsets[self.offsets.len() - 1]).with_min_len(1 << 14).map(read).collect()
    }
}

impl<'a> Body<'a> {
    /// `None`, with nothing taken, if they aren't even or aren't all there. The element must have a property.
    pub fn take_even_rows<'b>(&mut self, element: &'b Element) -> Option<EvenRows<'b>>
    where
        'a: 'b,
    {
        if self.encoding == Encoding::Text || element.properties.iter().any(|property| property.length.is_some()) {
            return None;
        }
        let mut offsets = vec![0];
        element
            .properties
            .iter()
            .for_each(|property| offsets.push(offsets[offsets.len() - 1] + property.scalar.size()));
        let (rows, rest) =
            self.rest.split_at_checked(offsets[offsets.len() - 1].checked_mul(element.rows as usize)?)?;
        self.rest = rest;
        Some(EvenRows { body: Body { rest: rows, ..*self }, element, offsets })
    }

    /// The rows of the commonest faces by far: a byte of 3, and three little-endian indices below `vertex_count`. `None`,
    /// with nothing taken, for any others.
    pub fn take_plain_triangles(&mut self, element: &Element, vertex_count: usize) -> Option<&'a [PlainTriangle]> {
        let [Property { length: Some(Scalar::U8), scalar: Scalar::I32 | Scalar::U32, .. }] = element.properties[..]
        else {
            return None;
        };
        let (rows, rest) = self.rest.split_at_checked(element.rows as usize * size_of::<PlainTriangle>())?;
        let triangles: &[PlainTriangle] = bytemuck::cast_slice(rows);
        let is_plain =
            |row: &PlainTriangle| row.length == 3 && row.vertices().iter().all(|&it| (it as usize) < vertex_count);
        let are_plain = self.encoding == Encoding::LittleEndian && triangles.par_iter().all(is_plain);
        are_plain.then(|| self.rest = rest).and(Some(triangles))
    }

    /// Fails unless there is room for the element's rows, so that their count can be trusted with memory.
    pub fn check_room(&self, element: &Element) -> Result<()> {
        let least_bytes = element.rows.saturating_mul(element.properties.len() as u64);
        ensure!(
            least_bytes <= self.rest.len() as u64,
            "it is too short for the {} rows of `{}` that its header promises; export or download it again",
            element.rows,
            element.name
        );
        Ok(())
    }

    pub fn for_each_row(&mut self, element: &Element, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        self.check_room(element)?;
        let mut row = Row::default();
        let rows = if element.properties.is_empty() { 0 } else { element.rows };
        for number in 1..=rows {
            self.read_row(element, &mut row).with_context(|| {
                format!(
                    "it is cut short, or doesn't follow its header, at row {number} of the {rows} of `{}`; export or \
                     download it again",
                    element.name
                )
            })?;
            visit(&row)?;
        }
        Ok(())
    }

    fn read_row(&mut self, element: &Element, row: &mut Row) -> Option<()> {
        row.values.clear();
        row.starts.clear();
        for property in &element.properties {
            row.starts.push(row.values.len());
            let length = match property.length {
                Some(scalar) => self.number(scalar).and_then(whole_number)?,
                None => 1,
            };
            for _ in 0..length {
                row.values.push(self.number(property.scalar)?);
            }
        }
        row.starts.push(row.values.len());
        Some(())
    }

    #[inline(always)]
    fn number(&mut self, scalar: Scalar) -> Option<f64> {
        if self.encoding == Encoding::Text {
            return self.word().map(statement::number);
        }
        Some(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.bytes()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.bytes()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.bytes()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.bytes()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.bytes()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.bytes()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.bytes()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.bytes()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.bytes()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.bytes()?),
        })
    }

    /// The lowest first.
    #[inline(always)]
    fn bytes<const COUNT: usize>(&mut self) -> Option<[u8; COUNT]> {
        let (&(mut bytes), rest) = self.rest.split_first_chunk()?;
        self.rest = rest;
        if self.encoding == Encoding::BigEndian {
            bytes.reverse();
        }
        Some(bytes)
    }

    fn word(&mut self) -> Option<&[u8]> {
        let from_word = &self.rest[self.rest.iter().position(|byte| !is_blank(byte))?..];
        let (word, rest) = from_word.split_at(from_word.iter().position(is_blank).unwrap_or(from_word.len()));
        self.rest = rest;
        Some(word)
    }
}

/// For an index or a length.
pub fn whole_number(value: f64) -> Option<u32> {
    Some(value as u32).filter(|&whole| f64::from(whole) == value)
}
