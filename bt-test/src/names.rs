//! What to say about a name that matches nothing.

/// The nearest of `known` as a question, or what to say if there are none.
pub(crate) fn suggestion<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let distance = |other: &&str| strsim::damerau_levenshtein(name, other);
    match known.into_iter().min_by_key(distance) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None => "there are none".to_owned(),
    }
}
