//! What a loader has to know about each kind of node.

/// What a node's place says about its other children.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Leaf,
    Decorator,
    /// Those before the running one have finished, and those after it are still to come.
    Steps,
    /// Each position has a meaning of its own, and the first child comes before the others.
    Roles,
    /// A term says which have finished.
    Together,
    /// Every tick begins at the first.
    Reactive,
    /// One runs in place of the others.
    Alternatives,
}

macro_rules! kinds {
    ($($kind:ident $word:literal $family:ident,)*) => {
        /// A save stores the position of a variant, in six bits. New ones go at the end.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Kind { $($kind,)* }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            pub(super) fn word(self) -> &'static str {
                match self { $(Self::$kind => $word,)* }
            }

            pub(super) fn family(self) -> Family {
                match self { $(Self::$kind => Family::$family,)* }
            }
        }
    };
}

kinds! {
    Cond "cond" Leaf,
    Effect "effect" Leaf,
    Action "action" Leaf,
    Task "task" Leaf,
    Subtree "subtree" Leaf,
    Inline "inline" Decorator,
    Success "success" Leaf,
    Failure "failure" Leaf,
    Running "running" Leaf,
    Sleep "sleep" Leaf,
    WaitUntil "wait_until" Leaf,
    Sequence "sequence" Steps,
    Fallback "fallback" Steps,
    ReactiveSequence "reactive_sequence" Reactive,
    ReactiveFallback "reactive_fallback" Alternatives,
    SequenceWithMemory "sequence_with_memory" Steps,
    Parallel "parallel" Together,
    Race "race" Together,
    ParallelAll "parallel_all" Together,
    IfThenElse "if_then_else" Roles,
    WhileDoElse "while_do_else" Roles,
    Switch "switch" Alternatives,
    TryCatch "try_catch" Steps,
    Recovery "recovery" Roles,
    PipelineSequence "pipeline_sequence" Reactive,
    RoundRobin "round_robin" Steps,
    Utility "utility" Alternatives,
    UtilityOnce "utility" Together,
    RandomFallback "random_fallback" Together,
    RandomSequence "random_sequence" Together,
    Control "control" Roles,
    Inverter "inverter" Decorator,
    ForceSuccess "force_success" Decorator,
    ForceFailure "force_failure" Decorator,
    Guard "guard" Decorator,
    SuccessIf "success_if" Decorator,
    FailureIf "failure_if" Decorator,
    SkipIf "skip_if" Decorator,
    PauseWhile "pause_while" Decorator,
    Repeat "repeat" Decorator,
    Retry "retry" Decorator,
    KeepRunningUntilFailure "keep_running_until_failure" Decorator,
    RepeatWhile "repeat_while" Decorator,
    ForEach "for_each" Decorator,
    RunOnce "run_once" Decorator,
    IfSkipped "if_skipped" Decorator,
    OnSuccess "on_success" Decorator,
    OnFailure "on_failure" Decorator,
    OnHalted "on_halted" Decorator,
    Finally "finally" Decorator,
    Timeout "timeout" Decorator,
    Delay "delay" Decorator,
    Cooldown "cooldown" Decorator,
    Rate "rate" Decorator,
}

impl Kind {
    /// Whether its run may hold something, so that a save spells out the name of what it calls.
    pub(super) fn is_named(self) -> bool {
        use Kind::{Action, Control, Finally, Inline, OnHalted, Subtree, Task};
        matches!(
            self,
            Action | Task | Subtree | Inline | Control | OnHalted | Finally
        )
    }

    /// Whether it has both children and a call that tells it from others of its kind.
    pub(super) fn has_a_heading(self) -> bool {
        use Kind::{
            FailureIf, Finally, ForEach, Guard, OnHalted, PauseWhile, RepeatWhile, SkipIf,
            SuccessIf,
        };
        matches!(self, Guard | SuccessIf | FailureIf | SkipIf | PauseWhile)
            || matches!(self, RepeatWhile | ForEach | OnHalted | Finally)
    }

    pub(super) fn remembers(self) -> bool {
        self.remembers_a_child() || matches!(self, Self::RunOnce | Self::Cooldown | Self::Rate)
    }

    pub(super) fn remembers_a_child(self) -> bool {
        matches!(self, Self::SequenceWithMemory | Self::RoundRobin)
    }

    /// Whether a patch may take it from around a running node, since it owes that node nothing.
    pub(super) fn can_be_taken_away(self) -> bool {
        use Kind::{Cooldown, Delay, FailureIf, SkipIf, SuccessIf, Timeout};
        self.is_transparent()
            || matches!(self, SuccessIf | FailureIf | SkipIf)
            || matches!(self, Timeout | Delay | Cooldown)
    }

    /// Whether a patch may put it around a running node, since it has missed nothing by that.
    pub(super) fn can_be_put_around(self) -> bool {
        use Kind::{Cooldown, Fallback, PauseWhile, ReactiveFallback, ReactiveSequence, Sequence};
        self.is_transparent()
            || matches!(self, Sequence | Fallback | Cooldown | PauseWhile)
            || matches!(self, ReactiveSequence | ReactiveFallback | Self::Repeat)
    }

    fn is_transparent(self) -> bool {
        use Kind::{ForceFailure, ForceSuccess, Guard, IfSkipped, Inverter, OnFailure, OnSuccess};
        matches!(self, Inverter | ForceSuccess | ForceFailure | IfSkipped)
            || matches!(self, Guard | OnSuccess | OnFailure | Self::Retry)
    }

    /// How many rounds of a loop are paid for as soon as its run begins.
    pub(super) fn first_round(self) -> u32 {
        u32::from(self != Self::Recovery)
    }
}
