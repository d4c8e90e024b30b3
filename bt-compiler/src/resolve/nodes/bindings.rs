//! The values that nodes hand on: `let name: Type = node`, the item of a `for_each`, and a leaf that
//! is built by `new = ..`. Reading them, and refusing their use where they are out of sight.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use crate::ast::Binding;
use crate::resolve::resolver::Resolver;
use crate::resolve::rust::names::{self, Setting, Use};
use crate::resolve::tree::{
    CallId, Callee, Fragment, Keyword, Kind, NodeId, Purpose, Role, Tree, Value, ValueId,
    plain_name,
};
use crate::tokens::{self, bare_path};

/// A binding whose type has been checked.
pub(super) struct Declaration {
    name: Ident,
    ty: TokenStream,
}

impl Tree {
    /// The values that are written in this tree.
    pub(crate) fn own_values(&self) -> impl Iterator<Item = (ValueId, &Value)> {
        let values = self.values.iter();
        values.filter(|(_, value)| self.nodes[value.owner].part().is_none())
    }
}

impl Resolver {
    /// Brings the value that a node gives into the sight of the nodes after it.
    pub(super) fn declare_let(&mut self, declaration: Declaration, node: NodeId) {
        let (name, parent) = (declaration.name.clone(), self.nodes[node].parent);
        let around = parent.and_then(|parent| self.nodes[parent].keyword);
        if !matches!(around, Some(Keyword::Sequence | Keyword::ReactiveSequence)) {
            self.diagnostics.error(
                &name,
                format!(
                    "a `let` must be a child of `sequence` or `reactive_sequence`, \
                     where the later children run only once `{name}` has been given"
                ),
                "put it in a `sequence { .. }` with the nodes that use it",
            );
        }
        let value = self.declare_value(declaration, parent.unwrap_or(node), node);
        let Some(call) = self.giver(&name, node) else {
            return self
                .scope
                .releases
                .retain(|(call, _)| self.calls[*call].node < node);
        };
        self.link(value, call);
        if let Some((_, release)) = self
            .scope
            .releases
            .pop_if(|(written_on, _)| *written_on == call)
        {
            self.read_release(call, &release);
        }
    }

    fn read_release(&mut self, call: CallId, release: &Fragment) {
        if let (Purpose::Condition, Some(_)) = (&self.calls[call].purpose, &self.calls[call].view) {
            let problem =
                "`release` changes the context, and the `on` of a `cond` can only read it";
            return self.diagnostics.error(
                &release.tokens,
                problem,
                "write `effect(..)`, or remove `on`",
            );
        }
        let function = self.function(release, "`release`");
        self.calls[call].release = function.filter(|_| self.item.is_some());
    }

    /// The call of the leaf at the bottom of a `let`.
    fn giver(&mut self, name: &Ident, mut node: NodeId) -> Option<CallId> {
        while let (Role::Decorator, &[child]) = (self.nodes[node].role, &*self.nodes[node].children)
        {
            node = child;
        }
        let leaf = &self.nodes[node];
        let mut calls = self.calls.iter().rev();
        let call = calls.find(|(_, call)| call.node == node);
        let can_give = matches!(
            leaf.keyword,
            Some(Keyword::Cond | Keyword::Effect | Keyword::Action | Keyword::Task)
        );
        match call {
            Some((id, call))
                if can_give && matches!(call.callee, Callee::Function(_)) =>
            {
                return Some(id);
            }
            _ if matches!(leaf.kind, Kind::Invalid) => {}
            Some((_, call)) if can_give => self.diagnostics.error(
                &call.source.tokens,
                format!("only a closure can give `{name}`, since a leaf's trait has no result but success or failure"),
                format!("write `{}(|ctx| ..)`", leaf.word),
            ),
            _ => self.diagnostics.error(
                &leaf.word,
                format!("`{}` has no value to give to `{name}`", leaf.word),
                "a `let` takes one `cond`, `effect`, `action` or `task` with a closure, alone or under decorators",
            ),
        }
        None
    }

    /// Brings the item of a `for_each` into the sight of its child.
    pub(super) fn declare_item(&mut self, item: Binding, node: NodeId) {
        let declaration = self.declaration(item, "write `for_each(item: Type in |ctx| &ctx.list)`");
        self.declare_value(declaration, node, node);
    }

    pub(super) fn declaration(
        &mut self,
        Binding { name, ty, .. }: Binding,
        fix: &str,
    ) -> Declaration {
        match ty {
            Some(syn::Type::Reference(borrowed)) if borrowed.lifetime.is_none() => {
                let problem =
                    format!("the tree stores `{name}` across ticks, so it cannot be a borrow");
                let owned = tokens::respaced(&borrowed.elem.to_token_stream());
                let fix = format!(
                    "use a type that owns its data, such as `{owned}`; `for_each` clones each item"
                );
                self.diagnostics.error(&borrowed, problem, fix);
            }
            Some(ty) => {
                let ty = self.spell_out_self(ty.into_token_stream());
                return Declaration { name, ty };
            }
            None => {
                let problem = format!("`{name}` needs a type, because the tree stores it");
                self.diagnostics.error(&name, problem, fix);
            }
        }
        // Of a type that contains this same error, rustc has nothing more to say.
        let error = self
            .diagnostics
            .errors
            .last()
            .map(syn::Error::to_compile_error);
        let ty = quote::quote!([(); #error]);
        Declaration { name, ty }
    }

    fn declare_value(&mut self, declared: Declaration, owner: NodeId, source: NodeId) -> ValueId {
        let value = self.add_value(Some(declared.name.clone()), declared.ty, owner, source);
        if self.is_item_or_refuse(&declared.name) {
            self.scope.visible.push((value, self.arm_bindings.len()));
        } else {
            self.values[value].is_misused = true;
        }
        value
    }

    pub(super) fn is_item_or_refuse(&mut self, at: impl ToTokens) -> bool {
        if self.item.is_none() {
            self.diagnostics.error(
                at,
                "only a `tree` item can have `let`, `for_each` and `new = ..`, since an expression has no fields for their values",
                "write `tree Name for Context { .. }`",
            );
        }
        self.item.is_some()
    }

    pub(super) fn add_value(
        &mut self,
        name: Option<Ident>,
        ty: TokenStream,
        owner: NodeId,
        source: NodeId,
    ) -> ValueId {
        let value = self.values.push(Value {
            spelling: name.as_ref().map(plain_name).unwrap_or_default(),
            outer: self.innermost_value(),
            hides: name.as_ref().and_then(|name| Some(self.resolve(name)?.0)),
            name,
            ty,
            owner,
            source,
            call: None,
            uses: Vec::new(),
            is_misused: false,
        });
        self.nodes[owner].values.push(value);
        value
    }

    pub(super) fn link(&mut self, value: ValueId, call: CallId) {
        (self.values[value].call, self.calls[call].gives) = (Some(call), Some(value));
    }

    /// The value that a name means here, and how many bindings of arms are outside it.
    fn resolve(&self, name: &Ident) -> Option<(ValueId, usize)> {
        let (mut visible, spelling) = (self.scope.visible.iter().rev().copied(), plain_name(name));
        visible.find(|&(value, _)| self.values[value].is_called(name, &spelling))
    }

    pub(super) fn innermost_value(&self) -> Option<ValueId> {
        self.scope.visible.last().map(|&(value, _)| value)
    }

    pub(crate) fn is_value(&self, name: &Ident) -> bool {
        self.resolve(name).is_some()
    }

    /// What the patterns of the enclosing arms bind, but for the names that a value has taken over.
    pub(super) fn unhidden_arm_bindings(&self) -> Vec<Ident> {
        let bindings = self.arm_bindings.iter().enumerate();
        bindings
            .filter(|(index, name)| self.resolve(name).is_none_or(|(_, outer)| outer <= *index))
            .map(|(_, name)| name.clone())
            .collect()
    }

    /// Notes which values a closure names.
    pub(crate) fn note_uses(&mut self, closure: &Fragment) {
        let parsed = closure.parsed.iter().filter(|_| self.item.is_some());
        for used in parsed.flat_map(names::free_variables).collect::<Vec<_>>() {
            match self.resolve(&used.name) {
                Some((value, _)) if used.setting != Setting::Text => {
                    self.values[value].uses.push(used.name);
                }
                None if used.is_plain || used.setting == Setting::Macro => {
                    self.scope.unresolved.push(used.name);
                }
                _ => {}
            }
        }
    }

    /// Refuses Rust that names a value, and is not a closure.
    pub(crate) fn refuse_values(&mut self, fragment: &Fragment, can_be_new: bool) -> Option<()> {
        let parsed = fragment
            .parsed
            .iter()
            .filter(|_| !self.scope.visible.is_empty());
        let mut uses = parsed.flat_map(names::free_variables);
        let Some(Use { name, .. }) = uses.find(|used| used.is_plain && self.is_value(&used.name))
        else {
            return Some(());
        };
        let fix = match bare_path(fragment) {
            Some(_) => format!("write a closure, such as `|_| *{name}`"),
            None if can_be_new => {
                "write `new = |_|` before it, which builds it when each run starts".into()
            }
            None => "write a closure".into(),
        };
        let problem = format!("this is built once, with the tree, when there is no `{name}` yet");
        self.diagnostics.refuse(name, problem, fix)
    }

    /// Reports each use of a value that is out of sight. rustc would only say that it is unknown.
    pub(crate) fn refuse_strays(&mut self) {
        for (_, release) in std::mem::take(&mut self.scope.releases) {
            self.diagnostics.error(
                release.tokens,
                "`release` is for the value of a `let`, and this node gives none",
                "write `let name: Type =` before the leaf, or clean up with `finally(..)`",
            );
        }
        for name in std::mem::take(&mut self.scope.unresolved) {
            let spelling = plain_name(&name);
            let is_meant = |(_, value): &(ValueId, &Value)| {
                self.nodes[value.owner].part().is_none() && value.is_called(&name, &spelling)
            };
            let Some((id, value)) = self.values.iter().find(is_meant) else {
                continue;
            };
            let owner = &self.nodes[value.owner];
            let (problem, fix) = if value.owner == value.source {
                (
                    format!("only the child of {} has one", owner.mention()),
                    "move this node into that child",
                )
            } else {
                (
                    format!(
                        "it lives only in the children of {} that come after its `let`",
                        owner.mention()
                    ),
                    "move this node there, or move the `let` to a sequence around both, before this node",
                )
            };
            self.diagnostics
                .error(&name, format!("there is no `{name}` here: {problem}"), fix);
            self.values[id].is_misused = true;
        }
    }
}

impl Value {
    /// `spelling` is that of `name`, and is far quicker to compare.
    fn is_called(&self, name: &Ident, spelling: &str) -> bool {
        self.spelling == spelling
            && (self.name.as_ref()).is_some_and(|own| names::is_same(own, name))
    }
}
