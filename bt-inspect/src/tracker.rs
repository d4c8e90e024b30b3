//! The observer inside an `Inspector`. Every report is read off what it keeps.

use std::mem;

use bt_runtime::{Behavior, Event, Observer};

use crate::outline::NodeId;
use crate::{Failure, Outline, State};

/// The start of a run if `state` is `Running`, and otherwise its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub node: NodeId,
    pub state: State,
}

/// What is known of one node.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Record {
    pub state: State,
    /// The tick in which it reached that state.
    pub tick: u64,
    /// When its last run started and ended, counted in steps of the whole tree.
    pub started: u64,
    pub ended: u64,
    pub counts: Counts,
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
    /// The steps of the last tick, and of a halt since. Each start has one end, and runs nest.
    pub steps: Vec<Step>,
    /// Where in `steps` the last call of `tick` or `halt` began.
    pub call_start: usize,
    pub previous_steps: Vec<Step>,
    pub last_failure: Option<Failure>,
    step_count: u64,
}

impl Tracker {
    pub(crate) fn new<C: ?Sized>(tree: &impl Behavior<C>) -> Self {
        let mut tracker = Self {
            outline: Outline::of(tree),
            records: Vec::new(),
            tick: 0,
            steps: Vec::new(),
            call_start: 0,
            previous_steps: Vec::new(),
            last_failure: None,
            step_count: 0,
        };
        tree.walk(&mut |visit| {
            let node = tracker.locate(visit.path);
            if visit.running {
                tracker.record(node, State::Running);
            }
        });
        tracker
    }

    pub(crate) fn begin_tick(&mut self) {
        self.tick += 1;
        mem::swap(&mut self.steps, &mut self.previous_steps);
        self.steps.clear();
        self.call_start = 0;
    }

    pub(crate) fn begin_halt(&mut self) {
        self.call_start = self.steps.len();
    }

    /// Ends the runs that the tree left without a word, as it may after a panic.
    pub(crate) fn tree_is_idle(&mut self) {
        for position in 0..self.outline.roots().len() {
            self.end(self.outline.roots()[position], State::Halted);
        }
    }

    fn locate(&mut self, path: bt_runtime::Path<'_>) -> NodeId {
        let node = self.outline.locate(path.nodes());
        self.records.resize(self.outline.len(), Record::default());
        node
    }

    fn is_running(&self, node: NodeId) -> bool {
        self.records[node].state == State::Running
    }

    /// Starts `node` unless it runs, and before it any ancestor whose start went unreported.
    fn start(&mut self, node: NodeId) {
        if !self.is_running(node) {
            if let Some(parent) = self.outline.place(node).parent() {
                self.start(parent.id);
            }
            self.record(node, State::Running);
        }
    }

    /// Ends `node` if it runs, and before it any descendant whose end went unreported.
    fn end(&mut self, node: NodeId, state: State) {
        if self.is_running(node) {
            for position in 0..self.outline.children(node).len() {
                self.end(self.outline.children(node)[position], State::Halted);
            }
            self.record(node, state);
        }
    }

    fn record(&mut self, node: NodeId, state: State) {
        self.step_count += 1;
        self.steps.push(Step { node, state });

        let record = &mut self.records[node];
        record.state = state;
        record.tick = self.tick;
        record.counts[state as usize] += 1;
        match state {
            State::Running => record.started = self.step_count,
            _ => record.ended = self.step_count,
        }

        let place = self.outline.place(node);
        if state == State::Failed && place.parent().is_none() {
            self.last_failure = Some(Failure::trace(place, &self.records));
        }
    }
}

impl Observer for Tracker {
    fn observe(&mut self, event: Event<'_>) {
        let Some(state) = State::after(event.change) else {
            return;
        };
        let node = self.locate(event.path);
        // A panic, or a hand-written `Behavior`, can leave a start or an end unreported.
        if state == State::Running {
            self.end(node, State::Halted);
            self.start(node);
        } else {
            self.start(node);
            self.end(node, state);
        }
    }
}
