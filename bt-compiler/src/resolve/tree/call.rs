//! The user's Rust, as the nodes of a tree hold it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use syn::ext::IdentExt;

use super::claim::ConditionName;
use super::options::ActionOption;
use super::purpose::Purpose;
use crate::ast::Fragment;
use crate::ids::{NodeId, ValueId};
use crate::walk::each_token;

/// A piece of the user's Rust that the tree calls.
pub(crate) struct Call {
    pub(crate) node: NodeId,
    pub(crate) purpose: Purpose,
    pub(crate) callee: Callee,
    /// The callee as written, which type errors should point at.
    pub(crate) source: Fragment,
    /// `on = ..`, which gives the leaf a part of the context.
    pub(crate) view: Option<Closure>,
    pub(crate) options: BTreeMap<ActionOption, Function>,
    /// Whether `#[allow(dropped_status)]` covers the call.
    pub(crate) may_drop_a_status: bool,
    /// The names by which a claim can refer to the call. Only conditions have names.
    pub(crate) names: Vec<ConditionName>,
    /// The condition's path as each claim has written it, for an editor to find.
    pub(crate) mentions: Vec<TokenStream>,
    /// Paths from other macros that a proof took to be this one, which rustc must confirm.
    pub(crate) look_alikes: Vec<TokenStream>,
    /// `release = ..`, which is called for each value that the call has made, as that value is dropped.
    pub(crate) release: Option<Function>,
    /// Whether the leaf has `slow_stop` or `stopped = ..`, or is a subtree, which may have those
    /// inside.
    pub(crate) stops_slowly: bool,
    /// Whether the leaf has `restart_after_pause`.
    pub(crate) may_restart: bool,
    /// Builds the callee for each run. `source` is then its body.
    pub(crate) new: Option<Closure>,
    /// The value of a `let`, a `for_each` or a `new = ..` that the call makes.
    pub(crate) gives: Option<ValueId>,
    /// The last of the values that its closures can see. `Value::outer` leads to the others.
    pub(crate) innermost_value: Option<ValueId>,
    /// The values in sight whose names are in its Rust.
    pub(crate) named_values: Vec<ValueId>,
    /// The values in sight whose names are much like an unknown word in its Rust.
    pub(crate) misspelt_values: Vec<ValueId>,
    /// In an expression, the variables that it must not change, since other nodes have copies.
    pub(crate) shared_captures: Vec<Ident>,
}

impl Call {
    /// A call with no options.
    pub(crate) fn new(
        node: NodeId,
        purpose: Purpose,
        callee: Callee,
        source: Fragment,
        innermost_value: Option<ValueId>,
    ) -> Self {
        Self {
            node,
            purpose,
            callee,
            source,
            view: None,
            options: BTreeMap::new(),
            may_drop_a_status: false,
            names: Vec::new(),
            mentions: Vec::new(),
            look_alikes: Vec::new(),
            release: None,
            shared_captures: Vec::new(),
            stops_slowly: false,
            may_restart: false,
            new: None,
            gives: None,
            innermost_value,
            named_values: Vec::new(),
            misspelt_values: Vec::new(),
        }
    }

    pub(crate) fn option(&self, option: ActionOption) -> Option<&Function> {
        self.options.get(&option)
    }

    /// The options that are closures or functions, in the order in which saves hash them.
    pub(crate) fn functions(&self) -> impl Iterator<Item = &Function> {
        self.options.values().chain(&self.release)
    }

    /// The Rust of the callee, of each option and of `on`.
    pub(crate) fn written(&self) -> impl Iterator<Item = &TokenStream> {
        let view = self.view.iter().map(|view| &view.body.tokens);
        let options = self.functions().map(Function::tokens).chain(view);
        [&self.source.tokens].into_iter().chain(options)
    }

    /// Whether any of its Rust may name a variable. A wrong yes costs one test when it is called.
    pub(crate) fn may_name(&self, variable: &Ident) -> bool {
        self.words().contains(&plain_name(variable))
    }

    /// Each word in its Rust that may be a variable.
    pub(crate) fn words(&self) -> BTreeSet<String> {
        let arms = match &self.purpose {
            Purpose::Selector { arms, .. } => arms.as_slice(),
            _ => &[],
        };
        let mut words = BTreeSet::new();
        for tokens in self.written().chain(arms) {
            each_token(tokens, |token, around| match token {
                TokenTree::Ident(word) if !around.is_member() => words.extend([plain_name(word)]),
                TokenTree::Literal(text) => words.extend(words_of_text(&text.to_string())),
                _ => {}
            });
        }
        words
    }

    /// The first token of the callee, at which errors about this call point.
    pub(crate) fn span(&self) -> Span {
        let first = self.source.tokens.clone().into_iter().next();
        first.map_or_else(Span::call_site, |token| token.span())
    }

    /// Whether this is an amount that is only read, from a constant or from where it is stored.
    pub(crate) fn is_fixed_amount(&self) -> bool {
        let signature = self.purpose.signature();
        signature.is_amount()
            && match &self.callee {
                Callee::Constant | Callee::Value(None) => true,
                // A parameter of any other type is a function.
                Callee::Value(Some(ty)) => ty.to_string() == signature.output,
                _ => false,
            }
    }

    /// The value that is its callee, if `new = ..` builds that.
    pub(crate) fn built(&self) -> Option<ValueId> {
        self.gives.filter(|_| self.new.is_some())
    }

    /// Whether the callee is a value, which the tree stores or `new = ..` builds.
    pub(crate) fn is_a_value(&self) -> bool {
        matches!(self.callee, Callee::Value(_))
    }

    /// Whether it is a value that implements `SlowStop`.
    pub(crate) fn is_slow_action(&self) -> bool {
        self.stops_slowly && self.is_a_value() && matches!(self.purpose, Purpose::Action)
    }

    /// Whether the call needs code of its own, and not only a trait's method on a stored value.
    pub(crate) fn is_wrapped(&self) -> bool {
        self.view.is_some() || self.new.is_some() || !self.is_a_value()
    }

    pub(crate) fn is_task(&self) -> bool {
        matches!(self.purpose, Purpose::Task(_))
    }
}

/// The text of a name, without `r#`.
pub(crate) fn plain_name(name: &Ident) -> String {
    name.unraw().to_string()
}

/// The words that a literal may name, if it is a format string.
fn words_of_text(text: &str) -> impl Iterator<Item = String> {
    let is_gap = |it: char| it.is_ascii() && !it.is_alphanumeric() && it != '_';
    // In `{:0width$}`, a flag comes straight before the name.
    (text.split(is_gap)).map(|word| word.trim_start_matches('0').to_owned())
}

pub(crate) enum Callee {
    Function(Function),
    /// Built once and stored. An item knows the type of each one that is not an amount.
    Value(Option<TokenStream>),
    /// An amount that an item can read from a constant, and so need not store.
    Constant,
    /// A value in an item that does not parse, and so has no type to be stored as. The tree has an
    /// error, and the tokens are passed on only for an editor to complete.
    HalfTyped,
}

pub(crate) enum Function {
    Closure(Box<Closure>),
    Path(TokenStream),
}

impl Function {
    /// The path, or the closure's body.
    pub(crate) fn tokens(&self) -> &TokenStream {
        match self {
            Self::Closure(closure) => &closure.body.tokens,
            Self::Path(path) => path,
        }
    }
}

/// The parts of `|parameter: annotation| -> output body`.
pub(crate) struct Closure {
    pub(crate) says_move: bool,
    pub(crate) bars: [Span; 2],
    pub(crate) parameter: TokenStream,
    pub(crate) annotation: Option<syn::Type>,
    pub(crate) output: Option<syn::Type>,
    pub(crate) body: Fragment,
}
