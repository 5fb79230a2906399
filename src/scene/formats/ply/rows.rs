//! The rows of numbers after a PLY file's header, in any of its three encodings.

use anyhow::{Context, Result, ensure};

use super::header::{Element, Encoding, Scalar};
use crate::scene::formats::statement::{self, is_blank};

/// What is still to be read.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub rest: &'a [u8],
    pub encoding: Encoding,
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

impl Body<'_> {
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
