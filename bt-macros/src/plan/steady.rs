//! A fast path for the commonest tick: the guards hold, and the action goes on running.
//!
//! The general routine is followed once for each place, with that place known. Every test of where
//! the tree rests then folds away, and what is left is the few conditions above one action. Paths
//! that start or stop something are handed over to the general routine, which is kept out of line,
//! so that the registers that it needs are not saved on every tick.

use std::collections::{BTreeMap, HashMap};

use super::assembler::Assembler;
use super::code::{Condition, Exit, Instruction, Job, Label, PlaceType, Routine, Slot, Subject};
use super::layout::{RegionId, Span};
use crate::lower::number;
use crate::outcome::Outcome;

/// With no more places than this, LLVM finds the fast path by itself.
const FEW_PLACES: u32 = 3;
/// Guards are copied for each place below them. Past this many blocks, size matters more.
const MAX_VISITS: usize = 1500;
/// A tick that ends the tree's run stays on the fast path if it has no more than this left to do.
const MAX_CONCLUSION: usize = 8;

const MAIN_REGION: RegionId = RegionId(0);

/// A point in the general routine, and what is known there.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Point {
    block: Label,
    place: u32,
    /// Those that are not 0.
    locals: BTreeMap<usize, u32>,
}

struct Tracer<'a, 'b> {
    general: &'b Routine,
    fast: Assembler<'a>,
    traced: HashMap<Point, Option<Label>>,
    /// Where the general routine takes over, by the index that it is called with. The first is its
    /// own entry, for programs that are built for size and leave the fast path out.
    handovers: Vec<(Label, BTreeMap<usize, u32>)>,
}

/// The fast path and the rest, or `None` if the routine is better left whole.
pub(super) fn split<'a>(
    general: &Routine,
    new: impl Fn() -> Assembler<'a>,
) -> Option<[Routine; 2]> {
    let mut tracer = Tracer {
        general,
        fast: new(),
        traced: HashMap::new(),
        handovers: vec![(Label(0), BTreeMap::new())],
    };
    let places = tracer.fast.layout.regions.values().next()?.owners.len();
    let loops = general
        .blocks
        .iter()
        .any(|(label, block)| block.exit.targets().iter().any(|target| *target <= label));
    if number(places) <= FEW_PLACES && !(loops && tracer.fast.layout.regions.len() > 1) {
        return None;
    }

    let entry = tracer.fast.label();
    tracer.fast.goto(entry);
    let arms = (0..=number(places)).map(|place| {
        let arm = tracer.follow(Point {
            block: Label(0),
            place,
            locals: BTreeMap::new(),
        });
        (tracer.traced.len() < MAX_VISITS).then_some((Span::only(place), arm))
    });
    let mut arms: Vec<_> = arms.collect::<Option<_>>()?;
    // The jump needs no check only if every variant has an arm, also those that are never used.
    if let PlaceType::Enum(variants) = PlaceType::holding(number(places), true) {
        let (idle, last) = (arms[0].1, arms.remove(places));
        arms.extend((number(places) + 1..variants).map(|unused| (Span::only(unused), idle)));
        arms.push(last);
    }
    tracer.fast.begin(entry);
    tracer.fast.dispatch(
        Subject::Slot(tracer.fast.place_slot(MAIN_REGION)),
        arms,
        None,
    );
    let rest = with_entrances(general, &tracer.handovers, new());
    Some([tracer.fast.finish(Job::Tick), rest])
}

impl Tracer<'_, '_> {
    /// The block of the fast path that deals with a point, one way or another.
    fn follow(&mut self, point: Point) -> Label {
        let point = self.past_known_jumps(point);
        if let Some(label) = self.trace(&point) {
            return label;
        }
        let (instructions, exit) = self.conclusion(point.clone()).unwrap_or_else(|| {
            let handover = (point.block, point.locals);
            let index = self
                .handovers
                .iter()
                .position(|known| *known == handover)
                .unwrap_or_else(|| {
                    self.handovers.push(handover);
                    self.handovers.len() - 1
                });
            (Vec::new(), Exit::HandOver(number(index)))
        });
        self.write(instructions, exit)
    }

    /// Copies the paths from a point that return `Running` with nothing started or stopped.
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
            .filter(|&instruction| self.absorb(instruction, &mut after))
            .collect();
        let mut exit = self.folded(&block.exit, &after);
        let at = |block| Point {
            block,
            ..after.clone()
        };
        let is_steady = match &exit {
            Exit::Return(outcome) => *outcome == Some(Outcome::Running),
            Exit::Call { is_start: true, .. } | Exit::If(Condition::Spend(_), ..) => false,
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
            self.write(instructions, exit)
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
                instructions.extend(self.absorb(instruction, &mut point).then_some(instruction));
            }
            match self.folded(&block.exit, &point) {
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

    /// Notes what an instruction makes known, and says whether it must still be carried out.
    fn absorb(&self, instruction: Instruction, point: &mut Point) -> bool {
        match instruction {
            Instruction::Set(Slot::Local(local), 0) => drop(point.locals.remove(&local)),
            Instruction::Set(Slot::Local(local), value) => drop(point.locals.insert(local, value)),
            Instruction::Set(slot, place) if slot == self.fast.place_slot(MAIN_REGION) => {
                point.place = place;
                return true;
            }
            _ => return true,
        }
        false
    }

    fn past_known_jumps(&self, mut point: Point) -> Point {
        while let block = &self.general.blocks[point.block]
            && let ([], Exit::Goto(next)) =
                (&block.instructions[..], self.folded(&block.exit, &point))
        {
            point.block = next;
        }
        point
    }

    /// An exit, as a plain jump if its way is known.
    fn folded(&self, exit: &Exit, point: &Point) -> Exit {
        let value = |slot: Slot| match slot {
            Slot::Local(local) => Some(point.locals.get(&local).copied().unwrap_or(0)),
            _ => (slot == self.fast.place_slot(MAIN_REGION)).then_some(point.place),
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

    fn write(&mut self, instructions: Vec<Instruction>, exit: Exit) -> Label {
        let label = self.fast.label();
        self.fast.write_block(label, instructions, exit);
        label
    }
}

/// The general routine, entered wherever the fast path hands over to it.
fn with_entrances(
    general: &Routine,
    handovers: &[(Label, BTreeMap<usize, u32>)],
    mut rest: Assembler<'_>,
) -> Routine {
    for _ in 0..general.locals {
        rest.local();
    }
    let copies = general.blocks.map(|block| rest.label_for(block.name));
    let entrances: Vec<_> = (0..handovers.len())
        .map(|index| (Span::only(number(index)), rest.label()))
        .collect();
    rest.dispatch(Subject::Slot(Slot::Argument), entrances.clone(), None);
    for ((block, locals), (_, entrance)) in handovers.iter().zip(entrances) {
        let restore = locals
            .iter()
            .map(|(&local, &value)| Instruction::Set(Slot::Local(local), value));
        rest.write_block(entrance, restore.collect(), Exit::Goto(copies[*block]));
    }
    for (label, block) in general.blocks.iter() {
        let mut exit = block.exit.clone();
        exit.redirect(|target| copies[target]);
        rest.write_block(copies[label], block.instructions.clone(), exit);
    }
    rest.finish(Job::Transition)
}
