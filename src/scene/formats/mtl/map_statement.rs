//! The part of a map statement after its keyword: options, a file name that may hold blanks, and more options.

use std::path::Path;

use glam::Vec2;

use crate::scene::data::{Map, MapKey, Wrap};
use crate::scene::formats::{files::Files, recipe::MapRequest, statement};

/// Each option, and the most values that it takes.
const OPTIONS: &[(&str, usize)] = &[
    ("-s", 3),
    ("-o", 3),
    ("-t", 3),
    ("-mm", 2),
    ("-bm", 1),
    ("-clamp", 1),
    ("-type", 1),
    ("-blendu", 1),
    ("-blendv", 1),
    ("-boost", 1),
    ("-cc", 1),
    ("-texres", 1),
    ("-imfchan", 1),
    ("-colorspace", 1),
];

/// The file and how to sample it; the caller says what for. `None` with no name, or for a picture of the surroundings.
pub fn request(files: &Files, text: &str, folders: &[&Path], origin: String) -> Option<MapRequest> {
    let readings = [parse(text), parse(statement::without_comment(text))];
    let found = readings.iter().flatten().find_map(|(name, sampling)| Some((files.search(name, folders)?, *sampling)));
    let (file, sampling) = match found {
        Some((path, sampling)) => (Ok(path), sampling),
        None => {
            readings[0].filter(|(name, _)| !name.starts_with("# ")).map(|(name, map)| (Err(name.to_owned()), map))?
        }
    };
    Some(MapRequest {
        content: None,
        key: MapKey::BaseColor,
        height_if_grey: false,
        file,
        sampling,
        factor: None,
        origin,
    })
}

fn parse(mut text: &str) -> Option<(&str, Map)> {
    let mut map = Map::default();
    let whole = text;
    let mut name = None::<(usize, usize)>;
    let mut name_is_over = false;
    while !text.is_empty() {
        let start = whole.len() - text.len();
        let word = take_word(&mut text);
        let Some(&(option, most)) = OPTIONS.iter().find(|(option, _)| word.eq_ignore_ascii_case(option)) else {
            if !name_is_over {
                name = Some((name.map_or(start, |(first, _)| first), start + word.len()));
            }
            continue;
        };
        name_is_over = name.is_some();
        let first = take_word(&mut text);
        let mut numbers = vec![number(first)];
        while numbers.len() < most {
            let mut after = text;
            let Some(next) = number(take_word(&mut after)) else { break };
            numbers.push(Some(next));
            text = after;
        }
        let pair =
            |default: f32| Vec2::from_array([0, 1].map(|i| numbers.get(i).copied().flatten().unwrap_or(default)));
        match option {
            "-s" => map.scale = pair(1.0),
            "-o" => map.offset = pair(0.0),
            "-bm" => map.strength = pair(1.0).x,
            "-clamp" => map.wrap = [if first.eq_ignore_ascii_case("on") { Wrap::Clamp } else { Wrap::Repeat }; 2],
            "-type" => return None,
            _ => {}
        }
    }
    name.map(|(start, end)| (&whole[start..end], map))
}

/// A word in quotes may hold blanks.
fn take_word<'a>(text: &mut &'a str) -> &'a str {
    let quoted_end = text.strip_prefix('"').and_then(|inside| inside.find('"')).map(|at| at + 2);
    let (word, rest) = text.split_at(quoted_end.or_else(|| text.find([' ', '\t'])).unwrap_or(text.len()));
    *text = rest.trim_start_matches([' ', '\t']);
    word
}

fn number(word: &str) -> Option<f32> {
    Some(statement::number(word.as_bytes()) as f32).filter(|number| number.is_finite())
}
