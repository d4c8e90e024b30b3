//! The checks that reach into other trees' types. The runtime's `facts` explains how they work.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;

use crate::emit::names::wrapper_name;
use crate::emit::{Emitter, number};
use crate::lower::Lifetime;
use crate::resolve::{CallId, Kind, NodeId, Purpose};

impl Emitter<'_> {
    /// The resources that this tree's nodes name.
    fn resources(&self) -> BTreeSet<String> {
        let nodes = self.tree.nodes.iter();
        let reachable = nodes.filter(|(id, _)| self.machine.nodes[*id].reachable);
        let uses = reachable.flat_map(|(_, node)| &node.attributes.uses);
        uses.map(ToString::to_string).collect()
    }

    /// The variants of the runtime's `Fact` that hold of this tree's nodes.
    fn own_facts(&self) -> Vec<TokenStream> {
        let cools_down = self.machine.timers.values().any(|timer| {
            timer.lifetime == Lifetime::Tree && self.machine.must_keep_up(timer, self.tree)
        });
        let uses = self.resources().into_iter().map(|name| code!(Uses(#name)));
        uses.chain(cools_down.then(|| code!(CoolsDown))).collect()
    }

    /// The effects of inline trees that must not fail. A tree's own are checked where they stand.
    fn must_not_fail(&self) -> impl Iterator<Item = NodeId> {
        let effects = self.deferred.must_not_fail.iter().copied();
        effects.filter(|&effect| self.tree.nodes[effect].part().is_some())
    }

    fn has_demands(&self) -> bool {
        !self.deferred.beside.is_empty()
            || self.must_not_fail().next().is_some()
            || self.subtrees().any(|id| !self.is_always_in_reach(id))
    }

    fn has_facts(&self) -> bool {
        self.has_demands() || !self.own_facts().is_empty() || self.subtrees().next().is_some()
    }

    /// The type whose constants say what the tree uses, and what it asks of the trees in it.
    pub(crate) fn sheet(&self) -> Option<TokenStream> {
        let subtrees = self.subtrees().map(|id| self.tree.calls[id].node);
        let nodes: BTreeSet<_> = subtrees.chain(self.must_not_fail()).collect();
        let rows = nodes.into_iter().map(|it| self.row_of(it));
        let own = self.own_facts();
        self.has_facts().then(|| {
            code! {
                struct __Sheet;

                impl __bt::facts::Sheet for __Sheet {
                    const OWN: &'static [__bt::facts::Fact] = &[#(__bt::facts::Fact::#own),*];
                    const ROWS: &'static [__bt::facts::Row] = &[#(#rows),*];
                }
            }
        })
    }

    fn row_of(&self, id: NodeId) -> TokenStream {
        let (node, beside) = (&self.tree.nodes[id], self.deferred.beside.get(&id));
        let (index, mention, lists_its_uses) =
            (number(id.0), node.mention(), node.attributes.lists_its_uses);
        let has_guarded_view =
            matches!(node.kind, Kind::Work(call) if !self.is_always_in_reach(call));
        let renamings = node.attributes.renamings.iter().map(|renaming| {
            let (inner, outer) = (renaming.inner.to_string(), renaming.outer.to_string());
            code!((#inner, #outer))
        });
        let resources = beside
            .iter()
            .flat_map(|it| &it.resources)
            .map(|(resource, &user)| {
                let user = self.tree.nodes[user].mention();
                code!((#resource, #user))
            });
        let subtrees = beside.iter().flat_map(|it| &it.subtrees).map(|range| {
            let (first, last) = (number(range.start().0), number(range.end().0));
            code!((#first, #last))
        });
        let line = number(node.word.span().start().line);
        code! {
            __bt::facts::Row {
                node: #index,
                mention: #mention,
                location: ::core::concat!(::core::file!(), ":", #line),
                lists_its_uses: #lists_its_uses,
                has_guarded_view: #has_guarded_view,
                renamings: &[#(#renamings),*],
                resources_beside: &[#(#resources),*],
                subtrees_beside: &[#(#subtrees),*],
            }
        }
    }

    /// `Behavior::__tell`, unless there is nothing to tell.
    pub(crate) fn tell_method(&self) -> Option<TokenStream> {
        let (own, context) = ((0..self.own_facts().len()).map(number), self.context());
        let listener = code!(__bt::facts::Renaming<__L, __Sheet>);
        let inner = if self.tree.is_inlinable() {
            code!(__bt::Inlined::<#context>::tell::<#listener>(&self.__leaves, __bt::TypeOf::UNKNOWN);)
        } else {
            self.tell_of_trees(&listener)
        };
        self.has_facts().then(|| {
            code! {
                fn __tell<__L: __bt::facts::Listener>(&self) {
                    #(<__L as __bt::facts::Listener>::hear_of_a_use::<__bt::facts::Own<__Sheet, #own>>();)*
                    #inner
                }
            }
        })
    }

    /// `Inlined::tell`, which also tells of the effects.
    pub(crate) fn tell_method_of_leaves(&self) -> TokenStream {
        let context = self.context();
        let effects = self.tree.own_calls().filter_map(|(id, call)| {
            let (node, wrapper) = (number(call.node.0), wrapper_name(self.tree, id)?);
            matches!(self.tree.nodes[call.node].kind, Kind::Effect(effect) if effect == id).then(
                || code!(__bt::facts::tell_of_effect::<__L, #node, _>(&leaves.#wrapper(ctx));),
            )
        });
        let effects: TokenStream = effects.collect();
        let effects = (!effects.is_empty()).then(|| {
            code!(if let __bt::Some((leaves, ctx)) = __bt::None::<(&mut Self, &mut #context)> { #effects })
        });
        let trees = self.tell_of_trees(&code!(__L));
        code!(fn tell<__L: __bt::facts::Listener>(&self, _: __bt::TypeOf<#context>) { #effects #trees })
    }

    /// Statements by which each subtree and each part that is written here tells a listener its facts.
    fn tell_of_trees(&self, listener: &TokenStream) -> TokenStream {
        let tell = |id: CallId| {
            let (call, span) = (&self.tree.calls[id], self.span_of(id));
            let (node, first) = (number(call.node.0), number(call.node.0 + 1));
            self.with_tree(id, |tree, named, context| if let Purpose::Subtree = call.purpose {
                code_at!(span=> __bt::Subtree::<#named>::tell::<__bt::facts::InSubtree<#listener, #node>>(#tree, #context);)
            } else {
                code_at!(span=> __bt::Inlined::<#named>::tell::<__bt::facts::InPart<#listener, #first>>(#tree, #context);)
            })
        };
        let trees = self.tree.own_calls().filter(|(_, call)| {
            let is_tree = matches!(call.purpose, Purpose::Subtree | Purpose::Inline);
            let is_read = !matches!(self.tree.nodes[call.node].kind, Kind::Invalid);
            is_tree && is_read && call.is_a_value()
        });
        trees.map(|(id, _)| tell(id)).collect()
    }

    /// A statement that does nothing, and does not build if the facts break a demand.
    pub(crate) fn check_facts(&self) -> Option<TokenStream> {
        let context = self.context();
        self.has_demands()
            .then(|| code!(if false { __bt::facts::check::<_, #context, __Sheet>(&*self); }))
    }
}
