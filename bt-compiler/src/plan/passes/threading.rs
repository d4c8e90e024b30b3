//! Making a short routine ask nothing that it already knows.
//!
//! A node's code is shared by all the ways into it, so it tests its state again where one of those
//! ways has just tested or set it. This pass, known as *jump threading*, copies a block for each set
//! of facts that it can be reached with, and leaves out the tests that the facts decide.
//!
//! ```text
//! before:  at A? ─yes─> tick A ─failed─> A = idle ─> at A? ─yes─> halt A
//! after:   at A? ─yes─> tick A ─failed─> A = idle
//! ```
//!
//! It also unrolls the loop of a `repeat`, a `retry` or a `for_each`, since a round that begins and
//! ends in one tick is followed by a wait. LLVM would move work out of that loop and into every tick.
//!
//! The copies can be many, so the pass gives up on a routine that would grow long.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::access::{Access, only_changes_reports, ways};
use super::tidy::tidy;
use crate::arena::Arena;
use crate::plan::code::{Block, Blocks, ENTRY, Exit, Instruction, Label, Name, Slot};
use crate::plan::layout::{Field, Interval};
use crate::resolve::{Purpose, Tree};

/// What a call of a subtree counts for, since a copy of its tick may take its place.
const SUBTREE_SIZE: usize = 40;

/// The values that some slots can have.
type Facts = BTreeMap<Slot, Interval>;

/// The routine as one function with no loop, or `None` if that cannot be had within `max_size`.
pub(crate) fn thread(
    original: &Blocks,
    tree: &Tree,
    last_place: u32,
    max_size: usize,
) -> Option<Blocks> {
    // A control changes the state of its children, out of this routine's sight.
    let has_control = (tree.calls.values()).any(|call| matches!(call.purpose, Purpose::Control));
    if has_control || size(original, tree) > max_size {
        return None;
    }
    let mut threader = Threader {
        original,
        last_place,
        tested: tested_slots(original),
        copies: Blocks::default(),
        sources: Arena::default(),
        labels: HashMap::new(),
    };
    let locals = original.values().flat_map(Block::locals);
    let zeros = locals.map(|local| (Slot::Local(local), Interval::only(0)));
    threader.copy_for(ENTRY, zeros.collect());
    let mut next = ENTRY;
    while next.0 < threader.copies.len() {
        threader.fill(next);
        next.0 += 1;
        if next.0 > 2 * max_size {
            return None;
        }
    }

    let mut order: Vec<_> = threader.copies.ids().collect();
    order.sort_by_key(|&copy| threader.sources[copy].0);
    drop_unread_locals(&mut threader.copies);
    let blocks = tidy(threader.copies, &order);
    let loops =
        |(label, block): (Label, &Block)| block.exit.targets().iter().any(|&to| to <= label);
    (size(&blocks, tree) <= max_size && !blocks.iter().any(loops)).then_some(blocks)
}

fn size(blocks: &Blocks, tree: &Tree) -> usize {
    let is_subtree = |call| matches!(tree.calls[call].purpose, Purpose::Subtree);
    let size = |block: &Block| match block.exit {
        Exit::Call { call, .. } if is_subtree(call) => block.size() + SUBTREE_SIZE,
        _ => block.size(),
    };
    blocks.values().map(size).sum()
}

struct Threader<'a> {
    original: &'a Blocks,
    last_place: u32,
    tested: Arena<Label, BTreeSet<Slot>>,
    copies: Blocks,
    /// For each copy, its original and what is known at its beginning.
    sources: Arena<Label, (Label, Facts)>,
    labels: HashMap<(Label, Facts), Label>,
}

impl Threader<'_> {
    /// Facts that no test will use are forgotten, so that paths which differ only in those meet again.
    fn copy_for(&mut self, original: Label, mut facts: Facts) -> Label {
        facts.retain(|slot, _| self.tested[original].contains(slot));
        *(self.labels.entry((original, facts))).or_insert_with_key(|source| {
            self.sources.push(source.clone());
            self.copies.push(Block {
                name: Name::Other,
                instructions: Vec::new(),
                exit: Exit::Return(None),
            })
        })
    }

    fn fill(&mut self, copy: Label) {
        let (original, mut facts) = self.sources[copy].clone();
        let block = &self.original[original];
        for &instruction in &block.instructions {
            if instruction.may_change_any_field() {
                forget_fields(&mut facts);
            }
            forget_written(&mut facts, &instruction.slots());
            if let Instruction::Set(slot, value) = instruction {
                facts.insert(slot, Interval::only(value));
            }
        }
        self.copies[copy]
            .instructions
            .clone_from(&block.instructions);

        let mut exit = match block.exit {
            Exit::HandOver(target, _) => Exit::Goto(target),
            ref exit => exit.clone(),
        };
        forget_written(&mut facts, &exit.slots());
        match exit.tested_slot() {
            Some(slot) => exit = self.narrowed(exit, slot, &facts),
            None => exit.redirect(|target| self.copy_for(target, facts.clone())),
        }
        self.copies[copy].exit = exit;
    }

    /// The copy of a test, each way of which knows more about the slot.
    fn narrowed(&mut self, mut test: Exit, slot: Slot, facts: &Facts) -> Exit {
        let last = match slot {
            Slot::Field(Field::Main) => self.last_place,
            Slot::Field(Field::Bits(_, width)) => u32::MAX >> (32 - width),
            _ => u32::MAX,
        };
        let values = facts
            .get(&slot)
            .copied()
            .unwrap_or(Interval { first: 0, last });
        let ways = ways(&test, values);
        let teaches = !only_changes_reports(self.original, &ways);
        let mut intervals = BTreeMap::new();
        for (interval, target) in ways {
            intervals.entry(target).or_insert(interval).last = interval.last;
        }
        let mut copies = BTreeMap::new();
        for (target, interval) in intervals {
            let mut facts = facts.clone();
            facts.extend(teaches.then_some((slot, interval)));
            copies.insert(target, self.copy_for(target, facts));
        }
        let any = *copies.values().next().expect("a test leads somewhere");
        if copies.len() == 1 {
            return Exit::Goto(any);
        }
        // An arm that cannot be taken stays, since it may spare a jump table its check of the range.
        test.redirect(|target| copies.get(&target).copied().unwrap_or(any));
        test
    }
}

fn forget_fields(facts: &mut Facts) {
    facts.retain(|slot, _| !matches!(slot, Slot::Field(_)));
}

fn forget_written(facts: &mut Facts, slots: &[(Access, Slot)]) {
    for (_, written) in slots.iter().filter(|(access, _)| *access != Access::Read) {
        facts.retain(|&known, _| !overlap(known, *written));
    }
}

/// Branches that never run together share bits, which they may divide in different ways.
fn overlap(a: Slot, b: Slot) -> bool {
    let bits = |slot| match slot {
        Slot::Field(Field::Bits(bit, width)) => Some(bit..bit + u32::from(width)),
        _ => None,
    };
    (bits(a).zip(bits(b))).map_or(a == b, |(a, b)| a.start < b.end && b.start < a.end)
}

/// For each block, the slots that may be tested from its beginning on, before they are set.
fn tested_slots(blocks: &Blocks) -> Arena<Label, BTreeSet<Slot>> {
    let mut tested = blocks.map(|_| BTreeSet::new());
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for (label, block) in blocks.iter().rev() {
            let mut slots: BTreeSet<_> = block.exit.tested_slot().into_iter().collect();
            for target in block.exit.targets() {
                slots.extend(&tested[target]);
            }
            for instruction in &block.instructions {
                if let Instruction::Set(slot, _) = instruction {
                    slots.remove(slot);
                }
            }
            changed |= slots != tested[label];
            tested[label] = slots;
        }
    }
    tested
}

/// Most locals only steered tests that are gone.
fn drop_unread_locals(blocks: &mut Blocks) {
    let slots = blocks.values().flat_map(Block::slots);
    let read = slots.filter(|(access, _)| *access != Access::Write);
    let read: BTreeSet<_> = read.map(|(_, slot)| slot).collect();
    for label in blocks.ids() {
        blocks[label].instructions.retain(|instruction| {
            !matches!(instruction, Instruction::Set(slot @ Slot::Local(_), _) if !read.contains(slot))
        });
    }
}
