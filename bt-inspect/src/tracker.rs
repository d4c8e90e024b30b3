//! The observer inside a `Recorder`. Every report is read off what it keeps.

use std::mem;

use bt_runtime::{Behavior, Event, Observer, Role};

use crate::blame::{self, Reason};
use crate::notes::MAX_NOTES;
use crate::outline::NodeId;
use crate::time::Time;
use crate::{Failure, Outline, State};

/// One node's move to a state: the start of a run, the start of a slow stop, or the end of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub node: NodeId,
    pub state: State,
}

/// A note, and where it came among the steps of its tick.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Note {
    pub steps_before: usize,
    pub text: String,
}

/// One call of `tick` or `halt`, and where its part of the tick's steps and notes begins.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Call {
    pub is_halt: bool,
    pub time: Option<Time>,
    pub first_step: usize,
    pub first_note: usize,
}

/// The host's halt after a tick. If a slow stop took several calls, it has the time of the last.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Halt {
    pub first_step: usize,
    pub time: Option<Time>,
}

/// What is known of one node.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub state: State,
    /// The tick in which it reached that state.
    pub tick: u64,
    /// When its last run started, and when it ended or began to stop, in steps of the whole tree.
    pub started: u64,
    pub ended: u64,
    pub counts: Counts,
    /// The notes that came just before its last step.
    pub notes: Vec<String>,
    /// Those of its last step.
    pub reasons: Vec<Reason>,
    /// The tick in which its last run started.
    start_tick: u64,
    /// In how many ticks in a row, up to that one, it was started again straight after a halt.
    restarts: u64,
}

impl Record {
    /// In how many ticks in a row it has been restarted, if `tick` is the last of them.
    pub(crate) fn restarts_up_to(&self, tick: u64) -> u64 {
        if self.start_tick == tick {
            self.restarts
        } else {
            0
        }
    }

    /// A start is a restart if it follows a halt within one tick, or a run that was halted in the
    /// tick in which it started, and that was the last.
    fn count_start(&mut self, tick: u64) {
        let started_on_last_tick = self.start_tick + 1 == tick;
        let is_restart = self.state == State::Halted && (self.tick == tick || started_on_last_tick);
        self.restarts = match (self.start_tick == tick, is_restart) {
            (true, _) => self.restarts.max(is_restart.into()),
            (false, true) if started_on_last_tick => self.restarts + 1,
            (false, _) => is_restart.into(),
        };
        self.start_tick = tick;
    }
}

/// How often a node reached each state.
pub(crate) type Counts = [u64; State::ALL.len()];

#[derive(Clone, Debug)]
pub(crate) struct Tracker {
    pub outline: Outline,
    /// One for each node of the outline.
    pub records: Vec<Record>,
    /// The number of the last tick. The first is 1.
    pub tick: u64,
    /// The steps of the last tick, and of a halt since. Runs nest.
    pub steps: Vec<Step>,
    /// Each with the position of its step.
    pub reasons: Vec<(usize, Reason)>,
    pub notes: Vec<Note>,
    pub time: Option<Time>,
    pub halt: Option<Halt>,
    /// How many of the steps came before a panic that cut the tick or its halt short.
    pub panicked_at: Option<usize>,
    /// The last call.
    pub call: Call,
    pub previous_steps: Vec<Step>,
    pub previous_notes: Vec<Note>,
    pub last_failure: Option<Failure>,
    step_count: u64,
}

impl Tracker {
    pub(crate) fn new<C: ?Sized>(tree: &(impl Behavior<C> + ?Sized)) -> Self {
        let mut tracker = Self {
            outline: Outline::of(tree),
            records: Vec::new(),
            tick: 0,
            steps: Vec::new(),
            reasons: Vec::new(),
            notes: Vec::new(),
            time: None,
            halt: None,
            panicked_at: None,
            call: Call::default(),
            previous_steps: Vec::new(),
            previous_notes: Vec::new(),
            last_failure: None,
            step_count: 0,
        };
        tree.walk(&mut |visit| {
            let node = tracker.locate(visit.path);
            if visit.running {
                tracker.record(node, State::Running, None);
            }
        });
        tracker
    }

    pub(crate) fn begin_tick(&mut self) {
        self.tick += 1;
        mem::swap(&mut self.steps, &mut self.previous_steps);
        mem::swap(&mut self.notes, &mut self.previous_notes);
        self.steps.clear();
        self.reasons.clear();
        self.panicked_at = None;
        self.notes.clear();
        (self.time, self.halt, self.call) = (None, None, Call::default());
    }

    pub(crate) fn begin_halt(&mut self) {
        self.call = Call {
            is_halt: true,
            time: None,
            first_step: self.steps.len(),
            first_note: self.notes.len(),
        };
    }

    pub(crate) fn set_time(&mut self, time: Time) {
        self.call.time = Some(time);
        if !self.call.is_halt {
            self.time = Some(time);
        }
    }

    pub(crate) fn note(&mut self, text: String) {
        let text = match self.notes.len() {
            ..MAX_NOTES => text,
            MAX_NOTES => format!("… notes after the first {MAX_NOTES} of this tick are left out"),
            _ => return,
        };
        let steps_before = self.steps.len();
        self.notes.push(Note { steps_before, text });
    }

    /// Ends the runs that the tree left without a word, as it may after a panic.
    pub(crate) fn tree_is_idle(&mut self) {
        self.for_roots(|tracker, root| tracker.end(root, State::Halted, None));
    }

    /// After a halt, a tree that has not said that it is stopping is idle.
    pub(crate) fn end_halt(&mut self) {
        self.for_roots(|tracker, root| {
            if tracker.records[root].state == State::Running {
                tracker.end(root, State::Halted, None);
            }
        });
    }

    /// Takes the tree's own word for what is left of its runs after a halt. That is stopping.
    pub(crate) fn settle<C: ?Sized>(&mut self, tree: &impl Behavior<C>) {
        if !tree.is_running() {
            return self.tree_is_idle();
        }
        let mut stopped = Vec::new();
        tree.walk(&mut |visit| {
            if !visit.running {
                stopped.push(self.locate(visit.path));
            }
        });
        for node in stopped {
            self.end(node, State::Halted, None);
        }
        self.for_roots(|tracker, root| tracker.stop(root, None));
    }

    fn for_roots(&mut self, mut visit: impl FnMut(&mut Self, NodeId)) {
        for position in 0..self.outline.roots().len() {
            visit(self, self.outline.roots()[position]);
        }
    }

    fn for_children(&mut self, node: NodeId, mut visit: impl FnMut(&mut Self, NodeId)) {
        for position in 0..self.outline.children(node).len() {
            visit(self, self.outline.children(node)[position]);
        }
    }

    fn locate(&mut self, path: bt_runtime::Path<'_>) -> NodeId {
        let node = self.outline.locate(path.nodes());
        if node >= self.records.len() {
            self.records.resize(self.outline.len(), Record::default());
        }
        node
    }

    fn is_in_a_run(&self, node: NodeId) -> bool {
        self.records[node].state.is_in_a_run()
    }

    /// Starts `node` unless it is in a run, and before it any ancestor whose start went unreported.
    fn start(&mut self, node: NodeId) {
        if !self.is_in_a_run(node) {
            if let Some(parent) = self.outline.place(node).parent() {
                self.start(parent.id);
            }
            self.record(node, State::Running, None);
        }
    }

    /// Marks `node` as stopping if it runs, and before it any descendant that still does.
    fn stop(&mut self, node: NodeId, cause: Option<Reason>) {
        if self.records[node].state == State::Running {
            self.for_children(node, |tracker, child| tracker.stop(child, cause));
            self.record(node, State::Stopping, cause);
        }
    }

    /// Ends the run of `node`, and before it that of any descendant whose end went unreported.
    fn end(&mut self, node: NodeId, state: State, cause: Option<Reason>) {
        if self.is_in_a_run(node) {
            self.for_children(node, |tracker, child| {
                tracker.end(child, State::Halted, cause);
            });
            self.record(node, state, cause);
        }
    }

    /// Gives the step that `node` has just taken its reasons.
    fn explain(&mut self, node: NodeId, cause: Option<Reason>) {
        let mut reasons = mem::take(&mut self.records[node].reasons);
        reasons.clear();
        reasons.extend(cause);
        let place = self.outline.place(node);
        match (self.records[node].state, cause) {
            (result @ (State::Succeeded | State::Failed | State::Skipped), _) => {
                blame::explain_result(place, result, &self.records, &mut reasons);
            }
            // A parent that waits for a slow stop may be halted before it can give its result.
            (_, Some(Reason::Ending(by, result))) => {
                if let Some(parent) = place.parent().filter(|parent| parent.id == by) {
                    blame::explain_result(parent, result, &self.records, &mut reasons);
                }
            }
            _ => {}
        }
        let position = self.steps.len();
        (self.reasons).extend(reasons.iter().map(|&reason| (position, reason)));
        self.records[node].reasons = reasons;
    }

    fn record(&mut self, node: NodeId, state: State, cause: Option<Reason>) {
        self.step_count += 1;
        let record = &mut self.records[node];
        let is_interrupted =
            record.state == State::Running && matches!(state, State::Halted | State::Stopping);
        if state == State::Running {
            record.count_start(self.tick);
            record.started = self.step_count;
        } else if record.state == State::Running {
            record.ended = self.step_count;
        }
        record.state = state;
        record.tick = self.tick;
        record.counts[state as usize] += 1;
        record.notes.clear();
        // A node halts its children between the reason for its failure and the failure itself.
        let is_passed_over = |step: &&Step| {
            state == State::Failed && matches!(step.state, State::Halted | State::Stopping)
        };
        let since = self.steps.len() - self.steps.iter().rev().take_while(is_passed_over).count();
        for note in &self.notes {
            if note.steps_before >= since {
                record.notes.push(note.text.clone());
            }
        }

        // `reset` takes no observer, so its halts come with no cause.
        let cause = cause.or(self.call.is_halt.then_some(Reason::Caller));
        self.explain(node, cause.filter(|_| is_interrupted));
        self.steps.push(Step { node, state });
        if self.call.is_halt {
            let first_step = self
                .halt
                .map_or(self.call.first_step, |halt| halt.first_step);
            let time = self.call.time;
            self.halt = Some(Halt { first_step, time });
        }

        let place = self.outline.place(node);
        if state == State::Failed && place.parent().is_none() {
            self.last_failure = Some(Failure::trace(place, &self.records, self.time));
        }
    }
}

impl Observer for Tracker {
    fn observe(&mut self, event: Event<'_>) {
        let Some(state) = State::after(event.change) else {
            return;
        };
        let node = self.locate(event.path);
        let place = self.outline.place(node);
        let cause = event.cause.and_then(|cause| Reason::of_halt(place, cause));
        // A panic, a restored save or a hand-written `Behavior` can leave a start or an end unreported.
        match (state, self.records[node].state) {
            // After a restart an action is started again, and was not halted.
            (State::Running, State::Running) if event.node().role() == Role::Action => {
                self.record(node, State::Running, None);
            }
            (State::Running, _) => {
                self.end(node, State::Halted, None);
                self.start(node);
            }
            (State::Stopping, _) => {
                self.start(node);
                self.stop(node, cause);
            }
            _ => {
                self.start(node);
                self.end(node, state, cause);
            }
        }
    }
}
