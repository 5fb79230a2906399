//! A PLY file's header, which says what rows of numbers follow it (Turk 1994).

use anyhow::{Context, Result, bail, ensure};

use crate::scene::formats::{statement, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Scalar {
    #[strum(serialize = "char", serialize = "int8")]
    I8,
    #[strum(serialize = "uchar", serialize = "uint8")]
    U8,
    #[strum(serialize = "short", serialize = "int16")]
    I16,
    #[strum(serialize = "ushort", serialize = "uint16")]
    U16,
    #[strum(serialize = "int", serialize = "int32")]
    I32,
    #[strum(serialize = "uint", serialize = "uint32")]
    U32,
    #[strum(serialize = "int64")]
    I64,
    #[strum(serialize = "uint64")]
    U64,
    #[strum(serialize = "float", serialize = "float32")]
    F32,
    #[strum(serialize = "double", serialize = "float64")]
    F64,
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

pub struct Property {
    /// In lower case, as an element's is.
    pub name: String,
    pub scalar: Scalar,
    /// Of a list, the type of its length.
    pub length: Option<Scalar>,
}

/// A table, such as that of the vertices.
pub struct Element {
    pub name: String,
    pub rows: u64,
    pub properties: Vec<Property>,
}

impl Element {
    /// The place of the single number that has one of these names.
    pub fn number(&self, names: &[&str]) -> Option<usize> {
        self.properties.iter().position(|it| it.length.is_none() && names.contains(&it.name.as_str()))
    }

    pub fn list(&self, names: &[&str]) -> Option<usize> {
        self.properties.iter().position(|it| it.length.is_some() && names.contains(&it.name.as_str()))
    }
}

pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// From MeshLab's `comment TextureFile NAME`.
    pub textures: Vec<String>,
    /// Its own length.
    pub bytes: usize,
}

impl Header {
    /// `start` is enough of the file to hold it.
    pub fn parse(start: &[u8]) -> Result<Self> {
        let first_word = statement::all_words(start).next().unwrap_or_default();
        ensure!(first_word.eq_ignore_ascii_case(b"ply"), "it does not start with `ply`, so it is not a PLY model");
        let mut encoding = None;
        let mut header = Self { encoding: Encoding::Text, elements: Vec::new(), textures: Vec::new(), bytes: 0 };
        // Binary data may begin with a line feed, so one after the last line's end is skipped only if all have it.
        let ends_lines_in_two = memchr::memmem::find(&start[..start.len().min(16)], b"\r\n").is_some();
        for number in 1.. {
            let rest = &start[header.bytes..];
            let length = memchr::memchr2(b'\r', b'\n', rest)
                .context("its header has no `end_header`; export or download it again")?;
            header.bytes += length + if ends_lines_in_two && rest[length..].starts_with(b"\r\n") { 2 } else { 1 };
            let line = text::decode(&rest[..length]);
            let lower_case = line.to_ascii_lowercase();
            let at_line = || format!("line {number}, `{}`", text::excerpt_of(line.as_bytes()));
            match Vec::from_iter(lower_case.split_whitespace()).as_slice() {
                ["end_header", ..] => break,
                ["format", name, ..] => encoding = Some(parse_encoding(name).with_context(at_line)?),
                ["comment", "texturefile", _, ..] => {
                    let name_start = lower_case.find("texturefile").expect("it is there") + "texturefile".len();
                    header.textures.push(line[name_start..].trim().into());
                }
                ["element", words @ ..] => header.elements.push(parse_element(words).with_context(at_line)?),
                ["property", words @ ..] => {
                    let element =
                        header.elements.last_mut().context("it belongs to no `element`").with_context(at_line)?;
                    element.properties.push(parse_property(words).with_context(at_line)?);
                }
                // Comments, of which old exporters left out the keyword.
                _ => {}
            }
        }
        header.encoding = encoding.context("its header has no `format` line")?;
        Ok(header)
    }
}

fn parse_encoding(name: &str) -> Result<Encoding> {
    Ok(match name {
        "ascii" => Encoding::Text,
        "binary_little_endian" => Encoding::LittleEndian,
        "binary_big_endian" => Encoding::BigEndian,
        _ => bail!("the format must be ascii, binary_little_endian or binary_big_endian"),
    })
}

fn parse_element(words: &[&str]) -> Result<Element> {
    let [name, rows] = words else { bail!("an element needs a name and a count") };
    let rows = rows.parse().ok().context("the count is not a whole number")?;
    Ok(Element { name: name.to_string(), rows, properties: Vec::new() })
}

fn parse_property(words: &[&str]) -> Result<Property> {
    let scalar = |name: &str| name.parse::<Scalar>().ok().context("that type of number is unknown");
    Ok(match words {
        ["list", length, of, name, ..] => {
            Property { name: name.to_string(), scalar: scalar(of)?, length: Some(scalar(length)?) }
        }
        [of, name, ..] => Property { name: name.to_string(), scalar: scalar(of)?, length: None },
        _ => bail!("a property needs a type and a name"),
    })
}
