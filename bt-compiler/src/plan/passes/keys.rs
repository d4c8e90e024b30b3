//! Which functions of a routine have the array of keys, and which borrow it.
//!
//! If a child of a `utility` fails, the next is chosen by the same scores. So they must follow a
//! tick from the fast path into the general code, which is another function.

use crate::arena::Arena;
use crate::plan::code::{Block, Blocks, KeyArray, Label, Routine, Slot};

pub(super) fn lend(routine: &mut Routine) {
    let blocks = &routine.blocks;
    let Some(last) = blocks.values().flat_map(keys_of).max() else {
        return;
    };
    routine.keys = last + 1;
    let needs = needs_keys(blocks);

    // A function calls only later ones, so by its turn all that call it have been seen.
    let mut is_called = blocks.map(|_| false);
    for (_, block) in blocks.iter().filter(|(_, block)| block.only_returns()) {
        for target in block.exit.targets() {
            is_called[target] = true;
        }
    }
    for unit in routine.units() {
        let labels = routine.blocks_of(&unit).map(Label);
        let labels = || labels.clone().filter(|&at| !blocks[at].only_returns());
        let keys = if labels().any(|at| is_called[at] && needs[at]) {
            KeyArray::Borrowed
        } else if labels().any(|at| needs[at] || blocks[at].begins_scoring()) {
            KeyArray::Own
        } else {
            KeyArray::Unused
        };
        for target in labels().flat_map(|at| blocks[at].exit.targets()) {
            is_called[target] = true;
        }
        for function in &mut routine.functions[unit] {
            function.keys = keys;
        }
    }
}

fn keys_of(block: &Block) -> impl Iterator<Item = usize> {
    block.slots().filter_map(|(_, slot)| match slot {
        Slot::Key(index) => Some(index),
        _ => None,
    })
}

/// Whether the keys that there are at the beginning of a block may be used.
fn needs_keys(blocks: &Blocks) -> Arena<Label, bool> {
    let mut sources = blocks.map(|_| Vec::new());
    for (label, block) in blocks.iter() {
        for target in block.exit.targets() {
            sources[target].push(label);
        }
    }
    let mut needs = blocks.map(|_| false);
    let users = blocks
        .ids()
        .filter(|&at| keys_of(&blocks[at]).next().is_some());
    let mut pending: Vec<_> = users.collect();
    while let Some(label) = pending.pop() {
        if !needs[label] && !blocks[label].begins_scoring() {
            needs[label] = true;
            pending.extend(&sources[label]);
        }
    }
    needs
}
