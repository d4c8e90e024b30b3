//! What `#[after]` and `#[guarded_by]` say, and the names of the conditions in them.

use std::fmt;

use proc_macro2::{Ident, TokenStream};

use crate::host::Hygiene;
use crate::ids::NodeId;

/// One name in `#[after(..)]` or `#[guarded_by(..)]`.
pub(crate) struct Claim {
    pub(crate) period: Period,
    pub(crate) fact: Fact,
    pub(crate) tokens: TokenStream,
    /// The inline tree whose `#[requires]` this is, if it was not written on the node.
    pub(crate) required_by: Option<Ident>,
    /// The tokens without any `!`.
    pub(crate) name: TokenStream,
}

/// How recently a condition must have been checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Period {
    /// `#[after]`.
    Run,
    /// `#[guarded_by]`.
    Tick,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fact {
    pub(crate) name: ConditionName,
    pub(crate) held: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum ConditionName {
    Path(PathName),
    Label(String),
    /// A path or a label, in the tree that this `inline` node has brought in.
    Inlined(NodeId, Box<Self>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PathName {
    pub(crate) text: String,
    /// The hygiene of each word in the path whose meaning may depend on the macro that wrote it.
    pub(crate) hygiene: Vec<Hygiene>,
}

/// A path that means the same whichever macro wrote it.
impl From<String> for PathName {
    fn from(text: String) -> Self {
        let hygiene = Vec::new();
        Self { text, hygiene }
    }
}

impl fmt::Display for ConditionName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.text.fmt(f),
            Self::Label(label) => write!(f, "{label:?}"),
            Self::Inlined(_, name) => name.fmt(f),
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.held { "" } else { "!" }, self.name)
    }
}
