//! Parses one block of an OBJ file, knowing nothing of the blocks before it.
//!
//! Tidy `v`, `vt`, `vn` and `f` lines, which are nearly all of any file, are read in one pass over their bytes.
//! Any other line is split into words first.

use glam::{DVec3, Vec2, Vec3};

use super::problems::{Problem, Problems};
use crate::scene::data::limits;
use crate::scene::formats::{
    indexed::Topology,
    polygons::{ABSENT, Corner, usable_position},
    statement,
};

/// An index that the file gives, but that can name nothing.
pub const INVALID: u32 = ABSENT - 1;

#[derive(Clone, Default)]
pub struct Chunk {
    pub positions: Vec<DVec3>,
    /// Up to the last position that has one; NaN for those without.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// Of unit length, or zero.
    pub normals: Vec<Vec3>,
    pub corners: Vec<Corner>,
    /// Places in the flattened `corners` that hold an `i32` counted from this chunk's first vertex.
    pub relative: Vec<u32>,
    pub faces: Vec<Face>,
    pub changes: Vec<Change>,
    pub problems: Problems,
    pub lines: u32,
}

#[derive(Clone, Copy)]
pub struct Face {
    pub corners: u32,
    pub line: u32,
}

#[derive(Clone)]
pub struct Change {
    pub faces_before: usize,
    pub line: u32,
    pub setting: Setting,
}

#[derive(Clone)]
pub enum Setting {
    Material(Vec<u8>),
    SmoothingGroup(u32),
    Library(Vec<u8>),
    Object(Vec<u8>),
    Groups(Vec<u8>),
    /// Rare as they are, lines and points are kept with the settings that apply to them.
    Loose {
        topology: Topology,
        indices: Vec<i64>,
        positions_before: usize,
    },
}

impl Chunk {
    /// Replaces the contents with those of `text`.
    pub fn parse(&mut self, mut text: &[u8]) {
        self.clear();
        while !text.is_empty() {
            let line = self.lines + 1;
            if let Some(rest) = self.tidy_line(text, line) {
                text = rest;
                self.lines = line;
            } else {
                let statement = statement::take(&mut text, &mut self.lines);
                self.any_statement(&statement, line);
            }
        }
    }

    /// How many positions, texture coordinates and normals there are.
    pub fn counts(&self) -> [usize; 3] {
        [self.positions.len(), self.uvs.len(), self.normals.len()]
    }

    fn clear(&mut self) {
        self.positions.clear();
        self.colors.clear();
        self.uvs.clear();
        self.normals.clear();
        self.corners.clear();
        self.relative.clear();
        self.faces.clear();
        self.changes.clear();
        self.problems = Problems::default();
        self.lines = 0;
    }

    /// Returns the text after the line, or `None` with nothing changed.
    fn tidy_line<'a>(&mut self, text: &'a [u8], line: u32) -> Option<&'a [u8]> {
        let mut values = [0.0; 7];
        match text {
            [b'f', rest @ ..] if rest.starts_with(b" ") => self.tidy_face(rest, line),
            [b'v', b't', rest @ ..] => tidy_numbers(rest, &mut values).map(|(count, rest)| {
                self.add_uv(&values[..count], line);
                rest
            }),
            [b'v', b'n', rest @ ..] => tidy_numbers(rest, &mut values).map(|(count, rest)| {
                self.add_normal(&values[..count], line);
                rest
            }),
            [b'v', rest @ ..] => tidy_numbers(rest, &mut values).map(|(count, rest)| {
                self.add_position(&values[..count], line);
                rest
            }),
            _ => None,
        }
    }

    fn tidy_face<'a>(&mut self, mut text: &'a [u8], line: u32) -> Option<&'a [u8]> {
        let start = (self.corners.len(), self.relative.len());
        while let Some(word) = after_spaces(text) {
            text = word;
            match self.add_corner(word) {
                Some(rest) => text = rest,
                None => break,
            }
        }
        let rest = after_line_end(text);
        self.end_face(start, rest.is_some(), line);
        rest
    }

    fn any_statement(&mut self, text: &[u8], line: u32) {
        let (keyword, rest) = statement::split_keyword(text);
        let numbers = || Vec::from_iter(statement::words(rest).take(7).map(statement::number));
        match keyword.to_ascii_lowercase().as_slice() {
            b"v" => self.add_position(&numbers(), line),
            b"vt" => self.add_uv(&numbers(), line),
            b"vn" => self.add_normal(&numbers(), line),
            b"f" | b"fo" => {
                let start = (self.corners.len(), self.relative.len());
                let readable = statement::words(rest).all(|word| self.add_corner(word).is_some_and(<[u8]>::is_empty));
                if !readable {
                    self.problems.note(Problem::UnreadableFace, line);
                }
                self.end_face(start, readable, line);
            }
            b"usemtl" => self.change(Setting::Material(if rest == b"(null)" { Vec::new() } else { rest.into() }), line),
            b"mtllib" => self.change(Setting::Library(rest.into()), line),
            b"s" => {
                let word = statement::words(rest).next().unwrap_or_default();
                // `off` is NaN, which converts to 0.
                let group = if word.eq_ignore_ascii_case(b"on") { 1 } else { statement::number(word) as u32 };
                self.change(Setting::SmoothingGroup(group), line);
            }
            b"o" => self.change(Setting::Object(rest.into()), line),
            b"g" => self.change(Setting::Groups(rest.into()), line),
            b"l" => self.add_loose(Topology::Lines, rest, line),
            b"p" => self.add_loose(Topology::Points, rest, line),
            b"curv" | b"curv2" | b"surf" => self.problems.note(Problem::FreeForm, line),
            [] | [b'#', ..] | b"mg" | b"lod" | b"bevel" | b"c_interp" | b"d_interp" => {}
            b"usemap" | b"maplib" | b"shadow_obj" | b"trace_obj" | b"ctech" | b"stech" => {}
            // The rest of a free-form surface, which has had its warning.
            b"vp" | b"cstype" | b"deg" | b"bmat" | b"step" | b"parm" | b"trim" | b"hole" | b"scrv" | b"sp" => {}
            b"end" | b"con" => {}
            _ => self.problems.note(Problem::UnknownStatement, line),
        }
    }

    fn change(&mut self, setting: Setting, line: u32) {
        self.changes.push(Change { faces_before: self.faces.len(), line, setting });
    }

    /// A word that is no index becomes 0, which names no vertex.
    fn add_loose(&mut self, topology: Topology, text: &[u8], line: u32) {
        let index = |word: &[u8]| statement::number(word.split(|&byte| byte == b'/').next().unwrap_or_default()) as i64;
        let indices = statement::words(text).map(index).collect();
        self.change(Setting::Loose { topology, indices, positions_before: self.positions.len() }, line);
    }

    /// Like the other two kinds, a bad vertex still takes its place, so that later indices do not shift.
    fn add_position(&mut self, values: &[f64], line: u32) {
        if let [_, _, _, r, g, b, ..] = *values {
            self.colors.resize(self.positions.len(), Vec3::NAN);
            self.colors.push(DVec3::new(r, g, b).as_vec3());
        }
        let position = values.first_chunk().map_or(DVec3::NAN, |xyz| usable_position(DVec3::from_array(*xyz)));
        if position.is_nan() {
            self.problems.note(Problem::BadPosition, line);
        }
        self.positions.push(position);
    }

    fn add_uv(&mut self, values: &[f64], line: u32) {
        let uv = Vec2::new(*values.first().unwrap_or(&f64::NAN) as f32, *values.get(1).unwrap_or(&0.0) as f32);
        if !uv.is_finite() {
            self.problems.note(Problem::BadUv, line);
        }
        self.uvs.push(if uv.is_finite() { uv } else { Vec2::ZERO });
    }

    fn add_normal(&mut self, values: &[f64], line: u32) {
        let normal = values.first_chunk().and_then(|xyz| DVec3::from_array(*xyz).try_normalize());
        if normal.is_none() {
            self.problems.note(Problem::BadNormal, line);
        }
        self.normals.push(normal.unwrap_or_default().as_vec3());
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`, and returns the text after it.
    #[inline(always)]
    fn add_corner<'a>(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
        let (position, mut text) = self.index(text, 0)?;
        let mut corner = [position, ABSENT, ABSENT];
        for (attribute, index) in corner.iter_mut().enumerate().skip(1) {
            let [b'/', rest @ ..] = text else { break };
            (*index, text) = self.index(rest, attribute).unwrap_or((ABSENT, rest));
        }
        self.corners.push(corner);
        Some(text)
    }

    #[inline(always)]
    fn index<'a>(&mut self, text: &'a [u8], attribute: usize) -> Option<(u32, &'a [u8])> {
        match text {
            [b'-', rest @ ..] => {
                let (back, rest) = digits(rest)?;
                if back == 0 || back > limits::VERTICES as u64 {
                    return Some((INVALID, rest));
                }
                self.relative.push((self.corners.len() * 3 + attribute) as u32);
                Some(((self.counts()[attribute] as u32).wrapping_sub(back as u32), rest))
            }
            [b'+', rest @ ..] | rest => {
                digits(rest).map(|(number, rest)| (number.wrapping_sub(1).min(INVALID.into()) as u32, rest))
            }
        }
    }

    /// Makes a face of the corners added since `start`, or takes them back.
    fn end_face(&mut self, start: (usize, usize), readable: bool, line: u32) {
        let corners = (self.corners.len() - start.0) as u32;
        if readable && corners >= 3 {
            return self.faces.push(Face { corners, line });
        }
        if readable {
            self.problems.note(Problem::ShortFace, line);
        }
        self.corners.truncate(start.0);
        self.relative.truncate(start.1);
    }
}

/// Reads the numbers that fill the rest of a line, and returns their count and the text after the line.
#[inline(always)]
fn tidy_numbers<'a>(mut text: &'a [u8], values: &mut [f64]) -> Option<(usize, &'a [u8])> {
    let mut count = 0;
    while let Some(word) = after_spaces(text) {
        text = word;
        let Ok((value, length)) = fast_float2::parse_partial(word) else { break };
        *values.get_mut(count)? = value;
        count += 1;
        text = &word[length..];
    }
    Some((count, after_line_end(text)?))
}

/// The text after one or more spaces or tabs.
#[inline(always)]
fn after_spaces(text: &[u8]) -> Option<&[u8]> {
    let [b' ' | b'\t', rest @ ..] = text else { return None };
    let mut text = rest;
    while let [b' ' | b'\t', rest @ ..] = text {
        text = rest;
    }
    Some(text)
}

#[inline(always)]
fn after_line_end(text: &[u8]) -> Option<&[u8]> {
    match text {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] | [b'\r', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// The whole number at the start of `text`, and the text after it. One too large for an index stays too large.
#[inline(always)]
fn digits(text: &[u8]) -> Option<(u64, &[u8])> {
    let mut number = 0u64;
    let mut rest = text;
    while let [digit @ b'0'..=b'9', after @ ..] = rest {
        number = (number * 10 + u64::from(digit - b'0')).min(u32::MAX.into());
        rest = after;
    }
    (rest.len() < text.len()).then_some((number, rest))
}
