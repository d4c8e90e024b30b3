//! Finding the calls of a tree by name.

use bt_runtime::__private::script::{Call, Purpose};
use bt_runtime::Node;

use crate::names;

#[derive(Clone, Copy)]
pub(super) struct Table {
    pub(super) nodes: &'static [Node],
    pub(super) calls: &'static [Call],
}

impl Table {
    /// The positions of the calls that a name matches, of which there is at least one.
    #[track_caller]
    pub(super) fn find(self, name: &str) -> Vec<usize> {
        let positions = 0..self.calls.len();
        let found: Vec<_> = positions
            .filter(|&it| is_called(&self.calls[it], name))
            .collect();
        assert!(
            !found.is_empty(),
            "no leaf is called {name:?}: {}",
            self.suggestion(name)
        );
        found
    }

    fn suggestion(self, name: &str) -> String {
        let leaves = || self.calls.iter().filter(|it| it.purpose != Purpose::Inline);
        if let Some(inside) = leaves().find(|call| call.scopes.contains(&name)) {
            let example = [name, inside.names[0]].join("/");
            return format!("that is above the leaves, so name one below it, as in {example:?}");
        }
        let known = leaves().flat_map(|call| {
            let scopes = call.scopes.iter().filter(|_| name.contains('/'));
            let narrowed =
                scopes.flat_map(|scope| call.names.iter().map(move |own| format!("{scope}/{own}")));
            call.names.iter().map(|&own| own.to_owned()).chain(narrowed)
        });
        names::suggestion(name, known.collect::<Vec<_>>().iter().map(String::as_str))
    }

    /// A call as a message names it.
    pub(super) fn mention(self, call: usize) -> String {
        let (call, node) = (&self.calls[call], &self.nodes[self.calls[call].node]);
        format!(
            "{:?} (in `{}` at {}:{})",
            call.shown,
            node.kind(),
            node.file(),
            node.line()
        )
    }
}

/// Whether `name` is one of a call's own, after any of its scopes in their order: `left/Pick/grip`.
fn is_called(call: &Call, name: &str) -> bool {
    fn is_within(scopes: &[&str], own: &[&str], name: &str) -> bool {
        own.iter().any(|own| is_same(own, name))
            || scopes.iter().enumerate().any(|(position, scope)| {
                let rest = name
                    .strip_prefix(scope)
                    .and_then(|rest| rest.strip_prefix('/'));
                rest.is_some_and(|rest| is_within(&scopes[position + 1..], own, rest))
            })
    }
    call.purpose != Purpose::Inline && is_within(call.scopes, call.names, name)
}

/// Source text is the same however it is spaced.
pub(super) fn is_same(one: &str, other: &str) -> bool {
    let letters = |text| str::chars(text).filter(|it| !it.is_whitespace());
    letters(one).eq(letters(other))
}
