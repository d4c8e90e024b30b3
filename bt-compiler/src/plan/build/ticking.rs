//! The code that ticks: each node's graph, joined to its children's.
//!
//! A tick begins with one jump by the place where the tree rests. It lands on the running action
//! itself, however deep that is, unless an ancestor has something to check first.

use super::assembler::Assembler;
use super::frame::{Exits, Frame};
use super::resting::Tick;
use crate::lower::{CounterId, Next, Place};
use crate::outcome::Outcome;
use crate::plan::code::{Condition, Exit, Instruction, Label, Name, Subject};
use crate::plan::layout::{Interval, Places};
use crate::resolve::NodeId;

impl Assembler<'_> {
    /// Writes the tick of the root or of a control's child, which returns its status.
    pub(crate) fn tick_and_return(&mut self, node: NodeId, waited: Option<CounterId>) {
        let returns = Exits::from_fn(|_| self.label());
        let waited = waited.map(|waited| self.slot(waited));
        if let Some(waited) = waited {
            let is_set = Condition::Within(waited, vec![Interval::at_least(1)]);
            self.leave_if(is_set, returns[Outcome::Running]);
        }
        if self.machine.nodes[node].can_be_stopping {
            self.when(self.is_stopping(node), |assembler| {
                let is_idle = Condition::Within(
                    assembler.place_slot(assembler.places(node).region),
                    vec![Interval::only(0)],
                );
                assembler.leave_if(is_idle, returns[Outcome::Running]);
            });
        }
        self.start_or_resume(node);
        self.node(node, returns, returns);
        for outcome in Outcome::ALL {
            self.begin(returns[outcome]);
            if let Some(waited) = waited.filter(|_| outcome == Outcome::Waiting) {
                self.add(Instruction::Set(waited, 1));
            }
            self.exit(Exit::Return(Some(match outcome {
                Outcome::Waiting => Outcome::Running,
                // A skip here has been reported as an error.
                Outcome::Skipped => Outcome::Failure,
                status => status,
            })));
        }
    }

    pub(super) fn leave_if(&mut self, condition: Condition, target: Label) {
        let otherwise = self.label();
        self.exit(Exit::If(condition, target, otherwise));
        self.begin(otherwise);
    }

    pub(super) fn start_or_resume(&mut self, node: NodeId) {
        let (start, mut entries) = (self.named(Name::Start(node)), Vec::new());
        self.entries(node, &mut entries);
        if entries.is_empty() {
            return self.goto(start);
        }
        self.dispatch_on_place(node, entries, Some(start));
    }

    /// Jumps by the place in a node's region.
    pub(super) fn dispatch_on_place(
        &mut self,
        node: NodeId,
        arms: Vec<(Interval, Label)>,
        default: Option<Label>,
    ) {
        let region = self.places(node).region;
        let arms = arms
            .into_iter()
            .map(|(interval, label)| (self.open_ended(Places { region, interval }), label));
        self.dispatch(
            Subject::Slot(self.place_slot(region)),
            arms.collect(),
            default,
        );
    }

    /// Where a later tick enters a running node, by the place where it rests.
    fn entries(&mut self, node: NodeId, entries: &mut Vec<(Interval, Label)>) {
        let (layout, flow) = (self.layout, &self.machine.nodes[node]);
        if !flow.can(Outcome::Running) {
            return;
        }
        for (number, place) in layout.own_places(node) {
            let name = match place {
                Place::Working => Name::Resume(node),
                Place::Finishing => continue,
                _ => Name::Wake(node, number),
            };
            entries.push((Interval::only(number), self.named(name)));
        }
        match layout.places_below(node) {
            Some(_) if flow.graph.resume == Next::Resting => self.entries_below(node, entries),
            Some(below) if self.has_running_child(node) => {
                entries.push((below.interval, self.named(Name::Resume(node))));
            }
            _ => {}
        }
    }

    fn entries_below(&mut self, node: NodeId, entries: &mut Vec<(Interval, Label)>) {
        for &child in &self.tree.nodes[node].children {
            self.entries(child, entries);
        }
    }

    fn has_running_child(&self, node: NodeId) -> bool {
        let mut children = self.tree.nodes[node]
            .children
            .iter()
            .map(|&child| &self.machine.nodes[child]);
        children.any(|child| child.reachable && child.can(Outcome::Running))
    }

    /// Writes a node, and everything below it.
    pub(crate) fn node(&mut self, node: NodeId, exits: Exits, exits_at_once: Exits) {
        let flow = &self.machine.nodes[node];
        let frame = Frame {
            node,
            steps: flow.graph.steps.map(|_| self.label()),
            revisited: flow.graph.revisited(),
            ends: Exits::from_fn(|outcome| self.label_for(Name::End(node, outcome))),
            exits,
            exits_at_once,
            resting: self.label(),
        };
        let start = self.named(Name::Start(node));
        self.begin(start);
        self.goto(frame.label(flow.graph.start));
        self.resumption(&frame);
        for (id, step) in flow.steps() {
            self.begin(frame.steps[id]);
            self.step(&frame, id, step);
        }
        // The first tick of an action or a subtree has endings of its own, where they differ.
        let tick = if flow.forks { Tick::Any } else { Tick::Later };
        for outcome in flow.possible.outcomes.members() {
            self.ending(node, frame.ends[outcome], outcome, tick, exits);
        }
    }

    fn resumption(&mut self, frame: &Frame) {
        let (node, flow) = (frame.node, &self.machine.nodes[frame.node]);
        if flow.graph.resume == Next::Resting || !flow.can(Outcome::Running) {
            return;
        }
        let resume = self.named(Name::Resume(node));
        self.begin(resume);
        self.goto(frame.label(flow.graph.resume));

        let mut steps = flow.graph.steps.values();
        if self.has_running_child(node) && steps.any(|step| step.targets().contains(&Next::Resting))
        {
            self.begin(frame.resting);
            let mut entries = Vec::new();
            self.entries_below(node, &mut entries);
            self.dispatch_on_place(node, entries, None);
        }
    }

    /// Writes, at `label`, how a node gives a result.
    pub(super) fn ending(
        &mut self,
        node: NodeId,
        label: Label,
        outcome: Outcome,
        tick: Tick,
        exits: Exits,
    ) {
        self.begin(label);
        if outcome.is_running() {
            self.settle(node, tick);
        } else {
            self.release(node, tick);
            self.set_open(node, false);
            self.add(Instruction::ReportEnd(node, outcome));
        }
        self.goto(exits[outcome]);
    }
}
