//! The planned code as text, for people who work on the compiler and for its snapshots.
//!
//! `b3` is a block, `n3` a node and `c3` a call of the user's code. `bits 8+2` is the field of two
//! bits that begins at bit 8.

use std::fmt::{self, Display, Formatter};

use super::code::{
    Block, Cause, Code, Condition, Distance, Exit, Instruction, Job, Label, Routine, Slot, Subject,
};
use super::layout::{Field, Interval};
use crate::outcome::Outcome;
use crate::request::Request;

impl Display for Code {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (place, bytes) = (self.place_type, self.layout.bytes);
        writeln!(f, "state: the place as {place:?}, and {bytes} more bytes")?;
        (self.routines.iter()).try_for_each(|routine| write!(f, "\n{routine}"))
    }
}

impl Display for Routine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.job)?;
        for (index, function) in self.functions.iter().enumerate() {
            if self.functions.len() > 1 {
                let is_in_trampoline = self
                    .trampolines
                    .iter()
                    .any(|trampoline| trampoline.contains(&index));
                let trampoline = if is_in_trampoline {
                    ", in a trampoline"
                } else {
                    ""
                };
                writeln!(f, "  function {index}{trampoline}")?;
            }
            for label in function.blocks.clone().map(Label) {
                writeln!(f, "    {label}: {}", self.blocks[label])?;
            }
        }
        Ok(())
    }
}

impl Display for Job {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tick => write!(f, "tick"),
            Self::Halt => write!(f, "halt"),
            Self::HaltRegion(region) => write!(f, "halt region {}", region.0),
            Self::TickChild(control) => write!(f, "tick a child of n{}", control.0),
            Self::HaltChild(control) => write!(f, "halt a child of n{}", control.0),
            Self::AskStopping => write!(f, "ask what is stopping"),
            Self::Sweep(node) => write!(f, "sweep below n{}", node.0),
            Self::KeepUp => write!(f, "keep timers up"),
            Self::MakeWay(way) => write!(f, "make way {} for hooks", way.0),
            Self::Pause(node) => write!(f, "pause below n{}", node.0),
            Self::Unpause(node) => write!(f, "unpause below n{}", node.0),
        }
    }
}

impl Display for Block {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for instruction in &self.instructions {
            write!(f, "{instruction}; ")?;
        }
        write!(f, "{}", self.exit)
    }
}

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ReportStart(node) => write!(f, "report n{} started", node.0),
            Self::ReportEnd(node, outcome) => write!(f, "report n{} {outcome:?}", node.0),
            Self::ReportHalt {
                node,
                from,
                from_argument,
            } => {
                let or = if from_argument { " or argument" } else { "" };
                write!(f, "report n{} halted up to n{from}{or}", node.0)
            }
            Self::Set(slot, value) => write!(f, "{slot} = {value}"),
            Self::SetOpen(bit, true) => write!(f, "open {bit}"),
            Self::SetOpen(bit, false) => write!(f, "close {bit}"),
            Self::Copy { from, to } => write!(f, "{to} = {from}"),
            Self::Load(slot, call) => write!(f, "{slot} = c{}", call.0),
            Self::Swap(a, b) => write!(f, "swap {} and {}", Slot::Field(a), Slot::Field(b)),
            Self::ReportStopping(node) => write!(f, "report n{} stopping", node.0),
            Self::ReportCause(cause) => write!(f, "report that {cause}"),
            Self::TickAgain => write!(f, "tick again"),
            Self::KeepOrder => write!(f, "keep order"),
            Self::Score(key, score) => write!(f, "{key} = key of {score}"),
            Self::Favour(key, inertia) => write!(f, "favour {key} by {inertia}"),
            Self::Time(timer, op) => write!(f, "timer {} {op}", timer.0),
            Self::Run(job) => write!(f, "{job}"),
            Self::Tell(call, request) => write!(f, "tell c{} {request:?}", call.0),
            Self::Hook(call) => write!(f, "run c{}", call.0),
            Self::Halt(call) => write!(f, "halt c{}", call.0),
            Self::HaltRegion(region, from) => write!(f, "halt region {} up to n{from}", region.0),
        }
    }
}

impl Display for Exit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Goto(target) => write!(f, "goto {target}"),
            Self::If(condition, yes, no) => write!(f, "if {condition} then {yes} else {no}"),
            Self::Match(subject, arms, default) => {
                match subject {
                    Subject::Slot(slot) => write!(f, "match {slot} {{ ")?,
                    Subject::Arm(selector) => write!(f, "match c{} {{ ", selector.0)?,
                }
                for (interval, target) in arms {
                    write!(f, "{} => {target}, ", Numbers(*interval))?;
                }
                write!(f, "_ => {default} }}")
            }
            Self::Call {
                call,
                request,
                targets,
            } => {
                let verb = if *request == Request::Start {
                    "start"
                } else {
                    "tick"
                };
                let arms = Outcome::STATUSES.iter().zip(targets);
                let arms = arms.map(|(outcome, target)| format!("{outcome:?} => {target}"));
                let arms = arms.collect::<Vec<_>>().join(", ");
                write!(f, "{verb} c{} {{ {arms} }}", call.0)
            }
            Self::Pick {
                keys,
                favourite,
                draw,
                targets,
            } => {
                let how = draw.map_or("the highest".into(), |draw| format!("by c{}", draw.0));
                let ties = favourite.map_or(String::new(), |slot| format!(", ties by {slot}"));
                let arms = keys
                    .iter()
                    .zip(targets)
                    .map(|(key, target)| format!("{key} => {target}, "));
                let (arms, none) = (arms.collect::<String>(), targets[keys.len()]);
                write!(f, "pick {how}{ties} {{ {arms}_ => {none} }}")
            }
            Self::Return(Some(outcome)) => write!(f, "return {outcome:?}"),
            Self::Return(None) => write!(f, "return"),
            Self::HandOver(target, Distance::Apart) => write!(f, "hand over to {target}"),
            Self::HandOver(target, Distance::Far) => write!(f, "hand over to {target}, seldom"),
        }
    }
}

impl Display for Condition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Holds(call) => write!(f, "c{} holds", call.0),
            Self::Succeeds(call) => write!(f, "c{} succeeds", call.0),
            Self::IsOver(timer) => write!(f, "timer {} is over", timer.0),
            Self::HasStopped(call) => write!(f, "c{} has stopped", call.0),
            Self::Answers(call, request) => write!(f, "c{} grants {request:?}", call.0),
            Self::Stopping(bits) => write!(f, "a bit in {bits:?} is set"),
            Self::Open(bits) => write!(f, "one of {bits:?} is open"),
            Self::TakesNoPart(key) => write!(f, "{key} takes no part"),
            Self::Leads(lead) => write!(f, "the child at {} leads", lead.place),
            Self::Spend(slot) => write!(f, "{slot} can spend 1"),
            Self::Within(slot, intervals) => {
                let intervals = intervals
                    .iter()
                    .map(|&interval| Numbers(interval).to_string());
                write!(f, "{slot} is {}", intervals.collect::<Vec<_>>().join(" | "))
            }
        }
    }
}

impl Display for Slot {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(Field::Empty) => write!(f, "nothing"),
            Self::Field(Field::Main) => write!(f, "place"),
            Self::Field(Field::Bits(bit, width)) => write!(f, "bits {bit}+{width}"),
            Self::Local(local) => write!(f, "local {local}"),
            Self::Argument => write!(f, "argument"),
            Self::Key(index) => write!(f, "key {index}"),
        }
    }
}

impl Display for Label {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "b{}", self.0)
    }
}

/// An interval, written as Rust's pattern for it.
struct Numbers(Interval);

impl Display for Numbers {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Interval { first, last } if first == last => write!(f, "{first}"),
            Interval { first, last } if last == u32::MAX => write!(f, "{first}.."),
            Interval { first, last } => write!(f, "{first}..={last}"),
        }
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Caller => write!(f, "the caller halts"),
            Self::Ending(node, outcome) => write!(f, "n{} ends in {outcome:?}", node.0),
            Self::Choice(node) => write!(f, "n{} chooses", node.0),
            Self::Rival(node) => write!(f, "n{} takes over", node.0),
            Self::Pause(node) => write!(f, "n{} pauses", node.0),
        }
    }
}
