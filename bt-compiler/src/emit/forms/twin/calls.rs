//! The table of a twin's calls: what each is for, and what a script may call it.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::Expr;

use crate::emit::number;
use crate::lower::Machine;
use crate::resolve::{Amount, Call, CallId, Callee, Function, Kind, NodeId, Purpose, Tree};
use crate::tokens::{spelling, visible};

pub(super) fn row(tree: &Tree, machine: &Machine, id: CallId) -> TokenStream {
    let (call, node) = (&tree.calls[id], labelled_node(tree, id));
    let names: Vec<_> = tree.nodes[node]
        .label
        .iter()
        .cloned()
        .chain(names(call))
        .collect();

    let mut above: Vec<_> = tree.ancestors(node).collect();
    above.reverse();
    let label = |node: &NodeId| tree.nodes[*node].label.clone();
    let scopes = above.iter().flat_map(|node| {
        let item = tree.parts.get(node).and_then(|part| part.item.as_ref());
        [label(node), item.map(|item| item.name.to_string())]
            .into_iter()
            .flatten()
    });
    // Two uses of one inline tree have the same names, and only their labels tell them apart.
    let parts = above.iter().filter(|node| tree.parts.contains_key(node));
    let shown: Vec<_> = parts
        .filter_map(label)
        .chain(names.first().cloned())
        .collect();

    let node = number(node.0);
    let purpose = purpose(tree, machine, call);
    let shown = shown.join("/");
    code! {
        __bt::script::Call {
            node: #node,
            purpose: __bt::script::Purpose::#purpose,
            names: &[#(#names),*],
            scopes: &[#(#scopes),*],
            shown: #shown,
        }
    }
}

/// The node whose label names a call. For a score, that is the child that it stands before.
fn labelled_node(tree: &Tree, id: CallId) -> NodeId {
    let node = tree.calls[id].node;
    let mut children = tree.nodes[node].children.iter().copied();
    let scored = children.find(|&child| tree.nodes[child].score == Some(Amount::Computed(id)));
    scored.unwrap_or(node)
}

/// `Robot::dock` gives `dock` and `Robot::dock`, and `Dock { speed }` gives `Dock` and itself.
fn names(call: &Call) -> Vec<String> {
    let word = match &call.callee {
        Callee::Function(Function::Closure(closure)) => {
            closure.body.parsed.as_ref().and_then(word_of)
        }
        // The type of a parameter, such as `u32` or `A`, says less than its name.
        Callee::Value(Some(ty))
            if !matches!(
                call.source.parsed.as_ref().map(visible),
                Some(Expr::Path(_))
            ) =>
        {
            syn::parse2(ty.clone()).ok().as_ref().and_then(last_word)
        }
        _ => call.source.parsed.as_ref().and_then(word_of),
    };
    let mut names: Vec<_> = word
        .into_iter()
        .chain([spelling(&call.source.tokens)])
        .collect();
    names.dedup();
    names
}

/// What an expression that is only a path, a call or a field ends in: `drive` for `r.base.drive(5)`.
fn word_of(expression: &Expr) -> Option<String> {
    match visible(expression) {
        Expr::Path(path) => last_word(&path.path),
        Expr::Call(call) => word_of(&call.func),
        Expr::MethodCall(call) => Some(call.method.to_string()),
        Expr::Field(field) => Some(field.member.to_token_stream().to_string()),
        Expr::Reference(reference) => word_of(&reference.expr),
        _ => None,
    }
}

fn last_word(path: &syn::Path) -> Option<String> {
    Some(path.segments.last()?.ident.to_string())
}

fn purpose(tree: &Tree, machine: &Machine, call: &Call) -> TokenStream {
    let node = &tree.nodes[call.node];
    match call.purpose {
        Purpose::Condition => code!(Condition),
        Purpose::Effect if matches!(node.kind, Kind::Hook { .. }) => code!(Hook),
        Purpose::Effect => code!(Effect),
        // A tree with a control has no twin.
        Purpose::Action | Purpose::Task(_) | Purpose::Subtree | Purpose::Control => {
            let stops_slowly = !machine.nodes[call.node].slow_stops.is_empty();
            code!(Work { stops_slowly: #stops_slowly })
        }
        Purpose::Inline => code!(Inline),
        Purpose::Items => code!(Items),
        Purpose::Count => code!(Number),
        Purpose::Duration => code!(Duration),
        Purpose::Score => code!(Score),
        Purpose::Selector { ref arms, .. } => {
            let patterns = arms.iter().map(spelling);
            code!(Selector(&[#(#patterns),*]))
        }
    }
}
