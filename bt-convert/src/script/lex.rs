//! Splits a script into tokens.

use super::Literal;
use crate::data::{Type, literal};
use crate::limits;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Literal(Literal),
    Name(String),
    Symbol(&'static str),
}

/// A symbol comes before any that it starts with.
const SYMBOLS: [&str; 29] = [
    "..", "&&", "||", "==", "!=", "<=", ">=", ":=", "+=", "-=", "*=", "/=", "+", "-", "*", "/",
    "&", "|", "^", "~", "!", "<", ">", "=", "?", ":", "(", ")", ";",
];

pub(super) fn tokens(source: &str) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let (token, length) = match first {
            '\'' | '"' => {
                let (text, _) = rest[1..]
                    .split_once(first)
                    .ok_or("a string has no closing quote")?;
                (
                    Token::Literal(Literal::Text(text.to_owned())),
                    text.len() + 2,
                )
            }
            '0'..='9' => number(rest)?,
            _ if first.is_alphabetic() || first == '_' || first == '@' => name(rest, first),
            _ => {
                let symbol = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol));
                let symbol =
                    symbol.ok_or_else(|| format!("`{first}` has no meaning in a script"))?;
                (Token::Symbol(symbol), symbol.len())
            }
        };
        if tokens.len() == limits::SCRIPT_TERMS {
            return Err(too_long());
        }
        tokens.push(token);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

pub(super) fn too_long() -> String {
    format!(
        "it is over the limit of {} operators and operands",
        limits::SCRIPT_TERMS
    )
}

fn name(text: &str, first: char) -> (Token, usize) {
    let after = text[first.len_utf8()..]
        .trim_start_matches(|next: char| next.is_alphanumeric() || next == '_');
    let name = &text[..text.len() - after.len()];
    let token = match name.parse() {
        Ok(truth) => Token::Literal(Literal::Bool(truth)),
        Err(_) => Token::Name(name.to_owned()),
    };
    (token, name.len())
}

fn number(text: &str) -> Result<(Token, usize), String> {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let ends_here = |&(index, next): &(usize, char)| match next {
        '.' => text[index..].starts_with(".."),
        '+' | '-' => is_hex || !text[..index].ends_with(['e', 'E']),
        _ => !next.is_alphanumeric() && next != '_',
    };
    let word = &text[..text
        .char_indices()
        .find(ends_here)
        .map_or(text.len(), |(index, _)| index)];
    let literal = if is_hex {
        i64::from_str_radix(&word[2..], 16).ok().map(Literal::Int)
    } else if word.contains(['.', 'e', 'E']) {
        word.parse()
            .ok()
            .filter(|_| !literal::is_out_of_range(word, &Type::F64))
            .map(Literal::Float)
    } else {
        word.parse().ok().map(Literal::Int)
    };
    let literal =
        literal.ok_or_else(|| format!("`{word}` is not a number that fits in 64 bits"))?;
    Ok((Token::Literal(literal), word.len()))
}
