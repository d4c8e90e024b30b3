//! What the text of an attribute can be read as.
//!
//! BehaviorTree.CPP reads the number at the start of a text and drops the rest, so `2.7` is the
//! integer 2, and `1.5rad` is the real 1.5.

use serde_json::Value as Json;

use super::{Int, Type};

pub(crate) fn boolean(text: &str) -> Option<bool> {
    match text.trim() {
        "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

pub(crate) fn float(text: &str) -> Option<f64> {
    // No double needs more digits, and trying each length of a long text would be slow.
    const LONGEST: usize = 400;
    let text = text.trim();
    (1..=text.len().min(LONGEST))
        .rev()
        .find_map(|end| text.get(..end)?.parse().ok())
}

pub(crate) fn integer(text: &str, int: Int) -> Option<i128> {
    let text = text.trim();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let rest = digits.trim_start_matches(|next: char| next.is_ascii_digit());
    let value = text[..text.len() - rest.len()].parse().ok()?;
    int.range().contains(&value).then_some(value)
}

/// The text as a C++ `int`, which is what most ports of built-in nodes are.
pub(crate) fn int(text: &str) -> Option<i32> {
    let int = Int {
        signed: true,
        bits: 32,
    };
    integer(text, int)?.try_into().ok()
}

/// The number that a script takes the text for.
pub(crate) fn script_number(text: &str) -> Option<f64> {
    match text {
        "true" => Some(1.0),
        "false" => Some(0.0),
        _ => float(text),
    }
}

/// The number that a `Switch` takes the text for. Here nothing may stand around it.
pub(crate) fn case_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// Whether a port of this type can be given the text. Editors write a blank for a port of any type.
pub(crate) fn fits(text: &str, ty: &Type) -> bool {
    let text = text.trim();
    match ty {
        _ if text.is_empty() => true,
        Type::Bool => boolean(text).is_some(),
        Type::Int(int) => integer(text, *int).is_some(),
        // `info` starts with a number, but is not meant as one.
        Type::F32 | Type::F64 if text.starts_with(char::is_alphabetic) => {
            text.parse::<f64>().is_ok()
        }
        Type::F32 | Type::F64 => float(text).is_some(),
        Type::List(item) if item.is_scalar() => {
            items(text).is_some_and(|items| items.iter().all(|text| fits(text, item)))
        }
        Type::List(_) | Type::Text | Type::Opaque(_) => true,
    }
}

/// Whether the text has digits that are too large or too small for the type, which C++ refuses.
pub(crate) fn is_out_of_range(text: &str, ty: &Type) -> bool {
    let (least, most) = match ty {
        // Half of the least `f32` rounds to 0.
        Type::F32 => (
            f64::from(f32::from_bits(1)) / 2.0,
            f64::from(f32::MAX) * (1.0 + f64::from(f32::EPSILON) / 4.0),
        ),
        Type::F64 => (0.0, f64::MAX),
        Type::List(item) => {
            return items(text)
                .iter()
                .flatten()
                .any(|text| is_out_of_range(text, item));
        }
        _ => return false,
    };
    let mut digits = text.chars().take_while(|next| !next.is_alphabetic());
    digits.any(|digit| matches!(digit, '1'..='9'))
        && float(text).is_some_and(|value| value.abs() <= least || value.abs() > most)
}

/// Whether a script reads the text as a number here, where BehaviorTree.CPP throws.
pub(crate) fn is_no_script_number(text: &str) -> bool {
    let is_refused = is_read_leniently(text, &Type::F64) || is_out_of_range(text, &Type::F64);
    is_refused || script_number(text).is_none() && (text.is_empty() || boolean(text).is_some())
}

/// Whether reading the text as this type drops a part that says something.
pub(crate) fn loses_a_part(text: &str, ty: &Type) -> bool {
    let whole_text = text.trim().parse::<f64>();
    match ty {
        Type::Int(_) => {
            !whole_text.is_ok_and(|value| value.fract() == 0.0) || text.contains(['e', 'E'])
        }
        Type::F32 | Type::F64 => whole_text.is_err(),
        Type::List(item) => items(text)
            .iter()
            .flatten()
            .any(|text| loses_a_part(text, item)),
        Type::Bool | Type::Text | Type::Opaque(_) => false,
    }
}

/// What to tell the user when [`loses_a_part`] holds.
pub(crate) fn loss(name: &str, text: &str, ty: &Type) -> String {
    let kept = match ty {
        Type::Int(_) => "the whole number at its start",
        Type::List(_) => "the number at the start of each item",
        _ => "the number at its start",
    };
    format!("`{name}` is given `{text}`, of which only {kept} counts, as in BehaviorTree.CPP")
}

/// Whether the text is read here, though BehaviorTree.CPP allows no space or `+` before a number,
/// and no space around a truth.
fn is_read_leniently(text: &str, ty: &Type) -> bool {
    match ty {
        Type::Bool => text != text.trim(),
        Type::Int(_) | Type::F32 | Type::F64 => {
            text.starts_with(|first: char| first == '+' || first.is_whitespace())
        }
        Type::List(item) => items(text)
            .iter()
            .flatten()
            .any(|text| is_read_leniently(text, item)),
        Type::Text | Type::Opaque(_) => false,
    }
}

/// What to tell the user, if a port does not simply get the value that the text spells.
pub(crate) fn remark(name: &str, text: &str, ty: &Type) -> Option<String> {
    if is_read_leniently(text, ty) {
        return Some(format!(
            "{name}=\"{text}\" is read here, where BehaviorTree.CPP 4.10 refuses its space or `+`"
        ));
    }
    if is_out_of_range(text, ty) {
        return Some(format!(
            "{name}=\"{text}\" is out of range, and is infinity or 0 here, where BehaviorTree.CPP refuses it"
        ));
    }
    loses_a_part(text, ty).then(|| loss(name, text, ty))
}

pub(crate) fn is_json(text: &str) -> bool {
    text.starts_with("json:")
}

/// The items of `a;b;c`, where a final `;` adds none, or of `json:[a, b, c]`.
pub(crate) fn items(text: &str) -> Option<Vec<String>> {
    let Some(json) = text.strip_prefix("json:") else {
        return Some(text.split_terminator(';').map(str::to_owned).collect());
    };
    let items: Vec<Json> = serde_json::from_str(json).ok()?;
    items
        .into_iter()
        .map(|item| match item {
            Json::String(text) => Some(text),
            Json::Number(_) | Json::Bool(_) => Some(item.to_string()),
            Json::Null | Json::Array(_) | Json::Object(_) => None,
        })
        .collect()
}

pub(crate) fn is_json_object(text: &str) -> bool {
    matches!(serde_json::from_str(text), Ok(Json::Object(_)))
}

/// Whether the text is written as the names of enumerators are: one capitalized word.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && text
            .chars()
            .all(|next| next.is_alphanumeric() || next == '_')
        && boolean(text).is_none()
        && case_number(text).is_none()
}
