//! What to say about a word that is not a node kind.

use crate::diagnostics::nearest;
use crate::kinds::{self, KINDS, Row};

/// Other libraries' names, in lower case and without underscores, and what to write here.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("selector select priority or any", "fallback"),
    ("seq and all", "sequence"),
    ("reactiveselector reactiveselect", "reactive_fallback"),
    ("sequencestar memorysequence", "sequence_with_memory"),
    ("asyncsequence", "sequence(stepwise)"),
    ("asyncfallback", "fallback(stepwise)"),
    ("whenall", "parallel"),
    ("whenany", "parallel(success = 1)"),
    ("if ifelse", "if_then_else"),
    ("while", "while_do_else"),
    ("match switch2 switch3 switch4 switch5 switch6", "switch"),
    (
        "randomselector randomselect probabilityselector weightedselector random",
        "random_fallback",
    ),
    ("utilityselector scoreselector", "utility"),
    ("pause", "pause_while"),
    ("waitfor until", "wait_until"),
    ("recoverynode", "recovery"),
    ("pipeline", "pipeline_sequence"),
    ("invert not negate", "inverter"),
    ("alwayssucceed succeeder", "force_success"),
    ("alwaysfail failer", "force_failure"),
    ("alwayssuccess succeed", "success"),
    ("alwaysfailure fail", "failure"),
    ("waitforever", "running"),
    (
        "retryuntilsuccessful retryuntilsuccesful untilsuccess",
        "retry",
    ),
    ("loop repeater", "repeat"),
    ("for each loopint loopdouble loopstring", "for_each"),
    (
        "untilfail untilfailure repeatuntilfail",
        "keep_running_until_failure",
    ),
    ("precondition", "guard"),
    ("ratecontroller", "rate"),
    ("wait", "sleep"),
    ("condition check scriptcondition", "cond"),
    ("script setblackboard", "effect"),
    ("leaf", "action"),
    ("async asyncaction future spawn", "task"),
    ("tree subtreeplus", "subtree"),
];

pub(super) struct Guess {
    pub(super) fix: String,
    /// The kind that was probably meant, which says how to read its children.
    pub(super) row: Option<&'static Row>,
}

pub(super) fn guess(word: &str, has_children: bool) -> Guess {
    let folded = word.to_lowercase().replace('_', "");
    let ours = KINDS
        .iter()
        .map(|row| row.word)
        .find(|ours| ours.replace('_', "") == folded);
    let theirs = OTHER_NAMES
        .iter()
        .find(|(names, _)| names.split(' ').any(|name| name == folded));
    if let Some(written) = ours.or(theirs.map(|(_, written)| *written)) {
        let row = written.split('(').next().and_then(kinds::find);
        return Guess {
            fix: format!("`bt!` calls it `{written}`"),
            row,
        };
    }

    let could_be_a_type = word.starts_with(char::is_uppercase) && !has_children;
    if !could_be_a_type && let Some(near) = nearest(word, KINDS.iter().map(|row| row.word)) {
        return Guess {
            fix: format!("did you mean `{near}`?"),
            row: kinds::find(near),
        };
    }

    let fix = if has_children {
        format!("a node of your own is written `control({word}) {{ .. }}`")
    } else {
        bare_leaf_fix(Some(word))
    };
    Guess { fix, row: None }
}

/// `word` is the leaf, if it is one word.
pub(super) fn bare_leaf_fix(word: Option<&str>) -> String {
    let leaf = word.unwrap_or("..");
    let tree = match word {
        Some(name) if name.starts_with(char::is_uppercase) => format!("{name}::new()"),
        _ => leaf.to_owned(),
    };
    format!(
        "a leaf says what it is: write `action({leaf})`, `cond({leaf})` or `effect({leaf})`, or for another tree `subtree({tree})`"
    )
}

/// The problem and its fix, if the word begins a declaration that ends with `;`.
pub(super) fn declaration(word: &str) -> Option<(&'static str, &'static str)> {
    match word {
        "let" | "pub" => Some((
            "a variable cannot be declared here",
            "declare it in a `tree` item, before the root node; in a sequence, `let name: Type = effect(|ctx| ..),` hands on a value",
        )),
        "const" | "static" | "type" | "use" => Some((
            "only nodes and variables can be declared in a tree",
            "move it outside `bt!`",
        )),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_translation_is_a_kind() {
        for name in OTHER_NAMES.iter().flat_map(|(names, _)| names.split(' ')) {
            assert!(guess(name, true).row.is_some(), "{name}");
        }
    }
}
