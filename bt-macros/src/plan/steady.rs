//! A fast path for the commonest tick: the guards hold, and the action goes on running.
//!
//! The general routine is followed once for each place, with that place known. Every test of where
//! the tree rests then folds away, and what is left is the few conditions above one action. Paths
//! that start or stop something are handed over to the general routine, which is kept out of line,
//! so that the registers that it needs are not saved on every tick.

use std::collections::{BTreeMap, HashMap};

use super::assembler::Assembler;
use super::code::{
    Condition, Distance, Exit, Instruction, Job, Label, Name, PlaceType, Routine, Slot, Subject,
};
use super::layout::{Field, RegionId, Span};
use super::pieces::{Door, cut};
use crate::arena::Arena;
use crate::lower::number;
use crate::outcome::Outcome;

/// With no more places than this, LLVM finds the fast path by itself.
const FEW_PLACES: u32 = 3;
/// Guards are copied for each place below them. Past this many blocks, size matters more.
const MAX_VISITS: usize = 1500;
/// A tick that ends the tree's run stays on the fast path if it has no more than this left to do.
const MAX_CONCLUSION: usize = 8;

const MAIN_PLACE: Slot = Slot::Field(Field::Main);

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
    /// The blocks that will hand over, once the general routine is cut, and where to.
    handovers: Vec<(Label, Door)>,
}

/// The routines of a tick with a fast path, or `None` if the tick is better left whole.
pub(super) fn split<'a>(
    general: &Routine,
    new: impl Fn() -> Assembler<'a>,
) -> Option<Vec<Routine>> {
    let mut tracer = Tracer {
        general,
        fast: new(),
        traced: HashMap::new(),
        handovers: Vec::new(),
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
    tracer.fast.begin(entry);
    tracer.fast.try_usual_place(RegionId::MAIN, &arms);
    // The jump needs no check only if every variant has an arm, also those that are never used.
    if let PlaceType::Enum(variants) = PlaceType::holding(number(places), true) {
        let (idle, last) = (arms[0].1, arms.remove(places));
        arms.extend((number(places) + 1..variants).map(|unused| (Span::only(unused), idle)));
        arms.push(last);
    }
    tracer.fast.dispatch(Subject::Slot(MAIN_PLACE), arms, None);

    let (exits, doors): (Vec<_>, Vec<_>) = tracer.handovers.into_iter().unzip();
    let mut pieces = Arena::default();
    let entrances = cut(general, &doors, Distance::Near, &mut pieces, &new);
    for (label, entrance) in exits.into_iter().zip(entrances) {
        let exit = Exit::HandOver(entrance, Distance::Far);
        tracer.fast.write_block(label, Vec::new(), exit);
    }

    let fast = tracer.fast.finish(Job::Tick);
    let beginning = cut(&fast, &doors_of(&fast), Distance::Apart, &mut pieces, &new)[0];
    pieces[beginning.piece].job = Job::Tick;
    Some(pieces.into_iter().collect())
}

/// The beginning of the fast path, its unusual places, and each action that comes after a guard.
///
/// A function saves registers on entry if any path through it makes a call. With the actions apart,
/// one that is too large to inline costs only the ticks that run it. An action with no guard stays,
/// because the table can then jump straight to it.
fn doors_of(fast: &Routine) -> Vec<Door> {
    let mut doors = vec![Door::at(Label(0))];
    for source in fast.blocks.values() {
        let is_guard = !matches!(
            source.exit,
            Exit::Match(Subject::Slot(MAIN_PLACE), ..)
                | Exit::If(Condition::Within(MAIN_PLACE, _), ..)
        );
        let is_apart = |&target: &Label| match &fast.blocks[target] {
            block if block.only_returns() => false,
            block => {
                block.name == Name::Unusual || is_guard && matches!(block.exit, Exit::Call { .. })
            }
        };
        doors.extend(
            source
                .exit
                .targets()
                .into_iter()
                .filter(is_apart)
                .map(Door::at),
        );
    }
    doors
}

impl Tracer<'_, '_> {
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
            // In a copy for an idle tree, the tests for what may be running fold away too.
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
            Instruction::Set(MAIN_PLACE, place) => {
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
            _ => (slot == MAIN_PLACE).then_some(point.place),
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
