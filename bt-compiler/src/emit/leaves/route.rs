//! The route by which a routine reaches the user's Rust, which is worked out once for each call.
//!
//! | Written | In | Route | Generated |
//! |---|---|---|---|
//! | `cond(IsClear)` | an item | `Stored` | `Condition::check(&mut self.__leaf_0, ctx)` |
//! | `cond(is_clear)` | an item | `Wrapper` | `self.__cond_1(ctx)` |
//! | either | a tree that an item inlines | `InlineMethod` | `self.__leaf_0.__cond_1(ctx)` |
//! | either | a tree that an expression inlines | `Numbered` | `Inlined::forward(leaves, Some(ctx), 1, ..)` |
//! | either | the twin of a `#[scripted]` item | `Script` | `Script::answer(ctx, 0, ..)` |

use proc_macro2::{Ident, TokenStream};

use super::storage::field_name;

use crate::emit::names::{call_number, method_of_leaves, wrapper_name};
use crate::resolve::{CallId, NodeId, Tree};

pub(crate) enum Route {
    /// A trait's method, on a value that the tree stores. An expression stores its closures too.
    Stored,
    /// The method of an item that holds the closure, the `on` or the `new`.
    Wrapper(Ident),
    /// The path of such a method on the leaves of an inline tree. It takes rustc less time than a
    /// number does, but needs leaves of a known type, with no `on`, `new` or other tree in between.
    InlineMethod(TokenStream),
    /// `Inlined::forward`, which takes any call of an inline tree by its number.
    Numbered(Address),
    /// The script of a test.
    Script,
}

/// Where `Inlined::forward` finds a call.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    /// The call of the `inline` that stores the leaves. `None` for an inline tree's own leaves.
    pub(super) holder: Option<CallId>,
    /// Among those leaves, 0 reads the clock and `n + 1` is call `n`.
    pub(super) number: usize,
}

impl Address {
    /// The address of what has `number` in the whole tree, and is written where `node` is.
    pub(super) fn new(tree: &Tree, node: NodeId, number: usize) -> Self {
        let part = tree.outermost_part(node).filter(|_| !tree.is_inlinable());
        let holder = part.map(|part| part.holder);
        let number = number - holder.map_or(0, call_number);
        Self { holder, number }
    }

    pub(super) fn of(tree: &Tree, call: CallId) -> Self {
        Self::new(tree, tree.calls[call].node, call_number(call))
    }
}

impl Route {
    pub(crate) fn of(tree: &Tree, id: CallId) -> Self {
        let call = &tree.calls[id];
        let method = match tree.nodes[call.node].part() {
            None if !tree.is_inlinable() => {
                return wrapper_name(tree, id).map_or(Self::Stored, Self::Wrapper);
            }
            None => wrapper_name(tree, id).map(|method| code!(self.__leaves.#method)),
            Some(inline) => {
                let holder = tree.parts[&inline].holder;
                let is_a_field = tree.item.is_some()
                    && !tree.is_forwarded(inline)
                    && !tree.calls[holder].is_wrapped();
                let field = field_name(holder, tree.calls[holder].span());
                let method = method_of_leaves(call, id.0 - holder.0).filter(|_| is_a_field);
                method.map(|method| code!(self.#field.#method))
            }
        };
        method.map_or_else(|| Self::Numbered(Address::of(tree, id)), Self::InlineMethod)
    }
}
