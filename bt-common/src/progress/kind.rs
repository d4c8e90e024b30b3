//! What a save spells out for each kind of node, and what a patch may do to it.

use crate::kinds::Keyword;

impl Keyword {
    /// Whether the run of such a node may hold something, so that a save spells out the name of what it calls.
    pub(super) fn is_named(self) -> bool {
        use Keyword::{Action, Control, Finally, Inline, OnHalted, Subtree, Task};
        matches!(
            self,
            Action | Task | Subtree | Inline | Control | OnHalted | Finally
        )
    }

    /// Whether such a node has both children and a call that tells it from others of its kind.
    pub(super) fn has_a_heading(self) -> bool {
        use Keyword::{
            FailureIf, Finally, ForEach, Guard, OnHalted, PauseWhile, RepeatWhile, SkipIf,
            SuccessIf,
        };
        matches!(self, Guard | SuccessIf | FailureIf | SkipIf | PauseWhile)
            || matches!(self, RepeatWhile | ForEach | OnHalted | Finally)
    }

    /// Whether a patch may take this kind from around a running node, since it owes that node nothing.
    pub(super) fn can_be_taken_away(self) -> bool {
        use Keyword::{Cooldown, Delay, FailureIf, SkipIf, SuccessIf, Timeout};
        self.is_transparent()
            || matches!(self, SuccessIf | FailureIf | SkipIf)
            || matches!(self, Timeout | Delay | Cooldown)
    }

    /// Whether a patch may put this kind around a running node, since it has missed nothing by that.
    pub(super) fn can_be_put_around(self) -> bool {
        use Keyword::{
            Cooldown, Fallback, PauseWhile, ReactiveFallback, ReactiveSequence, Sequence,
        };
        self.is_transparent()
            || matches!(self, Sequence | Fallback | Cooldown | PauseWhile)
            || matches!(self, ReactiveSequence | ReactiveFallback | Self::Repeat)
    }

    fn is_transparent(self) -> bool {
        use Keyword::{
            ForceFailure, ForceSuccess, Guard, IfSkipped, Inverter, OnFailure, OnSuccess,
        };
        matches!(self, Inverter | ForceSuccess | ForceFailure | IfSkipped)
            || matches!(self, Guard | OnSuccess | OnFailure | Self::Retry)
    }

    /// How many rounds of a loop are paid for as soon as its run begins.
    pub(super) fn first_round(self) -> u32 {
        u32::from(self != Self::Recovery)
    }
}
