//! Which values the closures of a call can see, and which of those they name.
//!
//! A sequence of `n` `let`s has about `n * n / 2` pairs of a closure and a value that it sees. So
//! nothing is stored or written for such a pair. Each value points to the one that was in sight
//! before it, each call points to the last that it sees, and only the values that it names are listed.

use std::collections::{BTreeSet, HashMap};

use crate::arena::Arena;
use crate::resolve::resolver::Resolver;
use crate::resolve::tree::{Call, Tree, Value, ValueId, plain_name};

impl Tree {
    /// The values that a call sees, from the innermost.
    pub(crate) fn values_in_sight(&self, call: &Call) -> impl Iterator<Item = ValueId> {
        in_sight(&self.values, call.innermost_value)
    }
}

/// Follows the chain of values outwards, and leaves out each that a later one hides.
fn in_sight(
    values: &Arena<ValueId, Value>,
    innermost: Option<ValueId>,
) -> impl Iterator<Item = ValueId> {
    let mut hidden = BTreeSet::new();
    std::iter::successors(innermost, |&id| values[id].outer).filter(move |&id| {
        if let Some(earlier) = values[id].hides {
            hidden.insert(earlier);
        }
        !hidden.remove(&id)
    })
}

impl Resolver {
    /// Fills in the values that each call names, and those that it may have misspelt.
    pub(crate) fn link_calls_to_values(&mut self) {
        let mut by_name: HashMap<&str, Vec<ValueId>> = HashMap::new();
        for (id, value) in self.values.iter() {
            if value.name.as_ref().is_some_and(|name| name != "_") {
                by_name.entry(&value.spelling).or_default().push(id);
            }
        }
        let unknown: BTreeSet<String> = self.scope.unresolved.iter().map(plain_name).collect();
        let mut by_misspelling = HashMap::new();
        for word in &unknown {
            let alike = by_name.iter().filter(|(name, _)| is_alike(word, name));
            by_misspelling.insert(
                word.as_str(),
                alike.flat_map(|(_, ids)| ids).copied().collect(),
            );
        }

        for id in self.calls.ids() {
            let call = &mut self.calls[id];
            if call.innermost_value.is_none() || self.nodes[call.node].part().is_some() {
                continue;
            }
            let (words, innermost) = (call.words(), call.innermost_value);
            let find = |index: &HashMap<&str, Vec<ValueId>>| {
                let found = words.iter().filter_map(|word| index.get(&**word));
                let found: BTreeSet<ValueId> = found.flatten().copied().collect();
                let is_in_range = |id: &ValueId| found.first().is_some_and(|first| first <= id);
                let seen = in_sight(&self.values, innermost).take_while(is_in_range);
                let mut seen: Vec<_> = seen.filter(|id| found.contains(id)).collect();
                seen.reverse();
                seen
            };
            (call.named_values, call.misspelt_values) = (find(&by_name), find(&by_misspelling));
        }
    }
}

/// Whether rustc may suggest `name` for the unknown word `written`.
fn is_alike(written: &str, name: &str) -> bool {
    fn parts(name: &str) -> BTreeSet<&str> {
        name.split('_').collect()
    }
    written.eq_ignore_ascii_case(name)
        || strsim::osa_distance(written, name) <= written.len().max(3) / 3
        || parts(written) == parts(name)
}
