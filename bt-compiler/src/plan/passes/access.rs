//! What each instruction reads, writes and does. The passes from code to code ask here, so a new
//! instruction needs no change in them.

use crate::lower::TimeOp;
use crate::plan::code::{Block, Blocks, Condition, Exit, Instruction, Label, Slot, Subject};
use crate::plan::layout::Interval;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    Read,
    Write,
    /// Reads and then writes.
    Update,
}

/// What an instruction does, besides reading and writing its slots.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Impact {
    None,
    /// Tells whoever watches the tick. Under a plain `tick` it compiles to nothing.
    Report,
    /// Calls the user's code, and leaves the state alone.
    Call,
    /// An instruction that is part of starting or stopping something, and may change any of the state.
    Transition,
}

impl Instruction {
    pub(super) fn impact(&self) -> Impact {
        match self {
            Self::Set(..) | Self::SetOpen(..) | Self::Copy { .. } | Self::KeepOrder => Impact::None,
            Self::ReportStart(_) | Self::ReportEnd(..) | Self::TickAgain => Impact::Report,
            Self::Load(..)
            | Self::Score(..)
            | Self::Favour(..)
            | Self::Hook(_)
            | Self::Tell(..) => Impact::Call,
            Self::ReportHalt { .. }
            | Self::Swap(..)
            | Self::ReportStopping(_)
            | Self::ReportCause(_)
            | Self::Time(..)
            | Self::Run(_)
            | Self::Halt(_)
            | Self::HaltRegion(..) => Impact::Transition,
        }
    }

    /// Whether it writes to more of the state than its slots say.
    pub(super) fn may_change_any_field(&self) -> bool {
        matches!(
            self,
            Self::Swap(..) | Self::Run(_) | Self::HaltRegion(..) | Self::Time(_, TimeOp::Expire)
        )
    }

    fn slots_mut(&mut self) -> Vec<(Access, &mut Slot)> {
        match self {
            Self::Set(slot, _) | Self::Load(slot, _) | Self::Score(slot, _) => {
                vec![(Access::Write, slot)]
            }
            Self::Favour(slot, _) => vec![(Access::Update, slot)],
            Self::Copy { from, to } => vec![(Access::Read, from), (Access::Write, to)],
            _ => Vec::new(),
        }
    }

    pub(super) fn slots(mut self) -> Vec<(Access, Slot)> {
        copied(self.slots_mut())
    }
}

impl Exit {
    fn slots_mut(&mut self) -> Vec<(Access, &mut Slot)> {
        match self {
            Self::Pick {
                keys, favourite, ..
            } => keys.iter_mut().chain(favourite).map(read).collect(),
            Self::If(Condition::Leads(lead), ..) => {
                vec![read(&mut lead.first_key), read(&mut lead.place)]
            }
            Self::If(Condition::TakesNoPart(key), ..) => vec![read(key)],
            Self::If(Condition::Spend(slot), ..) => vec![(Access::Update, slot)],
            Self::If(Condition::Within(slot, _), ..) | Self::Match(Subject::Slot(slot), ..) => {
                vec![(Access::Read, slot)]
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn slots(&self) -> Vec<(Access, Slot)> {
        copied(self.clone().slots_mut())
    }

    /// The slot whose value alone decides where this goes.
    pub(super) fn tested_slot(&self) -> Option<Slot> {
        match *self {
            Self::If(Condition::Within(slot, _), ..) | Self::Match(Subject::Slot(slot), ..) => {
                Some(slot)
            }
            _ => None,
        }
    }
}

impl Block {
    /// In the order in which they are used.
    pub(super) fn slots_mut(&mut self) -> impl Iterator<Item = (Access, &mut Slot)> {
        let instructions = self.instructions.iter_mut();
        (instructions.flat_map(Instruction::slots_mut)).chain(self.exit.slots_mut())
    }

    pub(super) fn slots(&self) -> impl DoubleEndedIterator<Item = (Access, Slot)> {
        let instructions = self.instructions.iter();
        (instructions.flat_map(|instruction| instruction.slots())).chain(self.exit.slots())
    }

    /// The locals that it reads or writes.
    pub(crate) fn locals(&self) -> impl Iterator<Item = usize> {
        self.slots().filter_map(|(_, slot)| match slot {
            Slot::Local(local) => Some(local),
            _ => None,
        })
    }
}

/// Where a test of a slot sends the values in an interval, in ascending order.
pub(super) fn ways(test: &Exit, values: Interval) -> Vec<(Interval, Label)> {
    let within;
    let (arms, default) = match test {
        Exit::Match(_, arms, default) => (arms, *default),
        Exit::If(Condition::Within(_, intervals), yes, no) => {
            within = intervals.iter().map(|&interval| (interval, *yes)).collect();
            (&within, *no)
        }
        _ => unreachable!("it tests a slot"),
    };

    let mut ways: Vec<(Interval, Label)> = Vec::new();
    let mut add = |first, last, target| match ways.last_mut() {
        Some((previous, same)) if *same == target => previous.last = last,
        _ => ways.push((Interval { first, last }, target)),
    };
    let skipped = arms.partition_point(|(interval, _)| interval.last < values.first);
    let overlapping =
        (arms[skipped..].iter()).take_while(|(interval, _)| interval.first <= values.last);
    let mut next = values.first;
    for &(interval, target) in overlapping {
        if next < interval.first {
            add(next, interval.first - 1, default);
        }
        add(
            next.max(interval.first),
            interval.last.min(values.last),
            target,
        );
        if interval.last >= values.last {
            return ways;
        }
        next = interval.last + 1;
    }
    add(next, values.last, default);
    ways
}

/// Whether the ways of a test meet again after nothing but reports. A plain `tick` then makes
/// no such test, so it is no reason to copy the code that follows for each way.
pub(super) fn only_changes_reports(blocks: &Blocks, ways: &[(Interval, Label)]) -> bool {
    let past_reports = |mut label: Label| {
        while let block = &blocks[label]
            && let Exit::Goto(next) = block.exit
            && (block.instructions.iter()).all(|each| each.impact() == Impact::Report)
        {
            label = next;
        }
        label
    };
    let meeting = past_reports(ways[0].1);
    ways.iter().all(|&(_, way)| past_reports(way) == meeting)
}

fn read(slot: &mut Slot) -> (Access, &mut Slot) {
    (Access::Read, slot)
}

fn copied(slots: Vec<(Access, &mut Slot)>) -> Vec<(Access, Slot)> {
    let slots = slots.into_iter();
    slots.map(|(access, slot)| (access, *slot)).collect()
}
