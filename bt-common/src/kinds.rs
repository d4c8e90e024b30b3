//! The table of node kinds: each one's word, the children that it takes, and how it runs them.

use Shape::{Arms, Composite, Decorator, Leaf, Scored};

/// The families of node kinds, for tools that treat a family alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// `cond`.
    Condition,
    /// `effect`.
    Effect,
    /// `action`, `sleep` and `wait_until`: a leaf whose run may take time.
    Action,
    /// `subtree` and `inline`.
    Subtree,
    /// `success`, `failure` and `running`.
    Constant,
    /// A kind that takes any number of children, or a fixed number above one.
    Composite,
    /// A kind that takes one child.
    Decorator,
}

/// The children that a kind takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    Leaf(Role),
    Decorator,
    Composite,
    /// `pattern => node`.
    Arms,
    /// `score => node`.
    Scored(Scores),
    /// Children whose meaning depends on their position: how many, and how to write them.
    Parts {
        min: usize,
        max: usize,
        usage: &'static str,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scores {
    Required,
    Optional,
}

impl Shape {
    pub fn role(self) -> Role {
        match self {
            Self::Leaf(role) => role,
            Self::Decorator => Role::Decorator,
            _ => Role::Composite,
        }
    }
}

const fn parts(min: usize, max: usize, usage: &'static str) -> Shape {
    Shape::Parts { min, max, usage }
}

/// What a node's place says about its other children, which a loader needs after a patch.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Leaf,
    Decorator,
    /// The children before the running one have finished, and those after it are still to come.
    Steps,
    /// Each position has a meaning of its own, and the first child comes before the others.
    Roles,
    /// The children run side by side, or in an order that is not written. A term says which have finished.
    Together,
    /// Every tick begins at the first child.
    Reactive,
    /// One child runs in place of the others.
    Alternatives,
}

pub struct Row {
    pub keyword: Keyword,
    pub word: &'static str,
    pub shape: Shape,
}

/// Makes `Keyword` and `KINDS` from one list, so that neither can lack a kind.
macro_rules! kinds {
    ($($kind:ident $word:literal $shape:expr, $family:ident;)*) => {
        /// The word that a node was written with. The compiler may resolve several to one `Kind`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Keyword { $($kind,)* }

        pub static KINDS: &[Row] = &[
            $(Row { keyword: Keyword::$kind, word: $word, shape: $shape },)*
        ];

        // A loader uses these, so that firmware has none of the parser's columns.
        impl Keyword {
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            pub fn word(self) -> &'static str {
                match self { $(Self::$kind => $word,)* }
            }

            pub fn family(self) -> Family {
                match self { $(Self::$kind => Family::$family,)* }
            }
        }
    };
}

// A save stores the position of a row, in six bits, and a hash of its first name. So new rows go
// at the end, and none is renamed.
kinds! {
    Cond "cond" Leaf(Role::Condition), Leaf;
    Effect "effect" Leaf(Role::Effect), Leaf;
    Action "action" Leaf(Role::Action), Leaf;
    Task "task" Leaf(Role::Action), Leaf;
    Subtree "subtree" Leaf(Role::Subtree), Leaf;
    Inline "inline" Leaf(Role::Subtree), Decorator;
    Success "success" Leaf(Role::Constant), Leaf;
    Failure "failure" Leaf(Role::Constant), Leaf;
    Running "running" Leaf(Role::Constant), Leaf;
    Sleep "sleep" Leaf(Role::Action), Leaf;
    WaitUntil "wait_until" Leaf(Role::Action), Leaf;

    Sequence "sequence" Composite, Steps;
    Fallback "fallback" Composite, Steps;
    ReactiveSequence "reactive_sequence" Composite, Reactive;
    ReactiveFallback "reactive_fallback" Composite, Alternatives;
    SequenceWithMemory "sequence_with_memory" Composite, Steps;
    Parallel "parallel" Composite, Together;
    Race "race" Composite, Together;
    ParallelAll "parallel_all" Composite, Together;
    IfThenElse "if_then_else" parts(2, 3, "if_then_else { test, then, else }"), Roles;
    WhileDoElse "while_do_else" parts(2, 3, "while_do_else { test, do, else }"), Roles;
    Switch "switch" Arms, Alternatives;
    TryCatch "try_catch" parts(2, usize::MAX, "try_catch { step, .., catch }"), Steps;
    Recovery "recovery" parts(2, 2, "recovery(n) { task, repair }"), Roles;
    PipelineSequence "pipeline_sequence" Composite, Reactive;
    RoundRobin "round_robin" Composite, Steps;
    Utility "utility" Scored(Scores::Required), Alternatives;
    // `utility(once)`, which only a save tells from the row above.
    UtilityOnce "utility" Scored(Scores::Required), Together;
    RandomFallback "random_fallback" Scored(Scores::Optional), Together;
    RandomSequence "random_sequence" Scored(Scores::Optional), Together;
    Control "control" Composite, Roles;

    Inverter "inverter" Decorator, Decorator;
    ForceSuccess "force_success" Decorator, Decorator;
    ForceFailure "force_failure" Decorator, Decorator;
    Guard "guard" Decorator, Decorator;
    SuccessIf "success_if" Decorator, Decorator;
    FailureIf "failure_if" Decorator, Decorator;
    SkipIf "skip_if" Decorator, Decorator;
    PauseWhile "pause_while" Decorator, Decorator;
    Repeat "repeat" Decorator, Decorator;
    Retry "retry" Decorator, Decorator;
    KeepRunningUntilFailure "keep_running_until_failure" Decorator, Decorator;
    RepeatWhile "repeat_while" Decorator, Decorator;
    ForEach "for_each" Decorator, Decorator;
    RunOnce "run_once" Decorator, Decorator;
    IfSkipped "if_skipped" Decorator, Decorator;
    OnSuccess "on_success" Decorator, Decorator;
    OnFailure "on_failure" Decorator, Decorator;
    OnHalted "on_halted" Decorator, Decorator;
    Finally "finally" Decorator, Decorator;
    Timeout "timeout" Decorator, Decorator;
    Delay "delay" Decorator, Decorator;
    Cooldown "cooldown" Decorator, Decorator;
    Rate "rate" Decorator, Decorator;
}

impl Keyword {
    /// Whether a node of this kind knows something between its runs.
    pub fn remembers(self) -> bool {
        self.remembers_a_child() || matches!(self, Self::RunOnce | Self::Cooldown | Self::Rate)
    }

    pub fn remembers_a_child(self) -> bool {
        matches!(self, Self::SequenceWithMemory | Self::RoundRobin)
    }
}
