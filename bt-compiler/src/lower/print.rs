//! The machine as text, for people who work on the compiler and for its snapshots.
//!
//! `n3` is a node and `c3` a call of the user's code. A node's steps are numbered in the order in
//! which they are printed, and those that cannot be reached are left out.

use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};

use super::graph::{Chooser, Halt, Next, OnPause, Op, Step, StepId, Test, TimeOp, Trace, Until};
use super::machine::{Flow, Machine};
use super::state::CounterId;
use crate::outcome::{ByOutcome, Outcome};
use crate::resolve::{Amount, NodeId};

impl Display for Machine {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (node, flow) in self.reachable() {
            write!(f, "{}", Printer::new(self, node, flow))?;
        }
        for (id, way) in self.ways_for_hooks.iter() {
            let hooks = joined(way.hooks.iter().map(|hook| format!("n{}", hook.0)), " or ");
            writeln!(
                f,
                "way {}: if {hooks} is running, {}",
                id.0,
                joined(&way.halts, "; ")
            )?;
        }
        Ok(())
    }
}

/// Prints one node.
struct Printer<'a> {
    machine: &'a Machine,
    node: NodeId,
    flow: &'a Flow,
    numbers: HashMap<StepId, usize>,
}

impl<'a> Printer<'a> {
    fn new(machine: &'a Machine, node: NodeId, flow: &'a Flow) -> Self {
        let shown = flow
            .steps()
            .filter(|(_, step)| !matches!(step, Step::Goto(_)));
        let numbers = shown.map(|(id, _)| id).zip(1..).collect();
        Self {
            machine,
            node,
            flow,
            numbers,
        }
    }

    fn next(&self, next: Next) -> String {
        match next {
            Next::Step(step) => match self.flow.graph.steps[step] {
                Step::Goto(onward) => self.next(onward),
                _ => self
                    .numbers
                    .get(&step)
                    .map_or("never".into(), ToString::to_string),
            },
            Next::End(outcome) => format!("{outcome:?}"),
            Next::Resting => "where it rests".into(),
        }
    }

    fn counter(&self, counter: CounterId) -> String {
        match &self.machine.counters[counter] {
            own if own.node == self.node => format!("{:?}", own.name),
            lent => format!("{:?} of n{}", lent.name, lent.node.0),
        }
    }

    fn routes(&self, on: ByOutcome<Next>, outcomes: impl Iterator<Item = Outcome>) -> String {
        joined(
            outcomes.map(|outcome| format!("{outcome:?} -> {}", self.next(on[outcome]))),
            ", ",
        )
    }

    fn step(&self, step: &Step) -> String {
        let (what, then) = match *step {
            Step::Begin(then) => ("begin".into(), then),
            Step::Do { op, then } => (self.op(op), then),
            Step::Halt { ref halt, then } => (halt.to_string(), then),
            Step::MakeWay {
                ref halts, then, ..
            } if halts.is_empty() => ("make way".into(), then),
            Step::MakeWay {
                ref halts, then, ..
            } => (format!("make way: {}", joined(halts, "; ")), then),
            Step::Goto(then) => (String::new(), then),
            Step::Wait {
                place,
                until,
                gives,
                then,
            } => {
                let until = match until {
                    Until::NextTick => "the next tick".into(),
                    Until::Gives(test, true) => self.test(test),
                    Until::Gives(test, false) => format!("not {}", self.test(test)),
                    Until::Never => return format!("rest at {place:?}"),
                };
                (
                    format!("rest at {place:?}, giving {gives:?}, until {until}"),
                    then,
                )
            }
            Step::Branch { test, yes, no } => {
                return format!(
                    "if {} -> {}, else -> {}",
                    self.test(test),
                    self.next(yes),
                    self.next(no)
                );
            }
            Step::Child { child, on, at_once } => {
                let routes = self.routes(on, self.machine.nodes[child].possible.outcomes.members());
                let at_once = at_once
                    .map(|(outcome, next)| format!(", {outcome:?} at once -> {}", self.next(next)));
                return format!("tick n{}: {routes}{}", child.0, at_once.unwrap_or_default());
            }
            Step::Choose { by, ref targets } => {
                let by = match by {
                    Chooser::Arm(selector) => format!("the arm of c{}", selector.0),
                    Chooser::Memory(counter) => self.counter(counter),
                    Chooser::RunningChild => "the running child".into(),
                    Chooser::Highest(_) => "the highest key".into(),
                    Chooser::Drawn(_, draw) => format!("the key that c{} draws", draw.0),
                };
                return format!(
                    "by {by} -> {}",
                    joined(targets.iter().map(|&next| self.next(next)), " | ")
                );
            }
            Step::Work(call) => return format!("work c{}", call.0),
            Step::Control { call, on, .. } => {
                return format!(
                    "control c{}: {}",
                    call.0,
                    self.routes(on, Outcome::STATUSES.into_iter())
                );
            }
        };
        format!("{what} -> {}", self.next(then))
    }

    fn test(&self, test: Test) -> String {
        match test {
            Test::Holds(call) => format!("c{} holds", call.0),
            Test::Succeeds(call) => format!("c{} succeeds", call.0),
            Test::Answers(call, request) => format!("c{} grants {request:?}", call.0),
            Test::IsOver(timer) => {
                format!(
                    "the timer of n{} is over",
                    self.machine.timers[timer].node.0
                )
            }
            Test::Spend(counter) => format!("{} can spend 1", self.counter(counter)),
            Test::Equals(counter, value) => format!("{} == {value}", self.counter(counter)),
            Test::Revisits(Trace::AtLeast(counter, value)) => {
                format!("{} >= {value}", self.counter(counter))
            }
            Test::IsRunning(node) | Test::Revisits(Trace::IsRunning(node)) => {
                format!("n{} is running", node.0)
            }
            Test::IsStopping(node) => format!("stopping in n{}", node.0),
            Test::RivalIsStopping => "a rival is stopping".into(),
        }
    }

    fn op(&self, op: Op) -> String {
        match op {
            Op::Set(counter, value) => format!("{} = {value}", self.counter(counter)),
            Op::Copy { from, to } => format!("{} = {}", self.counter(to), self.counter(from)),
            Op::Load(counter, call) => format!("{} = c{}", self.counter(counter), call.0),
            Op::Score(key, score) => format!("{} = {score}", self.counter(key)),
            Op::Favour(key, inertia) => format!("favour {} by {inertia}", self.counter(key)),
            Op::Time(timer, op) => {
                format!("the timer of n{} {op}", self.machine.timers[timer].node.0)
            }
            Op::Hook(call) => format!("run c{}", call.0),
            Op::Tell(call, request) => format!("tell c{} {request:?}", call.0),
            Op::Pause => "pause what runs below".into(),
            Op::Unpause => "unpause it".into(),
        }
    }
}

impl Display for Printer<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let graph = &self.flow.graph;
        write!(f, "n{}: starts at {}", self.node.0, self.next(graph.start))?;
        if graph.resume != Next::Resting && self.flow.can(Outcome::Running) {
            write!(f, ", resumes at {}", self.next(graph.resume))?;
        }
        writeln!(f)?;
        for (id, step) in self.flow.steps() {
            if let Some(number) = self.numbers.get(&id) {
                writeln!(f, "  {number}. {}", self.step(step))?;
            }
        }
        let ops = |ops: &[Op]| joined(ops.iter().map(|&op| self.op(op)), "; ");
        let on_pause = match graph.on_pause {
            OnPause::HaltAndWait(wait) => format!("halt -> {}", self.next(Next::Step(wait))),
            OnPause::StandStill | OnPause::Unless(_) | OnPause::UntilTicked(_) => String::new(),
        };
        let occasions = [
            ("rest", joined(&graph.on_rest, "; ")),
            ("halt", ops(&graph.on_halt)),
            ("stop", ops(&graph.on_stop)),
            ("pause", on_pause),
        ];
        let mut occasions = occasions.into_iter().filter(|(_, what)| !what.is_empty());
        occasions.try_for_each(|(occasion, what)| writeln!(f, "  on {occasion}: {what}"))
    }
}

impl Display for Halt {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "halt children {:?} of n{}", self.children, self.parent.0)?;
        self.after_way_for
            .map_or(Ok(()), |way| write!(f, " after way {}", way.0))
    }
}

impl Display for TimeOp {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Begin(length) => write!(f, "ends in {length}"),
            Self::Advance(period) => write!(f, "advances by {period}"),
            Self::KeepUp(period) => write!(f, "keeps up by {period}"),
            Self::Expire => write!(f, "expires"),
            Self::End => write!(f, "ends"),
            Self::Freeze => write!(f, "freezes"),
            Self::Thaw => write!(f, "thaws"),
        }
    }
}

impl<T: fmt::Debug> Display for Amount<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(literal) => write!(f, "{literal:?}"),
            Self::Computed(call) => write!(f, "c{}", call.0),
        }
    }
}

fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}
