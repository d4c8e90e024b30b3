//! The number by which a save of format 1 is known to be of a tree with this shape.
//!
//! The fingerprint is the hash of a text with a line for each node: its kind, how many children it has,
//! and some words in the order of their bytes. Saves hold it, so the text of a tree may never change.
//! `bt-runtime/SAVE-FORMAT.md` lists the words.
//!
//! ```text
//! tree Go(speed: u8) for Robot { retry(3, pause = 1s) { action(arm::Grip { speed }) } }
//!
//! retry 1 count=3 pause
//! action 0 name=Grip saves=leaf
//! ```

use std::hash::Hasher;

use bt_common::digest::Digest;
use syn::ext::IdentExt;

use super::Position;
use super::wording::last_name;
use crate::arena::Arena;
use crate::resolve::tree::{Callee, Clock, Function, Kind, NodeId, Tree};

/// Up to this many words are tried in every combination.
const FEW_WORDS: usize = 6;
/// Up to this many are tried one at a time.
const MANY_WORDS: usize = 64;

type Words = Arena<NodeId, Vec<String>>;

impl Tree {
    /// The tree's own, and those that it had if an upgrade has added or removed some words.
    pub(crate) fn fingerprints(&self) -> Vec<u64> {
        let words = self.words();
        let has = |node: NodeId, word: &str| words[node].iter().any(|it| it == word);
        let optional = self.nodes.iter().filter_map(|(id, node)| match node.kind {
            Kind::Reactive { .. } => Some((id, "halt_first")),
            _ => (node.is_subtree() || has(id, "slow_stop")).then_some((id, "slow_stop")),
        });
        let optional: Vec<_> = optional.collect();
        // A choice has a bit for each word, or else for each sort of change, made everywhere.
        let is_few = optional.len() <= FEW_WORDS;
        let chosen = |choice: usize| {
            let sort =
                |node, word| usize::from(has(node, word)) + 2 * usize::from(word == "slow_stop");
            let changes = (0..).zip(&optional).filter(|&(index, &(node, word))| {
                choice >> if is_few { index } else { sort(node, word) } & 1 == 1
            });
            changes.map(|(_, &change)| change).collect()
        };
        let choices = (0..1 << if is_few { optional.len() } else { 4 }).map(chosen);
        let singles = optional.iter().take(MANY_WORDS).map(|&change| vec![change]);
        let hashes = choices.chain(singles).map(|changes: Vec<_>| {
            let mut words = words.map(Clone::clone);
            for (node, word) in changes {
                words[node].retain(|it| it != word);
                words[node].extend((!has(node, word)).then(|| word.to_owned()));
            }
            Digest::of(&self.text(words)).finish()
        });
        let mut hashes: Vec<_> = hashes.collect();
        hashes.sort_unstable();
        hashes.dedup();
        hashes
    }

    #[cfg(test)]
    pub(crate) fn shape(&self) -> String {
        self.text(self.words())
    }

    fn words(&self) -> Words {
        let mut words = self.nodes.map(|node| node.options.clone());
        for id in self.nodes.ids() {
            if let Some(item) = self.item_of(id).filter(|_| self.is_a_root(id)) {
                let fields = item.stored_fields();
                words[id].extend(fields.map(|(name, _)| format!("field={}", name.unraw())));
                words[id].extend((item.clock == Clock::Wrapping).then(|| "wrapping_clock".into()));
            }
        }
        for (id, call) in self.calls.iter() {
            let position = self.position(id);
            if let (
                Position::Leaf,
                Callee::Value(Some(path)) | Callee::Function(Function::Path(path)),
            ) = (position, &call.callee)
            {
                words[call.node].extend(last_name(path).map(|name| format!("name={name}")));
            }
            if call.is_a_stored_value() && !self.is_bare(id) {
                words[call.node].push(format!("saves={}", position.key().to_lowercase()));
            }
        }
        for value in self.values.values() {
            words[value.source].push("saves=slot".into());
        }
        words
    }

    fn text(&self, mut words: Words) -> String {
        let mut text = String::new();
        for (id, node) in self.nodes.iter() {
            words[id].sort_unstable();
            let mut line = vec![node.word.to_string(), node.children.len().to_string()];
            line.append(&mut words[id]);
            text += &(line.join(" ") + "\n");
        }
        text
    }
}
