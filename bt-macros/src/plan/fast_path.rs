//! A tick as a fast path and the rest, each cut into functions.
//!
//! The fast path is one jump by place, to the copy that [`steady`](super::steady) makes for that
//! place. What starts or stops something is kept out of line, so that the registers that it needs
//! are not saved on every tick.

use super::assembler::Assembler;
use super::code::{Condition, Distance, Exit, Job, Label, Name, PlaceType, Routine, Subject};
use super::layout::{Layout, RegionId, Span};
use super::pieces::{Door, cut};
use super::steady::{MAIN_PLACE, Tracer};
use crate::arena::Arena;

/// With no more places than this, LLVM finds the fast path by itself.
const FEW_PLACES: u32 = 3;

/// The routines of a tick with a fast path, or `None` if the tick is better left whole.
pub(super) fn split<'a>(
    general: &Routine,
    new: impl Fn() -> Assembler<'a>,
) -> Option<Vec<Routine>> {
    let mut fast = new();
    if is_simple(general, fast.layout) {
        return None;
    }

    let (entry, last_place) = (fast.label(), fast.layout.last_main_place());
    fast.goto(entry);
    let mut tracer = Tracer::new(general, &mut fast);
    let arms = (0..=last_place).map(|place| Some((Span::only(place), tracer.copy_for(place)?)));
    let arms = arms.collect::<Option<_>>()?;

    let (exits, doors): (Vec<_>, Vec<_>) = tracer.handovers.into_iter().unzip();
    let mut pieces = Arena::default();
    let entrances = cut(general, &doors, Distance::Near, &mut pieces, &new);
    for (label, entrance) in exits.into_iter().zip(entrances) {
        fast.write_block(label, Vec::new(), Exit::HandOver(entrance, Distance::Far));
    }
    fast.begin(entry);
    jump_by_place(&mut fast, arms);

    let fast = fast.finish(Job::Tick);
    let beginning = cut(&fast, &doors_of(&fast), Distance::Apart, &mut pieces, &new)[0];
    pieces[beginning.piece].job = Job::Tick;
    Some(pieces.into_iter().collect())
}

fn is_simple(general: &Routine, layout: &Layout) -> bool {
    let loops = general
        .blocks
        .iter()
        .any(|(label, block)| block.exit.targets().iter().any(|target| *target <= label));
    layout.last_main_place() <= FEW_PLACES && !(loops && layout.regions.len() > 1)
}

/// There is an arm for each place, from 0 on.
fn jump_by_place(fast: &mut Assembler<'_>, mut arms: Vec<(Span, Label)>) {
    fast.try_usual_place(RegionId::MAIN, &arms);
    // The jump needs no check only if every variant has an arm, also those that are never used.
    let last_place = fast.layout.last_main_place();
    if let PlaceType::Enum(variants) = PlaceType::holding(last_place, true) {
        let (idle, last) = (arms[0].1, arms.pop());
        arms.extend((last_place + 1..variants).map(|unused| (Span::only(unused), idle)));
        arms.extend(last);
    }
    fast.dispatch(Subject::Slot(MAIN_PLACE), arms, None);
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
        for target in source.exit.targets() {
            let block = &fast.blocks[target];
            let is_unusual = block.name == Name::Unusual && !block.only_returns();
            if is_unusual || is_guard && matches!(block.exit, Exit::Call { .. }) {
                doors.push(Door::at(target));
            }
        }
    }
    doors
}
