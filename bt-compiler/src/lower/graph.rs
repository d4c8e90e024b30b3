//! The one thing that every kind lowers to: a node is a small graph of steps.
//!
//! A step runs a child, tests something, changes something, halts something, or waits.
//! `sequence { a, b }` is three steps: begin the run; run `a`, and on success go on; run `b`. Every
//! other result ends the node. `reactive_sequence { a, b }` is the same, except that a later tick
//! begins at `a` again, and so a step that halts `b` comes before the end.

use std::ops::Range;
use std::time::Duration;

use super::state::{CounterId, Keys, Place, TimerId};
use crate::arena::{Arena, id};
use crate::outcome::{ByOutcome, Outcome};
use crate::request::Request;
use crate::resolve::{Amount, CallId, NodeId};

id! {
    /// A step's successors are made before it, so the numbers run against the order of execution.
    StepId
}

id!(WayId);

pub(crate) struct Graph {
    pub(crate) steps: Arena<StepId, Step>,
    /// How many of the steps the node's rule wrote. The others halt its children before it ends.
    pub(super) rule_steps: usize,
    /// The numbers of the steps that halt its children before it gives a result, with that result.
    pub(crate) endings: Vec<(Range<usize>, Outcome)>,
    /// Where a tick enters the node while it is idle.
    pub(crate) start: Next,
    /// Where a tick enters it while it is running, unless it is at one of its own waits.
    pub(crate) resume: Next,
    /// Halted before the node comes to rest at one of its own places. This is pre-emption.
    pub(crate) on_rest: Vec<Halt>,
    /// Done when the node is halted, after its children are.
    pub(crate) on_halt: Vec<Op>,
    /// Done after `on_halt`, once nothing below is stopping.
    pub(crate) on_stop: Vec<Op>,
    pub(crate) on_pause: OnPause,
    /// 1 or 2 once its action has succeeded or failed while a pause was stopping it.
    pub(crate) result_in_pause: Option<CounterId>,
    /// The action, the subtree or the control that the node calls.
    pub(crate) work: Option<CallId>,
    /// Whether `after_restart` makes `work` start again.
    pub(crate) restarts: bool,
    pub(crate) overlap: Overlap,
    /// Whether the node succeeds only once every child has succeeded or been skipped.
    pub(crate) needs_all: bool,
    /// A timer that must outlast this node's run, and that its parent therefore takes over.
    pub(super) lends: Option<TimerId>,
}

/// A node that fails, to build on.
impl Default for Graph {
    fn default() -> Self {
        Self {
            steps: Arena::default(),
            rule_steps: 0,
            endings: Vec::new(),
            start: Next::End(Outcome::Failure),
            resume: Next::Resting,
            on_rest: Vec::new(),
            on_halt: Vec::new(),
            on_stop: Vec::new(),
            on_pause: OnPause::StandStill,
            result_in_pause: None,
            work: None,
            restarts: false,
            overlap: Overlap::Never,
            needs_all: false,
            lends: None,
        }
    }
}

impl Graph {
    /// Whether a halt of the node calls a hook.
    pub(crate) fn has_halt_hook(&self) -> bool {
        self.on_stop.iter().any(|op| matches!(op, Op::Hook(_)))
    }

    /// The steps that a later tick can come to before it has resumed whatever was running.
    pub(crate) fn revisited(&self) -> Arena<StepId, bool> {
        let (mut revisited, mut pending) = (self.steps.map(|_| false), vec![self.resume]);
        while let Some(next) = pending.pop() {
            if let Next::Step(step) = next
                && !std::mem::replace(&mut revisited[step], true)
            {
                pending.extend(self.steps[step].targets());
            }
        }
        revisited
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    Step(StepId),
    /// Give this result to the parent.
    End(Outcome),
    /// Go on with the child or the call that returned `Running` on the last tick.
    Resting,
}

#[derive(Clone)]
pub(crate) enum Step {
    /// The node's run begins.
    Begin(Next),
    /// Tick a child, starting it if it is idle.
    Child {
        child: NodeId,
        on: ByOutcome<Next>,
        /// Where to go instead for one result, if it comes in the tick in which the child started.
        at_once: Option<(Outcome, Next)>,
    },
    Branch {
        test: Test,
        yes: Next,
        no: Next,
    },
    Do {
        op: Op,
        then: Next,
    },
    Choose {
        by: Chooser,
        targets: Vec<Next>,
    },
    Halt {
        halt: Halt,
        then: Next,
    },
    /// Halts the rivals that are to be halted first, before each call that *acts*: that of an effect, a
    /// hook, an action or a subtree.
    MakeWay {
        halts: Vec<Halt>,
        /// A hook does not wait for those to stop, and every other call does.
        for_hook: bool,
        then: Next,
    },
    /// Rest at a place, and go on in the first later tick in which the wait is over.
    Wait {
        place: Place,
        until: Until,
        /// What the tick that comes here returns: `Running` or `Waiting`.
        gives: Outcome,
        then: Next,
    },
    /// An action or a subtree, whose result is the node's.
    Work(CallId),
    /// A control, which may do anything with the children.
    Control {
        call: CallId,
        on: ByOutcome<Next>,
        /// How it halts each child.
        halts: Vec<Halt>,
        /// Set when a child gives `Waiting`. No child is ticked while it is.
        waited: Option<CounterId>,
        /// Unless this is set, the control is told of a halt once its children have stopped.
        gave_result: Option<CounterId>,
    },
    /// The head of a loop.
    Goto(Next),
}

impl Step {
    /// Everywhere that the step names, whether or not it can get there.
    pub(crate) fn targets(&self) -> Vec<Next> {
        let mut targets = Vec::new();
        self.clone().redirect(|next| {
            targets.push(next);
            next
        });
        targets
    }

    pub(super) fn redirect(&mut self, mut replacement: impl FnMut(Next) -> Next) {
        let mut replace = |next: &mut Next| *next = replacement(*next);
        match self {
            Self::Child { on, at_once, .. } => {
                let at_once = at_once.iter_mut().map(|(_, next)| next);
                on.values_mut().chain(at_once).for_each(replace);
            }
            Self::Control { on, .. } => on.values_mut().for_each(replace),
            Self::Branch { yes, no, .. } => [yes, no].into_iter().for_each(replace),
            Self::Choose { targets, .. } => targets.iter_mut().for_each(replace),
            Self::Begin(then)
            | Self::Do { then, .. }
            | Self::Halt { then, .. }
            | Self::MakeWay { then, .. }
            | Self::Wait { then, .. }
            | Self::Goto(then) => replace(then),
            Self::Work(_) => {}
        }
    }
}

/// Halts whichever of some neighbouring children are running, left to right.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Halt {
    pub(crate) parent: NodeId,
    /// Positions among the parent's children.
    pub(crate) children: Range<usize>,
    /// A hook acts, so if this halt could call one while a rival runs, that rival is halted first.
    pub(crate) after_way_for: Option<WayId>,
}

#[derive(Clone, Copy)]
pub(crate) enum Test {
    Holds(CallId),
    /// Runs an effect.
    Succeeds(CallId),
    /// Whether a call answers a request with success.
    Answers(CallId, Request),
    IsOver(TimerId),
    /// Takes one from a counter, unless it is at zero.
    Spend(CounterId),
    Equals(CounterId, u32),
    /// Whether an earlier tick of this run has been to where `yes` leads. A proof about a whole run
    /// learns nothing from coming there again, and so follows only `no`.
    Revisits(Trace),
    IsRunning(NodeId),
    /// Whether an action at or below a node is stopping.
    IsStopping(NodeId),
    /// Whether an action in the node's `waits_for` is stopping.
    RivalIsStopping,
}

/// What shows that a run has been somewhere.
#[derive(Clone, Copy)]
pub(crate) enum Trace {
    AtLeast(CounterId, u32),
    IsRunning(NodeId),
}

#[derive(Clone, Copy)]
pub(crate) enum Op {
    Set(CounterId, u32),
    Copy {
        from: CounterId,
        to: CounterId,
    },
    /// Sets a counter to a count that the user's code gives.
    Load(CounterId, CallId),
    /// Sets one of some [`Keys`] from a score.
    Score(CounterId, Amount<f32>),
    /// Adds an inertia to the score in a key, and has it win ties.
    Favour(CounterId, Amount<f32>),
    Time(TimerId, TimeOp),
    /// Runs an effect, and ignores its result.
    Hook(CallId),
    /// Asks a call to make or to drop its value.
    Tell(CallId, Request),
    /// Makes each running node below this one do what its `on_pause` says.
    Pause,
    /// Lets the timers that stood still go on.
    Unpause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeOp {
    /// Ends the wait this long from now.
    Begin(Amount<Duration>),
    /// Moves the end of a wait that is over by whole periods, to the first one after now.
    Advance(Amount<Duration>),
    /// If the wait is over, moves its end by whole periods to the last one that is not after now.
    /// A wrapping clock would otherwise come round to an old end again.
    KeepUp(Amount<Duration>),
    /// Disarms a timer whose wait is over, for the same reason.
    Expire,
    /// Makes the wait over.
    End,
    /// Keeps the time that is left in place of the end, and the other way round.
    Freeze,
    Thaw,
}

#[derive(Clone, Copy)]
pub(crate) enum Chooser {
    Arm(CallId),
    /// A counter that outlives the run. A value is possible only if it is 0 or some step sets it.
    Memory(CounterId),
    /// A choice by `RunningChild`, `Highest` or `Drawn` has a target for each child, and then one for
    /// none.
    RunningChild,
    Highest(Keys),
    Drawn(Keys, CallId),
}

#[derive(Clone, Copy)]
pub(crate) enum Until {
    NextTick,
    /// The test gives this answer.
    Gives(Test, bool),
    Never,
}

/// What a running node does when a `pause_while` above it begins to pause.
#[derive(Clone, Copy)]
pub(crate) enum OnPause {
    /// The node's timers stand still, and its children are paused.
    StandStill,
    /// As `StandStill`, unless this counter says that the node has paused its children itself.
    Unless(CounterId),
    /// As `StandStill`, but the node sets this counter, and thaws what is below it when it is next
    /// ticked.
    UntilTicked(CounterId),
    /// The node is halted, and goes to this wait.
    HaltAndWait(StepId),
}

/// Whether one child may be ticked while another is in a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    Never,
    /// An earlier child is ticked while a later one runs, and displaces it unless it `passes`.
    Preempts {
        passes: Outcome,
        halt_first: bool,
    },
    /// Any child is ticked while another runs, and displaces it unless it fails.
    Contends {
        halt_first: bool,
    },
    /// The first child is ticked while a later one runs, and the two may stay running.
    TestBesideBranch,
    /// All run together, and a child that has finished is not ticked again.
    Parallel,
    /// Any child may be ticked while any other runs.
    Free,
}

impl Overlap {
    pub(crate) fn preempts(self) -> bool {
        matches!(self, Self::Preempts { .. })
    }

    /// Whether a later child can displace an earlier one too.
    pub(crate) fn contends(self) -> bool {
        matches!(self, Self::Contends { .. })
    }

    /// Whether children can be left running side by side, given which of them have a place.
    pub(super) fn forks(self, mut rests: impl Iterator<Item = bool>) -> bool {
        match self {
            Self::Never | Self::Preempts { .. } | Self::Contends { .. } => false,
            Self::TestBesideBranch => rests.next() == Some(true),
            Self::Parallel | Self::Free => true,
        }
    }
}
