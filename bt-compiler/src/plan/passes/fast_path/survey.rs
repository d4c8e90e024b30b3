//! What can be said of each block of the general code without knowing where the tree rests.

use std::collections::{BTreeMap, HashMap};

use crate::arena::Arena;
use crate::outcome::Outcome;
use crate::plan::code::{Block, Blocks, Exit, Instruction, Label, Slot};
use crate::plan::layout::Field;
use crate::plan::passes::access::{Access, Impact};
use crate::request::Request;

/// Each field that holds a place, with the greatest one that it can hold.
pub(crate) type Greatest = BTreeMap<Field, u32>;

pub(super) struct Survey<'a> {
    pub(super) general: &'a Blocks,
    pub(super) greatest: &'a Greatest,
    /// Whether a block starts and stops nothing.
    pub(super) is_calm: Arena<Label, bool>,
    /// Whether calm blocks lead from here to returning `Running`.
    pub(super) may_be_steady: Arena<Label, bool>,
    /// The position of each place and local in the sets below.
    positions: HashMap<Slot, usize>,
    /// The locals whose value is yet to be read, and the places that a steady path is yet to test.
    needed: Arena<Label, Bits>,
}

impl<'a> Survey<'a> {
    pub(super) fn of(general: &'a Blocks, greatest: &'a Greatest) -> Self {
        let mut calm = general.map(|block| is_calm(block, |field| greatest.contains_key(&field)));
        for block in general.values() {
            // An action that runs beside others may end while they go on, and start nothing.
            if let Exit::Call {
                request: Request::Tick,
                targets,
                ..
            } = block.exit
            {
                for target in targets
                    .into_iter()
                    .filter(|&target| only_leaves(&general[target], greatest))
                {
                    calm[target] = is_calm(&general[target], |field| field == Field::Main);
                }
            }
        }
        let mut may_be_steady = general.map(|_| false);
        for (label, block) in general.iter().rev() {
            let mut targets = block.exit.targets().into_iter();
            may_be_steady[label] = calm[label]
                && (matches!(block.exit, Exit::Return(Some(Outcome::Running)))
                    || targets.any(|target| may_be_steady[target]));
        }

        let mut positions = HashMap::new();
        let places = greatest.keys().map(|&field| Slot::Field(field));
        for slot in places.chain(general.values().flat_map(Block::locals).map(Slot::Local)) {
            let next = positions.len();
            positions.entry(slot).or_insert(next);
        }
        let mut survey = Self {
            general,
            greatest,
            is_calm: calm,
            may_be_steady,
            needed: general.map(|_| Bits::none(positions.len())),
            positions,
        };
        while survey.spread_needs() {}
        survey
    }

    /// Whether knowing a slot's value at the beginning of a block can still be of use.
    pub(super) fn needs(&self, block: Label, slot: Slot) -> bool {
        self.needed[block].contains(self.positions[&slot])
    }

    /// The field that an exit tests, if that holds a place.
    pub(super) fn place_tested_by(&self, exit: &Exit) -> Option<Field> {
        match exit.tested_slot()? {
            Slot::Field(field) if self.greatest.contains_key(&field) => Some(field),
            _ => None,
        }
    }

    /// One pass from the last block to the first. Only loops need another, which this then asks for.
    fn spread_needs(&mut self) -> bool {
        let (mut changed, mut loops) = (false, false);
        for (label, block) in self.general.iter().rev() {
            let mut needed = Bits::none(self.positions.len());
            for target in block.exit.targets() {
                needed.add_all(&self.needed[target]);
                loops |= target <= label;
            }
            for (access, slot) in block.slots().rev() {
                if let Some(&position) = self.positions.get(&slot) {
                    needed.set(position, access != Access::Write);
                }
            }
            if !self.may_be_steady[label] {
                needed.remove_below(self.greatest.len());
            }
            changed |= needed != self.needed[label];
            self.needed[label] = needed;
        }
        changed && loops
    }
}

/// A calm block also uses locals only in the ways that a `Point` can follow.
fn is_calm(block: &Block, must_not_write: impl Fn(Field) -> bool) -> bool {
    let is_calm_instruction = |&instruction: &Instruction| {
        let allows = |(access, slot): (Access, Slot)| match slot {
            Slot::Local(_) => matches!(instruction, Instruction::Set(..)),
            Slot::Field(field) => access == Access::Read || !must_not_write(field),
            Slot::Argument | Slot::Key(_) => true,
        };
        instruction.impact() != Impact::Transition && instruction.slots().into_iter().all(allows)
    };
    let is_calm_exit = match block.exit {
        Exit::Call { request, .. } => request == Request::Tick,
        ref exit => {
            let only_reads_fields = |&(access, slot): &(Access, Slot)| {
                access == Access::Read && !matches!(slot, Slot::Local(_))
            };
            exit.tested_slot().is_some() || exit.slots().iter().all(only_reads_fields)
        }
    };
    is_calm_exit && block.instructions.iter().all(is_calm_instruction)
}

/// Whether a block takes no place, though it may give some up.
fn only_leaves(block: &Block, greatest: &Greatest) -> bool {
    !block.instructions.iter().any(|instruction| {
        matches!(instruction, Instruction::Set(Slot::Field(field), 1..) if greatest.contains_key(field))
    })
}

/// A set of small numbers.
#[derive(PartialEq, Eq)]
struct Bits(Vec<u128>);

impl Bits {
    fn none(capacity: usize) -> Self {
        Self(vec![0; capacity / 128 + 1])
    }

    fn contains(&self, number: usize) -> bool {
        self.0[number / 128] >> (number % 128) & 1 == 1
    }

    fn set(&mut self, number: usize, is_member: bool) {
        let (word, bit) = (&mut self.0[number / 128], number % 128);
        *word = *word & !(1 << bit) | u128::from(is_member) << bit;
    }

    fn add_all(&mut self, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(&other.0) {
            *word |= other;
        }
    }

    fn remove_below(&mut self, limit: usize) {
        self.0[..limit / 128].fill(0);
        self.0[limit / 128] &= u128::MAX << (limit % 128);
    }
}
