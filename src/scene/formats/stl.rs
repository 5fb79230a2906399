//! STL, as text or binary. It lists each facet's corners in full, so those at one place are joined here. Facets' own
//! normals are often zero or wrong, and can't be smooth, so they are ignored.

use std::{
    hash::BuildHasher,
    io::{Read, Seek},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec3, U8Vec3, Vec3};
use hashbrown::HashTable;
use memchr::memmem;
use rustc_hash::FxBuildHasher;

use super::{
    files::{Files, Opened},
    model::{self, Model, ModelPart},
    polygons::{ABSENT, Builder, Corner, check_triangle_count, usable_position},
    statement, text,
};
use crate::scene::data::messages::Warnings;

/// 80 bytes of anything, and then the count of facets.
const HEADER_BYTES: usize = 84;
/// A normal, three corners, and two bytes that may hold a colour.
const FACET_BYTES: u64 = 50;

pub fn read(files: &Files, path: &Path) -> Result<Model> {
    let name = path.display();
    let opened = model::open(files, path)?;
    let mut facets = Facets::default();
    facets.read(opened).with_context(|| format!("cannot read {name}"))?;
    ensure!(
        facets.builder.polygons.has_vertices(),
        "{name} holds no readable facet, so it is not an STL model; export or download it again"
    );

    let mut warnings = Warnings::default();
    if facets.lacks_end {
        warnings.add("no endsolid", format!("{name}: does not end in `endsolid`, so it may have been cut short"));
    }
    let polygons = facets.builder.finish(path, &mut warnings);
    polygons.warn_if_empty(path, &mut warnings);
    let mut model = Model { path: path.into(), warnings, ..Model::default() };
    polygons.add_to(&mut model, |_| ModelPart::unnamed())?;
    Ok(model)
}

#[derive(Default)]
struct Facets {
    builder: Builder,
    /// Indices of positions, by their bits. With no keys in it, the table is an eighth of the size, and far quicker.
    positions: HashTable<u32>,
    lacks_end: bool,
}

impl Facets {
    fn read(&mut self, Opened { mut stream, size }: Opened) -> Result<()> {
        let mut header = [0; HEADER_BYTES];
        if size >= HEADER_BYTES as u64 {
            stream.read_exact(&mut header)?;
            if is_binary(&header) {
                return self.read_binary(&header, stream, size - HEADER_BYTES as u64);
            }
        }
        stream.rewind()?;
        let mut bytes = Vec::new();
        text::reader(stream.take(size)).read_to_end(&mut bytes)?;
        self.read_text(&bytes)
    }

    fn read_binary(&mut self, header: &[u8; HEADER_BYTES], mut stream: impl Read, bytes_left: u64) -> Result<()> {
        let stated = u64::from(u32::from_le_bytes(*header.last_chunk().expect("it is longer")));
        let held = bytes_left / FACET_BYTES;
        ensure!(held >= stated, "it is cut short: it has {held} of its {stated} facets; export or download it again");
        // A program that writes to a pipe can't go back to fill the count in.
        let count = if stated == 0 { held } else { stated };
        check_triangle_count(count)?;
        // A closed surface has a vertex for every two triangles.
        self.positions = HashTable::with_capacity(count as usize / 2);
        let colors = Colors::of(header);
        let mut facet = [0; FACET_BYTES as usize];
        for _ in 0..count {
            stream.read_exact(&mut facet)?;
            let (numbers, attribute) = facet.as_chunks::<4>();
            let point =
                |index: usize| Vec3::from_array([0, 1, 2].map(|axis| f32::from_le_bytes(numbers[3 * index + axis])));
            let mut outline = [1, 2, 3].map(|index| self.corner_at(point(index).into()));
            let color = colors.of_facet(u16::from_le_bytes([attribute[0], attribute[1]]));
            self.builder.add_face(&mut outline, 0, color)?;
        }
        Ok(())
    }

    /// Only what lies between `outer loop` and `endloop` matters, so a file may have any number of solids.
    fn read_text(&mut self, text: &[u8]) -> Result<()> {
        let mut words = statement::all_words(text);
        let mut outline = Vec::new();
        let mut is_in_loop = false;
        let mut before: &[u8] = b"";
        while let Some(word) = words.next() {
            if is_in_loop && word.eq_ignore_ascii_case(b"vertex") {
                let position = [(); 3].map(|()| words.next().map_or(f64::NAN, statement::number));
                outline.push(self.corner_at(position.into()));
            } else if is_in_loop && word.eq_ignore_ascii_case(b"endloop") {
                self.builder.add_face(&mut outline, 0, None)?;
                outline.clear();
                is_in_loop = false;
                self.lacks_end = true;
            } else if is_in_loop {
                let line = statement::line_of(word, text);
                bail!("line {line} has `{}` where `vertex x y z` or `endloop` should be", text::excerpt_of(word));
            } else if word.eq_ignore_ascii_case(b"endsolid") {
                self.lacks_end = false;
            } else {
                is_in_loop = before.eq_ignore_ascii_case(b"outer") && word.eq_ignore_ascii_case(b"loop");
            }
            before = word;
        }
        ensure!(!is_in_loop, "it is cut short in the middle of a facet; export or download it again");
        Ok(())
    }

    fn corner_at(&mut self, position: DVec3) -> Corner {
        let position = usable_position(position);
        self.builder.has_unusable_positions |= position.is_nan();
        let all = &mut self.builder.polygons.positions;
        let bits = |position: DVec3| position.to_array().map(f64::to_bits);
        let is_same = |&index: &u32| bits(all[index as usize]) == bits(position);
        let hash_of = |&index: &u32| FxBuildHasher.hash_one(bits(all[index as usize]));
        let entry = self.positions.entry(FxBuildHasher.hash_one(bits(position)), is_same, hash_of);
        let index = *entry.or_insert(all.len() as u32).get();
        if index as usize == all.len() {
            all.push(position);
        }
        [index, ABSENT, ABSENT]
    }
}

/// A binary header may start with `solid` too. But below 150 million, its count's last byte is none that text has.
fn is_binary(header: &[u8; HEADER_BYTES]) -> bool {
    let is_utf_16 = matches!(header, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    header[HEADER_BYTES - 1] < b'\t' && !is_utf_16
}

/// The two conventions for five bits each of red, green and blue in a facet's last two bytes.
enum Colors {
    /// The header has `COLOR=` and this one, for the facets that have none. Red is lowest.
    Magics(U8Vec3),
    /// Blue is lowest, and the top bit is set.
    VisCam,
}

impl Colors {
    fn of(header: &[u8]) -> Self {
        const MARK: &[u8] = b"COLOR=";
        let color = memmem::find(header, MARK).and_then(|at| header[at + MARK.len()..].first_chunk());
        color.map_or(Self::VisCam, |&color| Self::Magics(U8Vec3::from_array(color)))
    }

    fn of_facet(&self, bits: u16) -> Option<U8Vec3> {
        let unpacked =
            |shifts: [u16; 3]| U8Vec3::from_array(shifts.map(|shift| ((bits >> shift & 31) * 255 / 31) as u8));
        let has_top_bit = bits >> 15 != 0;
        match *self {
            // Some programs copy that header and leave the facets' bytes zero.
            Self::Magics(whole) => Some(if has_top_bit || bits == 0 { whole } else { unpacked([0, 5, 10]) }),
            Self::VisCam => has_top_bit.then(|| unpacked([10, 5, 0])),
        }
    }
}
