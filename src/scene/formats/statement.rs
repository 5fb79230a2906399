//! The syntax that the text formats of models share: lines, continuations, words and numbers.

use std::borrow::Cow;

/// Takes the next statement off `text`, with its continuation lines joined, and counts the lines it used.
pub fn take<'a>(text: &mut &'a [u8], lines: &mut u32) -> Cow<'a, [u8]> {
    let mut joined = Vec::new();
    loop {
        let end = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
        let line = trim(&text[..end]);
        let line_end = if text[end..].starts_with(b"\r\n") { 2 } else { 1 };
        *text = text.get(end + line_end..).unwrap_or_default();
        *lines += 1;
        // A comment may end in a Windows folder name.
        match line.strip_suffix(b"\\").filter(|_| !line.contains(&b'#')) {
            Some(start) => joined.extend(start.iter().chain(b" ")),
            None if joined.is_empty() => return line.into(),
            None => return trim(&[&joined, line].concat()).to_vec().into(),
        }
    }
}

/// Control codes count as blanks, since old tools pad files with NUL or end them with Ctrl-Z.
pub fn is_blank(byte: &u8) -> bool {
    *byte <= b' '
}

fn trim(text: &[u8]) -> &[u8] {
    let start = text.iter().position(|byte| !is_blank(byte)).unwrap_or(text.len());
    &text[start..text.iter().rposition(|byte| !is_blank(byte)).map_or(start, |last| last + 1)]
}

/// The keyword and what follows it.
pub fn split_keyword(statement: &[u8]) -> (&[u8], &[u8]) {
    let (keyword, rest) = statement.split_at(statement.iter().position(is_blank).unwrap_or(statement.len()));
    (keyword, trim(rest))
}

/// The words before any comment.
pub fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    // Microsoft's C library prints infinity as `1.#INF`, which must not pass for a 1 and a comment.
    let comment =
        memchr::memchr_iter(b'#', text).find(|&at| !text[..at].ends_with(b"1.") && !text[..at].ends_with(b"1,"));
    all_words(&text[..comment.unwrap_or(text.len())])
}

pub fn all_words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_blank).filter(|word| !word.is_empty())
}

/// A name without the comment that may follow it. A name can hold a `#` too, so try it whole first.
pub fn without_comment(name: &str) -> &str {
    name.match_indices('#')
        .find(|(at, _)| name[..*at].ends_with([' ', '\t']))
        .map_or(name, |(at, _)| name[..at].trim_end())
}

/// A number with a decimal point or a decimal comma; NaN if it is none.
pub fn number(word: &[u8]) -> f64 {
    fast_float2::parse(word).unwrap_or_else(|_| {
        let word = word.strip_suffix(b",").unwrap_or(word);
        let pointed: Vec<u8> = word.iter().map(|&byte| if byte == b',' { b'.' } else { byte }).collect();
        fast_float2::parse(pointed).unwrap_or(f64::NAN)
    })
}

/// The number of the line that a word of `text` is on.
pub fn line_of(word: &[u8], text: &[u8]) -> usize {
    let before = &text[..word.as_ptr().addr() - text.as_ptr().addr()];
    1 + memchr::memchr_iter(b'\n', before).count()
}
