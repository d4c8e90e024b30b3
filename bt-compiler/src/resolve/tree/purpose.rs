//! What a piece of the user's Rust is for, and one table of all that depends on it.

use proc_macro2::TokenStream;

use crate::ast::Fragment;

pub(crate) enum Purpose {
    Condition,
    Effect,
    Action,
    /// Gives the future of a `task`.
    Task(FutureHome),
    Subtree,
    /// Holds the leaves of an inline tree, and takes all their calls.
    Inline,
    Control,
    /// Gives what a `for_each` iterates over.
    Items,
    Count,
    Duration,
    /// A child's score or weight.
    Score,
    /// Picks an arm of a `switch`, by each one's pattern and guard.
    Selector {
        arms: Vec<TokenStream>,
        writes: bool,
    },
}

/// Where a `task` keeps its future.
pub(crate) enum FutureHome {
    Box,
    /// The option `local`.
    LocalBox,
    /// The option `storage = value`. An item knows the type of that value.
    Storage {
        value: Box<Fragment>,
        ty: Option<TokenStream>,
    },
}

/// How a purpose is called in generated code. The traits and types are those of the runtime's hidden
/// module.
#[derive(Clone, Copy)]
pub(crate) struct Signature {
    /// Names the generated method.
    pub(crate) word: &'static str,
    /// What a message says is missing, and an example of one.
    pub(crate) wanted: (&'static str, &'static str),
    /// Whether it gets `&mut C` rather than `&C`.
    pub(crate) writes: bool,
    /// The trait that a stored value must implement. `As` and this name is its check.
    pub(crate) bound: &'static str,
    /// The trait's one method. Without one, it answers a `Request`.
    pub(crate) method: Option<&'static str>,
    pub(crate) output: &'static str,
}

impl Signature {
    /// A count, a duration or a score.
    pub(crate) fn is_amount(self) -> bool {
        self.bound == "Amount"
    }
}

impl Purpose {
    /// Whether `new = ..` may take the place of its value.
    pub(crate) fn can_be_new(&self) -> bool {
        matches!(self, Self::Action | Self::Subtree | Self::Inline)
    }

    #[rustfmt::skip]
    pub(crate) fn signature(&self) -> Signature {
        let row = |word, wanted, writes, bound, method, output| Signature { word, wanted, writes, bound, method, output };
        let amount = |word, wanted, writes, output| row(word, wanted, writes, "Amount", Some("amount"), output);
        match *self {
            Self::Condition => row("cond", ("a condition", "|ctx| ctx.is_ready"), false, "Condition", Some("check"), "bool"),
            Self::Effect => row("effect", ("an effect", "|ctx| ctx.beep()"), true, "Effect", Some("run"), "bool"),
            Self::Action => row("action", ("an action", "Navigate"), true, "Action", None, "Status"),
            Self::Task(_) => row("task", ("a closure that gives a future", "|ctx| async { .. }"), true, "Action", None, "Status"),
            Self::Subtree => row("subtree", ("a tree", "Patrol::new()"), true, "Behavior", None, "Status"),
            Self::Inline => row("inline", ("an `inline tree`", "Pick::new()"), true, "Inlined", None, "Reply"),
            Self::Control => row("control", ("a value that implements `Control`", "MyControl"), true, "Control", None, "Status"),
            Self::Items => row("items", ("a closure that gives the items", "item: Type in |ctx| &ctx.list"), false, "Action", None, "Status"),
            Self::Count => amount("count", ("a count", "3"), true, "u32"),
            Self::Duration => amount("duration", ("a duration", "250ms"), true, "Duration"),
            Self::Score => amount("score", ("a score", "|ctx| ctx.hunger"), false, "f32"),
            Self::Selector { writes, .. } => amount("arm", ("a closure to match on", "|ctx| ctx.mode"), writes, "u32"),
        }
    }
}
