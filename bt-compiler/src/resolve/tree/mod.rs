//! The typed tree that `resolve` gives, which is all that later stages know of the source.

pub(super) mod blueprint;
mod call;
mod claim;
mod derive;
mod entities;
mod item;
mod options;
mod purpose;

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use proc_macro2::{Ident, TokenStream};

pub(crate) use self::blueprint::Blueprint;
pub(crate) use self::call::{Call, Callee, Closure, Function, plain_name};
pub(crate) use self::claim::{Claim, ConditionName, Fact, PathName, Period};
pub(crate) use self::derive::{Derive, Direction};
pub(crate) use self::entities::EntityMapping;
pub(crate) use self::item::{Clock, Inlinable, Item, Parameter, Scripted, Variable};
pub(crate) use self::options::{ACTION_OPTIONS, ActionOption, OptionRow};
pub(crate) use self::purpose::{FutureHome, Purpose};
use crate::arena::Arena;
pub(crate) use crate::ast::Fragment;
use crate::diagnostics::Lint;
pub(crate) use crate::ids::{CallId, NodeId, ROOT, ValueId};
pub(crate) use crate::kinds::{Keyword, Role};
use crate::outcome::Outcome;

pub(crate) struct Tree {
    /// `None` for the expression form.
    pub(crate) item: Option<Item>,
    pub(crate) context: Context,
    pub(crate) nodes: Arena<NodeId, Node>,
    /// How many nodes count towards the limit. After a mistake, that can be more than `nodes` has.
    pub(super) size: usize,
    pub(crate) calls: Arena<CallId, Call>,
    pub(crate) values: Arena<ValueId, Value>,
    /// What each `inline` node has brought in.
    pub(crate) parts: BTreeMap<NodeId, Part>,
    /// A blueprint for each different tree that this one inlines.
    pub(super) blueprints: Vec<Rc<Blueprint>>,
    /// Each word that stands where a kind should, known or not, for an editor to look up.
    pub(crate) kind_words: Vec<Ident>,
    /// Each leaf or amount that is not a closure, even one with a mistake, for an editor to complete.
    pub(crate) plain_arguments: Vec<TokenStream>,
}

impl Tree {
    /// Whether the code that gives the best messages would take rustc too long to check.
    pub(crate) fn is_a_large_expression(&self) -> bool {
        self.item.is_none() && self.calls.len() > 500
    }

    /// A node's parent, then its parent's parent, and so on.
    pub(crate) fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.nodes[node].parent, |&node| self.nodes[node].parent)
    }

    /// Whether an `#[allow]` on a node, or above it, silences a warning.
    pub(crate) fn allows(&self, node: NodeId, lint: Lint) -> bool {
        let mut scopes = [node].into_iter().chain(self.ancestors(node));
        scopes.any(|scope| self.nodes[scope].attributes.allowed.contains(&lint))
    }

    /// Whether a node is a `subtree`.
    pub(crate) fn is_subtree(&self, node: NodeId) -> bool {
        self.nodes[node].is_subtree()
    }

    /// The clock that a node reads, which is that of the tree in which it is written.
    pub(crate) fn clock(&self, node: NodeId) -> Clock {
        self.item_of(node).map_or(Clock::Exact, |item| item.clock)
    }

    /// The numbers of a node and of everything below it.
    pub(crate) fn extent(&self, node: NodeId) -> Range<usize> {
        let last_children = std::iter::successors(Some(node), |&node| {
            self.nodes[node].children.last().copied()
        });
        node.0..last_children.last().unwrap_or(node).0 + 1
    }
}

pub(crate) enum Context {
    Inferred,
    Type(Box<syn::Type>),
    /// `for impl Drive + Clock`, without the `impl`.
    AnyWith(TokenStream),
}

pub(crate) struct Part {
    /// The call of the `inline` node, which stores the part's leaves.
    pub(crate) holder: CallId,
    /// The numbers of its calls, with those of the parts inside it.
    pub(crate) calls: Range<usize>,
    /// The fingerprint of the inlined tree's blueprint.
    pub(crate) fingerprint: u64,
    /// The inlined tree's definition, unless that has a mistake in it.
    pub(crate) item: Option<Item>,
    pub(crate) file: String,
}

/// Where a node was written.
#[derive(Clone, Default)]
pub(crate) enum Origin {
    /// In a tree that inlines nothing.
    #[default]
    Alone,
    /// In a tree that inlines others, with its name if it is an item.
    Caller(Option<Rc<str>>),
    Inlined {
        /// The nearest `inline` node above it.
        part: NodeId,
        line: usize,
        /// The tree as a message names it, such as "`Pick`, inlined on line 30 of `Mission`".
        tree: Rc<str>,
        /// The warnings that it got where it was written.
        warned: Vec<Lint>,
    },
}

/// `inner = outer` in `#[uses(..)]`.
#[derive(Clone)]
pub(crate) struct Renaming {
    pub(crate) inner: Ident,
    pub(crate) outer: Ident,
}

pub(crate) struct Node {
    pub(crate) kind: Kind,
    /// The word that names the kind. Messages about the whole node point here.
    pub(crate) word: Ident,
    /// `None` if the word names no kind.
    pub(crate) keyword: Option<Keyword>,
    pub(crate) role: Role,
    /// The source between its parentheses, for people to read.
    pub(crate) arguments: String,
    /// The node's options and literal counts, as the words that its fingerprint is made of.
    pub(super) options: Vec<String>,
    pub(crate) label: Option<String>,
    /// The source before its `=>`, for people to read.
    pub(crate) pattern: Option<String>,
    /// The node's score or weight, if its parent chooses by those.
    pub(crate) score: Option<Amount<f32>>,
    pub(crate) attributes: Attributes,
    pub(crate) origin: Origin,
    pub(crate) parent: Option<NodeId>,
    pub(crate) children: Vec<NodeId>,
    /// The values that last for the node's run.
    pub(crate) values: Vec<ValueId>,
}

impl Node {
    pub(crate) fn line(&self) -> usize {
        match self.origin {
            Origin::Inlined { line, .. } => line,
            _ => self.word.span().start().line,
        }
    }

    pub(crate) fn is_subtree(&self) -> bool {
        self.role == Role::Subtree && matches!(self.kind, Kind::Work(_))
    }

    /// The node as written, without its children.
    pub(crate) fn heading(&self) -> String {
        let label = self
            .label
            .as_ref()
            .map(|label| format!("{label:?}: "))
            .unwrap_or_default();
        match self.arguments.as_str() {
            "" => format!("{label}{}", self.word),
            arguments => format!("{label}{}({arguments})", self.word),
        }
    }

    /// The node as a message names it.
    pub(crate) fn mention(&self) -> String {
        match self.heading() {
            long if long.chars().count() > 48 => {
                format!("`{}(..)` {}", self.word, self.whereabouts())
            }
            heading if self.children.is_empty() && matches!(self.origin, Origin::Alone) => {
                format!("`{heading}`")
            }
            heading => format!("`{heading}` {}", self.whereabouts()),
        }
    }
}

#[derive(Default)]
pub(crate) struct Attributes {
    pub(crate) claims: Vec<Claim>,
    pub(crate) uses: Vec<Ident>,
    /// On a subtree, these include the renamings of each `inline` above it.
    pub(crate) renamings: Vec<Renaming>,
    /// Whether the node has a `#[uses]` that is not a renaming, even an empty one.
    pub(crate) lists_its_uses: bool,
    pub(crate) allowed: Vec<Lint>,
}

/// A node's kind and arguments. Kinds that differ only in a constant, or by swapping success and
/// failure, share a variant. `passes` is the child's result on which such a node goes on: success
/// for a sequence, and failure for a fallback.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// The placeholder for a node with a mistake in it.
    Invalid,
    Cond(CallId),
    Effect(CallId),
    /// `action`, `task` and `subtree`.
    Work(CallId),
    /// Only ticks its child, which is the root of an inline tree. The call holds that tree's leaves.
    Inline(CallId),
    Control(CallId),
    Constant(Outcome),
    Sleep(Amount<Duration>),
    WaitUntil(CallId),
    Sequence {
        passes: Outcome,
        stepwise: bool,
    },
    Reactive {
        passes: Outcome,
        order: HaltOrder,
    },
    SequenceWithMemory,
    Parallel {
        success: Option<u32>,
        failure: Option<u32>,
    },
    ParallelAll {
        failure: Option<u32>,
    },
    Pipeline,
    RoundRobin {
        wraps: bool,
    },
    IfThenElse,
    WhileDoElse,
    Switch {
        selector: CallId,
        once: bool,
    },
    /// The `utility` that chooses again on every tick.
    Utility {
        inertia: Amount<f32>,
        order: HaltOrder,
    },
    /// Tries each child once: the best first, or as `draw` has it.
    Choice {
        passes: Outcome,
        draw: Option<CallId>,
    },
    TryCatch,
    Recovery(Amount<u32>),
    Inverter,
    Force(Outcome),
    IfSkipped(Outcome),
    /// Gives `result` in place of ticking the child, when the condition is `when`.
    Gate {
        condition: CallId,
        when: bool,
        result: Outcome,
        every_tick: bool,
    },
    /// `rounds` is `None` for `forever`.
    Repeat {
        passes: Outcome,
        rounds: Option<Amount<u32>>,
        pace: Pace,
    },
    /// `repeat_while`, and without an effect `keep_running_until_failure`.
    RepeatWhile(Option<CallId>),
    ForEach(CallId),
    RunOnce {
        remember: bool,
    },
    Hook {
        effect: CallId,
        on: Trigger,
    },
    Timeout(Amount<Duration>),
    Delay(Amount<Duration>),
    Cooldown {
        length: Amount<Duration>,
        after_halt: bool,
    },
    PauseWhile(CallId),
    Rate(Amount<Duration>),
}

/// When a node that pre-empts halts the child that was running.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HaltOrder {
    /// No word: as `First`, in a tree that is checked not to restart that child on every tick.
    Unsaid,
    /// `halt_first`: before the new child acts.
    First,
    /// `halt_after`: once the new child has had its tick.
    After,
}

/// When the next round of a loop may begin.
#[derive(Clone, Copy)]
pub(crate) enum Pace {
    Free,
    Pause(Amount<Duration>),
    Every(Amount<Duration>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Trigger {
    Result(Outcome),
    Halt,
    Any,
}

/// A count, a duration or a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Amount<T> {
    Literal(T),
    Computed(CallId),
}

pub(crate) struct Value {
    /// `None` for a leaf that `new = ..` builds.
    pub(crate) name: Option<Ident>,
    /// The text of the name, without `r#`.
    pub(crate) spelling: String,
    pub(crate) ty: TokenStream,
    /// The innermost value in sight where this one is declared.
    pub(crate) outer: Option<ValueId>,
    /// The value that its name meant until then.
    pub(crate) hides: Option<ValueId>,
    /// The node whose run it lasts for.
    pub(crate) owner: NodeId,
    /// For a `let`, the child of the owner that gives it. Otherwise the owner.
    pub(crate) source: NodeId,
    /// The call that makes it, unless that has a mistake in it.
    pub(crate) call: Option<CallId>,
    /// The value's name in each closure, for an editor to find.
    pub(crate) uses: Vec<Ident>,
    /// Whether the value is named where it cannot be seen, which has been reported.
    pub(crate) is_misused: bool,
}
