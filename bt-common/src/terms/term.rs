//! The terms of a save.

/// One thing that a node knows.
///
/// A text format stores the name of a variant and a binary one its position, so neither may ever
/// change. New variants go at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Term {
    // Places.
    Running,
    ToStart,
    ToStartAgain,
    HoldsSuccess,
    HoldsFailure,
    HoldsSkip,
    Sleeping,
    Watching,
    BetweenRounds,
    BeforeChild(u32),
    Blocked,

    // Flags.
    Stopping,
    Finished,
    Tried,
    AnyUnskipped,
    Paused,
    BeginsAgain,
    GaveResult,
    HasRun,
    HasFailed,

    // Counts.
    RoundsLeft(u32),
    RepairsLeft(u32),
    Successes(u32),
    Failures(u32),
    Skips(u32),
    NextChild(u32),

    // Timers on a `Clock`.
    EndsAt(Time),
    NeverEnds,
    TimeLeft(Time),
    Overdue(Time),

    // Timers on a `WrappingClock`.
    EndsAtCount(u32),
    CountsLeft(u32),
    Length(u32),
}

impl Term {
    pub fn is_place(self) -> bool {
        matches!(
            self,
            Self::Running
                | Self::ToStart
                | Self::ToStartAgain
                | Self::Sleeping
                | Self::Watching
                | Self::BetweenRounds
                | Self::BeforeChild(_)
                | Self::Blocked
        ) || self.holds_a_result()
    }

    pub fn holds_a_result(self) -> bool {
        matches!(
            self,
            Self::HoldsSuccess | Self::HoldsFailure | Self::HoldsSkip
        )
    }

    pub fn is_of_an_exact_timer(self) -> bool {
        matches!(
            self,
            Self::EndsAt(_) | Self::NeverEnds | Self::TimeLeft(_) | Self::Overdue(_)
        )
    }

    pub fn is_of_a_wrapping_timer(self) -> bool {
        matches!(
            self,
            Self::EndsAtCount(_) | Self::CountsLeft(_) | Self::Length(_)
        )
    }

    pub fn is_like(self, other: Self) -> bool {
        core::mem::discriminant(&self) == core::mem::discriminant(&other)
    }

    pub fn count_mut(&mut self) -> Option<&mut u32> {
        match self {
            Self::RoundsLeft(count)
            | Self::RepairsLeft(count)
            | Self::Successes(count)
            | Self::Failures(count)
            | Self::Skips(count)
            | Self::NextChild(count) => Some(count),
            _ => None,
        }
    }
}

/// A `Duration`: the high and the low half of its seconds, and its nanoseconds. Many readers of
/// JSON hold a number as an `f64`, which would round a `u64`.
pub type Time = (u32, u32, u32);
