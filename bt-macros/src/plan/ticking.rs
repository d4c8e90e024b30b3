//! The code that ticks: each node's graph, joined to its children's.
//!
//! A tick begins with one jump by the place where the tree rests. It lands on the running action
//! itself, however deep that is, unless an ancestor has something to check first.

use super::assembler::Assembler;
use super::code::{Condition, Exit, Instruction, Job, Label, Name, Subject};
use super::layout::{Places, Span};
use super::resting::Tick;
use crate::arena::Arena;
use crate::lower::{Chooser, Next, Op, Overlap, Step, StepId, Test, Until, number};
use crate::outcome::{ByOutcome, Outcome};
use crate::syntax::{CallId, NodeId};

/// Where the parent goes on after each result.
type Exits = ByOutcome<Label>;

/// The labels of the node that is being written.
struct Frame {
    node: NodeId,
    steps: Arena<StepId, Label>,
    /// Whether a later tick can come to a step with a child still running.
    revisited: Arena<StepId, bool>,
    ends: Exits,
    /// The same, for when children may have to be halted first.
    interruptions: Exits,
    resting: Label,
}

impl Frame {
    fn label(&self, next: Next, interrupts: bool) -> Label {
        match next {
            Next::Step(step) => self.steps[step],
            Next::End(outcome) if interrupts => self.interruptions[outcome],
            Next::End(outcome) => self.ends[outcome],
            Next::Resting => self.resting,
        }
    }
}

impl Assembler<'_> {
    /// Writes the tick of a node that has a region to itself, and returns its status.
    pub(super) fn tick_and_return(&mut self, node: NodeId) {
        let returns = Exits::from_fn(|_| self.label());
        self.start_or_resume(node);
        self.node(node, returns, None);
        for outcome in Outcome::ALL {
            self.begin(returns[outcome]);
            // A skip here has been reported as an error.
            self.exit(Exit::Return(Some(if outcome == Outcome::Skipped {
                Outcome::Failure
            } else {
                outcome
            })));
        }
    }

    fn start_or_resume(&mut self, node: NodeId) {
        let start = self.named(Name::Start(node));
        match self.layout.nodes[node].places {
            Some(places) if self.flows.nodes[node].can(Outcome::Running) => {
                let mut entries = Vec::new();
                self.entries(node, &mut entries);
                self.dispatch_on_place(places, entries, Some(start));
            }
            _ => self.goto(start),
        }
    }

    fn dispatch_on_place(
        &mut self,
        within: Places,
        entries: Vec<(Span, Label)>,
        default: Option<Label>,
    ) {
        let arms = entries
            .into_iter()
            .map(|(span, label)| (self.open_ended(Places { span, ..within }), label))
            .collect();
        self.dispatch(Subject::Slot(self.place_slot(within.region)), arms, default);
    }

    /// Where a later tick enters a running node, by the place where it rests.
    fn entries(&mut self, node: NodeId, entries: &mut Vec<(Span, Label)>) {
        let (seat, flow) = (&self.layout.nodes[node], &self.flows.nodes[node]);
        match seat.places.filter(|_| flow.can(Outcome::Running)) {
            Some(places) if seat.is_place || flow.graph.resume != Next::Resting => {
                entries.push((places.span, self.named(Name::Resume(node))));
            }
            Some(_) => self.entries_below(node, entries),
            None => {}
        }
    }

    fn entries_below(&mut self, node: NodeId, entries: &mut Vec<(Span, Label)>) {
        for (step, _) in self.flows.nodes[node].steps() {
            if let Some(&place) = self.layout.waits.get(&(node, step)) {
                entries.push((Span::only(place), self.named(Name::Wake(node, place))));
            }
        }
        for &child in &self.tree.nodes[node].children {
            self.entries(child, entries);
        }
    }

    /// Writes a node. `at_once` is for a leaf: its exits in the tick in which it starts.
    fn node(&mut self, node: NodeId, exits: Exits, at_once: Option<Exits>) {
        let flow = &self.flows.nodes[node];
        let start = self.named(Name::Start(node));
        self.begin(start);
        if flow.is_act() {
            self.halt_rivals_first(node);
        }
        self.add(Instruction::ReportStart(node));
        self.claim(node);
        if let Some((_, &Step::Work(work))) = flow.steps().next() {
            return self.work(node, work, at_once.unwrap_or(exits), exits);
        }

        let frame = Frame {
            node,
            steps: flow.graph.steps.map(|_| self.label()),
            revisited: flow.graph.revisited(),
            ends: Exits::from_fn(|outcome| self.label_for(Name::End(node, outcome))),
            interruptions: Exits::from_fn(|_| self.label_for(Name::Halt)),
            resting: self.label(),
        };
        self.goto(frame.label(flow.graph.start, false));
        self.resumption(&frame);
        for (id, step) in flow.steps() {
            self.begin(frame.steps[id]);
            self.step(&frame, id, step);
        }
        self.endings(&frame, exits);
    }

    fn resumption(&mut self, frame: &Frame) {
        let (node, graph) = (frame.node, &self.flows.nodes[frame.node].graph);
        let Some(places) = self.layout.nodes[node]
            .places
            .filter(|_| self.flows.nodes[node].can(Outcome::Running))
        else {
            return;
        };
        if graph.resume == Next::Resting {
            return;
        }
        let resume = self.named(Name::Resume(node));
        self.begin(resume);
        self.goto(frame.label(graph.resume, true));

        if graph
            .steps
            .values()
            .any(|step| step.targets().contains(&Next::Resting))
        {
            self.begin(frame.resting);
            let mut entries = Vec::new();
            self.entries_below(node, &mut entries);
            self.dispatch_on_place(places, entries, None);
        }
    }

    fn endings(&mut self, frame: &Frame, exits: Exits) {
        let node = frame.node;
        for outcome in self.flows.nodes[node].possible.outcomes.members() {
            self.begin(frame.interruptions[outcome]);
            if outcome != Outcome::Running {
                self.halt_children(node);
            }
            self.goto(frame.ends[outcome]);

            self.begin(frame.ends[outcome]);
            if outcome == Outcome::Running {
                self.settle(node, Tick::Any);
            } else {
                self.release(node, Tick::Any);
                self.add(Instruction::ReportEnd(node, outcome));
            }
            self.goto(exits[outcome]);
        }
    }

    /// An action or a subtree, just after it has claimed its place.
    fn work(&mut self, node: NodeId, call: CallId, at_once: Exits, later: Exits) {
        // The two calls share their endings unless they have something different to do there.
        let differ = self.newcomer(node).is_some();
        let resumed = Outcome::STATUSES.map(|outcome| self.label_for(Name::End(node, outcome)));
        let mut started = resumed;
        for (label, outcome) in started.iter_mut().zip(Outcome::STATUSES) {
            if differ || at_once[outcome] != later[outcome] {
                *label = self.label();
            }
        }
        self.exit(Exit::Call {
            call,
            is_start: true,
            targets: started,
        });
        for (index, outcome) in Outcome::STATUSES
            .into_iter()
            .enumerate()
            .filter(|(index, _)| started[*index] != resumed[*index])
        {
            self.work_ending(node, started[index], outcome, Tick::First, at_once);
        }

        let resume = self.named(Name::Resume(node));
        self.begin(resume);
        self.exit(Exit::Call {
            call,
            is_start: false,
            targets: resumed,
        });
        for (label, outcome) in resumed.into_iter().zip(Outcome::STATUSES) {
            self.work_ending(node, label, outcome, Tick::Later, later);
        }
    }

    fn work_ending(
        &mut self,
        node: NodeId,
        label: Label,
        outcome: Outcome,
        tick: Tick,
        exits: Exits,
    ) {
        self.begin(label);
        if outcome == Outcome::Running {
            self.settle(node, tick);
        } else {
            self.release(node, tick);
            self.add(Instruction::ReportEnd(node, outcome));
        }
        self.goto(exits[outcome]);
    }

    fn step(&mut self, frame: &Frame, id: StepId, step: &Step) {
        let (node, flow) = (frame.node, &self.flows.nodes[frame.node]);
        let interrupts = frame.revisited[id] || self.layout.forks(node, self.tree);
        let to = |next| frame.label(next, interrupts);
        match *step {
            Step::Child { child, on, at_once } => {
                // Once a child has a result, only a sibling can still be running.
                let siblings_run = match flow.graph.overlap {
                    Overlap::Never => false,
                    _ => {
                        self.layout.forks(node, self.tree)
                            || self.tree.nodes[node].children.last() != Some(&child)
                    }
                };
                let to = |next| frame.label(next, interrupts && siblings_run);
                let at_once = at_once.map(|(outcome, next)| (outcome, to(next)));
                self.child(
                    child,
                    frame.revisited[id],
                    Exits::from_fn(|outcome| to(on[outcome])),
                    at_once,
                );
            }
            Step::Branch {
                test: Test::Revisits(..),
                yes,
                no,
            } if !flow.possible.contains(yes) => self.goto(to(no)),
            Step::Branch { test, yes, no } => {
                if step.acts() && !flow.is_act() {
                    self.halt_rivals_first(node);
                }
                let condition = self.condition(test);
                self.exit(Exit::If(condition, to(yes), to(no)));
            }
            Step::Do { op, then } => {
                if step.acts() {
                    self.halt_rivals_first(node);
                }
                self.op(node, op);
                self.goto(to(then));
            }
            Step::Choose { by, ref targets } => {
                let subject = match by {
                    Chooser::Arm(selector) => Subject::Arm(selector),
                    Chooser::Memory(counter) => Subject::Slot(self.slot(counter)),
                };
                let possible = targets
                    .iter()
                    .enumerate()
                    .filter(|(_, next)| flow.possible.contains(**next));
                self.dispatch(
                    subject,
                    possible
                        .map(|(value, &next)| (Span::only(number(value)), to(next)))
                        .collect(),
                    None,
                );
            }
            Step::Wait { until, then } => self.wait(frame, id, until, frame.label(then, false)),
            Step::Control(call) => {
                self.callees
                    .extend([Job::TickChild(node), Job::HaltChild(node)]);
                let targets = Outcome::STATUSES.map(|outcome| frame.interruptions[outcome]);
                self.exit(Exit::Call {
                    call,
                    is_start: true,
                    targets,
                });
                let resume = self.named(Name::Resume(node));
                self.begin(resume);
                self.exit(Exit::Call {
                    call,
                    is_start: false,
                    targets,
                });
            }
            Step::Goto(next) => self.goto(to(next)),
            Step::Work(_) => unreachable!("a leaf's only step is written with the leaf"),
        }
    }

    fn child(
        &mut self,
        child: NodeId,
        may_be_running: bool,
        mut exits: Exits,
        at_once: Option<(Outcome, Label)>,
    ) {
        let is_leaf = self.layout.nodes[child].is_place && !self.layout.forks(child, self.tree);
        let mut leaf_exits = None;
        let mut flag = None;
        match at_once {
            Some((outcome, instead)) if is_leaf => leaf_exits.insert(exits)[outcome] = instead,
            // A later tick jumps straight into the child, past the setting of this flag.
            Some((outcome, instead)) => {
                let (started, fork) = (self.local(), self.label());
                self.add(Instruction::Set(started, 1));
                flag = Some((
                    fork,
                    Exit::If(
                        Condition::Within(started, vec![Span::only(0)]),
                        exits[outcome],
                        instead,
                    ),
                ));
                exits[outcome] = fork;
            }
            None => {}
        }

        if may_be_running {
            self.start_or_resume(child);
        } else {
            let start = self.named(Name::Start(child));
            self.goto(start);
        }
        self.node(child, exits, leaf_exits);
        if let Some((fork, exit)) = flag {
            self.begin(fork);
            self.exit(exit);
        }
    }

    fn wait(&mut self, frame: &Frame, step: StepId, until: Until, then: Label) {
        let (node, running) = (frame.node, frame.ends[Outcome::Running]);
        let place = self.layout.waits[&(node, step)];
        let slot = self.place_slot(self.places(node).region);
        self.halt_displaced(node);
        self.add(Instruction::Set(slot, place));
        self.goto(running);

        let (wake, over) = (self.named(Name::Wake(node, place)), self.label());
        self.begin(wake);
        self.exit(match until {
            Until::NextTick => Exit::Goto(over),
            Until::Over(timer) => {
                Exit::If(Condition::IsOver(self.layout.timers[timer]), over, running)
            }
            Until::Never => Exit::Goto(running),
        });
        self.begin(over);
        self.add(Instruction::Set(slot, 0));
        self.goto(then);
    }

    fn condition(&mut self, test: Test) -> Condition {
        match test {
            Test::Holds(condition) => Condition::Holds(condition),
            Test::Succeeds(effect) => Condition::Succeeds(effect),
            Test::IsOver(timer) => Condition::IsOver(self.layout.timers[timer]),
            Test::Spend(counter) => Condition::Spend(self.slot(counter)),
            Test::Equals(counter, value) => {
                Condition::Within(self.slot(counter), vec![Span::only(value)])
            }
            Test::Revisits(counter, value) => {
                Condition::Within(self.slot(counter), vec![Span::at_least(value)])
            }
            Test::IsRunning(child) => self.rests_within(self.places(child)),
        }
    }

    pub(super) fn op(&mut self, node: NodeId, op: Op) {
        let instruction = match op {
            Op::Set(counter, value) => Instruction::Set(self.slot(counter), value),
            Op::Copy { from, to } => Instruction::Copy {
                from: self.slot(from),
                to: self.slot(to),
            },
            Op::Load(counter, count) => Instruction::Load(self.slot(counter), count),
            Op::BeginWait(timer, length) => {
                Instruction::BeginWait(self.layout.timers[timer], length)
            }
            Op::EndWait(timer) => Instruction::EndWait(self.layout.timers[timer]),
            Op::Hook(effect) => Instruction::Hook(effect),
            Op::HaltChild(child) => return self.interrupt(child),
            Op::HaltChildren => return self.halt_children(node),
        };
        self.add(instruction);
    }
}
