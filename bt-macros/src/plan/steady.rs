//! Copying the commonest tick: the guards hold, and the action goes on running.
//!
//! The general routine is followed once for each place, with that place known. Every test of where
//! the tree rests then folds away, and what is left is the few conditions above one action. Paths
//! that start or stop something are handed over to the general routine.

use std::collections::{BTreeMap, HashMap};

use super::assembler::Assembler;
use super::code::{Condition, Exit, Instruction, Label, Name, Routine, Slot, Subject};
use super::layout::Field;
use super::pieces::Door;
use crate::outcome::Outcome;

/// Guards are copied for each place below them. Past this many blocks, size matters more.
const MAX_VISITS: usize = 1500;
/// A tick that ends the tree's run stays on the fast path if it has no more than this left to do.
const MAX_CONCLUSION: usize = 8;

pub(super) const MAIN_PLACE: Slot = Slot::Field(Field::Main);

/// A point in the general routine, and what is known there.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Point {
    block: Label,
    place: u32,
    /// Those that are not 0.
    locals: BTreeMap<usize, u32>,
}

impl Point {
    /// Notes what an instruction makes known, and says whether it must still be carried out.
    fn absorb(&mut self, instruction: Instruction) -> bool {
        match instruction {
            Instruction::Set(Slot::Local(local), 0) => drop(self.locals.remove(&local)),
            Instruction::Set(Slot::Local(local), value) => drop(self.locals.insert(local, value)),
            Instruction::Set(MAIN_PLACE, place) => {
                self.place = place;
                return true;
            }
            _ => return true,
        }
        false
    }

    /// An exit, as a plain jump if its way is known.
    fn folded(&self, exit: &Exit) -> Exit {
        let value = |slot: Slot| match slot {
            Slot::Local(local) => Some(self.locals.get(&local).copied().unwrap_or(0)),
            _ => (slot == MAIN_PLACE).then_some(self.place),
        };
        let known = match exit {
            Exit::If(Condition::Within(slot, spans), yes, no) => value(*slot).map(|value| {
                if spans.iter().any(|span| span.contains(value)) {
                    yes
                } else {
                    no
                }
            }),
            Exit::Match(Subject::Slot(slot), arms, default) => value(*slot).map(|value| {
                arms.iter()
                    .find(|(span, _)| span.contains(value))
                    .map_or(default, |(_, target)| target)
            }),
            _ => None,
        };
        known.map_or_else(|| exit.clone(), |&target| Exit::Goto(target))
    }
}

pub(super) struct Tracer<'a, 'b> {
    general: &'b Routine,
    fast: &'b mut Assembler<'a>,
    traced: HashMap<Point, Option<Label>>,
    /// The blocks that are left to write, once the general routine is cut, and where each leads.
    pub(super) handovers: Vec<(Label, Door)>,
}

impl<'a, 'b> Tracer<'a, 'b> {
    pub(super) fn new(general: &'b Routine, fast: &'b mut Assembler<'a>) -> Self {
        Self {
            general,
            fast,
            traced: HashMap::new(),
            handovers: Vec::new(),
        }
    }

    /// The beginning of a tick at a place, or `None` once the copies are too long.
    pub(super) fn copy_for(&mut self, place: u32) -> Option<Label> {
        let beginning = self.follow(Point {
            block: Label(0),
            place,
            locals: BTreeMap::new(),
        });
        (self.traced.len() < MAX_VISITS).then_some(beginning)
    }

    /// The block of the fast path that deals with a point, one way or another.
    fn follow(&mut self, point: Point) -> Label {
        let point = self.past_known_jumps(point);
        if let Some(label) = self.trace(&point) {
            return label;
        }
        if let Some((instructions, exit)) = self.conclusion(point.clone()) {
            return self.write(Name::Other, instructions, exit);
        }
        let (label, Point { block, locals, .. }) = (self.fast.label(), point);
        self.handovers.push((label, Door { block, locals }));
        label
    }

    /// Copies the paths from a point that return `Running` with nothing started or stopped, and the
    /// conditions that an idle tree begins with.
    fn trace(&mut self, point: &Point) -> Option<Label> {
        if let Some(&known) = self.traced.get(point) {
            return known;
        }
        // This also ends a loop that comes back here.
        self.traced.insert(point.clone(), None);
        let block = &self.general.blocks[point.block];
        if self.traced.len() >= MAX_VISITS
            || !block
                .instructions
                .iter()
                .all(|&instruction| self.is_steady(instruction))
        {
            return None;
        }

        let mut after = point.clone();
        let instructions = block
            .instructions
            .iter()
            .copied()
            .filter(|&instruction| after.absorb(instruction))
            .collect();
        let mut exit = after.folded(&block.exit);
        let at = |block| Point {
            block,
            ..after.clone()
        };
        let is_steady = match &exit {
            Exit::Return(outcome) => *outcome == Some(Outcome::Running),
            Exit::Call { is_start: true, .. } | Exit::If(Condition::Spend(_), ..) => false,
            Exit::If(Condition::Holds(_), ..) if after.place == 0 => true,
            _ => {
                exit.targets()
                    .into_iter()
                    .filter(|&target| self.trace(&self.past_known_jumps(at(target))).is_some())
                    .count()
                    > 0
            }
        };
        let label = is_steady.then(|| {
            exit.redirect(|target| self.follow(at(target)));
            self.write(block.name, instructions, exit)
        });
        self.traced.insert(point.clone(), label);
        label
    }

    /// What is left to do from a point, if that is only a little bookkeeping and a `return`.
    fn conclusion(&self, mut point: Point) -> Option<(Vec<Instruction>, Exit)> {
        let mut instructions = Vec::new();
        loop {
            let block = &self.general.blocks[point.block];
            for &instruction in &block.instructions {
                if instructions.len() == MAX_CONCLUSION
                    || !matches!(
                        instruction,
                        Instruction::Set(..) | Instruction::ReportEnd(..)
                    )
                {
                    return None;
                }
                instructions.extend(point.absorb(instruction).then_some(instruction));
            }
            match point.folded(&block.exit) {
                Exit::Goto(next) => point.block = next,
                exit @ Exit::Return(_) => return Some((instructions, exit)),
                _ => return None,
            }
        }
    }

    fn is_steady(&self, instruction: Instruction) -> bool {
        match instruction {
            Instruction::Set(Slot::Field(field), _) => !self
                .fast
                .layout
                .regions
                .values()
                .any(|region| region.place == field || region.newcomer == Some(field)),
            Instruction::Set(..)
            | Instruction::ReportStart(_)
            | Instruction::ReportEnd(..)
            | Instruction::Hook(_) => true,
            _ => false,
        }
    }

    fn past_known_jumps(&self, mut point: Point) -> Point {
        while let block = &self.general.blocks[point.block]
            && let ([], Exit::Goto(next)) = (&block.instructions[..], point.folded(&block.exit))
        {
            point.block = next;
        }
        point
    }

    fn write(&mut self, original: Name, instructions: Vec<Instruction>, exit: Exit) -> Label {
        // A block may be copied many times, so its copy cannot have a name that must be unique.
        let label = match original {
            Name::Unusual => self.fast.label_for(original),
            _ => self.fast.label(),
        };
        self.fast.write_block(label, instructions, exit);
        label
    }
}
