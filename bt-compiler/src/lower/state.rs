//! All that a tree knows between two steps: places, counters and timers, each with a name.
//!
//! A name says what a piece of state means. `plan` decides how many bits it takes, and where.

use std::time::Duration;

use crate::arena::id;
use crate::outcome::Outcome;
use crate::resolve::{Amount, Clock, NodeId};

id!(CounterId);
id!(TimerId);

/// A spot at which a node can be left when a tick returns `Running`. A node has each at most once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Place {
    /// A leaf or a control that a pause has halted, or that had to wait before it could start. Its
    /// parent takes it to be running, but it is not in a run.
    Dormant,
    /// The node has this result, and waits for what it halted to stop.
    Holding(Outcome),
    /// An action or a subtree, or a node whose children run together.
    Working,
    /// An action after `after_restart`. Its next tick is a `start`, but it is in a run, and so is
    /// owed a `halt`.
    Restarting,
    /// A control that has given its result, while what it left running is halted. If that panics,
    /// the rest must still be halted, and the control must not. No tick ends here.
    Finishing,
    /// For a duration.
    Sleeping,
    /// For a condition.
    Watching,
    BetweenRounds,
    /// Before the child at this position.
    BeforeChild(usize),
    /// For another branch to stop.
    Blocked,
    Forever,
}

pub(crate) struct Counter {
    /// No two counters have the same `node` and `name`.
    pub(crate) node: NodeId,
    pub(crate) name: CounterName,
    /// The node that its lifetime goes by, which is `node` or its parent.
    pub(crate) owner: NodeId,
    pub(crate) lifetime: Lifetime,
    pub(crate) max: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CounterName {
    // Budgets, which count down.
    RoundsLeft,
    RepairsLeft,
    SuccessesLeft,
    FailuresLeft,
    SkipsLeft,
    TurnsLeftInRun,
    TurnsLeftInTick,

    // Other numbers.
    /// The child that the next run begins with.
    NextChild,
    /// 0 until the child has finished, and then which result to give.
    Result,
    /// The furthest child that the run has come to, counting only those that can run.
    Furthest,
    /// The score of the child at this position.
    Key(usize),

    // Flags, which are 1 for yes and 0 for no.
    AnyUnskipped,
    AllSkipped,
    AnyRunning,
    Finished(usize),
    Tried(usize),
    /// The timers below the node stand still.
    Paused,
    /// A `timeout`'s child has had to wait, so the limit counts from the next tick.
    BeginsAgain,
    /// The round of a `for_each` began in this tick.
    RoundIsNew,
    /// In this tick, a child of a control has had to wait for a slow stop.
    Waited,
    GaveResult,
    /// The node's timer is in use. A wrapping clock has no moment that is always past.
    Armed,
    /// Stands for what a node with a mistake in it would have tested.
    Unknown,
}

/// A counter for each child, which holds the bits of its score, or 0 once the child has been tried.
#[derive(Clone, Copy)]
pub(crate) struct Keys {
    pub(crate) first: CounterId,
    pub(crate) count: usize,
}

impl Keys {
    pub(crate) fn of(self, position: usize) -> CounterId {
        CounterId(self.first.0 + position)
    }
}

/// The moment at which a wait ends. A node has at most one.
pub(crate) struct Timer {
    pub(crate) node: NodeId,
    /// The node that its lifetime goes by, which is `node` or its parent.
    pub(crate) owner: NodeId,
    pub(crate) lifetime: Lifetime,
    pub(crate) clock: Clock,
    pub(crate) length: Amount<Duration>,
    /// The flag that says a wait has begun, for a timer that may be tested before then.
    pub(crate) armed: Option<CounterId>,
    /// How far the end is moved on once it has passed, so that a wrapping clock cannot come round to
    /// it.
    pub(crate) keeps_up_by: Amount<Duration>,
}

impl Timer {
    pub(crate) fn is_computed(&self) -> bool {
        matches!(self.length, Amount::Computed(_))
    }

    pub(crate) fn bytes(&self) -> usize {
        match self.clock {
            // Seconds and nanoseconds, so that a wait is exact for every `Duration`.
            Clock::Exact => 12,
            // No compiler can hold such a length to the range of the clock, so it counts laps too.
            Clock::Wrapping if self.is_computed() => 8,
            Clock::Wrapping => 4,
        }
    }
}

/// How long a counter or a timer must keep its value. `Tree` and `Stop` start from zero, and a rule
/// must set the others before it reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lifetime {
    Tick,
    /// While the node is at this place, when none of its children is running.
    At(Place),
    Run,
    /// Until the tree is reset.
    Tree,
    /// Also through a reset, after which actions may still be stopping.
    Stop,
}
