//! What a path through the general code has learned, and the tests that this decides.

use std::collections::BTreeMap;

use super::survey::Survey;
use crate::plan::code::{Condition, ENTRY, Exit, Instruction, Label, Slot};
use crate::plan::layout::{Field, Interval};
use crate::plan::passes::access::ways;

/// The beginning of a block of the general code, and what is known there.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub(super) block: Label,
    /// The places that tests have narrowed down.
    pub(super) places: BTreeMap<Field, Interval>,
    /// The locals that are not 0.
    pub(super) locals: BTreeMap<usize, u32>,
    /// Whether the tick began with nothing stopping, and has not ticked anything since.
    pub(super) nothing_is_stopping: bool,
}

impl Point {
    pub(super) fn entry() -> Self {
        Self {
            block: ENTRY,
            places: BTreeMap::new(),
            locals: BTreeMap::new(),
            nothing_is_stopping: false,
        }
    }

    pub(super) fn at(&self, block: Label) -> Self {
        Self {
            block,
            ..self.clone()
        }
    }

    /// The values that a slot can have here, if it is a place or a local.
    pub(super) fn interval(&self, slot: Slot, survey: &Survey<'_>) -> Option<Interval> {
        match slot {
            Slot::Local(local) => Some(Interval::only(
                self.locals.get(&local).copied().unwrap_or(0),
            )),
            Slot::Field(field) => {
                let last = *survey.greatest.get(&field)?;
                let anywhere = Interval { first: 0, last };
                Some(self.places.get(&field).copied().unwrap_or(anywhere))
            }
            Slot::Argument | Slot::Key(_) => None,
        }
    }

    /// Besides the main place only one is remembered. Others may share its bits, and the places of
    /// regions that run together would multiply the copies.
    pub(super) fn learn(&mut self, field: Field, places: Interval) {
        self.places.retain(|&other, _| other == Field::Main);
        self.places.insert(field, places);
    }

    /// Notes what some instructions make known, and returns those that must still be carried out.
    pub(super) fn absorb(
        &mut self,
        instructions: &[Instruction],
        survey: &Survey<'_>,
    ) -> Vec<Instruction> {
        let mut left = Vec::new();
        for &instruction in instructions {
            match instruction {
                Instruction::Set(Slot::Local(local), value) => {
                    self.locals.insert(local, value);
                    self.locals.retain(|_, value| *value != 0);
                }
                Instruction::Set(Slot::Field(field), place)
                    if survey.greatest.contains_key(&field) =>
                {
                    self.learn(field, Interval::only(place));
                    left.push(instruction);
                }
                _ => left.push(instruction),
            }
        }
        left
    }

    /// What gives the general code's locals the values that they have here.
    pub(super) fn restoring_locals(&self) -> Vec<Instruction> {
        let known = self.locals.iter();
        known
            .map(|(&local, &value)| Instruction::Set(Slot::Local(local), value))
            .collect()
    }

    /// Where an exit goes, if that is certain.
    pub(super) fn decides(&self, exit: &Exit, survey: &Survey<'_>) -> Option<Label> {
        match *exit {
            Exit::Goto(target) => return Some(target),
            Exit::If(Condition::Stopping(_), _, no) if self.nothing_is_stopping => return Some(no),
            _ => {}
        }
        match ways(exit, self.interval(exit.tested_slot()?, survey)?)[..] {
            [(_, only)] => Some(only),
            _ => None,
        }
    }

    /// Goes past the blocks that come to nothing, and forgets what is of no more use, so that paths
    /// which differ only in that meet again.
    pub(super) fn advanced(mut self, survey: &Survey<'_>) -> Self {
        while let block = &survey.general[self.block]
            && block.instructions.is_empty()
            && let Some(next) = self.decides(&block.exit, survey)
        {
            self.block = next;
        }
        let needs = |slot| survey.needs(self.block, slot);
        self.locals.retain(|&local, _| needs(Slot::Local(local)));
        (self.places).retain(|&field, _| field == Field::Main || needs(Slot::Field(field)));
        self
    }
}
