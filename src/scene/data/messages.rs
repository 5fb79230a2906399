//! Warnings, errors, and making other people's text safe to show.

use std::fmt;

/// A mistake on the command line, as opposed to one in a file.
#[derive(Debug)]
pub struct UsageError(pub String);

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

/// Escapes control codes, and the marks that reorder a line, so that text cannot drive a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// The same error as one printable line.
pub fn printable_error(error: anyhow::Error) -> anyhow::Error {
    let message = printable(&format!("{error:#}"));
    if error.is::<UsageError>() { UsageError(message).into() } else { anyhow::Error::msg(message) }
}

/// As much of a file's text as belongs in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(200) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Names the known word that `word` is likely a misspelling of. If there is none, it lists those that are known.
pub fn suggestion<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 60;
    let known = Vec::from_iter(known);
    let word = excerpt(word).to_lowercase();
    // A slip is one letter that is wrong, missing or extra, or two that changed places.
    let most_slips = match word.chars().count() {
        ..=2 => 0,
        3..=7 => 1,
        _ => 2,
    };
    let slips = |other: &str| strsim::damerau_levenshtein(&word, &excerpt(other).to_lowercase());
    let likely = known.iter().filter(|other| slips(other) <= most_slips).min_by_key(|other| slips(other));
    match (likely, known.len()) {
        (Some(meant), _) => format!("did you mean `{meant}`?"),
        (None, 0) => "there are none to choose from".to_owned(),
        (None, ..=MOST_LISTED) => format!("choose from {}", known.join(", ")),
        (None, count) => format!("choose from {} and {} more", known[..MOST_LISTED].join(", "), count - MOST_LISTED),
    }
}

pub fn describe_range(least: f32, most: f32) -> String {
    match (least, most) {
        (f32::MIN, f32::MAX) => "a finite number".to_owned(),
        (f32::MIN_POSITIVE, f32::MAX) => "a finite number above 0".to_owned(),
        (f32::MIN_POSITIVE, _) => format!("above 0 and at most {most}"),
        (_, f32::MAX) => format!("a finite number, {least} or more"),
        _ => format!("from {least} to {most}"),
    }
}

/// Collects warnings, and sums up those of one kind past the first few.
#[derive(Default)]
pub struct Warnings {
    kinds: Vec<Kind>,
}

struct Kind {
    name: &'static str,
    shown: Vec<String>,
    hidden: usize,
}

impl Warnings {
    const SHOWN_OF_A_KIND: usize = 8;

    pub fn add(&mut self, name: &'static str, message: String) {
        let kind = self.kind(name);
        if kind.shown.contains(&message) {
        } else if kind.shown.len() < Self::SHOWN_OF_A_KIND {
            kind.shown.push(message);
        } else {
            kind.hidden += 1;
        }
    }

    pub fn append(&mut self, other: Self) {
        for kind in other.kinds {
            self.kind(kind.name).hidden += kind.hidden;
            kind.shown.into_iter().for_each(|message| self.add(kind.name, message));
        }
    }

    pub fn into_lines(self) -> Vec<String> {
        let lines = |kind: Kind| match kind.hidden {
            0 => kind.shown,
            _ => vec![with_count(&kind.shown[0], kind.shown.len() + kind.hidden)],
        };
        self.kinds.into_iter().flat_map(lines).map(|line| printable(&line)).collect()
    }

    fn kind(&mut self, name: &'static str) -> &mut Kind {
        let index = self.kinds.iter().position(|kind| kind.name == name).unwrap_or_else(|| {
            self.kinds.push(Kind { name, shown: Vec::new(), hidden: 0 });
            self.kinds.len() - 1
        });
        &mut self.kinds[index]
    }
}

/// The first of `count` like messages, standing for them all.
pub fn with_count(first: &str, count: usize) -> String {
    if count > 1 { format!("{first} (and {} more like it)", count - 1) } else { first.to_owned() }
}
