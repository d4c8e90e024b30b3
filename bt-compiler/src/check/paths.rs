//! Every way that execution can go, as one graph over the whole tree.
//!
//! For `#[guarded_by]` a path is one tick, which may begin by resuming. For `#[after]` a path is one
//! run of the tree, in which an action leads straight to each of its results. Counters and clocks
//! are ignored, so there are more paths than can happen, and never fewer.

use crate::arena::{Arena, id};
use crate::lower::{Chooser, Machine, Next, OnPause, Place, Step, StepId, Test, Until};
use crate::outcome::{ByOutcome, Outcome};
use crate::resolve::{CallId, NodeId, Period, ROOT, Tree};

id!(PointId);

pub(super) struct Paths {
    pub(super) points: Arena<PointId, Point>,
    pub(super) nodes: Arena<NodeId, NodePoints>,
    pub(super) origins: Vec<PointId>,
}

#[derive(Default)]
pub(super) struct Point {
    pub(super) edges: Vec<Edge>,
    /// If not empty, the point is reached once all of these have been.
    pub(super) awaits: Vec<PointId>,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) to: PointId,
    pub(super) event: Option<Event>,
}

/// What is worth telling about an edge.
#[derive(Clone, Copy)]
pub(super) enum Event {
    Checked {
        condition: CallId,
        held: bool,
    },
    Worked {
        node: NodeId,
        outcome: Outcome,
    },
    /// A later tick goes straight to a running child.
    Resumed {
        node: NodeId,
        child: NodeId,
    },
    /// A later tick comes to one of a node's own waits.
    Woke(NodeId, Place),
    /// A run begins in the middle, because of an earlier one.
    Remembered(NodeId),
    /// A child that was dealt with on an earlier tick is not waited for.
    PassedOver(NodeId),
    Controlled {
        node: NodeId,
        child: NodeId,
    },
    /// A node with a mistake in it, which gets the benefit of the doubt.
    Unknown,
}

/// Where paths enter a node, and where they leave it with each result.
#[derive(Clone, Copy)]
pub(super) struct NodePoints {
    pub(super) start: PointId,
    pub(super) resume: PointId,
    pub(super) ends: ByOutcome<PointId>,
}

pub(super) fn build(period: Period, tree: &Tree, machine: &Machine) -> Paths {
    let mut points = Arena::default();
    let mut point = || points.push(Point::default());
    let nodes = tree.nodes.map(|_| NodePoints {
        start: point(),
        resume: point(),
        ends: ByOutcome::from_fn(|_| point()),
    });
    let mut origins = vec![nodes[ROOT].start];
    if period == Period::Tick && machine.nodes[ROOT].can(Outcome::Running) {
        origins.push(nodes[ROOT].resume);
    }

    let mut paths = Paths {
        points,
        nodes,
        origins,
    };
    for (node, flow) in machine.reachable() {
        let steps = flow
            .graph
            .steps
            .map(|_| paths.points.push(Point::default()));
        let (resting, own) = (paths.points.push(Point::default()), paths.nodes[node]);
        EdgeAdder {
            paths: &mut paths,
            period,
            tree,
            machine,
            node,
            own,
            steps,
            resting,
        }
        .add_all();
    }
    paths
}

/// Adds the edges of one node.
struct EdgeAdder<'a> {
    paths: &'a mut Paths,
    period: Period,
    tree: &'a Tree,
    machine: &'a Machine,
    node: NodeId,
    own: NodePoints,
    steps: Arena<StepId, PointId>,
    resting: PointId,
}

impl EdgeAdder<'_> {
    fn add_all(&mut self) {
        let flow = &self.machine.nodes[self.node];
        let unknown = flow.notes.is_mistake.then_some(Event::Unknown);
        self.route(self.own.start, flow.graph.start, unknown);
        match self.period {
            Period::Tick => self.route(self.own.resume, flow.graph.resume, unknown),
            Period::Run => {
                for outcome in [Outcome::Running, Outcome::Waiting] {
                    self.route(self.own.ends[outcome], flow.graph.resume, None);
                }
            }
        }
        let revisited = flow.graph.revisited();
        for (id, step) in flow.steps() {
            self.step(self.steps[id], step, revisited[id]);
        }
        let covers_the_run = self.period == Period::Run || !flow.can(Outcome::Running);
        if covers_the_run && flow.graph.needs_all {
            self.await_all_children();
        }
    }

    fn step(&mut self, here: PointId, step: &Step, revisited: bool) {
        let node = self.node;
        match *step {
            Step::Child { child, on, at_once } => {
                let (below, flow) = (self.paths.nodes[child], &self.machine.nodes[child]);
                self.edge(here, below.start, None);
                if self.period == Period::Tick && flow.can(Outcome::Running) {
                    self.edge(
                        self.resting,
                        below.resume,
                        Some(Event::Resumed { node, child }),
                    );
                    if revisited {
                        self.edge(here, below.resume, None);
                    }
                }
                let routes = flow
                    .possible
                    .outcomes
                    .members()
                    .map(|outcome| (outcome, on[outcome]));
                for (outcome, next) in routes.chain(at_once) {
                    self.route(below.ends[outcome], next, None);
                }
            }
            Step::Branch { test, yes, no } => self.branch(here, test, [(true, yes), (false, no)]),
            Step::Choose { by, ref targets } => {
                for (value, &next) in targets.iter().enumerate() {
                    self.route(
                        here,
                        next,
                        (matches!(by, Chooser::Memory(_)) && value > 0)
                            .then_some(Event::Remembered(node)),
                    );
                }
            }
            Step::Begin(then)
            | Step::Do { then, .. }
            | Step::Halt { then, .. }
            | Step::MakeWay { then, .. }
            | Step::Goto(then) => self.route(here, then, None),
            Step::Wait {
                place,
                until,
                gives,
                then,
            } => {
                self.route(here, Next::End(gives), None);
                let later = self.paths.points.push(Point::default());
                match self.period {
                    Period::Run => self.edge(here, later, None),
                    Period::Tick => {
                        self.edge(self.own.resume, later, Some(Event::Woke(node, place)));
                    }
                }
                let running = Next::End(Outcome::Running);
                match until {
                    Until::NextTick => self.route(later, then, None),
                    Until::Gives(test, answer) => {
                        self.branch(later, test, [(answer, then), (!answer, running)]);
                    }
                    Until::Never => self.route(later, running, None),
                }
            }
            Step::Work(_) => self.work(here, ByOutcome::from_fn(Next::End)),
            Step::Control { on, .. } => self.work(here, on),
        }
    }

    fn branch(&mut self, here: PointId, test: Test, ways: [(bool, Next); 2]) {
        let node = self.node;
        for (passed, next) in ways {
            let outcome = if passed {
                Outcome::Success
            } else {
                Outcome::Failure
            };
            let event = match test {
                Test::Holds(condition) => Some(Event::Checked {
                    condition,
                    held: passed,
                }),
                Test::Succeeds(_) => Some(Event::Worked { node, outcome }),
                Test::Revisits(..) if passed && self.period == Period::Run => continue,
                Test::Revisits(..) if passed => Some(Event::PassedOver(node)),
                _ => None,
            };
            self.route(here, next, event);
        }
    }

    fn work(&mut self, here: PointId, on: ByOutcome<Next>) {
        let node = self.node;
        self.edge(self.resting, here, None);
        for outcome in Outcome::STATUSES {
            self.route(here, on[outcome], Some(Event::Worked { node, outcome }));
        }
        if let (OnPause::HaltAndWait(wait), Period::Run) =
            (self.machine.nodes[node].graph.on_pause, self.period)
        {
            self.route(here, Next::Step(wait), None);
        }
        for &child in &self.tree.nodes[node].children {
            let below = self.paths.nodes[child];
            let event = Some(Event::Controlled { node, child });
            self.edge(here, below.start, event);
            if self.period == Period::Tick && self.machine.nodes[child].can(Outcome::Running) {
                self.edge(here, below.resume, event);
            }
        }
    }

    /// The success of a `parallel` comes after that of each child, though no one path shows it.
    fn await_all_children(&mut self) {
        let passed = self.tree.nodes[self.node].children.iter().map(|&child| {
            let passed = self.paths.points.push(Point::default());
            self.edge(passed, self.own.ends[Outcome::Success], None);
            for outcome in [Outcome::Success, Outcome::Skipped] {
                self.edge(self.paths.nodes[child].ends[outcome], passed, None);
            }
            passed
        });
        let passed = passed.collect();
        self.paths.points[self.own.ends[Outcome::Success]].awaits = passed;
    }

    fn route(&mut self, from: PointId, next: Next, event: Option<Event>) {
        let to = match next {
            _ if !self.machine.nodes[self.node].possible.contains(next) => return,
            Next::Step(step) => self.steps[step],
            Next::End(outcome) => self.own.ends[outcome],
            // Within a run, a child that is resumed has been followed to its results already.
            Next::Resting if self.period == Period::Run => return,
            Next::Resting => self.resting,
        };
        self.edge(from, to, event);
    }

    fn edge(&mut self, from: PointId, to: PointId, event: Option<Event>) {
        self.paths.points[from].edges.push(Edge { to, event });
    }
}
