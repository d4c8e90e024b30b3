//! Splicing the nodes of an inline tree into its caller.
//!
//! A macro cannot look another up, so a tree with an `inline` is read twice. The first reading only
//! finds the names. `emit::lookup` asks each for its blueprint, and the second reading has them.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use syn::parse::ParseStream;

use crate::ast;
use crate::diagnostics::mistake;
use crate::limits::{MAX_NODES, PAST_LIMIT_FIX};
use crate::resolve::forms;
use crate::resolve::nodes::{TooLarge, attributes};
use crate::resolve::resolver::{Lookup, Nesting, Resolver};
use crate::resolve::tree::{
    Attributes, Blueprint, CallId, Callee, Item, Kind, NodeId, Origin, Part,
};

/// Each different tree takes one of the 128 levels of macros that rustc allows by default.
const MAX_TREES: usize = 64;

/// Takes apart `@ { source } blueprint..`, which is the input of a second reading.
pub(crate) fn second_reading(input: &TokenStream) -> Option<(TokenStream, Vec<Rc<Blueprint>>)> {
    let parts = |input: ParseStream<'_>| {
        input.parse::<syn::Token![@]>()?;
        let source = input.parse::<Group>()?.stream();
        let found = std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse().map(Rc::new)));
        Ok((source, found.collect::<syn::Result<Vec<_>>>()?))
    };
    let first = input.clone().into_iter().next();
    matches!(first, Some(TokenTree::Punct(mark)) if mark.as_char() == '@')
        .then(|| syn::parse::Parser::parse2(parts, input.clone()).ok())?
        .filter(|(_, found)| !found.is_empty())
}

/// The error at the word of an `inline` node that makes its tree too large.
pub(super) fn past_the_limit(word: &Ident) -> syn::Error {
    let problem = "with the nodes that this brings, the tree passes 10,000 nodes or 128 levels";
    mistake(word, problem, PAST_LIMIT_FIX)
}

impl Resolver {
    /// Finishes a node, which for an `inline` means to read the nodes below it.
    pub(crate) fn splice(&mut self, node: NodeId, at: Nesting) -> Result<(), TooLarge> {
        let Kind::Inline(holder) = self.nodes[node].kind else {
            self.refuse_renamings(node);
            return Ok(());
        };
        self.nodes[node].kind = Kind::Invalid;
        let Some(blueprint) = self.look_up(holder) else {
            return Ok(());
        };

        // Even a tree with a mistake counts. Its type holds those of its parts, and rustc takes as
        // long to look into that type as if they were all written out.
        if self.nodes.len() + self.unread_nodes + blueprint.size > MAX_NODES {
            let error =
                (blueprint.size <= MAX_NODES).then(|| past_the_limit(&self.nodes[node].word));
            self.diagnostics.errors.extend(error);
            return Err(TooLarge);
        }

        let first_call = self.calls.len();
        let item = self.read_part(node, &blueprint, at)?;
        if let Some(item) = &item {
            self.nodes[node].kind = Kind::Inline(holder);
            self.adopt(node, &blueprint);
            self.rename_resources(node, &item.name);
            self.demand_requirements(holder, item);
            self.refuse_viewed_control(holder, &item.name);
        }
        let part = Part {
            holder,
            calls: first_call..self.calls.len(),
            fingerprint: blueprint.fingerprint,
            item,
            file: blueprint.file.clone(),
        };
        self.parts.insert(node, part);
        Ok(())
    }

    fn look_up(&mut self, holder: CallId) -> Option<Rc<Blueprint>> {
        let Callee::Value(Some(ty)) = &self.calls[holder].callee else {
            return None;
        };
        let mut path: syn::Path = syn::parse2(ty.clone()).ok()?;
        for segment in &mut path.segments {
            segment.arguments = syn::PathArguments::None;
        }
        let (text, wanted) = (attributes::path_text(&path), &mut self.lookup.wanted);
        let known = wanted
            .iter()
            .position(|other| attributes::path_text(other) == text);
        let index = known.unwrap_or(wanted.len());
        if index == MAX_TREES {
            return self.diagnostics.refuse(
                path,
                format!("a tree may inline at most {MAX_TREES} different trees"),
                "gather some of them in an `inline tree` of their own, which counts as one",
            );
        }
        wanted.extend(known.is_none().then_some(path));
        self.lookup.uses.push((self.calls[holder].node, index));
        self.lookup.found.get(index).cloned()
    }

    /// Reads a blueprint as the child of `node`, with nothing of the caller's in scope.
    fn read_part(
        &mut self,
        node: NodeId,
        blueprint: &Blueprint,
        at: Nesting,
    ) -> Result<Option<Item>, TooLarge> {
        let Some(source) = blueprint.tokens(self.nodes[node].word.span()) else {
            self.unread_nodes += blueprint.size;
            return Ok(None);
        };
        let mut inner = Self {
            nodes: std::mem::take(&mut self.nodes),
            calls: std::mem::take(&mut self.calls),
            values: std::mem::take(&mut self.values),
            parts: std::mem::take(&mut self.parts),
            lookup: Lookup {
                found: blueprint.inlined.clone(),
                ..Lookup::default()
            },
            below: Some(Nesting {
                parent: Some(node),
                level: at.level + 1,
            }),
            ..Self::default()
        };
        for written in crate::parse(source).trees {
            forms::tree(&mut inner, written);
        }
        (self.nodes, self.calls, self.parts) = (inner.nodes, inner.calls, inner.parts);
        self.values = inner.values;

        // The inline tree had no mistake by itself, so together with the caller it has passed a limit.
        if inner.diagnostics.errors.is_empty() {
            return Ok(inner.item);
        }
        let error = past_the_limit(&self.nodes[node].word);
        self.diagnostics.errors.push(error);
        Err(TooLarge)
    }

    /// `outer` is what was written on the item.
    pub(crate) fn root_of_part(&mut self, roots: Vec<ast::Node>, at: Nesting, outer: Attributes) {
        let root = NodeId(self.nodes.len());
        if self.list(roots, at).is_ok() {
            self.nodes[root].attributes.allowed.extend(outer.allowed);
        }
    }

    /// Tells the nodes that were just read where they come from.
    fn adopt(&mut self, part: NodeId, blueprint: &Blueprint) {
        let mut captions = blueprint.captions.iter();
        for id in (part.0 + 1..self.nodes.len()).map(NodeId) {
            let node = &mut self.nodes[id];
            if node.part().is_none()
                && let Some(caption) = captions.next()
            {
                node.arguments.clone_from(&caption.arguments);
                node.pattern.clone_from(&caption.pattern);
                node.origin = Origin::Inlined {
                    part,
                    line: caption.line,
                    tree: Rc::default(),
                    warned: Vec::new(),
                };
                for claim in &mut node.attributes.claims {
                    claim.fact.name = claim.fact.name.clone().within(Some(part));
                }
            }
        }
        for &(index, lint) in &blueprint.warned {
            if let Origin::Inlined { warned, .. } =
                &mut self.nodes[NodeId(part.0 + 1 + index)].origin
            {
                warned.push(lint);
            }
        }
    }

    /// Gives every node of a finished tree the names of the trees around it, for messages.
    pub(crate) fn name_origins(&mut self) {
        if self.parts.is_empty() {
            return;
        }
        let caller = self.item.as_ref().map(|item| item.name.to_string().into());
        let mut described = HashMap::<NodeId, Rc<str>>::new();
        for id in self.nodes.ids() {
            match &mut self.nodes[id].origin {
                Origin::Inlined { part, tree, .. } => *tree = described[part].clone(),
                own => *own = Origin::Caller(caller.clone()),
            }
            if let Some(item) = self.parts.get(&id).and_then(|part| part.item.as_ref()) {
                let used = self.nodes[id].whereabouts();
                described.insert(id, format!("`{}` (inlined {used})", item.name).into());
            }
        }
    }
}
