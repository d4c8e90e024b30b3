//! The language as a plain recursive interpreter.
//!
//! This interpreter is the witness that the compiler is held to, so it uses nothing that comes after
//! `resolve`, except the type in which the two give the cause of a halt.

mod choices;
mod composites;
mod decorators;
mod halting;
mod time;

use self::time::Wait;
use super::world::{Command, Due, Event, Interpreter, Leaves, Request, World};
use crate::arena::Arena;
use crate::outcome::Outcome::{self, Failure, Running, Skipped, Success};
use crate::plan::Cause;
use crate::resolve::{Kind, NodeId, ROOT, Tree};

pub(super) struct Reference<'a, L> {
    tree: &'a Tree,
    pub(super) world: World<L>,
    running: Arena<NodeId, bool>,
    /// Halted, and not yet stopped.
    stopping: Arena<NodeId, Option<Debt>>,
    /// A leaf that its parent takes to be running, though it has been paused or has had to wait.
    put_off: Arena<NodeId, bool>,
    runs: Arena<NodeId, Run>,
    memories: Arena<NodeId, Memory>,
    /// Once a leaf has had to wait, the node up to which all return `Running` at once.
    waits_up_to: Option<NodeId>,
    /// What the last tick must answer, if it was quiet or the contract says so otherwise.
    due: Option<Due>,
}

/// What is still to be called when a node has stopped.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Debt {
    Hook,
    /// A control that has given its result is not halted.
    Nothing,
}

/// What a node knows for the length of one run.
#[derive(Clone, Default)]
struct Run {
    /// The index of the child that it has come to.
    at: usize,
    skips: usize,
    failures: usize,
    /// The children of a parallel that have succeeded or failed, or those that a choice has tried.
    finished: Vec<NodeId>,
    /// Rounds or repairs. `None` is `forever`.
    left: Option<u32>,
    wait: Option<Wait>,
    /// The result, until all below has stopped.
    kept: Option<Outcome>,
    /// When the pause began.
    paused_at: Option<i128>,
    /// A `timeout` begins again.
    has_waited: bool,
}

/// What a node knows between runs.
#[derive(Clone, Default)]
struct Memory {
    at: usize,
    result: Option<Outcome>,
    wait: Option<Wait>,
}

impl<L: Leaves> Interpreter<L> for Reference<'_, L> {
    fn world(&mut self) -> &mut World<L> {
        &mut self.world
    }

    fn obey(&mut self, command: Command) -> Option<Outcome> {
        self.due = Some(Due::OnChange);
        self.ask_stopping(ROOT);
        if command == Command::Tick {
            let outcome = self.tick(ROOT);
            if outcome != Running || self.has_stopping(ROOT) {
                self.due = Some(Due::NextTick);
            }
            return Some(outcome);
        }
        self.halt(ROOT, Cause::Caller);
        if command == Command::Reset {
            self.memories = self.tree.nodes.map(|_| Memory::default());
            self.world.reset_leaves(self.tree);
        }
        None
    }

    fn is_running(&self, node: NodeId) -> bool {
        self.running[node] || self.stopping[node].is_some()
    }

    fn due(&self) -> Option<Due> {
        self.due
    }
}

impl<'a, L: Leaves> Reference<'a, L> {
    pub(super) fn new(tree: &'a Tree, leaves: L) -> Self {
        Self {
            tree,
            world: World::new(leaves),
            running: tree.nodes.map(|_| false),
            stopping: tree.nodes.map(|_| None),
            put_off: tree.nodes.map(|_| false),
            runs: tree.nodes.map(|_| Run::default()),
            memories: tree.nodes.map(|_| Memory::default()),
            waits_up_to: None,
            due: None,
        }
    }

    /// Whether a parent's last tick of a node gave `Running`.
    fn is_under_way(&self, node: NodeId) -> bool {
        self.running[node] || self.put_off[node]
    }

    fn children(&self, node: NodeId) -> &'a [NodeId] {
        &self.tree.nodes[node].children
    }

    /// The tick is not quiet.
    fn tick_again(&mut self) {
        self.due = None;
    }

    fn want(&mut self, due: Due) {
        self.due = self.due.map(|so_far| so_far.min(due));
    }

    fn tick(&mut self, node: NodeId) -> Outcome {
        if self.stopping[node].is_some() {
            return Running;
        }
        let is_act = matches!(self.tree.nodes[node].kind, Kind::Effect(_) | Kind::Work(_));
        self.put_off[node] = is_act && self.must_wait(node);
        if self.put_off[node] {
            return Running;
        }
        let starts = !std::mem::replace(&mut self.running[node], true);
        if starts {
            self.runs[node] = Run::default();
            self.world.events.push(Event::Started(node));
        }
        self.world.events.push(Event::Reached(node));
        let mut outcome = self.runs[node]
            .kept
            .unwrap_or_else(|| self.rule(node, starts));
        if outcome != Running {
            self.halt_all(self.children(node), Cause::Ending(node, outcome));
            self.runs[node].kept = Some(outcome);
            if self.has_stopping(node) {
                outcome = Running;
            }
        }
        self.running[node] = outcome == Running;
        if outcome != Running {
            self.drop_values(node);
        }
        if starts == self.running[node] || (starts && is_act) {
            self.tick_again();
        }
        if outcome != Running && self.parent_counts_on(node) {
            self.tick_again();
        }
        self.world.events.push(Event::Returned(node, outcome));
        outcome
    }

    /// Whether a node is the child of a loop, a `recovery`, a `rate` or a node that remembers.
    /// When such a child ends, the tick is not quiet.
    fn parent_counts_on(&self, node: NodeId) -> bool {
        self.tree.nodes[node].parent.is_some_and(|parent| {
            matches!(
                self.tree.nodes[parent].kind,
                Kind::Repeat { .. }
                    | Kind::RepeatWhile(_)
                    | Kind::ForEach(_)
                    | Kind::Recovery(_)
                    | Kind::Rate(_)
                    | Kind::SequenceWithMemory
                    | Kind::RoundRobin { .. }
                    | Kind::RunOnce { .. }
                    | Kind::Cooldown { .. }
            )
        })
    }

    fn rule(&mut self, node: NodeId, starts: bool) -> Outcome {
        let children = self.children(node);
        match self.tree.nodes[node].kind {
            Kind::Invalid => unreachable!("the tree was read without a mistake"),
            Kind::Cond(condition) => self.world.call(condition, Request::Check),
            Kind::Effect(effect) => self.world.call(effect, Request::Run),
            Kind::Work(work) => {
                let outcome = self.world.work(work, starts);
                if outcome == Running {
                    self.want(self.world.leaves.due(work));
                }
                outcome
            }
            Kind::WaitUntil(condition) if self.world.holds(condition) => Success,
            Kind::WaitUntil(_) => Running,
            Kind::Constant(outcome) => outcome,
            Kind::Sleep(length) if self.still_waits(node, length, starts) => Running,
            Kind::Sleep(_) => Success,

            Kind::Control(control) => self.control(node, control, starts),
            Kind::Sequence { passes, stepwise } => self.sequence(node, children, passes, stepwise),
            Kind::Reactive { passes, .. } => self.reactive(node, passes),
            Kind::SequenceWithMemory => self.sequence_with_memory(node),
            Kind::Parallel { success, failure } => self.parallel(node, success, failure),
            Kind::ParallelAll { failure } => self.parallel_all(node, failure),
            Kind::Pipeline => self.pipeline(node, starts),
            Kind::RoundRobin { wraps } => self.round_robin(node, wraps),
            Kind::IfThenElse => self.if_then_else(node),
            Kind::WhileDoElse => self.while_do_else(node),
            Kind::Switch { selector, once } => self.switch(node, selector, once, starts),
            Kind::Utility { inertia, .. } => self.utility(node, inertia),
            Kind::Choice { passes, draw } => self.choice(node, passes, draw),
            Kind::TryCatch => self.try_catch(node),
            Kind::Recovery(repairs) => self.recovery(node, repairs, starts),

            Kind::Inverter => self.tick(children[0]).inverted(),
            Kind::Force(forced) => match self.tick(children[0]) {
                Success | Failure => forced,
                other => other,
            },
            Kind::IfSkipped(instead) => match self.tick(children[0]) {
                Skipped => instead,
                other => other,
            },
            Kind::Gate {
                condition,
                when,
                result,
                every_tick,
            } => {
                if (starts || every_tick) && self.world.holds(condition) == when {
                    result
                } else {
                    self.tick(children[0])
                }
            }
            Kind::Repeat {
                passes,
                rounds,
                pace,
            } => self.repeat(node, passes, rounds, pace, starts),
            Kind::RepeatWhile(effect) => self.repeat_while(node, effect),
            Kind::ForEach(items) => self.for_each(node, items, starts),
            Kind::RunOnce { remember } => self.run_once(node, remember),
            Kind::Hook { effect, on } => self.hook(node, effect, on, starts),
            Kind::Timeout(limit) => self.timeout(node, limit, starts),
            Kind::Delay(length)
                if !self.is_under_way(children[0]) && self.still_waits(node, length, starts) =>
            {
                Running
            }
            Kind::Inline(holder) if starts && self.tree.calls[holder].new.is_some() => {
                self.tick_again();
                self.world.build(holder);
                self.tick(children[0])
            }
            Kind::Delay(_) | Kind::Inline(_) => self.tick(children[0]),
            Kind::Cooldown { length, after_halt } => {
                self.cooldown(node, length, after_halt, starts)
            }
            Kind::PauseWhile(condition) => self.pause_while(node, condition),
            Kind::Rate(period) => self.rate(node, period),
        }
    }
}
