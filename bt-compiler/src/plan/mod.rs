//! From the machine to code: the bits that it keeps, and the routines that work on them.

mod build;
mod code;
mod layout;
mod passes;
mod print;

use std::collections::{BTreeMap, BTreeSet};

use self::build::assembler::Assembler;

use self::build::walking::Walk;
pub(crate) use self::code::*;
pub(crate) use self::layout::value_stores::{Path, Sharing, ValueStore};
pub(crate) use self::layout::{Field, Interval, bits, forks_around, terms};
use self::layout::{Layout, packing};
use self::passes::{cut, fast_path, first_tests, heavy, threading};
use crate::lower::{Machine, Step, Timer, number};
use crate::resolve::{CallId, Clock, NodeId, Purpose, ROOT, Tree};

/// What the generated code is tuned for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Goal {
    /// The fewest instructions in a tick.
    Speed,
    /// Leaves out the fast path and the threading, which copy code to save instructions.
    Size,
}

impl Goal {
    /// The goal that rustc's command line asks for.
    #[must_use]
    pub fn of_this_build() -> Self {
        if crate::host::optimizes_for_size() {
            Self::Size
        } else {
            Self::Speed
        }
    }
}

/// With no more places than this, LLVM finds the fast path by itself.
const FEW_PLACES: u32 = 3;

/// The greatest [size](Block::size) of a tick that is threaded.
const MAX_THREADED: usize = 500;

pub(crate) fn plan(tree: &Tree, machine: &Machine, goal: Goal) -> Code {
    plan_threading_up_to(MAX_THREADED, tree, machine, goal)
}

/// With a `max_size` of 0, a test can give a small tree the code of a large one.
pub(crate) fn plan_threading_up_to(
    max_size: usize,
    tree: &Tree,
    machine: &Machine,
    goal: Goal,
) -> Code {
    let mut layout = Layout::new(tree, machine);
    packing::pack(&mut layout, tree, machine);
    let mut routines = BTreeMap::new();
    let mut pending = vec![Job::Tick, Job::Halt];
    let wraps = |timer: &Timer| timer.clock == Clock::Wrapping;
    pending.extend(machine.timers.values().any(wraps).then_some(Job::KeepUp));
    while let Some(job) = pending.pop() {
        routines.entry(job).or_insert_with(|| {
            let mut assembler = Assembler::new(tree, machine, &layout, goal);
            assembler.write(job);
            pending.append(&mut assembler.callees);
            assembler.finish()
        });
    }

    let (mut has_fast_path, mut forces_inlining) = (false, false);
    if goal == Goal::Speed {
        let tick = routines.get_mut(&Job::Tick).expect("every tree has one");
        let greatest = places_of(&layout);
        if greatest.values().sum::<u32>() > FEW_PLACES
            && let Some(faster) = fast_path::add_to(tick, &greatest, &controls_of(tree))
        {
            (*tick, has_fast_path, forces_inlining) = (faster, true, true);
        }
        if let Some(threaded) = threading::thread(tick, tree, layout.last_main_place(), max_size) {
            // A subtree is called in several places, so forced copies would multiply with each level.
            forces_inlining =
                !(tree.calls.values()).any(|it| matches!(it.purpose, Purpose::Subtree));
            *tick = first_tests::order(heavy::set_apart(threaded), &greatest);
        }
        for (job, blocks) in &mut routines {
            if matches!(job, Job::TickChild(_)) {
                *blocks = first_tests::order(std::mem::take(blocks), &greatest);
            }
        }
    }
    let routines = routines.iter().map(|(&job, blocks)| cut::cut(job, blocks));
    Code {
        place_type: PlaceType::holding(layout.last_main_place(), has_fast_path),
        routines: routines.collect(),
        layout,
        goal,
        forces_inlining,
    }
}

fn controls_of(tree: &Tree) -> BTreeSet<CallId> {
    let is_control = |&id: &CallId| matches!(tree.calls[id].purpose, Purpose::Control);
    tree.calls.ids().filter(is_control).collect()
}

fn places_of(layout: &Layout) -> fast_path::Greatest {
    let mut greatest = BTreeMap::new();
    for (id, region) in layout.regions.iter() {
        // Regions that never run together share a field.
        let known = greatest.entry(region.field).or_insert(0);
        *known = layout.last_place(id).max(*known);
    }
    greatest
}

impl Assembler<'_> {
    fn write(&mut self, job: Job) {
        match job {
            Job::Tick => {
                self.ask_if_any_is_stopping();
                self.keep_timers_up(Walk::KeepUpUnticked);
                self.tick_and_return(ROOT, None);
            }
            Job::Halt => {
                self.ask_if_any_is_stopping();
                self.because(Cause::Caller, |assembler| assembler.halt(ROOT));
                self.sweep_all();
            }
            Job::HaltRegion(region) => self.halt_region(region),
            Job::TickChild(control) | Job::HaltChild(control) => {
                for (_, step) in self.machine.nodes[control].steps() {
                    if let Step::Control {
                        ref halts, waited, ..
                    } = *step
                    {
                        self.for_the_child_asked_for(control, |assembler, position| match job {
                            Job::HaltChild(_) => {
                                let cause = Cause::Choice(control);
                                assembler.halt_all(control, &halts[position..=position], cause);
                            }
                            _ => assembler.tick_and_return(
                                assembler.tree.nodes[control].children[position],
                                waited,
                            ),
                        });
                    }
                }
            }
            Job::AskStopping => self.ask_stopping(ROOT),
            Job::Sweep(node) => self.sweep_below(node),
            Job::KeepUp => self.keep_timers_up(Walk::KeepUpAll),
            Job::MakeWay(way) => self.make_way_for_hooks(way),
            Job::Pause(node) => self.walk_children(node, Walk::Pause),
            Job::Unpause(node) => self.walk_children(node, Walk::Unpause),
        }
    }

    fn for_the_child_asked_for(&mut self, control: NodeId, write: impl Fn(&mut Self, usize)) {
        let children = &self.tree.nodes[control].children;
        let arms: Vec<_> = (0..children.len())
            .map(|index| (Interval::only(number(index)), self.label()))
            .collect();
        self.dispatch(Subject::Slot(Slot::Argument), arms.clone(), None);
        for (position, (_, label)) in arms.into_iter().enumerate() {
            self.begin(label);
            write(self, position);
        }
    }
}
