//! Counts the items of a list in a TOML file from its tokens alone, which takes no memory.

use toml_parser::{
    Source,
    lexer::{Token, TokenKind},
};

/// The tables of the top-level list `key`, whether each is under `[[key]]` or they are written as `key = [{}, {}]`.
pub fn items(text: &str, key: &str) -> usize {
    let is_key = |token: Token| text[token.span().start()..token.span().end()].trim_matches(['"', '\'']) == key;
    let mut count = 0;
    // How many brackets and braces are open.
    let mut depth = 0usize;
    // The tokens so far of a line that starts outside any.
    let mut place = 0;
    let mut is_header = false;
    let mut is_in_table = false;
    let mut names_key = false;
    for token in Source::new(text).lex() {
        match token.kind() {
            TokenKind::Whitespace | TokenKind::Comment => continue,
            TokenKind::Newline if depth == 0 => {
                place = 0;
                continue;
            }
            kind if place == 0 => {
                is_header = kind == TokenKind::LeftSquareBracket;
                is_in_table |= is_header;
                names_key = !is_in_table && is_key(token);
            }
            _ if is_header && place == 2 => names_key = depth == 2 && is_key(token),
            TokenKind::RightSquareBracket if is_header && place == 3 => count += usize::from(names_key),
            TokenKind::LeftCurlyBracket if depth == 1 => count += usize::from(names_key),
            _ => {}
        }
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
        place += 1;
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_parser() {
        for text in [
            "[[lights]]\ncolor = [1, 0, 0]\n[[models]]\n  [[ 'lights' ]] # [[lights]]\r\n[[lights.parts]]\n",
            "models = [{}]\n\"lights\" = [ # {}\n  { a = { b = 1 }, c = [{}] },\n  {},\n]\nmore = [{}]",
            "name = \"\"\"\n[[lights]]\n\"\"\"\nlights = []\n[render]\nlights = [{}]",
        ] {
            let parsed: toml::Table = text.parse().unwrap();
            assert_eq!(items(text, "lights"), parsed["lights"].as_array().unwrap().len(), "{text}");
        }
    }
}
