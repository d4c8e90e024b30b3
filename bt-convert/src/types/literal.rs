//! What the text of an attribute can be read as.

use super::{Int, Type};

pub(crate) fn boolean(text: &str) -> Option<bool> {
    match text.trim() {
        "1" | "true" | "True" | "TRUE" => Some(true),
        "0" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

pub(crate) fn float(text: &str) -> Option<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|value: &f64| !value.is_nan())
}

pub(crate) fn integer(text: &str, Int { signed, bits }: Int) -> Option<i128> {
    let range = if signed {
        -(1 << (bits - 1))..1 << (bits - 1)
    } else {
        0..1 << bits
    };
    text.trim()
        .parse()
        .ok()
        .filter(|value| range.contains(value))
}

/// The items of `a;b;c`. A final `;` adds none.
pub(crate) fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split_terminator(';')
}

/// What a set of literals could all be.
#[derive(Clone)]
pub(super) struct Samples {
    /// Simplest first. Text is not listed, since it always fits.
    candidates: Vec<Type>,
    has_list: bool,
}

impl Samples {
    pub(super) fn of(text: &str) -> Self {
        let scalars = [Type::I64, Type::F64, Type::Bool];
        let lists = scalars
            .clone()
            .into_iter()
            .chain([Type::Text])
            .map(Type::list);
        let candidates = scalars
            .into_iter()
            .chain(lists)
            .filter(|ty| looks_like(text, ty))
            .collect();
        Self {
            candidates,
            has_list: text.contains(';'),
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.candidates.retain(|ty| other.candidates.contains(ty));
        self.has_list |= other.has_list;
    }

    pub(super) fn guess(&self) -> Type {
        let mut candidates = self.candidates.iter();
        candidates
            .find(|ty| ty.is_scalar() || self.has_list)
            .cloned()
            .unwrap_or(Type::Text)
    }

    pub(super) fn fit(&self, ty: &Type) -> bool {
        let widest = |ty: &Type| match ty {
            Type::Int(_) => Some(Type::I64),
            Type::F32 | Type::F64 => Some(Type::F64),
            Type::Bool => Some(Type::Bool),
            _ => None,
        };
        let needed = match ty {
            Type::List(item) => widest(item).map(Type::list),
            _ => widest(ty),
        };
        needed.is_none_or(|needed| self.candidates.contains(&needed))
    }
}

/// Stricter than parsing, because a guess must lose nothing: `007` and a 20-digit serial number
/// stay text, and so does a sentence with a semicolon.
fn looks_like(text: &str, ty: &Type) -> bool {
    let digits = text.trim().trim_start_matches(['-', '+']);
    let is_padded = digits
        .strip_prefix('0')
        .is_some_and(|rest| rest.starts_with(|next: char| next.is_ascii_digit()));
    let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
    match ty {
        Type::Bool => boolean(text).is_some(),
        Type::Int(int) => !is_padded && integer(text, *int).is_some(),
        Type::F32 | Type::F64 if is_whole => looks_like(text, &Type::I64),
        Type::F32 | Type::F64 => !is_padded && float(text).is_some_and(f64::is_finite),
        Type::List(item) => items(text).all(|text| looks_like(text, item)),
        Type::Text | Type::Opaque(_) => !text.contains(char::is_whitespace),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_guess_is_the_simplest_type_that_loses_nothing() {
        for (literals, expected) in [
            (&["1", "-2"][..], Type::I64),
            (&["1", "1.5"], Type::F64),
            (&["1", "False"], Type::Bool),
            (&["2", "true"], Type::Text),
            (&["1;2", "3"], Type::I64.list()),
            (&["1; 2;", "0.5"], Type::F64.list()),
            (&["left;right", "left"], Type::Text.list()),
            (&["Stop; wait"], Type::Text),
            (&["007"], Type::Text),
            (&["inf"], Type::Text),
            (&["12345678901234567890"], Type::Text),
        ] {
            let mut samples = Samples::of(literals[0]);
            for text in literals {
                samples.merge(&Samples::of(text));
            }
            assert_eq!(samples.guess(), expected, "{literals:?}");
        }
    }
}
