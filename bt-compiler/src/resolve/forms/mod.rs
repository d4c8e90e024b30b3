//! What surrounds the root node: nothing, `for Context { .. }`, or a whole `tree` item.

mod item_attributes;
mod scripted;

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::nodes::{TooLarge, attributes, placeholder};
use super::resolver::{Nesting, Resolver};
use super::tree::{
    Attributes, Callee, Clock, Context, EntityMapping, Inlinable, Item, Kind, Parameter, ROOT,
    Tree, Variable,
};
use crate::arena::Arena;
use crate::ast::{self, Head};
use crate::diagnostics::{Diagnostics, Lint};
use crate::limits::MAX_NODES;

pub(super) fn tree(resolver: &mut Resolver, written: ast::Tree) -> Context {
    resolver.diagnostics.errors.extend(written.mistakes);
    let (context, outer) = match written.head {
        Head::Bare => (Context::Inferred, Attributes::default()),
        Head::Context(attributes, named) => {
            let outer = attributes::of_node(&attributes, &mut resolver.diagnostics);
            let context = context(*named);
            if let Context::AnyWith(bounds) = context {
                let fix = "name a type, or write `tree Name for impl .. { .. }`";
                resolver.diagnostics.error(
                    bounds,
                    "only an item's context can be `impl Trait`",
                    fix,
                );
                return Context::Inferred;
            }
            (context, outer)
        }
        Head::Item(mut head) => {
            let named = head.context.take().filter(|_| written.body.is_some());
            let allowed = resolver.declare_item_type(*head, written.tokens);
            let context = named.map_or(Context::AnyWith(TokenStream::new()), context);
            (
                context,
                Attributes {
                    allowed,
                    ..Attributes::default()
                },
            )
        }
    };
    resolver.names_context = !matches!(context, Context::Inferred);
    if let Some(mut body) = written.body {
        resolver.variables(std::mem::take(&mut body.variables));
        resolver.root(body, outer);
    }
    context
}

fn context(ast::Context { mut ty, .. }: ast::Context) -> Context {
    while let syn::Type::Group(invisible) = ty {
        ty = *invisible.elem;
    }
    match ty {
        syn::Type::ImplTrait(any) => Context::AnyWith(any.bounds.into_token_stream()),
        ty => Context::Type(Box::new(ty)),
    }
}

impl Resolver {
    /// Returns the warnings that the item's attributes allow.
    fn declare_item_type(&mut self, head: ast::Item, source: TokenStream) -> Vec<Lint> {
        let parameter = |ast::Binding { name, ty, .. }| {
            Some(Parameter {
                name,
                ty: ty?,
                stored: false,
            })
        };
        let mut item = Item {
            attributes: head.attributes,
            code_attributes: Vec::new(),
            is_deprecated: false,
            serde_derives: Vec::new(),
            entity_mapping: EntityMapping::default(),
            scripted: None,
            visibility: head.visibility,
            constness: head.constness,
            inline: head.inline.map(|span| Inlinable {
                span,
                source,
                needs_a_caller: false,
                requires: Vec::new(),
            }),
            name: head.name,
            generics: head.generics,
            parameters: head.parameters.into_iter().filter_map(parameter).collect(),
            variables: Vec::new(),
            clock: Clock::Exact,
            field_uses: Vec::new(),
        };
        attributes::clock(&mut item, &mut self.diagnostics);
        attributes::requirements(&mut item, &mut self.diagnostics);
        let allowed = item_attributes::share_out(&mut item, &mut self.diagnostics);
        self.item = Some(item);
        allowed
    }

    fn variables(&mut self, variables: Vec<syn::Result<ast::Variable>>) {
        for variable in variables {
            match variable {
                Ok(ast::Variable {
                    binding:
                        ast::Binding {
                            name, ty: Some(ty), ..
                        },
                    value,
                    ..
                }) => {
                    let _ = self.refuse_statements(&value);
                    self.note_field_uses(&value);
                    self.declare(Variable {
                        name,
                        ty,
                        initial: value.tokens,
                    });
                }
                unread => {
                    self.diagnostics.errors.extend(unread.err());
                    self.lost_a_variable = true;
                }
            }
        }
    }

    fn declare(&mut self, variable: Variable) {
        let Some(item) = &mut self.item else { return };
        let name = &variable.name;
        if item.field_names().any(|declared| declared == name) {
            self.diagnostics.error(
                name,
                format!("`self.{name}` is already declared"),
                "give this variable another name",
            );
        } else {
            item.variables.push(variable);
        }
    }

    /// `outer` is what was written before the braces, which counts as written on the root.
    fn root(&mut self, body: ast::Body, outer: Attributes) {
        if let Some(at) = self.below {
            return self.root_of_part(body.roots, at, outer);
        }
        let closing = Ident::new("end", body.start);
        let listed = self.list(
            body.roots,
            Nesting {
                parent: None,
                level: 1,
            },
        );
        if let Err(TooLarge) = listed {
            return self.give_up();
        }
        if self.nodes.len() == 0 {
            return self.diagnostics.error(
                closing,
                "a tree needs a root node",
                "write one, such as `sequence { .. }`",
            );
        }

        let roots: Vec<_> = self
            .nodes
            .ids()
            .filter(|&id| self.nodes[id].parent.is_none())
            .collect();
        if let [_, second, ..] = roots[..] {
            self.diagnostics.error(
                &self.nodes[second].word,
                "a tree has one root node",
                "put the nodes in a `sequence { .. }`",
            );
            self.nodes[ROOT].kind = Kind::Invalid;
            for &stray in &roots[1..] {
                self.nodes[stray].parent = Some(ROOT);
                self.nodes[ROOT].children.push(stray);
            }
        }
        let attributes = &mut self.nodes[ROOT].attributes;
        attributes.claims.extend(outer.claims);
        attributes.uses.extend(outer.uses);
        attributes.allowed.extend(outer.allowed);
        if let Some(renaming) = outer.renamings.first() {
            let problem = "only `inline` can rename a resource";
            self.diagnostics.error(
                &renaming.inner,
                problem,
                "move the attribute onto that node",
            );
        }
    }

    pub(super) fn finish(mut self, context: Context) -> (Tree, Diagnostics) {
        if self.nodes.len() == 0 {
            self.nodes = Arena::from_iter([placeholder(
                Ident::new("invalid", proc_macro2::Span::call_site()),
                None,
            )]);
        }
        self.name_origins();
        self.link_calls_to_values();
        self.refuse_strays();
        self.refuse_writes_to_copies();
        self.name_conditions();
        let mut tree = Tree {
            size: self.nodes.len() + self.unread_nodes,
            item: self.item,
            context,
            nodes: self.nodes,
            calls: self.calls,
            values: self.values,
            parts: self.parts,
            blueprints: self.lookup.found,
            kind_words: self.kind_words,
            plain_arguments: self.plain_arguments,
        };
        tree.unite_look_alikes();
        for id in tree.calls.ids() {
            tree.calls[id].may_drop_a_status =
                tree.allows(tree.calls[id].node, Lint::DroppedStatus);
        }
        let mut diagnostics = self.diagnostics;
        tree.refuse_unknown_rate(&mut diagnostics);
        if diagnostics.errors.is_empty() {
            let heard = self
                .warnings
                .into_iter()
                .filter(|warning| !tree.allows(warning.node, warning.lint));
            for warning in heard {
                match warning.lint {
                    // An ambiguous label would let a proof pass, so only `#[allow]` can say that it is
                    // meant.
                    Lint::AmbiguousLabel => diagnostics.error(
                        &tree.nodes[warning.node].word,
                        warning.message,
                        "give each condition a label of its own; if either will do, write `#[allow(ambiguous_label)]`",
                    ),
                    _ => diagnostics.warnings.push(warning),
                }
            }
            // Every tree leaves the resolver here, so no placeholder can reach a program that compiles.
            if let Some(word) = first_placeholder(&tree) {
                diagnostics.error(
                    word,
                    "`bt!` could not read this node",
                    "check its arguments",
                );
            }
        }
        scripted::check(&tree, &mut diagnostics);
        (tree, diagnostics)
    }
}

/// An `inline` of a tree that has a mistake does not count, since that tree has the error. Nor does
/// the root of a tree that is too large, since the first tree to pass the limit has that error.
fn first_placeholder(tree: &Tree) -> Option<&Ident> {
    if tree.size > MAX_NODES {
        return None;
    }
    let half_typed = tree
        .own_calls()
        .filter(|(_, call)| matches!(call.callee, Callee::HalfTyped));
    let invalid = tree
        .nodes
        .iter()
        .filter(|(id, node)| matches!(node.kind, Kind::Invalid) && !tree.parts.contains_key(id));
    let mut nodes = invalid
        .map(|(id, _)| id)
        .chain(half_typed.map(|(_, call)| call.node));
    Some(&tree.nodes[nodes.next()?].word)
}
