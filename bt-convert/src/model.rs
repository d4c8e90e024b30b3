//! The trees as BehaviorTree.CPP understands them, free of the ways in which XML can spell them.

use std::rc::Rc;
use std::time::Duration;

use crate::library::Format;
use crate::palette::{Category, NodeModel};
use crate::report::Location;
use crate::script::Script;
use crate::types::Type;

pub(crate) struct Program {
    pub(crate) source: Location,
    /// The converted file's comments that belong to no tree.
    pub(crate) comments: Vec<String>,
    pub(crate) trees: Vec<Tree>,
    /// The trees that the user ticks: the main one, or all that no other calls.
    pub(crate) roots: Vec<TreeId>,
}

/// An index into [`Program::trees`].
pub(crate) type TreeId = usize;

pub(crate) struct Tree {
    pub(crate) id: String,
    pub(crate) at: Location,
    pub(crate) comments: Vec<String>,
    pub(crate) closing_comments: Vec<String>,
    pub(crate) model: Option<Rc<NodeModel>>,
    pub(crate) root: Node,
}

pub(crate) struct Node {
    pub(crate) at: Location,
    pub(crate) kind: Kind,
    pub(crate) children: Vec<Node>,
    pub(crate) label: Option<String>,
    pub(crate) comments: Vec<String>,
    pub(crate) closing_comments: Vec<String>,
    /// What the user should know about how the node was read.
    pub(crate) notes: Vec<String>,
    /// In the order in which they are checked.
    pub(crate) gates: Vec<(Gate, Script)>,
    /// In the order in which they run.
    pub(crate) hooks: Vec<(Hook, Script)>,
}

impl Node {
    /// This node and all below it, parents first.
    pub(crate) fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// The scripts whose result decides something.
    pub(crate) fn tests(&self) -> impl Iterator<Item = &Script> {
        let own = match &self.kind {
            Kind::ScriptCondition(test) | Kind::Precondition { test, .. } => Some(test),
            _ => None,
        };
        self.gates.iter().map(|(_, test)| test).chain(own)
    }

    pub(crate) fn scripts(&self) -> impl Iterator<Item = &Script> {
        let own = match &self.kind {
            Kind::Script(script) => Some(script),
            _ => None,
        };
        self.tests()
            .chain(own)
            .chain(self.hooks.iter().map(|(_, script)| script))
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Gate {
    FailureIf,
    SuccessIf,
    SkipIf,
    While,
}

#[derive(Clone, Copy)]
pub(crate) enum Hook {
    OnHalted,
    OnSuccess,
    OnFailure,
    Post,
}

pub(crate) enum Kind {
    /// A node that `bt!` has under another name, with nothing left to work out.
    Direct(String, Skips),
    Counted(Counted, Amount<Count>),
    Timed(Timed, Amount<Duration>),
    TryCatch {
        catch_on_halt: bool,
    },
    Script(Script),
    ScriptCondition(Script),
    Unset(String),
    /// Also format 3's `BlackboardCheck` nodes, which check on every tick.
    Precondition {
        test: Script,
        otherwise: Outcome,
        every_tick: bool,
    },
    Switch {
        variable: Value,
        cases: Vec<Value>,
    },
    Loop(Loop),
    /// A leaf, or with `otherwise` a decorator, that asks whether a key was written.
    Updated {
        key: String,
        otherwise: Option<Outcome>,
    },
    Custom(Custom),
    Call(Call),
}

/// When a node is skipped, given which of its children are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Skips {
    Never,
    OnItsOwn,
    WithAll,
    WithAny,
    WithFirst,
    WithAllButLast,
    /// With any child after the first, which is a test and must not be skipped.
    WithBranch,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Counted {
    Repeat,
    Retry,
    Recovery,
}

#[derive(Clone, Copy)]
pub(crate) enum Count {
    Times(u32),
    Forever,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Timed {
    Sleep,
    Delay,
    Timeout,
    /// Its key holds hertz; the others' hold milliseconds.
    Rate,
}

pub(crate) enum Amount<T> {
    Fixed(T),
    Key(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Outcome {
    Success,
    Failure,
    Running,
    Skipped,
}

pub(crate) struct Loop {
    pub(crate) item: Type,
    pub(crate) queue: Value,
    pub(crate) output: Option<String>,
    pub(crate) if_empty: Outcome,
}

pub(crate) struct Custom {
    pub(crate) id: String,
    /// Known if the node is in its long form or has a model.
    pub(crate) category: Option<Category>,
    pub(crate) model: Option<Rc<NodeModel>>,
    pub(crate) format: Format,
    pub(crate) ports: Vec<(String, Value)>,
}

pub(crate) struct Call {
    pub(crate) tree: TreeId,
    /// Tells this call from every other in the program.
    pub(crate) number: usize,
    pub(crate) remapped: Vec<(String, Value)>,
    pub(crate) sharing: Sharing,
}

/// Which keys a subtree shares with its caller without naming them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sharing {
    Nothing,
    /// `_autoremap`: all but those that start with `_`.
    Public,
    /// Format 3's `__shared_blackboard`.
    Everything,
}

/// What a port is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    Literal(String),
    Key(String),
}

impl Value {
    pub(crate) fn parse(port: &str, text: &str) -> Self {
        let braced = text
            .trim_matches(' ')
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix('}'));
        match braced {
            Some("=") => Self::Key(port.to_owned()),
            Some(key) if !key.is_empty() => Self::Key(key.to_owned()),

            _ => Self::Literal(text.to_owned()),
        }
    }

    pub(crate) fn key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            Self::Literal(_) => None,
        }
    }

    /// Editors write `port=""` for a port that the user left alone.
    pub(crate) fn is_blank(&self) -> bool {
        matches!(self, Self::Literal(text) if text.is_empty())
    }
}
